"""Spearman with SemEval-2020's graded change for Latin, against frequency alone."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import spearmanr

from annotation.formats.word_tables import read_word_scores
from benchmarks.harness.case import Case
from benchmarks.harness.corpora import SPACES, corpus, data
from modeling.shift.measure import measure_shift
from modeling.shift.settings import PpmiSettings, SgnsSettings

MODELS = {
    "SGNS": SgnsSettings(),
    "SGNS as published for SURel": SgnsSettings(
        dimensions=300, window=2, negatives=1, learning_rate=0.025, epochs=5
    ),
    "PPMI": PpmiSettings(),
}


def run() -> Iterator[Case]:
    gold = read_word_scores(data("gold/latin/graded.txt").read_bytes(), "graded.txt")[0].scores
    for name, settings in MODELS.items():
        result = measure_shift(corpus("latin1"), corpus("latin2"), settings, list(gold), cache=SPACES)
        words = [word for word in result.words if word.word in gold]
        truth = [gold[word.word] for word in words]
        rates = np.array([word.target_count / word.source_count for word in words])
        frequency = spearmanr(
            truth, np.abs(np.log(rates * result.source_words / result.target_words))
        ).statistic
        by_seed = [spearmanr(truth, seed).statistic for seed in np.transpose([w.seed_scores for w in words])]
        print(f"{name}: {len(words)} of {len(gold)} words; by seed {np.round(by_seed, 3)}")
        yield Case(f"{name}, the mean score", spearmanr(truth, [w.score for w in words]).statistic, frequency)
        if len(by_seed) > 1:
            yield Case(f"{name}, the mean of the seeds' correlations", np.mean(by_seed), frequency)
