"""Tables with a header, as editors, scripts and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from annotation.formats.errors import InputError, at_line
from annotation.formats.text import decode

DELIMITERS = "\t;,"
TITLE_LINES = 20
MAX_ROWS = 5_000_000
MAX_CELL = 1_000_000
SYNONYMS = {
    "target": "lemma",
    "word": "lemma",
    "judgement": "judgment",
    "indices_target_token": "indexes_target_token",
    "indices_target_sentence": "indexes_target_sentence",
}
# What a CSV writer produces: a quotation mark only around a cell, or doubled inside such a cell.
WELL_QUOTED = re.compile(r'(?:(?:"(?:[^"]++|"")*+"|[^"\t\n]*+)(?:[\t\n]|\Z))*+')
QUOTE_IN_QUOTES = re.compile(r'(?:^|\t)"[^\t\n]*""[^\t\n]*"(?:\t|$)', re.MULTILINE)
LINE_BREAKS = str.maketrans("\t\n\r", "   ")
# Apostrophes count too, so that making text safe can be undone exactly.
FORMULA = re.compile(r"""'*[\s"]*[=+\-@]""")

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))

# A line number and the cells of the row that starts there.
Row = tuple[int, list[str]]
Record = dict[str, str]


@dataclass(frozen=True)
class Table:
    file: str
    header: list[str]
    rows: list[Row]
    # Editors trim empty cells from the end of a line, so a row may stop after this many.
    needed: int

    def records(self) -> Iterator[tuple[int, Record]]:
        width = len(self.header)
        unnamed = [name for name in self.header if name.startswith("unnamed_")]
        for line, cells in self.rows:
            if len(cells) != width:
                if len(cells) < self.needed or "".join(cells[width:]).strip():
                    raise at_line(
                        self.file,
                        line,
                        f"the row has {len(cells)} cells, but the header has {width}. "
                        "Look for a missing cell, or a separator or line break inside the text.",
                    )
                cells = (cells + [""] * width)[:width]
            record = dict(zip(self.header, cells, strict=True))
            for name in unnamed:
                if not record[name]:
                    del record[name]
            yield line, record


def read_table(
    data: bytes,
    file: str,
    required: Collection[str],
    optional: Collection[str] = (),
    fit: Callable[[Table], int] = lambda table: 0,
) -> Table:
    """Known columns get their standard names; the others keep theirs.

    A tab-separated file can make sense both with and without CSV quoting. The reading with the higher
    `fit` then wins.
    """
    lines = read_lines(data, file)
    at, delimiter, header = _find_header(lines, file, required, {*required, *optional})
    needed = 1 + max(header.index(name) for name in required)
    body = lines[at + 1 :]

    def table(rows: Iterable[Row]) -> Table:
        return Table(file, header, [row for row in rows if any(map(str.strip, row[1]))], needed)

    if delimiter != "\t" or lines[at].startswith('"'):
        return table(quoted_rows(body, file, delimiter, at + 2))
    plain = table(enumerate((line.split("\t") for line in body), at + 2))
    text = "\n".join(body)
    if '"' not in text or not WELL_QUOTED.fullmatch(text):
        return plain
    quoted = table(quoted_rows(body, file, delimiter, at + 2))
    ragged = [sum(len(cells) != len(header) for _, cells in each.rows) for each in (plain, quoted)]
    if ragged[0] != ragged[1] or len(plain.rows) != len(quoted.rows):
        return quoted if ragged[1] < ragged[0] else plain
    if (lead := fit(quoted) - fit(plain)) != 0:
        return quoted if lead > 0 else plain
    return quoted if QUOTE_IN_QUOTES.search(text) else plain


def read_lines(data: bytes, file: str) -> list[str]:
    text = decode(data, file)
    # Not splitlines(), which also cuts at characters that contexts contain, such as U+2028.
    newline = "\n" if "\n" in text else "\r"
    if text.count(newline) > MAX_ROWS:
        raise InputError(f"{file}: a file may have at most {MAX_ROWS:,} lines.")
    return [line.rstrip("\r") for line in text.split(newline)]


def quoted_rows(lines: list[str], file: str, delimiter: str, first_line: int = 1) -> Iterator[Row]:
    reader = csv.reader(io.StringIO("\n".join(lines), newline=""), delimiter=delimiter, strict=True)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise at_line(file, line, f"the quotation marks do not match ({error}).") from error


def column_key(name: str) -> str:
    key = re.sub(r"[\s_-]+", "_", name.strip().strip('"').strip().casefold())
    return re.sub(r"_(?=\d$)", "", key)


def _find_header(
    lines: list[str], file: str, required: Collection[str], known: set[str]
) -> tuple[int, str, list[str]]:
    fewest = list(required)
    for at, line in enumerate(lines[:TITLE_LINES]):
        for delimiter in DELIMITERS:
            header = _standard_names(line.split(delimiter), known)
            missing = [name for name in required if name not in header]
            if not missing:
                name, count = Counter(header).most_common(1)[0]
                if count > 1:
                    raise at_line(file, at + 1, f"the header names the column '{name}' twice.")
                return at, delimiter, header
            fewest = min(fewest, missing, key=len)
    raise at_line(file, 1, f"the header needs the column{'s' * (len(fewest) > 1)} {', '.join(fewest)}.")


def _standard_names(names: list[str], known: set[str]) -> list[str]:
    keys = [column_key(name) for name in names]
    header = []
    for position, (name, key) in enumerate(zip(names, keys, strict=True), 1):
        if key in SYNONYMS and SYNONYMS[key] not in keys:
            key = keys[position - 1] = SYNONYMS[key]
        header.append(key if key in known else name.strip().strip('"') or f"unnamed_{position}")
    return header


def write_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Tab-separated with no quoting. A tab or line break in a cell becomes a space, so offsets hold."""
    lines = []
    for row in (header, *rows):
        cells = [str(cell) for cell in row]
        line = "\t".join(cells)
        if line.count("\t") >= len(cells) or "\n" in line or "\r" in line:
            line = "\t".join(cell.translate(LINE_BREAKS) for cell in cells)
        lines.append(line)
    return "\n".join(lines) + "\n"


def defuse(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula."""
    return "'" + text if FORMULA.match(text) else text


def restore(text: str) -> str:
    """Undo `defuse`."""
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
