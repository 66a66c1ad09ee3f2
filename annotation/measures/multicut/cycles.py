"""Lower bounds, from cycles that hold exactly one negative edge.

No clustering satisfies every edge of such a cycle. With a variable for each edge that is 1 where the edge
is in conflict, each cycle's variables sum to 1 or more, and the cheapest whole-numbered solution is the least
loss. There are too many cycles to list, so only those that a solution breaks are added.
"""

import math

import highspy
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from annotation.measures.multicut.signed_graph import TINY, SignedGraph

# Added to each edge's length, so that of equally broken cycles the one with the fewest edges is found.
HOP = 1e-5
# The least by which a cycle must fall short of 1 to be worth adding.
SLACK = 1e-2
SOURCES_AT_ONCE = 256
OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "mip_rel_gap": 0.0,
    # The clustering that it starts from is nearly always the best, so HiGHS need only prove that.
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_pscost_minreliable": 0,
}


class Program:
    """Its `steps` count the solver's work, in a way that does not depend on the machine or its load."""

    def __init__(self, graph: SignedGraph, unit: float, budget: int) -> None:
        """Every loss is a multiple of `unit`."""
        self.graph, self.unit, self.budget, self.steps = graph, unit, budget, 0
        count = len(graph.weight)
        self.cycles = sparse.csr_array((0, count))
        self.values, self.least = np.zeros(count), 0.0
        self.highs = highspy.Highs()
        for name, value in (OPTIONS | {"mip_abs_gap": 0.99 * unit}).items():
            self.highs.setOptionValue(name, value)
        self.columns = np.arange(count, dtype=np.int32)
        self.highs.addVars(count, np.zeros(count), np.ones(count))
        self.highs.changeColsCost(count, self.columns, np.abs(graph.weight))
        ends = list(zip(graph.first.tolist(), graph.second.tolist(), strict=True))
        self.edge_at = {each: edge for edge, two in enumerate(ends) for each in (two, two[::-1])}

    @property
    def bound(self) -> float:
        return math.ceil((self.least - 10 * TINY) / self.unit) * self.unit if self.least > 0 else 0.0

    def add_broken_cycles(self) -> int:
        """For each negative edge, the shortest way round it, if the values break that cycle."""
        graph, values = self.graph, self.values.clip(0, 1)
        positive = graph.weight > 0
        lengths = sparse.csr_array(
            (values[positive] + HOP, (graph.first[positive], graph.second[positive])), (graph.nodes,) * 2
        )
        negative = np.flatnonzero((graph.weight < 0) & (values < 1 - SLACK))
        sources, source_of = np.unique(graph.first[negative], return_inverse=True)
        edges, starts = [], [0]
        for start in range(0, len(sources), SOURCES_AT_ONCE):
            batch = sources[start : start + SOURCES_AT_ONCE]
            distance, before = dijkstra(lengths, False, batch, return_predecessors=True, limit=1)
            self.steps += len(batch) * len(values)
            for edge, row in zip(negative.tolist(), (source_of - start).tolist(), strict=True):
                node = int(graph.second[edge])
                if 0 <= row < len(batch) and distance[row, node] + values[edge] < 1 - SLACK:
                    edges.append(edge)
                    while (previous := int(before[row, node])) >= 0:
                        edges.append(self.edge_at[node, previous])
                        node = previous
                    starts.append(len(edges))
            if self.steps > self.budget / 2 and edges:
                break
        count = len(starts) - 1
        if count:
            rows = sparse.csr_array((np.ones(len(edges)), edges, starts), (count, len(values)))
            self.cycles = sparse.vstack([self.cycles, rows], "csr")
            sums = np.ones(count), np.full(count, np.inf)
            self.highs.addRows(count, *sums, len(edges), rows.indptr[:-1], rows.indices, rows.data)
        return count

    def relax(self) -> bool:
        """Solve with fractions allowed. False if the budget ran out first."""
        size = sum(self.cycles.shape)
        self.highs.setOptionValue("presolve", "off")  # or a solve that is cut short leaves no duals
        self.highs.setOptionValue(
            "simplex_iteration_limit", np.clip((self.budget - self.steps) // size, 1, 2**30).item()
        )
        self.highs.run()
        self.steps += self.highs.getInfo().simplex_iteration_count * size
        solution = self.highs.getSolution()
        self.values = np.array(solution.col_value)
        # Any prices for the cycles give a bound, less what they charge an edge beyond its weight.
        prices = np.maximum(solution.row_dual, 0)
        excess = np.maximum(prices @ self.cycles - np.abs(self.graph.weight), 0)
        self.least = max(self.least, prices.sum() - excess.sum())
        return self._finished()

    def branch(self, labels: np.ndarray) -> bool:
        """Solve in whole numbers, starting from a clustering. False if the budget ran out first."""
        count, size = len(self.columns), sum(self.cycles.shape)
        self.highs.setOptionValue("presolve", "choose")
        self.highs.setOptionValue("simplex_iteration_limit", 2**30)
        self.highs.changeColsIntegrality(count, self.columns, np.ones(count, np.uint8))
        self.highs.setSolution(count, self.columns, self.graph.conflicts(labels).astype(float))

        # HiGHS asks after each round of cuts and each node, whose cost grows with the square of the size.
        def stop_when_spent(event: highspy.HighsCallbackEvent) -> None:
            self.steps += max(size**2 // 12, 50_000)
            event.interrupt(self.steps >= self.budget)

        self.highs.cbMipInterrupt.subscribe(stop_when_spent)
        self.highs.run()
        self.highs.cbMipInterrupt.clear()
        self.values = np.array(self.highs.getSolution().col_value).round()
        self.least = max(self.least, self.highs.getInfo().mip_dual_bound)
        return self._finished()

    def _finished(self) -> bool:
        return self.highs.getModelStatus() == highspy.HighsModelStatus.kOptimal and self.steps < self.budget

    def rounded(self) -> np.ndarray:
        """The clusters that the positive edges with no conflict connect."""
        return self.graph.components((self.graph.weight > 0) & (self.values < 0.3))
