"""Correlations between two scorings of the same words, with intervals and a p-value."""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import scipy

from annotation.measures.estimate import Estimate
from annotation.measures.ranks import mid_ranks, pearson, spearman

FEWEST_WORDS = 3
MOST_FOR_EXACT_TEST = 9
Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Correlation:
    words: int
    spearman: Estimate
    # Two-sided, for Spearman.
    p_value: Estimate
    pearson: Estimate

    @classmethod
    def undefined(cls, words: int, reason: str) -> "Correlation":
        return cls(words, *[Estimate.undefined(reason)] * 3)


def correlate(scores: np.ndarray, gold: np.ndarray) -> Correlation:
    n = len(gold)
    if n < FEWEST_WORDS:
        return Correlation.undefined(n, f"it takes {FEWEST_WORDS} words with both a score and a gold value")
    if not np.ptp(gold) or not np.ptp(scores):
        return Correlation.undefined(
            n, f"all words have the same {'score' if np.ptp(gold) else 'gold value'}"
        )
    rho, r = float(spearman(scores, gold)), float(pearson(scores, gold))
    return Correlation(
        n, _spearman_interval(rho, n - 3), Estimate(_p_value(scores, gold, rho)), _interval(r, 1, n - 3)
    )


def partial_spearman(scores: np.ndarray, gold: np.ndarray, control: np.ndarray) -> Estimate:
    """What is left of the correlation once the ranks of `control` are regressed out of both."""
    if len(gold) <= FEWEST_WORDS:
        return Estimate.undefined(f"it takes {FEWEST_WORDS + 1} words with a score, a gold value and counts")
    both, with_scores, with_gold = spearman(
        np.stack([scores, scores, gold]), np.stack([gold, control, control])
    )
    left = (1 - with_scores**2) * (1 - with_gold**2)
    if not left > 1e-12:  # also when one of them is undefined
        return Estimate.undefined("the model or the gold does not vary apart from frequency")
    return _spearman_interval(
        float(np.clip((both - with_scores * with_gold) / math.sqrt(left), -1, 1)), len(gold) - 4
    )


def _spearman_interval(rho: float, freedom: int) -> Estimate:
    """Bonett and Wright's variance. With a few dozen words a bootstrap interval is too narrow."""
    return _interval(rho, 1 + rho**2 / 2, freedom)


def _interval(value: float, variance: float, freedom: int) -> Estimate:
    if freedom < 1 or abs(value) > 1 - 1e-12:
        return Estimate(value)
    centre, margin = math.atanh(value), Z_95 * math.sqrt(variance / freedom)
    return Estimate(value, math.tanh(centre - margin), math.tanh(centre + margin))


def _p_value(scores: np.ndarray, gold: np.ndarray, rho: float) -> float:
    n = len(gold)
    if n <= MOST_FOR_EXACT_TEST:
        shuffled = pearson(np.array(list(permutations(mid_ranks(scores).tolist()))), mid_ranks(gold))
        return float((np.abs(shuffled) >= abs(rho) - 1e-12).mean())
    t = abs(rho) * math.sqrt((n - 2) / max(1 - rho**2, 1e-300))
    # No order of n words is rarer than one in n!, whatever the t distribution says.
    return max(float(2 * scipy.special.stdtr(n - 2, -t)), math.exp(-min(math.lgamma(n + 1), 700)))
