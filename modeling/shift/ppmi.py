"""Count vectors weighted by positive pointwise mutual information. Nothing in them is random."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from modeling.corpus.training_text import TrainingText
from modeling.shift.settings import PpmiSettings
from modeling.shift.space import Space


class Ppmi:
    name = "PPMI"

    def __init__(self, settings: PpmiSettings) -> None:
        self.seeds: Sequence[int] = (settings.seed,)
        self._settings = settings

    def recipe(self, text: TrainingText, seed: int) -> str:
        return f"window {self._settings.window} smoothing {self._settings.smoothing}"

    def train(self, text: TrainingText, seed: int, advance: Callable[[float], None]) -> Space:
        matrix = _cooccurrences(text, self._settings.window, advance)
        totals = matrix.sum(axis=1, dtype=float)
        contexts = totals**self._settings.smoothing
        # PMI(w, c) = log(P(c | w) / P(c)), with P(c) smoothed.
        weights = matrix.data / np.repeat(totals, np.diff(matrix.indptr))
        weights *= contexts.sum() / contexts[matrix.indices]
        matrix.data = np.log(weights).clip(min=0).astype(np.float32)
        matrix.eliminate_zeros()
        return Space(text.lemmas, text.counts, normalize(matrix))

    def cosines(self, source: Space, target: Space, lemmas: Sequence[str]) -> np.ndarray:
        """The columns are words, so keeping those that both corpora have aligns the spaces."""
        shared = source.shared_with(target)
        first, second = (
            space.vectors[space.rows(lemmas)][:, space.rows(shared)] for space in (source, target)
        )
        lengths = np.sqrt(
            (first * first).sum(axis=1, dtype=float) * (second * second).sum(axis=1, dtype=float)
        )
        products = (first * second).sum(axis=1, dtype=float)
        return np.divide(products, lengths, out=np.full(len(lemmas), np.nan), where=lengths > 0).clip(max=1)


def _cooccurrences(text: TrainingText, window: int, advance: Callable[[float], None]) -> sparse.csr_array:
    """(lemmas, lemmas) how often two words stand within the window in one sentence."""
    shape = (len(text.lemmas), len(text.lemmas))
    forward = sparse.csr_array(shape, dtype=np.int32)
    seen = 0
    for batch in text.batches(np.arange(len(text.lengths))):
        sentence = np.repeat(np.arange(len(batch.lengths)), batch.lengths)
        left, right = [], []
        for distance in range(1, window + 1):
            together = sentence[:-distance] == sentence[distance:]
            left.append(batch.words[:-distance][together])
            right.append(batch.words[distance:][together])
        pairs = (np.concatenate(left), np.concatenate(right))
        forward += sparse.csr_array((np.ones(len(pairs[0]), np.int32), pairs), shape=shape)
        seen += len(batch.words)
        advance(seen / len(text.words))
    return forward + forward.T
