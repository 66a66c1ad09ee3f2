"""Problems that the user can fix."""


class InputError(Exception):
    """Bad input. The message is complete and is shown as it is, with no traceback."""


class RowError(ValueError):
    """The cause alone; the caller knows the file and line."""


def at_line(file: str, line: int, cause: str) -> InputError:
    return InputError(f"{file}, line {line}: {cause}")
