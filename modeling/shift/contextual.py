"""Meaning shift from the vectors of a word's usages in two groupings."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from annotation.formats.dataset import Word
from annotation.measures.sense_change import sense_change
from modeling.pairs.annotator import model_ratings, usual_thresholds, with_senses

Method = Literal["apd", "prt", "clusters"]
Chaining = Literal["prototype", "exemplar"]


def two_sided(words: Sequence[Word], groupings: tuple[str, str]) -> tuple[list[Word], dict[str, str]]:
    """The words that both groupings have, with only those usages, and why each other word is left out."""
    kept, unscored = [], {}
    for word in words:
        sides = [[u for u in word.usages if u.grouping == each and u.has_target] for each in groupings]
        if all(sides):
            kept.append(Word(word.lemma, sides[0] + sides[1]))
        else:
            unscored[word.lemma] = f"no usage in grouping {groupings[sides.index([])]}"
    return kept, unscored


def word_shifts(
    words: Sequence[Word],
    vectors: Sequence[np.ndarray],
    groupings: tuple[str, str],
    method: Method,
    thresholds: list[float] | None,
) -> dict[str, float]:
    """For words from `two_sided`. `thresholds` are the model's own, which turn cosines into ratings."""
    if method == "clusters" and words:
        thresholds = thresholds or usual_thresholds(vectors)
        words = [
            with_senses(word, model_ratings(each, thresholds))
            for word, each in zip(words, vectors, strict=True)
        ]
    return {
        word.lemma: word_shift(word, each, groupings, method)
        for word, each in zip(words, vectors, strict=True)
    }


def word_shift(word: Word, vectors: np.ndarray, groupings: tuple[str, str], method: Method) -> float:
    """`vectors` has a unit vector for each usage. For `clusters`, the word must have its senses."""
    if method == "clusters":
        graded = sense_change(word, *groupings)[0].value
        assert graded is not None
        return graded
    first, second = (vectors[[usage.grouping == each for usage in word.usages]].mean(0) for each in groupings)
    # The mean cosine over all pairs of unit vectors is the dot product of the two means.
    length = max(float(np.linalg.norm(first) * np.linalg.norm(second)), 1e-12) if method == "prt" else 1
    return float(1 - first @ second / length)
