"""BERT's forward pass, without the work whose result nobody reads.

The weights stay in a stock `BertForMaskedLM`, and the results are the same. Padding enters only the
attention, and the last layer and the output layer are computed only at the positions that are read.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import BertForMaskedLM

from modeling.wsg.dataset import PAD
from modeling.wsg.training.batches import Batch


def states(bert: BertForMaskedLM, batch: Batch) -> Tensor:
    """h(t | u) at the read positions, row by row: (positions, width)."""
    config, device = bert.config, bert.device
    heads = config.num_attention_heads
    state_rate = config.hidden_dropout_prob if bert.training else 0
    attention_rate = config.attention_probs_dropout_prob if bert.training else 0
    real = batch.tokens != PAD
    keys = asking = _Grid(real, device)
    visible = torch.as_tensor(real[:, None, None, : keys.columns], device=device)

    embeddings = bert.bert.embeddings
    tokens, positions = torch.as_tensor(np.stack([batch.tokens[real], real.nonzero()[1]]), device=device)
    places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
    hidden = embeddings.word_embeddings(tokens) + functional.embedding(positions, places)  # (tokens, width)
    hidden = dropout(embeddings.LayerNorm(hidden), state_rate)

    layers: Any = bert.bert.encoder.layer
    for layer in layers:
        attention = layer.attention.self
        key, value = keys.spread(attention.key(hidden), heads), keys.spread(attention.value(hidden), heads)
        if layer is layers[-1]:
            asking = _Grid(batch.read, device)
            hidden = hidden.index_select(0, torch.as_tensor(np.flatnonzero(batch.read[real]), device=device))
        query = asking.spread(attention.query(hidden), heads)
        mixed = asking.pack(_attend(query, key, value, visible, attention_rate))
        hidden = _add_and_norm(layer.attention.output, mixed, hidden, state_rate)
        hidden = _add_and_norm(layer.output, layer.intermediate(hidden), hidden, state_rate)
    return hidden


def mlm_loss(bert: BertForMaskedLM, batch: Batch, answers: np.ndarray) -> Tensor:
    logits = bert.cls(states(bert, batch))  # (positions, vocabulary)
    return functional.cross_entropy(logits, torch.as_tensor(answers, device=bert.device))


def dropout(values: Tensor, rate: float) -> Tensor:
    """On a CPU, torch draws a double for every value. Here one 64-bit draw serves four."""
    if not rate or values.is_cuda:
        return functional.dropout(values, rate)
    draws = torch.empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
    kept = draws[: values.numel()].view(values.shape) >= round(rate * 2**16) - 2**15
    return values * kept.view(torch.uint8).to(values.dtype) / (1 - rate)


def _attend(query: Tensor, key: Tensor, value: Tensor, visible: Tensor, rate: float) -> Tensor:
    if query.is_cuda:
        return functional.scaled_dot_product_attention(query, key, value, visible, rate)
    # On sentences this short, the backward pass of torch's fused CPU kernel is several times slower.
    scores = query @ key.mT * query.shape[-1] ** -0.5
    return dropout((scores + visible.to(scores.dtype).log()).softmax(-1), rate) @ value


def _add_and_norm(block: Any, values: Tensor, residual: Tensor, rate: float) -> Tensor:
    return block.LayerNorm(dropout(block.dense(values), rate) + residual)


class _Grid:
    """Moves the vectors of the chosen positions between one packed list and a row for each sentence."""

    def __init__(self, chosen: np.ndarray, device: torch.device) -> None:
        counts = chosen.sum(1)
        self.rows, self.columns = len(counts), int(counts.max())
        self.cells = torch.as_tensor(np.flatnonzero(np.arange(self.columns) < counts[:, None]), device=device)
        self.full = len(self.cells) == self.rows * self.columns

    def spread(self, packed: Tensor, heads: int) -> Tensor:
        """(positions, width) to (rows, heads, columns, width / heads)"""
        if not self.full:
            packed = packed.new_zeros(self.rows * self.columns, packed.shape[1]).index_copy_(
                0, self.cells, packed
            )
        return packed.view(self.rows, self.columns, heads, -1).transpose(1, 2)

    def pack(self, spread: Tensor) -> Tensor:
        cells = spread.transpose(1, 2).reshape(self.rows * self.columns, -1)
        return cells if self.full else cells.index_select(0, self.cells)
