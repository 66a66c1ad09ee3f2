"""Word scores held against a gold that says only whether each word has changed."""

from dataclasses import dataclass

import numpy as np

from annotation.measures.estimate import RESAMPLES, Estimate
from annotation.measures.ranks import mid_ranks


@dataclass(frozen=True)
class BinaryEvaluation:
    words: int
    changed: int
    # The chance that a changed word scores above a stable one. It needs no threshold.
    auc: Estimate
    # For calling a word changed if it scores above the words' mean, a rule that does not look at the gold.
    accuracy: Estimate
    f1: Estimate
    # The accuracy of always giving the commoner answer.
    majority: Estimate


def evaluate_binary(scores: np.ndarray, changed: np.ndarray) -> BinaryEvaluation:
    """The intervals resample the changed and the stable words apart."""
    words, count = len(changed), int(changed.sum())
    if not 0 < count < words:
        undefined = Estimate.undefined("it takes a changed and a stable word")
        return BinaryEvaluation(words, count, undefined, undefined, undefined, undefined)
    rng = np.random.default_rng(0)
    sides = [scores[changed], scores[~changed]]
    drawn = np.hstack([rng.choice(side, (RESAMPLES, len(side))) for side in sides])
    samples = np.vstack(
        [np.concatenate(sides), drawn]
    )  # the real scores first; in each, the changed words first
    auc = (mid_ranks(samples)[:, :count].mean(1) - (count + 1) / 2) / (words - count)
    called = samples > scores.mean()
    hits = called[:, :count].sum(1)
    accuracy = (hits + (~called[:, count:]).sum(1)) / words
    f1 = 2 * hits / (called.sum(1) + count)
    majority = Estimate(max(count, words - count) / words)
    return BinaryEvaluation(words, count, _estimate(auc), _estimate(accuracy), _estimate(f1), majority)


def _estimate(samples: np.ndarray) -> Estimate:
    return Estimate.bootstrapped(samples[0], samples[1:])
