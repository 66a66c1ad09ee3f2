"""Sentences as arrays of lemma numbers: what a model is trained on."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

SENTENCES_PER_BATCH = 50_000


@dataclass(frozen=True, eq=False)
class TrainingText:
    lemmas: list[str]
    # (words,) positions in `lemmas`, sentence after sentence.
    words: np.ndarray
    # (sentences,)
    lengths: np.ndarray

    @cached_property
    def counts(self) -> np.ndarray:
        """(lemmas,)"""
        counts = np.zeros(len(self.lemmas), np.int64)
        np.add.at(counts, self.words, 1)
        return counts

    @cached_property
    def starts(self) -> np.ndarray:
        """(sentences + 1,) where each sentence starts in `words`, and the end."""
        return np.concatenate([[0], np.cumsum(self.lengths)])

    @cached_property
    def content_hash(self) -> str:
        digest = hashlib.sha256("\n".join(self.lemmas).encode())
        digest.update(np.ascontiguousarray(self.words, "<i4").data)
        digest.update(np.ascontiguousarray(self.lengths, "<i4").data)
        return digest.hexdigest()

    def keep_words(self, keep: np.ndarray) -> "TrainingText":
        """Only the words where the mask is true. Sentences left with none are dropped."""
        filled = self.starts[:-1][self.lengths > 0]
        lengths = np.add.reduceat(keep, filled, dtype=np.int32)
        return TrainingText(self.lemmas, self.words[keep], lengths[lengths > 0])

    def frequent(self, min_count: int) -> "TrainingText":
        """Without the rarer lemmas, and renumbered from the most frequent down."""
        order = np.argsort(-self.counts, kind="stable")[: np.count_nonzero(self.counts >= min_count)]
        numbers = np.full(len(self.lemmas), -1, np.int32)
        numbers[order] = np.arange(len(order))
        text = TrainingText([self.lemmas[number] for number in order], numbers[self.words], self.lengths)
        return text.keep_words(text.words >= 0)

    def batches(self, sentences: np.ndarray) -> Iterator["TrainingText"]:
        """These sentences in this order, a few at a time."""
        for first in range(0, len(sentences), SENTENCES_PER_BATCH):
            chosen = sentences[first : first + SENTENCES_PER_BATCH]
            lengths = self.lengths[chosen]
            moves = np.repeat(self.starts[chosen] - (np.cumsum(lengths) - lengths), lengths)
            yield TrainingText(self.lemmas, self.words[np.arange(len(moves)) + moves], lengths)

    def keep_sentences(self, keep: np.ndarray) -> "TrainingText":
        return TrainingText(self.lemmas, self.words[np.repeat(keep, self.lengths)], self.lengths[keep])

    def followed_by(self, other: "TrainingText") -> "TrainingText":
        numbers = {lemma: number for number, lemma in enumerate(self.lemmas)}
        renumbered = np.array([numbers.setdefault(lemma, len(numbers)) for lemma in other.lemmas], np.int32)
        words = np.concatenate([self.words, renumbered[other.words]])
        return TrainingText(list(numbers), words, np.concatenate([self.lengths, other.lengths]))
