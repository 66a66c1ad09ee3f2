"""A word's usages, pairs and judgments as the rows that every table format writes."""

from collections.abc import Sequence

from annotation.formats.dataset import Word
from annotation.formats.tables import Record
from annotation.formats.targets import format_spans

USES = (
    "lemma",
    "pos",
    "date",
    "grouping",
    "identifier",
    "description",
    "context",
    "indexes_target_token",
    "indexes_target_sentence",
)
JUDGMENTS = ("identifier1", "identifier2", "annotator", "judgment", "comment", "lemma")
INSTANCES = ("lemma", "identifier1", "identifier2")


def usage_records(word: Word) -> list[Record]:
    return [
        {
            "lemma": word.lemma,
            "grouping": usage.grouping,
            "identifier": usage.identifier,
            "context": usage.context,
            "indexes_target_token": format_spans(usage.spans),
        }
        | usage.columns
        for usage in word.usages
    ]


def pair_records(word: Word) -> list[Record]:
    return [
        {"lemma": word.lemma, "identifier1": pair.first, "identifier2": pair.second} | pair.columns
        for pair in word.pairs
    ]


def judgment_records(word: Word) -> list[Record]:
    return [
        {
            "identifier1": judgment.first,
            "identifier2": judgment.second,
            "annotator": judgment.annotator,
            "judgment": "nan" if judgment.value is None else str(judgment.value),
            "comment": judgment.comment,
            "lemma": word.lemma,
        }
        | judgment.columns
        for judgment in word.judgments
    ]


def tabulate(standard: Sequence[str], records: list[Record]) -> tuple[list[str], list[list[str]]]:
    """The header, with the standard columns first, and the rows."""
    header = [*standard, *sorted(set().union(*records) - set(standard))]
    return header, [[record.get(name, "") for name in header] for record in records]
