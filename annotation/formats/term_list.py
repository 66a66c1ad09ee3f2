"""Reading a list of known terms: one a line, or a column of a table."""

from annotation.formats.errors import InputError, at_line
from annotation.formats.tables import (
    TITLE_LINES,
    column_key,
    quoted_rows,
    read_lines,
    restore,
    without_margin,
)
from annotation.formats.text import clean_word

TERM_COLUMNS = ("term", "terms", "lemma", "word")
VERDICT_COLUMN = "is_term"
YES, NO = {"1", "true", "yes", "y", "x"}, {"0", "false", "no", "n", ""}


def read_term_list(data: bytes, file: str) -> list[str]:
    """The terms in order, each once. With no header they are the first column."""
    rows = _rows(data, file)
    header: list[str] = []
    column = 0
    for position, (_, cells) in enumerate(rows[:TITLE_LINES]):
        keys = [column_key(cell) for cell in cells]
        named = [keys.index(name) for name in TERM_COLUMNS if name in keys]
        # Further down, a line that reads "word" is a term unless the lines above it are a title.
        if named and all(sum(map(bool, above)) < sum(map(bool, cells)) for _, above in rows[:position]):
            header, column, rows = keys, named[0], rows[position + 1 :]
            break
    terms = []
    for line, cells in rows:
        cells = cells + [""] * len(header)
        if VERDICT_COLUMN in header and not _is_yes(cells[header.index(VERDICT_COLUMN)], file, line):
            continue
        if term := " ".join(restore(clean_word(cells[column])).split()):
            terms.append(term)
    if not any(character.isalpha() for term in terms for character in term):
        raise InputError(f"{file}: no terms were found. Write one a line, or name their column 'term'.")
    return list(dict.fromkeys(terms))


def _rows(data: bytes, file: str) -> list[tuple[int, list[str]]]:
    lines = read_lines(data, file)
    filled = [line for line in lines if line.strip()]
    # A term may hold a comma, so one separates cells only if most lines have it.
    delimiter = next((mark for mark in ";," if 2 * sum(mark in line for line in filled) > len(filled)), "\t")
    if any("\t" in line.strip() for line in filled):
        delimiter = "\t"
    rows = ((line, [cell.strip() for cell in cells]) for line, cells in quoted_rows(lines, file, delimiter))
    return without_margin([row for row in rows if any(row[1]) and not row[1][0].startswith("# ")])


def _is_yes(cell: str, file: str, line: int) -> bool:
    verdict = cell.lower().removesuffix(".0")
    if verdict not in YES | NO:
        raise at_line(file, line, f"{VERDICT_COLUMN} is '{cell}'. Write 1 for a term and 0 for another word.")
    return verdict in YES
