"""A graph whose positive edges want their ends together, and whose negative edges want them apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

# Weights are medians or means of small whole numbers, so smaller differences are rounding errors.
TINY = 1e-6


@dataclass(frozen=True)
class SignedGraph:
    """Nodes are numbered from 0. No edge is listed twice, and none joins a node to itself."""

    nodes: int
    first: np.ndarray
    second: np.ndarray
    weight: np.ndarray

    def conflicts(self, labels: np.ndarray) -> np.ndarray:
        """Which edges are positive between clusters, or negative inside one."""
        return np.where(labels[self.first] == labels[self.second], self.weight < 0, self.weight > 0)

    def loss(self, labels: np.ndarray) -> float:
        return float(np.abs(self.weight[self.conflicts(labels)]).sum())

    def support(self, labels: np.ndarray) -> np.ndarray:
        """For each node, the sum of its weights inside its cluster."""
        inside = np.where(labels[self.first] == labels[self.second], self.weight, 0)
        return np.bincount(self.first, inside, self.nodes) + np.bincount(self.second, inside, self.nodes)

    def components(self, edges: np.ndarray) -> np.ndarray:
        """A label for each node, shared by those that the chosen edges connect."""
        ends = self.first[edges], self.second[edges]
        links = scipy.sparse.csr_array((np.ones(len(ends[0])), ends), (self.nodes,) * 2)
        return scipy.sparse.csgraph.connected_components(links, False)[1]

    def contracted(self, labels: np.ndarray) -> "SignedGraph":
        """A node for each label, with the weights between two labels summed."""
        count = int(labels.max(initial=-1)) + 1
        low, high = np.sort(np.stack([labels[self.first], labels[self.second]]).astype(np.int64), 0)
        between = low != high
        keys, edge = np.unique((low * count + high)[between], return_inverse=True)
        return SignedGraph(count, keys // count, keys % count, np.bincount(edge, self.weight[between]))

    def among(self, chosen: np.ndarray) -> "SignedGraph":
        """The chosen nodes, renumbered, and the edges between them."""
        number, edges = np.cumsum(chosen) - 1, chosen[self.first] & chosen[self.second]
        return SignedGraph(
            int(chosen.sum()), number[self.first[edges]], number[self.second[edges]], self.weight[edges]
        )

    @cached_property
    def neighbours(self) -> list[dict[int, float]]:
        found: list[dict[int, float]] = [{} for _ in range(self.nodes)]
        for first, second, weight in zip(
            self.first.tolist(), self.second.tolist(), self.weight.tolist(), strict=True
        ):
            found[first][second] = found[second][first] = weight
        return found


def by_falling_size(labels: np.ndarray) -> np.ndarray:
    """The same clusters numbered from 0. Of two equally large ones, that with the lower node comes first."""
    _, first, label, size = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -size)))[label]
