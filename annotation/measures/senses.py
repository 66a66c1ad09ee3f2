"""A word's usages sorted into senses, and how well those fit the judgments."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from annotation.measures.estimate import RESAMPLES, Estimate
from annotation.measures.multicut.signed_graph import TINY
from annotation.measures.multicut.solving import BUDGET, solve
from annotation.measures.usage_graph import NOISE, UsageGraph

MOST_THREADS = 8


@dataclass(frozen=True)
class Clustering:
    # Each judged usage's sense, numbered by falling size, or NOISE. Empty if the graph is too sparse.
    clusters: dict[str, int]
    # No clustering has a lower loss than this.
    bound: float | None


@dataclass(frozen=True)
class SenseFit:
    loss: float
    # As a share of the greatest loss that so many edges could have.
    loss_normalized: float
    # None for senses that were imported.
    bound: float | None
    # As in published datasets, a weight of exactly 2.5 between two senses counts, though it costs nothing.
    conflicts_between: int
    conflicts_within: int
    # The usages of each sense, by its number.
    sizes: dict[int, int]
    noise: int
    noise_share: Estimate
    unjudged: int
    # Twos of senses that no judged pair joins, and those of them in which both have several usages.
    uncompared: int
    uncompared_large: int

    @property
    def is_optimal(self) -> bool:
        return self.bound is not None and self.loss <= self.bound + TINY


def cluster(graph: UsageGraph, budget: int = BUDGET) -> Clustering:
    if graph.why_too_sparse():
        return Clustering({}, None)
    found = solve(graph.signed, budget)
    senses = dict(zip(graph.nodes, found.labels.tolist(), strict=True))
    return Clustering(senses | dict.fromkeys(graph.noise, NOISE), found.bound)


def cluster_all(graphs: Iterable[UsageGraph], budget: int = BUDGET) -> Iterator[Clustering]:
    """In the order given. HiGHS lets other threads run while it works."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
    try:
        yield from pool.map(lambda graph: cluster(graph, budget), graphs)
    finally:  # Ctrl-C must not wait for the remaining words
        pool.shutdown(wait=False, cancel_futures=True)


def sense_fit(graph: UsageGraph, clusters: Mapping[str, int], bound: float | None) -> SenseFit:
    signed, labels = graph.labelled(clusters)
    inside, loss = labels[signed.first] == labels[signed.second], signed.loss(labels)
    sizes = dict(sorted(Counter(labels.tolist()).items()))
    between = signed.contracted(np.unique(labels, return_inverse=True)[1])
    large = np.array([size > 1 for size in sizes.values()], bool)
    noise = len(clusters) - len(labels)
    draws = np.random.default_rng(0).binomial(len(clusters), noise / len(clusters), RESAMPLES)
    return SenseFit(
        loss=loss,
        loss_normalized=loss / (1.5 * max(len(signed.weight), 1)),
        bound=bound,
        conflicts_between=int((~inside & (signed.weight >= 0)).sum()),
        conflicts_within=int((inside & (signed.weight < 0)).sum()),
        sizes=sizes,
        noise=noise,
        noise_share=Estimate.bootstrapped(noise / len(clusters), draws / len(clusters)),
        unjudged=len(set(graph.unjudged) - clusters.keys()),
        uncompared=_twos(len(sizes)) - len(between.weight),
        uncompared_large=_twos(int(large.sum())) - int((large[between.first] & large[between.second]).sum()),
    )


def _twos(count: int) -> int:
    return count * (count - 1) // 2
