"""Where the target stands in its context: given by offsets, marked, or found from the word."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate

import regex

from annotation.formats.dataset import Span
from annotation.formats.errors import RowError
from annotation.formats.tables import Table
from annotation.formats.text import clean_word

MARK = "**"
NO_VALUE = {"", "nan"}
# A spreadsheet takes 25:31 for a time, and saves it as 25:31:00.
SPAN = re.compile(r"\s*(\d{1,9})\s*:\s*(\d{1,9})(?::00)?\s*")
TOKEN = regex.compile(r"[\p{L}\p{M}\p{N}]+")
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
POS_TAG = re.compile(r"(?<=.)_[A-Za-z]{1,5}$")
LONGEST_ENDING = 3


def parse_spans(cell: str, length: int) -> tuple[Span, ...]:
    if cell.strip().lower() in NO_VALUE:
        return ()
    spans: list[Span] = []
    for part in cell.split(","):
        match = SPAN.fullmatch(part)
        if not match:
            raise RowError(f"the target's offsets are '{cell}', but must have the form start:end, as in 4:9.")
        spans.append((int(match[1]), int(match[2])))
    spans.sort()
    cuts = [cut for span in spans for cut in span]
    if cuts != sorted(cuts):
        raise RowError(f"the target's offsets {cell} run backwards or overlap.")
    if cuts[-1] > length:
        raise RowError(f"the target's offsets {cell} end beyond the context, which has {length} characters.")
    return tuple(spans)


def format_spans(spans: tuple[Span, ...]) -> str:
    return ",".join(f"{start}:{end}" for start, end in spans)


def unmark(text: str) -> tuple[str, tuple[Span, ...]]:
    """The text without its marks, and what stood between them."""
    pieces = text.split(MARK)
    if len(pieces) % 2 == 0 or not all(map(str.strip, pieces[1::2])):
        raise RowError(f"the marks {MARK} must stand in pairs around the target, as in {MARK}word{MARK}.")
    cuts = list(accumulate(map(len, pieces)))
    return "".join(pieces), tuple(zip(cuts[:-1:2], cuts[1::2], strict=True))


def find_word(context: str, lemma: str, language: str) -> tuple[list[Span], bool]:
    """Every place of the word, and whether only a short ending makes it look like the word."""
    tokens = [(match.span(), clean_word(match[0])) for match in TOKEN.finditer(context)]
    for spelling in dict.fromkeys([lemma, POS_TAG.sub("", lemma)]):
        if UNSPACED.search(spelling):
            if places := [match.span() for match in re.finditer(re.escape(spelling), context)]:
                return places, False
            continue
        parts = [part.casefold() for part in TOKEN.findall(spelling)]
        for is_form in _tests(language) if parts else ():
            places = [
                (tokens[at][0][0], tokens[at + len(parts) - 1][0][1])
                for at in range(len(tokens) - len(parts) + 1)
                if all(is_form(tokens[at + step][1], part) for step, part in enumerate(parts))
            ]
            if places:
                return places, is_form is _has_ending
    hint = "" if language else ", or give the language, so that inflected forms are known"
    raise RowError(f"the word '{lemma}' is not in the context. Mark it as {MARK}word{MARK}{hint}.")


def _tests(language: str) -> Iterator[Callable[[str, str], bool]]:
    """Whether a token is a form of a word, the surest test first."""
    yield lambda token, word: token.casefold() == word
    from simplemma import lemmatize  # slow to load, and often not needed
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if (code := language.partition("-")[0].lower()) in SUPPORTED_LANGUAGES:
        yield lambda token, word: word in (token.casefold(), lemmatize(token, code).casefold())
    yield _has_ending


def _has_ending(token: str, word: str) -> bool:
    return token.casefold().startswith(word) and len(token) - len(word) <= min(LONGEST_ENDING, len(word) - 1)


def on_word(context: str, spans: tuple[Span, ...]) -> bool:
    return all(
        context[start : start + 1].isalnum()
        and not context[start - 1 : start].isalnum()
        and not context[end : end + 1].isalnum()
        for start, end in spans
    )


def targets_on_words(table: Table) -> int:
    """Read with the wrong quoting, a context is shifted against its offsets."""
    if "context" not in table.header or "indexes_target_token" not in table.header:
        return 0
    count = 0
    for _, record in table.records(lambda error: None):
        with suppress(RowError):
            context = record["context"]
            spans = parse_spans(record["indexes_target_token"], len(context))
            # In a script with no spaces, only the word itself shows that the offsets fit.
            spelt = any(context[start:end] == record.get("lemma") for start, end in spans)
            count += spelt or on_word(context, spans)
    return count
