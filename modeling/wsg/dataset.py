"""A prepared dataset, and its folder. Needs only numpy."""

import csv
import gzip
import hashlib
import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, astuple, dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Literal
from zipfile import BadZipFile

import numpy as np

from annotation.formats.errors import InputError
from modeling.wsg.settings import DataSettings

# An excluded verb is in pretraining like any other, and in nothing after that.
Split = Literal["train", "development", "test", "excluded"]
Role = Literal["both", "source", "target"]

# The first tokens of every vocabulary. HIDDEN stands for a parent's form that is no child token.
SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[HIDDEN]"]
PAD, UNKNOWN, CLS, SEP, MASK, HIDDEN = range(len(SPECIAL_TOKENS))

DESCRIPTION, ARRAYS, EXAMPLES = "dataset.json", "arrays.npz", "usages.tsv.gz"


@dataclass(frozen=True)
class Child:
    token: str
    # The verb with its preposition or particle, if it has one.
    parent: str
    verb: str
    # Domain names or sense keys: one, except in the source token of a leave-one-out partition.
    senses: list[str]
    gloss: str
    role: Role
    split: Split


@dataclass(frozen=True)
class Example:
    """A usage as the corpus has it, for people to read."""

    child: int
    sense: str
    query: bool
    object: str
    start: int
    end: int
    context: str


@dataclass(frozen=True)
class Summary:
    """The paper's table 1, and the size of the text."""

    verbs: int
    parents: int
    children: int
    usages: int
    queries: int
    pretraining_sentences: int
    pretraining_tokens: int


@dataclass(frozen=True)
class Dataset:
    settings: DataSettings
    # Child i has the token id len(subwords) + i.
    subwords: list[str]
    children: list[Child]
    # Sentence i is tokens[starts[i] : starts[i + 1]], without [CLS] and [SEP].
    tokens: np.ndarray
    starts: np.ndarray
    # For each sentence: whether it is kept out of pretraining.
    held_out: np.ndarray
    # For each sampled usage: where in `tokens` its child token stands. Sorted by child.
    usages: np.ndarray
    # The corpus's hash, and the versions of the parser and the tagger if they were used.
    provenance: dict[str, str] = field(default_factory=dict)
    # Each verb's forms, which the text has as child tokens or as HIDDEN.
    forms: dict[str, list[str]] = field(default_factory=dict)
    language: str = "en"

    @property
    def vocabulary_size(self) -> int:
        return len(self.subwords) + len(self.children)

    @cached_property
    def usage_children(self) -> np.ndarray:
        return self.tokens[self.usages].astype(np.int64) - len(self.subwords)

    @cached_property
    def usage_sentences(self) -> np.ndarray:
        return np.searchsorted(self.starts, self.usages, side="right") - 1

    @cached_property
    def queries(self) -> list[np.ndarray]:
        """For each child, the numbers of its usages that pretraining never sees."""
        return self._by_child(self.held_out[self.usage_sentences])

    @cached_property
    def supports(self) -> list[np.ndarray]:
        """For each child, the numbers of its known usages, in random order."""
        return self._by_child(~self.held_out[self.usage_sentences])

    def _by_child(self, chosen: np.ndarray) -> list[np.ndarray]:
        cuts = np.searchsorted(self.usage_children[chosen], np.arange(1, len(self.children)))
        return np.split(np.flatnonzero(chosen), cuts)

    def verbs_of(self, words: Collection[str]) -> set[str]:
        """Those that one of the words is a form of."""
        return {verb for verb, forms in self.forms.items() if not {verb, *forms}.isdisjoint(words)}

    def excluding(self, verbs: Collection[str]) -> "Dataset":
        """With these verbs out of supervised training and its checks. Test verbs stay what they are."""
        children = [
            replace(child, split="excluded") if child.verb in verbs and child.split != "test" else child
            for child in self.children
        ]
        return replace(self, children=children)

    def summary(self) -> Summary:
        return Summary(
            verbs=len({child.verb for child in self.children}),
            parents=len({child.parent for child in self.children}),
            children=len(self.children),
            usages=len(self.usages),
            queries=sum(map(len, self.queries)),
            pretraining_sentences=int((~self.held_out).sum()),
            pretraining_tokens=int(np.diff(self.starts)[~self.held_out].sum()),
        )

    def content_hash(self) -> str:
        digest = hashlib.sha256(json.dumps([self.subwords, list(map(asdict, self.children))]).encode())
        for array in (self.tokens, self.starts, self.held_out, self.usages):
            digest.update(array.tobytes())
        return digest.hexdigest()

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        description = {
            "settings": asdict(self.settings),
            "provenance": self.provenance,
            "summary": asdict(self.summary()),
            "children": list(map(asdict, self.children)),
            "subwords": self.subwords,
            "forms": self.forms,
            "language": self.language,
        }
        (folder / DESCRIPTION).write_text(json.dumps(description))
        np.savez_compressed(
            folder / ARRAYS,
            tokens=self.tokens,
            starts=self.starts,
            held_out=self.held_out,
            usages=self.usages,
        )

    @classmethod
    def load(cls, folder: Path) -> "Dataset":
        try:
            description = json.loads((folder / DESCRIPTION).read_bytes())
            with np.load(folder / ARRAYS, allow_pickle=False) as arrays:
                settings = DataSettings(**description["settings"])
                children = [Child(**child) for child in description["children"]]
                return cls(
                    settings,
                    description["subwords"],
                    children,
                    **arrays,
                    provenance=description["provenance"],
                    forms=description["forms"],
                    language=description["language"],
                )
        except (OSError, ValueError, KeyError, TypeError, BadZipFile) as error:
            raise InputError(
                f"{folder} holds no readable dataset ({error}). Give the folder that wsg-data wrote."
            ) from error


def read_children(description: IO[bytes]) -> list[Child]:
    return [Child(**child) for child in json.load(description)["children"]]


def write_examples(examples: Iterable[Example], folder: Path) -> None:
    """Row i describes usage i."""
    with gzip.open(folder / EXAMPLES, "wt", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, dialect="excel-tab", lineterminator="\n")
        writer.writerow(column.name for column in fields(Example))
        writer.writerows(map(astuple, examples))


def read_examples(compressed: IO[bytes]) -> Iterator[Example]:
    with gzip.open(compressed, "rt", encoding="utf-8", newline="") as file:
        rows = csv.reader(file, dialect="excel-tab")
        next(rows)
        for child, sense, query, noun, start, end, context in rows:
            yield Example(int(child), sense, query == "True", noun, int(start), int(end), context)
