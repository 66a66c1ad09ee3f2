"""Token windows around a target, and which of their tokens are the target."""

from collections.abc import Sequence
from dataclasses import dataclass

from transformers import PreTrainedTokenizerBase

from annotation.formats.dataset import Usage
from annotation.formats.errors import InputError


@dataclass(frozen=True)
class Window:
    tokens: list[int]
    # Positions in `tokens`.
    target: list[int]


def windows(tokenizer: PreTrainedTokenizerBase, usages: Sequence[Usage], size: int) -> list[Window]:
    """At most `size` tokens for each usage, special tokens included, centred on the target."""
    batch = tokenizer(
        [usage.context for usage in usages],
        return_offsets_mapping=True,
        return_special_tokens_mask=True,
        split_special_tokens=True,  # "<s>" in a context is text
        verbose=False,
    )
    rows = zip(usages, batch["input_ids"], batch["offset_mapping"], batch["special_tokens_mask"], strict=True)
    return [_window(*row, size=size) for row in rows]


def _window(
    usage: Usage, tokens: list[int], offsets: list[tuple[int, int]], special: list[int], size: int
) -> Window:
    # Overlap, not containment: some tokenizers' offsets take in the space before a word.
    target = [
        position
        for position, (start, end) in enumerate(offsets)
        if any(usage.context[max(start, left) : min(end, right)].strip() for left, right in usage.spans)
    ]
    if not target:
        raise InputError(
            f"The target span of usage {usage.identifier} holds no text that the encoder can read. "
            "Correct its offsets and import the study again."
        )
    head, tail = special.index(0), len(tokens) - special[::-1].index(0)
    room = size - head - (len(tokens) - tail)
    # A target in parts too far apart for one window is represented by the parts that fit after the first.
    target = [position for position in target if position < target[0] + room]
    start = max(head, min((target[0] + target[-1] + 2 - room) // 2, tail - room))
    end = min(tail, start + room)
    return Window(
        tokens[:head] + tokens[start:end] + tokens[tail:], [position - start + head for position in target]
    )
