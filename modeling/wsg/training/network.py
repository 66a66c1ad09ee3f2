"""BERT on one dataset, and the four models' scores for a source token in a query."""

import math
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from transformers import BertConfig, BertForMaskedLM

from modeling.training.hardware import Hardware
from modeling.wsg.card import WsgCard
from modeling.wsg.dataset import MASK, PAD, Dataset
from modeling.wsg.settings import TrainSettings
from modeling.wsg.tokenizer import make_tokenizer
from modeling.wsg.training import chaining, forward
from modeling.wsg.training.batches import Batch, usage_batch

ROWS_IN_BATCH = {"cpu": 192, "cuda": 2048}
# A learned temperature starts where the difference between equal and unrelated states is about this.
FIRST_CONTRAST = 16
# Adam moves every weight at about one pace, and the temperature has further to go than the others.
TEMPERATURE_PACE = 10


class Network(nn.Module):
    def __init__(self, dataset: Dataset, settings: TrainSettings, hardware: Hardware) -> None:
        """Random weights, the same in every process."""
        super().__init__()
        self.dataset, self.settings, self.hardware = dataset, settings, hardware
        config = BertConfig(
            vocab_size=dataset.vocabulary_size,
            hidden_size=settings.width,
            num_hidden_layers=settings.layers,
            num_attention_heads=settings.heads,
            intermediate_size=4 * settings.width,
            hidden_dropout_prob=settings.dropout,
            attention_probs_dropout_prob=settings.dropout,
            max_position_embeddings=settings.max_tokens,
            pad_token_id=PAD,
        )
        torch.manual_seed(settings.seed)
        self.bert = BertForMaskedLM(config)
        self.coldness = nn.Parameter(torch.zeros(()), requires_grad=settings.learn_temperature)
        self.to(hardware.device)

    @property
    def embeddings(self) -> nn.Parameter:
        """(vocabulary, width); the output layer shares them."""
        return self.bert.get_parameter("bert.embeddings.word_embeddings.weight")

    @property
    def scale(self) -> Tensor | float:
        """One over the temperature of equations 6 and 8."""
        if not self.settings.learn_temperature:
            return 1.0
        return FIRST_CONTRAST / self.settings.width * (TEMPERATURE_PACE * self.coldness).exp()

    def states(self, usages: np.ndarray, children: np.ndarray | None = None) -> Tensor:
        """h(t | u) as (usages, width), where t is the usage's own child token unless others are given."""
        parts = []
        size = ROWS_IN_BATCH[self.hardware.device.type]
        for start in range(0, len(usages), size):
            batch = self._batch(usages[start : start + size])
            if children is not None:
                batch = batch.filled(len(self.dataset.subwords) + children[start : start + size])
            with self.hardware.autocast():
                parts.append(forward.states(self.bert, batch).float())
        return torch.cat(parts)

    def infilling(self, queries: np.ndarray) -> Tensor:
        """Equation 2: log P(child | the query with its target masked), as (queries, children)."""
        with self.hardware.autocast():
            hidden = forward.states(self.bert, self._batch(queries).filled(MASK))
        # In full precision, where scores do not tie.
        return self.bert.cls(hidden.float()).log_softmax(1)[:, len(self.dataset.subwords) :]

    def substitution(self, queries: np.ndarray, rows: np.ndarray, children: np.ndarray) -> Tensor:
        """Equation 3: the cosine between the target of queries[rows[i]] and children[i] in its place."""
        targets = self.states(queries)[torch.as_tensor(rows)]
        return torch.cosine_similarity(targets, self.states(queries[rows], children))

    def supports(self, usages: list[np.ndarray]) -> tuple[Tensor, Tensor]:
        """H(t) for each source, as (sources, usages, width), and which of those cells are filled."""
        counts = torch.tensor(list(map(len, usages)), device=self.hardware.device)
        known = torch.arange(max(map(len, usages)), device=counts.device) < counts[:, None]
        states = self.states(np.concatenate(usages))
        return states.new_zeros(*known.shape, states.shape[1]).masked_scatter(known[..., None], states), known

    def chain(self, model: str, queries: np.ndarray, supports: tuple[Tensor, Tensor]) -> Tensor:
        """Equation 6 or 8, as (queries, sources)."""
        similarity = {"prototype": chaining.prototype, "exemplar": chaining.exemplar}[model]
        return similarity(self.states(queries), *supports, self.settings.similarity, self.scale)

    def publish(self, folder: Path) -> None:
        """A model and a tokenizer that `from_pretrained` loads."""
        self.bert.save_pretrained(folder)
        with torch.no_grad():
            WsgCard.of(self.dataset, self.settings.similarity, float(self.scale)).save(folder)
        tokenizer = make_tokenizer(self.dataset.subwords, [child.token for child in self.dataset.children])
        tokenizer.model_max_length = self.settings.max_tokens
        tokenizer.save_pretrained(folder)

    @torch.no_grad()
    def restore(self, folder: Path) -> "Network":
        """Take on a published model's weights, to score with."""
        self.bert.load_state_dict(BertForMaskedLM.from_pretrained(folder, use_safetensors=True).state_dict())
        if self.settings.learn_temperature and (card := WsgCard.find(folder)):
            self.coldness.fill_(
                math.log(card.scale * self.settings.width / FIRST_CONTRAST) / TEMPERATURE_PACE
            )
        return self.eval()

    def _batch(self, usages: np.ndarray) -> Batch:
        return usage_batch(self.dataset, usages, self.settings.max_tokens)
