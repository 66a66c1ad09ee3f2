"""Graded and binary change, from how often each sense occurs in two groupings."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from annotation.formats.dataset import Word
from annotation.measures.estimate import RESAMPLES, Estimate
from annotation.measures.usage_graph import NOISE


@dataclass(frozen=True)
class Verdict:
    found: bool
    # The share of resamples in which it is found.
    support: float

    @property
    def estimate(self) -> Estimate:
        """As 0 or 1, with the 95% interval of the resamples."""
        return Estimate(float(self.found), float(self.support > 0.975), float(self.support >= 0.025))


@dataclass(frozen=True)
class SenseChange:
    # For each grouping: the usages of each sense, in the order of the senses' numbers.
    counts: tuple[list[int], list[int]]
    # For each grouping: a sense is absent with at most k usages, and present with at least n.
    k: tuple[int, int]
    n: tuple[int, int]
    gain: Verdict
    loss: Verdict
    either: Verdict


def sense_change(word: Word, first: str, second: str) -> tuple[Estimate, SenseChange | None]:
    """Graded change, and the rest where that is defined.

    The intervals resample each grouping's usages and keep their senses, so they cover the choice of usages
    and not the annotators' disagreement.
    """
    senses = sorted(set(word.clusters.values()) - {NOISE})
    found = Counter((usage.grouping, word.clusters.get(usage.identifier)) for usage in word.usages)
    # (groupings, senses and then noise)
    table = np.array([[found[grouping, sense] for sense in (*senses, NOISE)] for grouping in (first, second)])
    for grouping, row in zip((first, second), table, strict=True):
        if not row[:-1].any():
            return Estimate.undefined(f"no usage in {grouping} has a sense"), None
    sizes, rng = table.sum(1), np.random.default_rng(0)
    draws = np.stack([rng.multinomial(row.sum(), row / row.sum(), RESAMPLES // 2) for row in table], 1)
    counts = np.concatenate([table[None], draws])[..., :-1]  # the real counts, then the resamples
    k, n = np.round(sizes / 100).clip(1, 3).astype(int), np.round(sizes / 10).clip(3, 5).astype(int)
    absent, present = counts <= k[:, None], counts >= n[:, None]
    gain, loss = (absent[:, 0] & present[:, 1]).any(1), (present[:, 0] & absent[:, 1]).any(1)
    verdicts = (Verdict(bool(each[0]), float(each[1:].mean())) for each in (gain, loss, gain | loss))
    distances = _jensen_shannon(counts[counts.sum(2).min(1) > 0])
    # Resampling adds to the distance between two distributions, so the resamples are centred on the value.
    centred = (distances[1:] - distances[1:].mean() + distances[0]).clip(0, 1)
    change = SenseChange(
        (counts[0, 0].tolist(), counts[0, 1].tolist()), tuple(k.tolist()), tuple(n.tolist()), *verdicts
    )
    return Estimate.bootstrapped(distances[0], centred), change


def _jensen_shannon(counts: np.ndarray) -> np.ndarray:
    """The distance, base 2, for each of (samples, two groupings, senses)."""
    shares = counts / counts.sum(2, keepdims=True)
    ratio = np.divide(shares, shares.mean(1, keepdims=True), out=np.ones_like(shares), where=shares > 0)
    return np.sqrt(np.maximum(0, (shares * np.log2(ratio)).sum((1, 2)) / 2))
