"""Word vectors trained on one corpus, and the protocol of the models that make and compare them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
from scipy import sparse

from modeling.corpus.training_text import TrainingText

# Neighbours are sought among this many of the most frequent words: rarer ones have noisy vectors.
NEIGHBOUR_POOL = 10_000
ROWS_PER_PRODUCT = 500


@dataclass(frozen=True, eq=False)
class Space:
    # From the most frequent down.
    lemmas: list[str]
    # (lemmas,) as training saw them.
    counts: np.ndarray
    # (lemmas, dimensions), each row of length 1 or 0. A sparse matrix has a column for each lemma.
    vectors: np.ndarray | sparse.csr_array

    @cached_property
    def row(self) -> dict[str, int]:
        return {lemma: row for row, lemma in enumerate(self.lemmas)}

    def rows(self, lemmas: Sequence[str]) -> np.ndarray:
        return np.array([self.row[lemma] for lemma in lemmas], dtype=int)

    def shared_with(self, other: "Space") -> list[str]:
        return [lemma for lemma in self.lemmas if lemma in other.row]

    def neighbours(self, lemmas: Sequence[str], size: int) -> Iterator[tuple[str, ...]]:
        pool = self.vectors[:NEIGHBOUR_POOL].T
        size = min(size, pool.shape[1] - 1)
        for first in range(0, len(lemmas), ROWS_PER_PRODUCT):
            rows = self.rows(lemmas[first : first + ROWS_PER_PRODUCT])
            cosines = self.vectors[rows] @ pool
            for row, near in zip(
                rows, cosines.toarray() if sparse.issparse(cosines) else cosines, strict=True
            ):
                best = np.argpartition(-near, size)[: size + 1]
                best = best[np.lexsort((best, -near[best]))]
                yield tuple(self.lemmas[other] for other in best if other != row and near[other] > 0)[:size]

    def save(self, path: Path) -> None:
        # No lemma holds a line feed, and an array of strings would pad each to the longest.
        arrays = {"lemmas": np.frombuffer("\n".join(self.lemmas).encode(), np.uint8), "counts": self.counts}
        if isinstance(self.vectors, np.ndarray):
            arrays["vectors"] = self.vectors
        else:
            arrays |= {name: getattr(self.vectors, name) for name in ("data", "indices", "indptr")}
        with path.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Space":
        with np.load(path, allow_pickle=False) as arrays:
            lemmas = arrays["lemmas"].tobytes().decode().split("\n")
            if "vectors" in arrays:
                return cls(lemmas, arrays["counts"], arrays["vectors"])
            parts = (arrays["data"], arrays["indices"], arrays["indptr"])
            return cls(lemmas, arrays["counts"], sparse.csr_array(parts, shape=(len(lemmas), len(lemmas))))


class ShiftModel(Protocol):
    name: str
    # One space is trained for each corpus and seed.
    seeds: Sequence[int]

    def recipe(self, text: TrainingText, seed: int) -> str:
        """Everything but the text that decides what `train` returns."""

    def train(self, text: TrainingText, seed: int, advance: Callable[[float], None]) -> Space:
        """A vector for each of the text's lemmas. Calls `advance` with the share done. Runs in a thread."""

    def cosines(self, source: Space, target: Space, lemmas: Sequence[str]) -> np.ndarray:
        """(lemmas,) each word's similarity to itself across the spaces, or NaN if that is undefined."""
