"""Shifts whose answer is known because we made them."""

from collections.abc import Sequence

import numpy as np

from modeling.corpus.training_text import TrainingText


def plant(
    source: TrainingText, target: TrainingText, shares: Sequence[float], random: np.random.Generator
) -> tuple[TrainingText, list[str]]:
    """Give a random word a new sense for each share, by writing it for another word in the target.

    A share says how much of the word's use in the target is then the other word's. At 0.5, two words of about
    one frequency are merged. Both texts have the same `lemmas`. Returns the new target and the words.
    """
    counts = target.counts
    free = (np.minimum(source.counts, counts) >= 30) & (counts <= 300)
    recipients = random.choice(np.flatnonzero(free), len(shares), replace=False)
    taken = np.isin(np.arange(len(counts)), recipients)
    words = target.words.copy()
    for recipient, share in zip(recipients, shares, strict=True):
        needed = round(counts[recipient] * share / (1 - share))
        donors = np.flatnonzero(~taken & (counts >= needed))
        donor = random.choice(donors[np.argsort(counts[donors], kind="stable")[:10]])
        taken[donor] = True
        words[random.choice(np.flatnonzero(target.words == donor), needed, replace=False)] = recipient
    return TrainingText(target.lemmas, words, target.lengths), [target.lemmas[word] for word in recipients]
