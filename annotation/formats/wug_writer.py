"""Writing usages, pairs, judgments and clusters in the WUG layout."""

import hashlib
import re
from collections.abc import Iterable, Sequence

from annotation.formats import records
from annotation.formats.dataset import Dataset
from annotation.formats.tables import Record, defuse, write_table

# What some file system refuses or reads as a path.
UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$).', re.IGNORECASE)
MAX_FOLDER_BYTES = 200


def write_wug(dataset: Dataset) -> dict[str, str]:
    """Each file's path and text."""
    files = {"annotators.csv": write_table(["annotator"], ([name] for name in dataset.annotators))}
    for word, folder in zip(dataset.words, folder_names(word.lemma for word in dataset.words), strict=True):
        files[f"data/{folder}/uses.csv"] = wug_table(records.USES, records.usage_records(word))
        files[f"data/{folder}/judgments.csv"] = wug_table(records.JUDGMENTS, records.judgment_records(word))
        files[f"data/{folder}/instances.csv"] = wug_table(records.INSTANCES, records.pair_records(word))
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


def wug_table(standard: Sequence[str], rows: list[Record]) -> str:
    """Contexts stay exact, as offsets depend on them. A comment is kept from being a formula."""
    safe = [row | {"comment": defuse(row["comment"])} if row.get("comment") else row for row in rows]
    return write_table(*records.tabulate(standard, safe))
