"""Against the krippendorff package, SciPy, and values worked out by hand."""

from itertools import combinations

import krippendorff
import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import jensenshannon

from annotation.formats.dataset import Judgment
from annotation.measures.agreement import study_agreement
from annotation.measures.gold import Rules, content_hash, summarise
from annotation.measures.ranks import mid_ranks, resampled_spearman
from annotation.measures.ratings import Judgments
from annotation.measures.sense_change import sense_change
from tests import samples


def agreement(table):
    """Of an (annotators, pairs) table in which -1 is no judgment."""
    rows = [(0, pair, who, value) for (who, pair), value in np.ndenumerate(np.array(table)) if value >= 0]
    return study_agreement(Judgments.from_rows(rows), ["word"], [str(who) for who in range(len(table))])


def noisy_table(rng, annotators, pairs):
    truth = rng.integers(1, 5, pairs)
    return np.where(rng.random((annotators, pairs)) < 0.5, truth, rng.integers(-1, 5, (annotators, pairs)))


@pytest.mark.parametrize("seed", range(20))
def test_agreement_equals_the_references(seed):
    rng = np.random.default_rng(seed)
    table = noisy_table(rng, rng.integers(2, 7), rng.integers(20, 80))
    found = agreement(table)
    rated = np.where(table > 0, table, np.nan)
    assert found.overall.alpha.value == pytest.approx(
        krippendorff.alpha(rated, level_of_measurement="ordinal")
    )
    twos = list(combinations(rated, 2))
    rhos = [stats.spearmanr(a, b, nan_policy="omit").statistic for a, b in twos]
    assert [pair.spearman.value for pair in found.overall.pairwise] == pytest.approx(rhos)
    weights = [np.isfinite(a + b).sum() for a, b in twos]
    assert found.overall.spearman_weighted.value == pytest.approx(np.average(rhos, weights=weights))
    assert found.overall.zero_share.value == (table == 0).sum() / (table >= 0).sum()
    others = np.ma.masked_invalid(rated[1:]).mean(0).filled(np.nan)
    assert found.annotators[0].spearman.value == pytest.approx(
        stats.spearmanr(rated[0], others, nan_policy="omit")[0]
    )
    assert np.array_equal(mid_ranks(table), stats.rankdata(table, axis=-1))


def test_the_interval_of_alpha_covers_the_true_value():
    rng = np.random.default_rng(0)
    truth = agreement(noisy_table(rng, 3, 30_000)).overall.alpha.value
    intervals = [agreement(noisy_table(rng, 3, 100)).overall.alpha for _ in range(100)]
    assert 88 <= sum(each.low <= truth <= each.high for each in intervals) <= 99


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ([[4, 4], [4, 4]], "are the same"),
        ([[1, -1], [-1, 4]], "no pair"),
        ([[0, 0], [1, 2]], "no pair"),
        ([[-1]], "no pair"),
    ],
)
def test_undefined_agreement_says_why(table, reason):
    found = agreement(table).overall
    assert (found.alpha.value, found.spearman_weighted.value) == (None, None)
    assert reason in found.alpha.reason


def test_repeats_collapse_to_the_median_of_the_ratings():
    rows = [(0, 0, 0, value) for value in (0, 1, 4, 4)] + [
        (0, 1, 0, 0),
        (0, 1, 0, 0),
        (0, 2, 0, 2),
        (0, 2, 0, 3),
    ]
    assert Judgments.from_rows(rows).collapsed().value.tolist() == [4, 0, 2.5]


def test_relatedness_by_hand():
    rows = summarise(samples.dataset(judged=True), Rules()).changes
    assert {row.lemma: row.compare.mean.value for row in rows} == samples.COMPARE
    assert {row.lemma: row.delta_later.value for row in rows} == {
        "plane": 0,
        "mouse": -2.5,
        "head": -1.5,
        "tree": 0,
    }
    assert rows[0].compare.ratings == [3, 1, 0, 0]


def test_median_and_mean_differ_and_a_self_pair_is_no_edge():
    dataset = samples.dataset(judged=True)
    dataset.annotators.append("third")
    first, second = (usage.identifier for usage in dataset.words[0].usages[:2])
    dataset.words[0].judgments += [Judgment(second, first, "third", 1), Judgment(first, first, "third", 1)]
    earlier = [summarise(dataset, Rules(rule)).changes[0].earlier.mean.value for rule in ("median", "mean")]
    assert earlier == [4, 3]


def test_every_two_groupings_get_a_row():
    dataset = samples.dataset(judged=True)
    dataset.words[0].usages[3].grouping = "era-2020"
    rows = {row.groupings: row for row in summarise(dataset, Rules()).changes if row.lemma == "plane"}
    assert [row.compare.mean.value for row in rows.values()] == [1, 1.5, 4]
    assert rows["era-1850", "era-2020"].delta_later.reason == "no pair inside era-2020 is rated"


def test_graded_change_leaves_out_noise():
    word = samples.dataset().words[0]
    word.clusters = dict(zip((usage.identifier for usage in word.usages), [0, 1, 1, -1], strict=True))
    assert sense_change(word, "era-1850", "era-1990")[0].value == pytest.approx(
        jensenshannon([1, 1], [0, 1], 2)
    )


def test_the_hash_ignores_order_and_sees_every_change():
    def changed(change, rules=None):
        dataset = samples.dataset(judged=True)
        change(dataset.words[0])
        return content_hash(dataset, rules or Rules())

    same = changed(lambda word: None)
    # Papers cite hashes, so this one must hold in every release.
    assert same == "96adbf0bfd302db41323de8ea6a3a296e32193220088126697fa7fe748176e27"
    assert (
        changed(lambda word: (word.usages.reverse(), word.pairs.reverse(), word.judgments.reverse())) == same
    )
    others = {
        changed(lambda word: None, Rules("mean")),
        changed(lambda word: word.judgments.append(word.judgments[0])),
        changed(lambda word: setattr(word.judgments[0], "value", 2)),
        changed(lambda word: setattr(word.judgments[0], "comment", "hm")),
        changed(lambda word: setattr(word.usages[0], "spans", ((0, 1),))),
        changed(lambda word: setattr(word.usages[0], "grouping", "x")),
        changed(lambda word: word.clusters.update({word.usages[0].identifier: 0})),
    }
    assert len(others | {same}) == 8


@pytest.mark.filterwarnings("ignore:An input array is constant")
@pytest.mark.parametrize("items", [3, 8, 50])
def test_a_resample_given_by_counts_equals_the_repeated_items(items):
    rng = np.random.default_rng(items)
    x, y = rng.integers(items // 2 + 1, size=(2, items))
    counts = rng.multinomial(items, [1 / items] * items, 30)
    expected = [stats.spearmanr(x.repeat(each), y.repeat(each))[0] for each in counts]
    assert resampled_spearman(x, y, counts.T) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("seed", range(3))
def test_a_words_agreement_is_that_of_a_study_with_only_that_word(seed):
    rng = np.random.default_rng(seed)
    pairs = rng.integers(60, size=400)
    rows = np.stack([pairs % 4, pairs, rng.integers(6, size=400), rng.integers(5, size=400)])
    together = study_agreement(Judgments(*rows), "abcde", "uvwxyz")
    for number, lemma in enumerate("abcde"):
        alone = study_agreement(Judgments(*rows[:, rows[0] == number]), "abcde", "uvwxyz")
        assert together.words[lemma] == alone.overall
