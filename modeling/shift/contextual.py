"""Meaning shift from the vectors of a word's usages in two groupings."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from annotation.formats.dataset import Usage, Word
from modeling.evaluation.predictions import Predictions

Method = Literal["apd", "prt"]


def contextual_shift(
    words: Sequence[Word],
    groupings: tuple[str, str],
    encode: Callable[[Sequence[Usage]], np.ndarray],
    method: Method = "apd",
    standardise: bool = True,
) -> Predictions:
    """`encode` gives (usages, dimensions). It is called once, with every usage that counts."""
    usages: list[Usage] = []
    rows: dict[str, list[slice]] = {}
    unscored = {}
    for word in words:
        sides = [[usage for usage in word.usages if usage.grouping == each] for each in groupings]
        if not all(sides):
            unscored[word.lemma] = f"no usage in grouping {groupings[sides.index([])]}"
            continue
        for side in sides:
            rows.setdefault(word.lemma, []).append(slice(len(usages), len(usages) + len(side)))
            usages += side
    if not usages:
        return Predictions({}, unscored)
    vectors = unit_vectors(encode(usages), standardise)
    scores = {
        lemma: _distance(vectors[first], vectors[second], method) for lemma, (first, second) in rows.items()
    }
    return Predictions(scores, unscored)


def unit_vectors(vectors: np.ndarray, standardise: bool) -> np.ndarray:
    """A few dimensions of huge variance otherwise decide every cosine, so each is scaled over all usages."""
    vectors = vectors.astype(np.float64)
    if standardise:
        vectors = (vectors - vectors.mean(0)) / np.maximum(vectors.std(0), 1e-12)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def _distance(first: np.ndarray, second: np.ndarray, method: Method) -> float:
    # The mean cosine over all pairs of unit vectors is the dot product of the two means.
    means = np.stack([first.mean(0), second.mean(0)])
    if method == "prt":
        means = unit_vectors(means, standardise=False)
    return float(1 - means[0] @ means[1])
