"""Reading the concreteness norms and the STS benchmark."""

from dataclasses import dataclass
from pathlib import Path

from annotation.formats.errors import InputError, at_line
from annotation.formats.tables import quoted_rows, read_table
from annotation.formats.text import decode


@dataclass(frozen=True)
class SentencePair:
    first: str
    second: str
    similarity: float


def read_concreteness(path: Path) -> dict[str, float]:
    table = read_table(_content(path), path.name, ["word", "conc.m"])
    return {row["word"].lower(): _number(row["conc.m"], path, line) for line, row in table.records()}


def read_sts(path: Path) -> list[SentencePair]:
    """Comma-separated, with no header."""
    pairs = []
    for line, cells in quoted_rows(decode(_content(path), path.name).splitlines(), path.name, ","):
        if len(cells) == 3:
            pairs.append(SentencePair(cells[0], cells[1], _number(cells[2], path, line)))
        elif any(cells):
            raise at_line(path.name, line, "a row has two sentences and a score, with commas between them.")
    return pairs


def _content(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"{path.name} is no file. Register the file itself with: usagelab resource add")
    return path.read_bytes()


def _number(cell: str, path: Path, line: int) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise at_line(path.name, line, f"'{cell}' is not a number.") from None
