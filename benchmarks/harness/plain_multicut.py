"""The textbook exact method for correlation clustering, which shares no code with ours."""

import time
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse.csgraph import shortest_path

from annotation.measures.multicut.signed_graph import SignedGraph


@dataclass(frozen=True)
class Attempt:
    seconds: float
    # None unless it is proved.
    loss: float | None


def plain_exact(graph: SignedGraph, limit: float) -> Attempt:
    """A variable is 1 where its edge is cut. No cut edge may have an uncut path between its ends."""
    start, weight = time.perf_counter(), graph.weight
    ends = list(zip(graph.first.tolist(), graph.second.tolist(), strict=True))
    edge = {pair[::turn]: at for at, pair in enumerate(ends) for turn in (1, -1)}
    cut, entries, rows = weight < 0, [], 0
    while True:
        uncut = sparse.csr_array(
            (np.ones((~cut).sum()), (graph.first[~cut], graph.second[~cut])), (graph.nodes,) * 2
        )
        distance, before = shortest_path(uncut, directed=False, unweighted=True, return_predecessors=True)
        broken = np.flatnonzero(cut & np.isfinite(distance[graph.first, graph.second]))
        if not len(broken):
            return Attempt(time.perf_counter() - start, float(weight[cut].sum() - weight[weight < 0].sum()))
        for at in broken.tolist():
            first, node = ends[at]
            entries.append((rows, at, 1))
            while node != first:
                entries.append((rows, edge[node, before[first, node]], -1))
                node = before[first, node]
            rows += 1
        row, column, sign = np.array(entries).T
        cycles = LinearConstraint(sparse.csr_array((sign, (row, column)), (rows, len(weight))), ub=0)
        options = {"time_limit": max(limit - (time.perf_counter() - start), 0.01), "mip_rel_gap": 0}
        result = milp(weight, constraints=cycles, integrality=1, bounds=Bounds(0, 1), options=options)
        if result.status:
            return Attempt(time.perf_counter() - start, None)
        cut = result.x > 0.5
