"""Whether one model ranks the same words better than another."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from annotation.measures.estimate import RESAMPLES, Estimate
from annotation.measures.ranks import mid_ranks, resampled_spearman, spearman

FEWEST_WORDS = 4
MOST_FOR_EXACT_TEST = 12


@dataclass(frozen=True)
class Difference:
    # Those that both models scored.
    words: int
    # The first model's Spearman on them less the second's.
    spearman: Estimate
    # Two-sided.
    p_value: Estimate


def paired_test(
    first: Mapping[str, float], second: Mapping[str, float], change: Mapping[str, float]
) -> Difference:
    """The interval resamples words. The p-value swaps the two models' ranks of a word at random."""
    lemmas = sorted(first.keys() & second.keys() & change.keys())
    n = len(lemmas)
    if n < FEWEST_WORDS:
        return Difference(
            n, *[Estimate.undefined(f"it takes {FEWEST_WORDS} words that both runs scored")] * 2
        )
    return _test(*(tuple(each[lemma] for lemma in lemmas) for each in (first, second, change)))


@lru_cache(256)  # a leaderboard is reloaded again and again while a sweep fills it
def _test(*scores: tuple[float, ...]) -> Difference:
    one, other, gold = mid_ranks(np.array(scores))
    n = len(gold)
    observed = float(spearman(one, gold) - spearman(other, gold))
    if math.isnan(observed):
        return Difference(
            n, *[Estimate.undefined("the scores or the gold do not vary on the shared words")] * 2
        )
    random = np.random.default_rng(0)
    cells = random.integers(n, size=(RESAMPLES, n)) * RESAMPLES + np.arange(RESAMPLES)[:, None]
    drawn = np.bincount(cells.ravel(), minlength=cells.size).reshape(n, RESAMPLES).astype(float)
    resampled = resampled_spearman(one, gold, drawn) - resampled_spearman(other, gold, drawn)
    if n <= MOST_FOR_EXACT_TEST:
        swaps = (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(bool)
    else:
        swaps = random.random((2 * RESAMPLES, n)) < 0.5
        swaps[0] = False  # what was observed counts, so that p is never 0
    # A swap draws each word once, with one of its two ranks.
    both, twice, taken = np.hstack([one, other]), np.tile(gold, 2), np.vstack([~swaps.T, swaps.T])
    taken = np.ascontiguousarray(taken, float)
    swapped = resampled_spearman(both, twice, taken) - resampled_spearman(both, twice, 1 - taken)
    p_value = (np.abs(swapped[~np.isnan(swapped)]) >= abs(observed) - 1e-12).mean()
    return Difference(n, Estimate.bootstrapped(observed, resampled), Estimate(float(p_value)))


def holm(p_values: list[Estimate]) -> list[Estimate]:
    """Corrected for making all of these tests at once."""
    order = sorted((each.value, at) for at, each in enumerate(p_values) if each.value is not None)
    corrected, highest = list(p_values), 0.0
    for rank, (value, at) in enumerate(order):
        highest = max(highest, min(1.0, (len(order) - rank) * value))
        corrected[at] = Estimate(highest)
    return corrected
