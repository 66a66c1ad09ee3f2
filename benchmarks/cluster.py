"""Clustering the published graphs, against their published clusters and against the plain exact method.

The plain method hands HiGHS the integer program, adds the cycles that its answer breaks, and starts again. It
gets 8 seconds a word.
"""

import time
from collections.abc import Iterator

import numpy as np

from annotation.formats.reading import read_dataset
from annotation.measures.senses import cluster, cluster_all, sense_fit
from annotation.measures.usage_graph import UsageGraph
from benchmarks.harness.case import Case, seconds
from benchmarks.harness.corpora import data
from benchmarks.harness.plain_multicut import plain_exact

DATASETS = ("dwug_en", "nordiachange/subset1", "nordiachange/subset2")
PLAIN_SECONDS = 8


def run() -> Iterator[Case]:
    for name in DATASETS:
        words = read_dataset(data(f"gold/{name}")).words
        graphs = [UsageGraph.of(word) for word in words]
        start = time.perf_counter()
        found = list(cluster_all(graphs))
        ours = time.perf_counter() - start
        fits = [
            sense_fit(graph, each.clusters, each.bound) for graph, each in zip(graphs, found, strict=True)
        ]
        published = [sense_fit(graph, word.clusters, None) for graph, word in zip(graphs, words, strict=True)]
        worse = [w.lemma for w, a, b in zip(words, fits, published, strict=True) if a.loss > b.loss + 1e-9]
        unproved = [
            f"{w.lemma} ({f.bound:g} to {f.loss:g})"
            for w, f in zip(words, fits, strict=True)
            if not f.is_optimal
        ]
        print(f"{name}: above the published loss: {worse}; not proved: {unproved}")
        yield Case(f"{name}: loss", sum(fit.loss for fit in fits), sum(fit.loss for fit in published), True)
        if name != DATASETS[0]:
            continue
        plain = [plain_exact(graph.signed, PLAIN_SECONDS) for graph in graphs]
        times = [each.seconds for each in plain]
        yield Case(f"{name}: seconds for all words", ours, sum(times), True)
        proved = sum(each.loss is not None for each in plain)
        yield Case(f"{name}: words proved optimal, of {len(words)}", len(words) - len(unproved), proved)
        # The slowest words cannot be the median, and need not be done again.
        quicker = [UsageGraph.of(words[at]) for at in np.argsort(times)[: 3 * len(words) // 4]]
        alone = sorted(seconds(lambda graph=graph: cluster(graph)) for graph in quicker)
        yield Case(f"{name}: seconds for the median word", alone[len(words) // 2], np.median(times), True)
        disagree = [
            w.lemma
            for w, f, p in zip(words, fits, plain, strict=True)
            if p.loss is not None and abs(p.loss - f.loss) > 1e-6
        ]
        print(f"{name}: another loss than the plain method's optimum: {disagree}")
