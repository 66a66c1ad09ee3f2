"""Comparing two dense spaces, whose axes have nothing to do with each other."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import orthogonal_procrustes
from sklearn.preprocessing import normalize

from modeling.shift.space import Space

FOLDS = 10


def aligned_cosines(source: Space, target: Space, lemmas: Sequence[str]) -> np.ndarray:
    """Centre both spaces on the words they share, rotate one onto the other, and take each word's cosine.

    A rotation fitted on few words bends to each of them and hides its shift. So the shared words are dealt
    into folds, and each fold is compared under a rotation fitted on the others. Most shared words
    are rare and their vectors noisy, so a word weighs by the square root of its smaller count.
    """
    shared = sorted(source.shared_with(target))
    weights = np.sqrt(np.minimum(*(space.counts[space.rows(shared)] for space in (source, target))))
    first, second = (_centred(space.vectors[space.rows(shared)], weights) for space in (source, target))
    folds = np.arange(len(shared)) % FOLDS
    cosines = np.empty(len(shared))
    for fold in range(FOLDS):
        held = folds == fold
        rotation, _ = orthogonal_procrustes(first[~held] * weights[~held, None], second[~held])
        cosines[held] = np.sum((first[held] @ rotation) * second[held], axis=1)
    position = {lemma: index for index, lemma in enumerate(shared)}
    return cosines[[position[lemma] for lemma in lemmas]].clip(-1, 1)


def _centred(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return normalize(vectors - np.average(vectors, axis=0, weights=weights))
