"""Writing usages, pairs, judgments and clusters in the WUG layout."""

import hashlib
import re
from collections.abc import Iterable, Sequence

from annotation.formats.dataset import Dataset, Word
from annotation.formats.tables import Record, defuse, write_table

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
# What some file system refuses or reads as a path.
UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$).', re.IGNORECASE)
MAX_FOLDER_BYTES = 200


def write_wug(dataset: Dataset) -> dict[str, str]:
    """Each file's path and text."""
    files = {"annotators.csv": write_table(["annotator"], ([name] for name in dataset.annotators))}
    for word, folder in zip(dataset.words, folder_names(word.lemma for word in dataset.words), strict=True):
        files[f"data/{folder}/uses.csv"] = _uses(word)
        files[f"data/{folder}/judgments.csv"] = _judgments(word)
        files[f"data/{folder}/instances.csv"] = _table(
            INSTANCES,
            [
                {"lemma": word.lemma, "identifier1": p.first, "identifier2": p.second} | p.columns
                for p in word.pairs
            ],
        )
        if word.clusters:
            files[f"clusters/opt/{folder}.csv"] = write_table(
                ["identifier", "cluster"], word.clusters.items()
            )
    return files


def folder_names(lemmas: Iterable[str]) -> list[str]:
    """A lemma is its folder's name where that is safe, also on file systems that ignore letter case."""
    names, taken = [], set()
    for lemma in lemmas:
        name = UNSAFE.sub("_", lemma.encode()[:MAX_FOLDER_BYTES].decode(errors="ignore"))
        if name != lemma or name.casefold() in taken:
            name += "-" + hashlib.sha256(lemma.encode()).hexdigest()[:8]
        taken.add(name.casefold())
        names.append(name)
    return names


def _uses(word: Word) -> str:
    records = [
        {
            "lemma": word.lemma,
            "grouping": usage.grouping,
            "identifier": usage.identifier,
            "context": usage.context,
            "indexes_target_token": ",".join(f"{start}:{end}" for start, end in usage.spans),
        }
        | usage.columns
        for usage in word.usages
    ]
    return _table(USES, records)


def _judgments(word: Word) -> str:
    records = [
        {
            "identifier1": judgment.first,
            "identifier2": judgment.second,
            "annotator": judgment.annotator,
            "judgment": "nan" if judgment.value is None else str(judgment.value),
            "comment": defuse(judgment.comment),
            "lemma": word.lemma,
        }
        | judgment.columns
        for judgment in word.judgments
    ]
    return _table(JUDGMENTS, records)


def _table(standard: Sequence[str], records: list[Record]) -> str:
    header = [*standard, *sorted({name for record in records for name in record} - set(standard))]
    return write_table(header, ([record.get(name, "") for name in header] for record in records))
