"""Corpora that are tables: finding their rows, and reading a column of sentences."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from annotation.formats import limits
from annotation.formats.errors import InputError, at_line
from annotation.formats.tables import Sheet
from modeling.corpus.lines import Line

QUOTED_CELL = re.compile(r'"((?:[^"]|"")+)"')


def token_rows(
    lines: Iterable[Line], file: str, head: Sequence[str], columns: Collection[str], optional: Collection[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Streamed, as they run to millions. A token may be a lone quotation mark, and holds no line break."""
    at, delimiter, names = Sheet(file, list(head)).header(columns, optional)
    needed = 1 + max(map(names.index, columns))
    for number, text in lines:
        if number <= at + 1 or not text.strip(f"{delimiter}\t "):
            continue
        if '"' not in text:
            cells = text.split(delimiter)
        elif delimiter == "\t":
            cells = [_unquoted(cell) for cell in text.split("\t")]
        else:
            cells = next(csv.reader([text], delimiter=delimiter))
        if len(cells) < needed or "".join(cells[len(names) :]).strip():
            raise at_line(file, number, f"the header has {len(names)} columns, and this row {len(cells)}.")
        yield number, dict(zip(names, map(str.strip, cells), strict=False))


def text_cells(lines: Iterable[Line], file: str) -> Iterator[Line]:
    """The column of sentences or paragraphs. Its quoting is told from the whole table, which is held."""
    held: list[str] = []
    size = 0
    for number, text in lines:
        if (size := size + len(text) + 1) > limits.MAX_FILE_BYTES or number > limits.MAX_ROWS:
            raise InputError(f"{file}: too large for a table. Save its text as plain text.")
        held.append(held.pop() + " " + text if number == len(held) else text)  # a long line comes in pieces
    for number, record in Sheet(file, held).table(["context"]).records():
        yield from (Line(number, text) for text in record["context"].splitlines())


def _unquoted(cell: str) -> str:
    match = QUOTED_CELL.fullmatch(cell)
    return match[1].replace('""', '"') if match else "" if cell == '""' else cell
