"""How a word differs between two groupings: EARLIER, LATER, COMPARE and graded change."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Literal

import numpy as np

from annotation.formats.dataset import Word, unordered
from annotation.measures.estimate import Estimate
from annotation.measures.ratings import Judgments, grouped_median

Averaging = Literal["median", "mean"]
NOISE = -1


@dataclass(frozen=True)
class Relatedness:
    """The judged pairs inside one grouping, or between two."""

    mean: Estimate
    pairs: int
    # How many judgments were 1, 2, 3 and 4, with repeats collapsed.
    ratings: list[int]


@dataclass(frozen=True)
class WordChange:
    lemma: str
    groupings: tuple[str, str]
    usages: tuple[int, int]
    earlier: Relatedness
    later: Relatedness
    compare: Relatedness
    delta_later: Estimate
    graded: Estimate


def groupings_of(words: Iterable[Word]) -> list[str]:
    return sorted({usage.grouping for word in words for usage in word.usages} - {""})


def edge_weights(collapsed: Judgments, averaging: Averaging) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that someone rated from 1 to 4, and their average over annotators."""
    rated = collapsed[collapsed.value > 0]
    if averaging == "median":
        return grouped_median(rated.pair, rated.value)
    pairs, unit, raters = np.unique(rated.pair, return_inverse=True, return_counts=True)
    return pairs, np.bincount(unit, rated.value) / raters


def word_changes(
    words: Sequence[Word], judgments: Judgments, pairs: Sequence[tuple[str, str]], averaging: Averaging
) -> list[WordChange]:
    """A row for each word and each two groupings. `judgments` and `pairs` are from `tabulate(words)`."""
    comparisons = list(combinations(groupings_of(words), 2))
    rows = []
    for word, collapsed in zip(words, judgments.collapsed().by_word(len(words)), strict=False):
        grouping = {usage.identifier: usage.grouping for usage in word.usages}
        sizes = Counter(grouping.values())
        rated, weights = edge_weights(collapsed, averaging)
        edges = {pairs[pair]: weight for pair, weight in zip(rated.tolist(), weights.tolist(), strict=True)}
        edges |= {
            unordered(j.first, j.second): j.value for j in word.judgments if j.is_adjudication and j.value
        }
        cell_weights = _by_groupings(edges.items(), grouping)
        given = zip(map(pairs.__getitem__, collapsed.pair.tolist()), collapsed.value.tolist(), strict=True)
        cell_ratings = _by_groupings(given, grouping)
        for a, b in comparisons:
            cells = {(a, a): f"inside {a}", (b, b): f"inside {b}", (a, b): f"between {a} and {b}"}
            earlier, later, compare = (
                _relatedness(cell_weights[cell], cell_ratings[cell], place) for cell, place in cells.items()
            )
            delta = _difference(later.mean, earlier.mean)
            graded = graded_change(word, a, b)
            rows.append(
                WordChange(word.lemma, (a, b), (sizes[a], sizes[b]), earlier, later, compare, delta, graded)
            )
    return rows


def _by_groupings(
    values: Iterable[tuple[tuple[str, str], float]], grouping: dict[str, str]
) -> dict[tuple[str, str], list[float]]:
    """The values of pairs, by their two usages' groupings. A usage paired with itself is left out."""
    cells = defaultdict(list)
    for (first, second), value in values:
        if first != second:
            cells[unordered(grouping[first], grouping[second])].append(value)
    return cells


def _relatedness(weights: list[float], ratings: list[float], place: str) -> Relatedness:
    mean = Estimate(fmean(weights)) if weights else Estimate.undefined(f"no pair {place} is rated")
    return Relatedness(mean, len(weights), [ratings.count(level) for level in (1, 2, 3, 4)])


def _difference(left: Estimate, right: Estimate) -> Estimate:
    if left.value is None or right.value is None:
        return Estimate.undefined(left.reason or right.reason)
    return Estimate(left.value - right.value)


def graded_change(word: Word, first: str, second: str) -> Estimate:
    """The Jensen-Shannon distance, base 2, between the two groupings' shares of each sense."""
    if not word.clusters:
        return Estimate.undefined("the word's usages are not clustered into senses")
    senses = sorted(set(word.clusters.values()) - {NOISE})
    counts = Counter((usage.grouping, word.clusters.get(usage.identifier)) for usage in word.usages)
    table = np.array(
        [[counts[grouping, sense] for sense in senses] for grouping in (first, second)], dtype=float
    )
    for grouping, total in zip((first, second), table.sum(1), strict=True):
        if not total:
            return Estimate.undefined(f"no usage in {grouping} has a sense")
    shares = table / table.sum(1, keepdims=True)
    ratio = np.divide(shares, shares.mean(0), out=np.ones_like(shares), where=shares > 0)
    return Estimate(float(np.sqrt(max(0, (shares * np.log2(ratio)).sum() / 2))))
