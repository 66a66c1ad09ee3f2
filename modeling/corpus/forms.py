"""Telling a file's form from its first lines."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from annotation.formats.tables import Sheet
from modeling.corpus import conllu, plain, sense_tagged, tabular
from modeling.corpus.lines import Line
from modeling.corpus.passage import Passage
from modeling.corpus.sources import Source

TABLE_ENDINGS = (".tsv", ".csv", ".xlsx")


@dataclass(frozen=True)
class Form:
    name: str
    # None for a file that is no corpus; `name` then says why.
    read: Callable[[Iterable[Line]], Iterator[Passage]] | None = None


def form_of(source: Source, head: Sequence[str], lemmatized: bool) -> Form:
    first = next(filter(str.strip, head), "").strip()
    if not first:
        return Form("empty")
    if conllu.is_conllu(head) or source.plain_name.endswith(".conllu"):
        return Form("CoNLL-U", partial(conllu.read_conllu, file=source.name))
    if sense_tagged.is_sense_markup(head):
        return Form("sense-tagged markup", partial(sense_tagged.read_sense_markup, file=source.name))
    sheet = Sheet(source.name, list(head))
    if sheet.has(*sense_tagged.TABLE_COLUMNS):
        return Form("a token a row", partial(sense_tagged.read_token_table, file=source.name, head=head))
    if source.plain_name.endswith(TABLE_ENDINGS):
        if not sheet.has("context"):
            tokens = ", ".join(sense_tagged.TABLE_COLUMNS)
            return Form(f"a table with no column text or sentence, and without the columns {tokens}")
        read = (
            plain.read_lemma_lines if lemmatized else partial(plain.read_prose, width=None, punctuated=False)
        )
        return Form("a table's column of text", lambda lines: read(tabular.text_cells(lines, source.name)))
    if source.plain_name.endswith(".xml") or re.match(r"<(\?xml|!doctype|html)", first, re.IGNORECASE):
        return Form("markup that is not sense-tagged text; save it as plain text")
    if plain.is_wikitext(head):
        return Form("WikiText", plain.read_wikitext)
    if lemmatized:
        return Form("lemmas a line", plain.read_lemma_lines)
    width = plain.wrap_width(head)
    name = "hard-wrapped text" if width else "a sentence or paragraph a line"
    return Form(name, partial(plain.read_prose, width=width, punctuated=plain.is_punctuated(head)))
