"""How stable each word's meaning is, from 0 to 1, by whichever source says so."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from annotation.formats.errors import InputError
from modeling.shift.result import ShiftResult

# A model's noise must not raise a word's WEIRD more than tenfold. People are trusted further.
MODEL_FLOOR = 0.1
GOLD_FLOOR = 0.01
STABLE_PERCENTILE = 95


@dataclass(frozen=True)
class Correction:
    source: str
    # The map from the source's numbers to stability, in words, for the report.
    formula: str
    # By word, as typed or as a lemma.
    stability: Mapping[str, float]
    # Whether each word passes the shuffle control; None without one.
    passes: Mapping[str, bool] | None = None
    warnings: tuple[str, ...] = ()

    @classmethod
    def from_shift(cls, result: ShiftResult) -> "Correction":
        formula, stable = "cosine", 1.0
        if result.model == "PPMI" and result.words:
            # Sparse vectors have low cosines even for a word that means the same in both corpora.
            stable = float(np.percentile([word.cosine for word in result.words], STABLE_PERCENTILE)) or 1.0
            formula = f"cosine / {stable:.3g} (the {STABLE_PERCENTILE}th percentile of the cosines)"
        passes = {word.lemma: word.control.passes for word in result.words if word.control}
        return cls(
            result.model,
            f"{formula}, held between {MODEL_FLOOR} and 1",
            {word.lemma: _held(word.cosine / stable, MODEL_FLOOR) for word in result.words},
            passes or None,
            result.warnings,
        )

    @classmethod
    def from_distances(cls, source: str, distances: Mapping[str, float]) -> "Correction":
        """For cosine or Jensen-Shannon distances, such as a contextual model's scores."""
        _require_range(source, distances, 0, 2)
        stability = {word: _held(1 - distance, MODEL_FLOOR) for word, distance in distances.items()}
        return cls(source, f"1 - distance, held between {MODEL_FLOOR} and 1", stability)

    @classmethod
    def from_compare(cls, compare: Mapping[str, float], source: str = "gold") -> "Correction":
        """For the mean judgment of each word's pairs across the corpora."""
        _require_range(source, compare, 1, 4)
        stability = {word: _held((value - 1) / 3, GOLD_FLOOR) for word, value in compare.items()}
        return cls(source, f"(COMPARE - 1) / 3, held between {GOLD_FLOOR} and 1", stability)


def _held(value: float, floor: float) -> float:
    return min(max(value, floor), 1.0)


def _require_range(source: str, values: Mapping[str, float], low: float, high: float) -> None:
    for word, value in values.items():
        if not low - 1e-6 <= value <= high + 1e-6:
            raise InputError(f"{source}: '{word}' has {value}, but this correction takes {low} to {high}.")
