"""Rated pairs to train on, in one file that a machine with no database can read."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from annotation.formats.dataset import Usage
from annotation.formats.errors import InputError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class RatedWord:
    study: str
    # Empty if it is unknown.
    language: str
    # Without an ending such as `_nn`.
    lemma: str
    # What makes two words the same: see `leakage.word_key`.
    key: str
    usages: list[Usage]
    # Two positions in `usages`, and the pair's weight from 1 to 4.
    pairs: list[tuple[int, int, float]]


@dataclass(frozen=True)
class PairDataset:
    words: list[RatedWord]
    # The lemmas that were left out of each study, as they must stay unseen.
    excluded: dict[str, list[str]]

    def content_hash(self) -> str:
        return hashlib.sha256(repr(self.words).encode()).hexdigest()

    def save(self, file: Path) -> None:
        content = {"format_version": FORMAT_VERSION} | asdict(self)
        file.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, file: Path) -> "PairDataset":
        try:
            content = json.loads(file.read_text(encoding="utf-8"))
            words = []
            for word in content["words"]:
                usages = [
                    Usage(**each | {"spans": tuple(map(tuple, each["spans"]))}) for each in word["usages"]
                ]
                words.append(RatedWord(**word | {"usages": usages, "pairs": list(map(tuple, word["pairs"]))}))
            return cls(words, content["excluded"])
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{file}: this is not a file that modeling.pairs.prepare wrote.") from None
