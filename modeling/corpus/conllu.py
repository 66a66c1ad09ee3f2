"""The reader of CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from annotation.formats.dataset import Span
from annotation.formats.errors import at_line
from modeling.corpus.lines import Line
from modeling.corpus.passage import Passage, Token

COLUMNS = 10
# A word, a token that holds several words (German "zum"), or an empty node.
ROW_ID = re.compile(r"([0-9]+)(?:-([0-9]+)|(\.[0-9]+))?")


def is_conllu(head: Iterable[str]) -> bool:
    cells = next((line for line in head if line.strip() and not line.startswith("#")), "").split("\t")
    return len(cells) >= COLUMNS and bool(ROW_ID.fullmatch(cells[0]))


def read_conllu(lines: Iterable[Line], file: str) -> Iterator[Passage]:
    for blank, block in groupby(lines, key=lambda line: not line.text.strip()):
        if not blank:
            yield _sentence(block, file)


def _sentence(block: Iterable[Line], file: str) -> Passage:
    """The text is put together from the forms and `SpaceAfter=No`, so every offset is certain."""
    tokens: list[Token] = []
    passage = Passage("", 0, tokens=tokens)
    span: Span = (0, 0)
    covered = 0  # the last word of the token that holds several
    for number, text in block:
        passage.line = passage.line or number
        if text.startswith("#"):
            passage.opens_document |= text[1:].lstrip().startswith("newdoc")
            continue
        cells = text.split("\t")
        if len(cells) < COLUMNS:
            raise at_line(
                file, number, f"CoNLL-U has {COLUMNS} tab-separated columns, and this has {len(cells)}."
            )
        identifier, form, lemma, tag, _, _, head, relation, _, notes = cells[:COLUMNS]
        row = ROW_ID.fullmatch(identifier)
        if row and row[3]:
            continue
        if not row or int(row[1]) != len(tokens) + 1:
            raise at_line(file, number, f"expected word number {len(tokens) + 1}, not '{identifier}'.")
        if int(row[1]) > covered:
            span = (len(passage.text), len(passage.text) + len(form))
            passage.text += form if "SpaceAfter=No" in notes else form + " "
        if row[2]:
            covered = int(row[2])
        else:
            position = int(head) - 1 if head.isdecimal() else -1
            tokens.append(Token(span, form, lemma, tag.strip("_"), relation, position))
    passage.text = passage.text.rstrip()
    return passage
