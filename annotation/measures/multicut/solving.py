"""The best clustering that a budget finds, and how low the loss could possibly be."""

import math
import random
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from annotation.measures.multicut.search import improved, recombined
from annotation.measures.multicut.signed_graph import TINY, SignedGraph, by_falling_size

# In steps, of which a processor core does some 25 million a second.
BUDGET = 400_000_000
# What a restart of the search costs.
STEPS_PER_EDGE = 800
FEW_RESTARTS, MOST_RESTARTS = 40, 200
# Branching does not close a wider gap between the loss and the bound in any bearable time.
WIDEST_GAP = 4


@dataclass(frozen=True)
class Solution:
    labels: np.ndarray
    loss: float
    # No clustering has a lower loss than this.
    bound: float


def solve(graph: SignedGraph, budget: int = BUDGET) -> Solution:
    """The same graph and budget always give the same answer. With no budget, there is only a quick search."""
    merged = _safe_merges(graph)
    small = graph.contracted(merged)
    # Contracting sums edges of both signs, one of which is in conflict whatever the clustering.
    bound = graph.loss(merged) - small.loss(np.arange(small.nodes))
    # No positive edge joins two parts, so each can be solved alone.
    labels = small.components(small.weight > TINY)
    torn = np.unique(labels[small.first[small.conflicts(labels)]])
    parts, unit = [labels == part for part in torn], _unit(graph)
    for nodes in parts:
        part = small.among(nodes)
        found, least = _solve_part(part, unit, budget * len(part.weight) // len(small.weight))
        labels[nodes], bound = found + labels.max() + 1, bound + least
    labels = _tidy(graph, labels[merged])
    loss = graph.loss(labels)
    return Solution(labels, loss, loss if bound > loss - TINY else bound)


def _unit(graph: SignedGraph) -> float:
    """What every weight is a multiple of."""
    weights = [Fraction(weight).limit_denominator(10_000) for weight in np.unique(graph.weight).tolist()]
    common = math.lcm(*(weight.denominator for weight in weights))
    return max(math.gcd(*(int(weight * common) for weight in weights)) / common, TINY)


def _safe_merges(graph: SignedGraph) -> np.ndarray:
    """Join a node to a friend whose edge outweighs all its others: some best clustering does so too."""
    neighbours = [dict(edges) for edges in graph.neighbours]
    joined = list(range(graph.nodes))
    queue = list(range(graph.nodes))
    for node in queue:
        edges = neighbours[node]
        friend = max(edges, key=edges.__getitem__, default=None)
        if friend is None or edges[friend] < TINY or 2 * edges[friend] < sum(map(abs, edges.values())) - TINY:
            continue
        joined[node], neighbours[node] = friend, {}
        for other, weight in edges.items():
            del neighbours[other][node]
            if other != friend:
                neighbours[other][friend] = neighbours[friend][other] = (
                    neighbours[friend].get(other, 0) + weight
                )
            queue.append(other)
    links = SignedGraph(graph.nodes, np.arange(graph.nodes), np.array(joined, int), np.ones(graph.nodes))
    return links.components(links.weight > 0)


def _solve_part(graph: SignedGraph, unit: float, budget: int) -> tuple[np.ndarray, float]:
    rng, apart = random.Random(0), np.arange(graph.nodes)
    labels = improved(graph, apart, rng)
    if not budget:
        return labels, 0
    from annotation.measures.multicut.cycles import Program  # HiGHS is slow to import

    restarts = min(MOST_RESTARTS, budget // 4 // (STEPS_PER_EDGE * len(graph.weight)))
    program = Program(graph, unit, budget - restarts * STEPS_PER_EDGE * len(graph.weight))

    def gap() -> float:
        return max(0, graph.loss(labels) - program.bound - TINY)

    while gap() and program.add_broken_cycles() and program.relax():
        pass
    for number in range(restarts):
        if gap() > (0 if number < FEW_RESTARTS else WIDEST_GAP):
            labels = recombined(graph, labels, apart if number else program.rounded(), rng)
    while 0 < gap() <= WIDEST_GAP and program.steps < program.budget:
        solved = program.branch(labels)
        labels = recombined(graph, labels, program.rounded(), rng)
        if not solved or not program.add_broken_cycles():
            break
    return labels, program.bound


def _tidy(graph: SignedGraph, labels: np.ndarray) -> np.ndarray:
    """Split what no judgment holds together, and settle a tie between two clusters by joining them."""
    labels = by_falling_size(
        graph.components((labels[graph.first] == labels[graph.second]) & (graph.weight >= 0))
    )
    while True:
        between = graph.contracted(labels)
        tied = np.flatnonzero(between.weight > -TINY)
        if not len(tied):
            return labels
        labels[labels == between.second[tied[0]]] = between.first[tied[0]]
        labels = by_falling_size(labels)
