"""Fields of a settings dataclass that carry their meaning and their range."""

from dataclasses import field, fields
from typing import Any

from annotation.formats.errors import InputError

LARGEST = 10**9


def setting(default: Any, meaning: str, least: float | None = None, below: float = LARGEST) -> Any:
    """A number must be above 0, unless its least value is given."""
    return field(default=default, metadata={"meaning": meaning, "least": least, "below": below})


def check_numbers(settings: Any) -> None:
    for each in fields(settings):
        if each.type not in (int, float):
            continue
        value, least, below = (
            getattr(settings, each.name),
            each.metadata["least"],
            each.metadata["below"],
        )
        if not (value > 0 if least is None else value >= least):
            raise InputError(f"{each.name} must be {'above 0' if least is None else f'at least {least}'}.")
        if value >= below:
            raise InputError(f"{each.name} must be below {below:,}.")
