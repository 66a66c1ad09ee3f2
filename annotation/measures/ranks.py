"""Correlations along the last axis, so that all resamples are done at once. NaN means undefined.

scipy.stats has these too, but importing it would add most of a second to every command.
"""

import numpy as np


def mid_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1, with ties sharing their mean."""
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, -1)
    position = np.arange(values.shape[-1])
    starts = np.diff(ordered, prepend=-np.inf) > 0
    ends = np.diff(ordered, append=np.inf) > 0
    first = np.maximum.accumulate(np.where(starts, position, 0), -1)
    last = np.minimum.accumulate(np.where(ends, position, len(position))[..., ::-1], -1)[..., ::-1]
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, (first + last) / 2 + 1, -1)
    return ranks


def pearson(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    varies = (np.ptp(x, axis=-1) > 0) & (np.ptp(y, axis=-1) > 0)
    x, y = x - x.mean(-1, keepdims=True), y - y.mean(-1, keepdims=True)
    spread = np.sqrt((x * x).sum(-1) * (y * y).sum(-1))
    return np.where(varies, (x * y).sum(-1) / np.where(varies, spread, 1), np.nan).clip(-1, 1)


def spearman(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return pearson(mid_ranks(x), mid_ranks(y))


def resampled_spearman(x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each sample in `counts`, which is (items, samples) and says how often an item is drawn.

    The items are sorted once, and not again for every sample.
    """
    ranks, spread = [], np.ones(counts.shape[1])
    for values in (x, y):
        order = np.argsort(values)
        _, starts = np.unique(values[order], return_index=True)
        totals = np.add.reduceat(counts[order], starts, dtype=float)  # (distinct values, samples)
        centred = totals.cumsum(0)
        centred -= (totals + centred[-1]) / 2
        spread *= np.einsum("vs,vs,vs->s", totals, centred, centred)
        ranks.append(centred[np.searchsorted(values[order[starts]], values)])
    covariance = np.einsum("is,is,is->s", counts, *ranks)
    return (covariance / np.sqrt(np.where(spread > 0, spread, np.nan))).clip(-1, 1)
