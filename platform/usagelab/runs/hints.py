"""An encoder's similarities, left among a run's files for adaptive sampling."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from annotation.formats.dataset import Word
from annotation.sampling.adaptive import hints_from

HINTS_FILE = "hints.json"


def write_hints(words: Sequence[Word], vectors: np.ndarray, folder: Path) -> None:
    """`vectors` has a row for each usage of each word, in order."""
    parts = np.split(vectors, np.cumsum([len(word.usages) for word in words])[:-1])
    hints = {
        word.lemma: hints_from([usage.identifier for usage in word.usages], part)
        for word, part in zip(words, parts, strict=True)
        if word.usages
    }
    (folder / HINTS_FILE).write_text(json.dumps(hints), encoding="utf-8")
