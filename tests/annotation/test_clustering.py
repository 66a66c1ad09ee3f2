import random
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from annotation.formats.dataset import Dataset, Judgment, Usage
from annotation.formats.reading import read_dataset
from annotation.measures.gold import Rules, summarise
from annotation.measures.multicut.signed_graph import SignedGraph
from annotation.measures.multicut.solving import solve
from annotation.measures.sense_change import sense_change
from annotation.measures.senses import cluster, sense_fit
from annotation.measures.usage_graph import UsageGraph
from benchmarks.harness.plain_multicut import plain_exact
from tests.annotation.graphs import partition, planted, true_partition
from tests.shared_data import real_data


@cache
def all_partitions(nodes):
    found = [[0]]
    for _ in range(nodes - 1):
        found = [[*labels, label] for labels in found for label in range(max(labels) + 2)]
    return np.array(found)


def random_graph(rng, nodes, density, weights):
    edges = [edge for edge in combinations(range(nodes), 2) if rng.random() < density] or [(0, 1)]
    return SignedGraph(nodes, *np.array(edges).T, rng.choice(weights, len(edges)))


@pytest.mark.parametrize(
    "weights", [[-1.5, -1, -0.5, 0, 0.5, 1, 1.5], [-0.5, 0.5], [-7 / 6, -1 / 6, 0.3, 5 / 6]]
)
def test_small_graphs_equal_brute_force(weights):
    rng = np.random.default_rng(0)
    for _ in range(80):
        graph = random_graph(rng, rng.integers(2, 10), rng.choice([0.3, 0.6, 1]), weights)
        labels = all_partitions(graph.nodes)
        together = labels[:, graph.first] == labels[:, graph.second]
        least = (np.where(together, -graph.weight, graph.weight).clip(0).sum(1)).min()
        found = solve(graph)
        assert [found.loss, found.bound, graph.loss(found.labels)] == pytest.approx([least] * 3)
        assert list(np.bincount(found.labels)) == sorted(np.bincount(found.labels), reverse=True)


@pytest.mark.parametrize("budget", [0, 20_000, 300_000, 3_000_000])
def test_a_bound_is_never_above_the_optimum_whatever_the_budget(budget):
    rng = np.random.default_rng(1)
    for _ in range(4):
        graph = random_graph(rng, 18, 0.4, [-1.5, -0.5, 0.5, 1.5])
        found, least = solve(graph, budget), plain_exact(graph, 100).loss
        assert found.bound - 1e-6 <= least <= found.loss + 1e-6


def test_the_order_of_rows_changes_nothing():
    word = planted("aaaaabbbbbccccaaabbb" * 2, 200, wrong=0.4)
    rng = random.Random(0)
    turned = [replace(j, first=j.second, second=j.first) for j in rng.sample(word.judgments, 200)]
    shuffled = replace(word, usages=word.usages[::-1], judgments=turned)
    assert cluster(UsageGraph.of(word), 5_000_000) == cluster(UsageGraph.of(shuffled), 5_000_000)


def test_a_large_graph_ends_within_a_budget_with_a_bound():
    word = planted("aaabbc" * 333 + "dd", 20_000, wrong=0.2)
    graph = UsageGraph.of(word)
    found = cluster(graph, 20_000_000)
    truth = {usage.identifier: ord(usage.context[0]) for usage in word.usages}
    assert (
        0 <= found.bound <= sense_fit(graph, found.clusters, None).loss <= sense_fit(graph, truth, None).loss
    )


def test_noise_and_unjudged_usages_get_no_sense():
    word = planted("aabbab")
    word.judgments = [
        replace(j, value=0) if "u0005" in (j.first, j.second) and j.first < "u0003" else j
        for j in word.judgments
    ]
    word.usages.append(Usage("late", "c bank", ((2, 6),), "2"))
    graph = UsageGraph.of(word)
    found = cluster(graph)
    assert found.clusters == {"u0000": 0, "u0001": 0, "u0002": 1, "u0003": 1, "u0004": 0, "u0005": -1}
    fit = sense_fit(graph, found.clusters, found.bound)
    assert (fit.noise, fit.unjudged, fit.loss, fit.is_optimal) == (1, 1, 0, True)


def test_a_ruling_outweighs_the_annotators():
    word = planted("ab", annotators=3)
    word.judgments.append(Judgment("u0000", "u0001", "lead", 4, columns={"adjudication": "1"}))
    assert set(cluster(UsageGraph.of(word)).clusters.values()) == {0}


def test_change_between_each_two_of_three_groupings():
    word = planted("a" * 10 + "aaaaabbbbb" + "b" * 10)
    for at, usage in enumerate(word.usages):
        usage.grouping = str(1 + at // 10)
    word.clusters = cluster(UsageGraph.of(word)).clusters
    assert partition(word.clusters) == true_partition(word)
    rows = {row.groupings: row for row in summarise(Dataset([word], ["scripted-0"]), Rules()).changes}
    verdicts = {two: (row.senses.gain.found, row.senses.loss.found) for two, row in rows.items()}
    assert verdicts == {("1", "2"): (True, False), ("1", "3"): (True, True), ("2", "3"): (False, True)}
    graded = rows["1", "2"].graded
    assert graded.low < graded.value == pytest.approx(jensenshannon([1, 0], [1, 1], 2))
    assert graded.value < graded.high
    # At least 3 of 10 draws, at even odds.
    assert rows["1", "2"].senses.gain.support == pytest.approx(0.945, abs=0.02)
    assert sense_change(word, "1", "4")[0].reason == "no usage in 4 has a sense"


@pytest.mark.parametrize("name", ["dwug_en", "nordiachange/subset1", "nordiachange/subset2"])
def test_no_published_clustering_is_better(name):
    unproved = 0
    for word in read_dataset(real_data(f"gold/{name}")).words:
        graph = UsageGraph.of(word)
        found = cluster(graph)
        assert set(graph.noise) == {usage for usage, sense in word.clusters.items() if sense == -1}
        fit = sense_fit(graph, found.clusters, found.bound)
        assert fit.loss <= sense_fit(graph, word.clusters, None).loss
        unproved += not fit.is_optimal
    assert unproved <= 3


def test_surel_is_too_sparse():
    for word in read_dataset(real_data("gold/surel")).words:
        graph = UsageGraph.of(word)
        assert cluster(graph).clusters == {}
        assert "too sparse to cluster" in graph.why_no_senses()
