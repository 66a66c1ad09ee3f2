import numpy as np
import pytest
from scipy import stats

from modeling.evaluation.correlation import correlate, partial_spearman


@pytest.mark.parametrize("seed", range(10))
def test_correlations_equal_scipys(seed):
    rng = np.random.default_rng(seed)
    control = rng.normal(size=25)
    gold = (control + rng.normal(size=25)).round()
    scores = gold + rng.normal(size=25) * 2
    found, spearman, pearson = (
        correlate(scores, gold),
        stats.spearmanr(scores, gold),
        stats.pearsonr(scores, gold),
    )
    assert (found.spearman.value, found.p_value.value) == pytest.approx(tuple(spearman))
    assert (found.pearson.value, found.pearson.low, found.pearson.high) == pytest.approx(
        (pearson.statistic, *pearson.confidence_interval())
    )
    ranks = stats.rankdata([scores, gold, control], axis=1)
    residuals = [each - np.polyval(np.polyfit(ranks[2], each, 1), ranks[2]) for each in ranks[:2]]
    assert partial_spearman(scores, gold, control).value == pytest.approx(
        stats.pearsonr(*residuals).statistic
    )


def test_the_interval_of_spearman_covers_the_true_value():
    rng, r = np.random.default_rng(0), 0.8
    truth = 6 / np.pi * np.arcsin(r / 2)
    found = [correlate(*rng.multivariate_normal([0, 0], [[1, r], [r, 1]], 22).T).spearman for _ in range(500)]
    assert 0.92 < np.mean([each.low < truth < each.high for each in found]) < 0.98


def test_few_words_get_an_exact_p_value():
    found = correlate(np.arange(4.0), np.arange(4.0) ** 2)
    assert (found.spearman.value, found.spearman.low, found.p_value.value) == (1, None, pytest.approx(2 / 24))


@pytest.mark.parametrize(
    ("scores", "gold", "reason"),
    [
        ([1, 2], [1, 2], "takes 3 words"),
        ([0.1] * 3, [1, 2, 3], "same score"),
        ([1, 2, 3], [4] * 3, "same gold"),
    ],
)
def test_an_undefined_correlation_says_why(scores, gold, reason):
    found = correlate(np.array(scores), np.array(gold)).spearman
    assert found.value is None
    assert reason in found.reason
