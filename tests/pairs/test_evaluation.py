from itertools import combinations_with_replacement

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import confusion_matrix

from annotation.measures.estimate import Estimate
from modeling.evaluation.pair_level import evaluate_pairs, figures, score_pairs
from modeling.evaluation.paired import holm, paired_test
from modeling.pairs.thresholds import fit_thresholds, held_out_labels, labels
from tests import samples


def alpha(*raters):
    return krippendorff.alpha(raters, level_of_measurement="ordinal", value_domain=[1, 2, 3, 4])


def noisy(seed, size):
    random = np.random.default_rng(seed)
    weights = np.r_[1, 4, random.choice([1, 2, 2.5, 3, 4, 4], size)]
    return (weights + random.normal(0, 1, size + 2)).round(1), weights


@settings(max_examples=20)
@given(st.integers(0, 1000))
def test_figures_equal_those_of_other_libraries(seed):
    scores, weights = noisy(seed, 40)
    rated, whole = labels(scores, [1.5, 2.5, 3.5]), weights != 2.5
    found = figures(scores, rated, weights)
    assert found.spearman.value == pytest.approx(stats.spearmanr(scores, weights).statistic)
    assert found.alpha.value == pytest.approx(alpha(rated[whole], weights[whole]))
    assert found.confusion == confusion_matrix(weights[whole], rated[whole], labels=[1, 2, 3, 4]).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_no_three_thresholds_beat_the_fitted_ones(seed):
    scores, weights = noisy(seed, 12)
    whole = weights != 2.5
    every = combinations_with_replacement([*np.unique(scores), np.inf], 3)
    best = max(alpha(labels(scores[whole], cuts), weights[whole]) for cuts in every)
    assert alpha(labels(scores[whole], fit_thresholds(scores, weights)), weights[whole]) == pytest.approx(
        best
    )


def test_a_words_own_ratings_do_not_set_its_thresholds():
    scores, weights = noisy(0, 58)
    lemmas = np.repeat(list("abc"), 20)
    reversed_for_a = np.where(lemmas == "a", 5 - weights, weights)
    first, second = (held_out_labels(scores, each, lemmas) for each in (weights, reversed_for_a))
    assert first[:20].tolist() == second[:20].tolist()
    assert first[20:].tolist() != second[20:].tolist()
    assert held_out_labels(scores, weights, np.repeat("a", 60)) is None
    assert held_out_labels(scores, np.full(60, np.nan), lemmas) is None


def test_the_interval_does_not_shrink_when_a_words_pairs_are_repeated():
    scores, weights = noisy(0, 58)
    once = (scores, labels(scores, [1.5, 2.5, 3.5]), weights, np.arange(60) // 10)
    few, many = figures(*once).spearman, figures(*(np.tile(each, 5) for each in once)).spearman
    assert few.low < few.value < few.high
    assert (many.low, many.high) == pytest.approx((few.low, few.high))


def test_the_ceiling_holds_each_annotator_against_the_rest():
    dataset = samples.dataset(judged=True)
    pairs = score_pairs(dataset.words, np.random.default_rng(0).random((4, 4, 3)) / 2, "median")
    rated = labels(pairs.scores, [0.1, 0.2, 0.3])
    found = evaluate_pairs(pairs, rated, pairs.lemmas != "plane", dataset, "median")
    given = np.array([each for lemma in ("mouse", "head", "tree") for each in samples.RATINGS[lemma]])
    both = given.all(1)
    assert (found.words, found.model.pairs, found.ceilings[0].human.pairs) == (3, 12, 11)
    assert found.human_alpha.value == pytest.approx(alpha(*given[both].T))
    assert found.human_spearman.value == pytest.approx(stats.spearmanr(*given[both].T).statistic)
    assert found.ceilings[0].model.alpha.value == pytest.approx(alpha(rated[4:][both], given[both, 1]))
    nothing = evaluate_pairs(pairs, rated, pairs.lemmas == "", dataset, "median")
    assert nothing.model.alpha == Estimate.undefined("no scored pair has a rating")


def by_word(values):
    return {f"word{at:02}": value for at, value in enumerate(values)}


def test_the_paired_test_equals_scipys_on_the_shared_words():
    gold, one, other = np.arange(8.0), [1, 0, 2, 3, 5, 4, 7, 6], [4, 7, 0, 2, 1, 6, 3, 5]

    def difference(x, y):
        return stats.spearmanr(x, gold).statistic - stats.spearmanr(y, gold).statistic

    expected = stats.permutation_test((one, other), difference, permutation_type="samples")
    found = paired_test(by_word([*one, 99]), by_word(np.exp(other)), by_word([*gold, -1]))
    assert (found.words, found.spearman.value, found.p_value.value) == pytest.approx(
        (8, expected.statistic, expected.pvalue)
    )
    assert paired_test(by_word(one[:3]), by_word(other), by_word(gold)).p_value.value is None


def test_the_paired_test_seldom_tells_equal_models_apart_and_finds_a_real_gap():
    random = np.random.default_rng(0)

    def rejected(noise, times):
        golds = random.normal(size=(times, 22))
        tests = (
            paired_test(
                *map(by_word, (gold + random.normal(0, noise, 22), gold + random.normal(0, 1.5, 22), gold))
            )
            for gold in golds
        )
        return np.mean([each.p_value.value < 0.05 for each in tests])

    assert rejected(1.5, 60) <= 0.1
    assert rejected(0.1, 10) >= 0.7


def test_holm_by_hand():
    undefined = Estimate.undefined("too few")
    corrected = holm([Estimate(0.04), undefined, Estimate(0.01), Estimate(0.03)])
    assert [each.value for each in corrected] == pytest.approx([0.06, None, 0.03, 0.06])
