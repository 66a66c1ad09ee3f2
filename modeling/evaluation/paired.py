"""Whether one model ranks the same words better than another."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from annotation.measures.estimate import RESAMPLES, Estimate
from annotation.measures.ranks import mid_ranks, spearman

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
    one, other, gold = (
        mid_ranks(np.array([each[lemma] for lemma in lemmas])) for each in (first, second, change)
    )
    observed = float(spearman(one, gold) - spearman(other, gold))
    if math.isnan(observed):
        return Difference(
            n, *[Estimate.undefined("the scores or the gold do not vary on the shared words")] * 2
        )
    random = np.random.default_rng(0)
    drawn = random.integers(n, size=(RESAMPLES, n))
    resampled = spearman(one[drawn], gold[drawn]) - spearman(other[drawn], gold[drawn])
    if n <= MOST_FOR_EXACT_TEST:
        swaps = (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(bool)
    else:
        swaps = random.random((2 * RESAMPLES, n)) < 0.5
        swaps[0] = False  # what was observed counts, so that p is never 0
    swapped = spearman(np.where(swaps, other, one), gold) - spearman(np.where(swaps, one, other), gold)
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
