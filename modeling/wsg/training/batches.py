"""Padded token matrices cut from a dataset: usages around their child token, and masked text."""

from dataclasses import dataclass, replace

import numpy as np

from modeling.wsg.dataset import CLS, MASK, PAD, SEP, SPECIAL_TOKENS, Dataset

MASKED_SHARE = 0.15


@dataclass(frozen=True)
class Batch:
    tokens: np.ndarray  # (rows, length), padded on the right
    read: np.ndarray  # (rows, length): the positions whose states are wanted

    def filled(self, tokens: np.ndarray | int) -> "Batch":
        """With other tokens at the read positions."""
        changed = self.tokens.copy()
        changed[self.read] = tokens
        return replace(self, tokens=changed)


def framed(text: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Stretches of `text` between [CLS] and [SEP]."""
    columns = np.arange(-1, lengths.max() + 1)
    tokens = text.take(starts[:, None] + columns, mode="clip").astype(np.int64)
    tokens[columns > lengths[:, None]] = PAD
    tokens[columns == lengths[:, None]] = SEP
    tokens[:, 0] = CLS
    return tokens


def usage_batch(dataset: Dataset, usages: np.ndarray, max_tokens: int) -> Batch:
    """A row for each usage, read at its child token. A long sentence is cut around that token."""
    places, sentences = dataset.usages[usages], dataset.usage_sentences[usages]
    first, end = dataset.starts[sentences], dataset.starts[sentences + 1]
    lengths = np.minimum(end - first, max_tokens - 2)
    starts = np.clip(places - lengths // 2, first, end - lengths)
    tokens = framed(dataset.tokens, starts, lengths)
    return Batch(tokens, np.arange(tokens.shape[1]) == (places - starts + 1)[:, None])


def stretches(dataset: Dataset, chosen: np.ndarray, max_tokens: int) -> tuple[np.ndarray, np.ndarray]:
    """The starts and lengths of the chosen sentences, long ones in equal parts."""
    starts, lengths = dataset.starts[:-1][chosen], np.diff(dataset.starts)[chosen]
    parts = -(-lengths // (max_tokens - 2))
    part = np.arange(parts.sum()) - np.repeat(np.cumsum(parts) - parts, parts)
    starts, lengths, parts = (np.repeat(column, parts) for column in (starts, lengths, parts))
    begin, end = lengths * part // parts, lengths * (part + 1) // parts
    return starts + begin, end - begin


def by_length(lengths: np.ndarray, size: int, random: np.random.Generator) -> list[np.ndarray]:
    """One epoch: every row once, in batches of similar length, the batches in random order."""
    order = np.lexsort((random.random(len(lengths)), lengths))
    return [order[start : start + size] for start in random.permutation(np.arange(0, len(order), size))]


def masked(tokens: np.ndarray, chances: np.ndarray, random: np.random.Generator) -> tuple[Batch, np.ndarray]:
    """BERT's masking, with a chance for each token id. Returns the batch and the tokens to predict."""
    luck = random.random(tokens.shape)
    read = luck < chances[tokens]
    if not read.any():
        read.flat[np.argmax(chances[tokens] * luck)] = True
    answers = tokens[read]
    action = random.random(len(answers))
    strangers = random.integers(len(SPECIAL_TOKENS), len(chances), len(answers))
    return Batch(tokens, read).filled(
        np.select([action < 0.8, action < 0.9], [MASK, strangers], answers)
    ), answers


def masking_chances(dataset: Dataset, child_masking: float = MASKED_SHARE) -> np.ndarray:
    chances = np.full(dataset.vocabulary_size, MASKED_SHARE)
    chances[: len(SPECIAL_TOKENS)] = 0
    chances[len(dataset.subwords) :] = child_masking
    return chances
