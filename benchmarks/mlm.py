"""Masked-LM training: tokens a second against stock BertForMaskedLM, on the same weights and batches.

Both sides get the same batches of real sentences, grouped by length, mixed precision where the hardware
has it, gradient clipping and fused Adam. The stock model also tries another attention kernel and smaller
batches, and its fastest way is the baseline.
"""

import copy
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from transformers import AutoTokenizer, BertConfig, BertForMaskedLM

from benchmarks.harness.case import Case, seconds
from benchmarks.harness.corpora import data
from modeling.corpus import Analysis, Corpus, analyse
from modeling.wsg.dataset import PAD
from modeling.wsg.settings import TrainSettings
from modeling.wsg.training.batches import MASKED_SHARE, Batch, by_length, framed, masked
from modeling.wsg.training.forward import mlm_loss
from modeling.wsg.training.hardware import Hardware, find_hardware

SMALL = {"num_hidden_layers": 4, "hidden_size": 256, "num_attention_heads": 4, "intermediate_size": 1024}
# The configuration, and the batches timed on a CPU.
SIZES = {"4 layers of 256": (SMALL, 6), "BERT-base": ({}, 3)}
BATCHES = {"cpu": 64, "cuda": 256}
REPEATS = {"cpu": 1, "cuda": 40}
# The stock model's attention kernel, and into how many steps it cuts a batch.
STOCK = [("eager", 1), ("eager", 2), ("sdpa", 2)]

Masked = tuple[Batch, np.ndarray]
Loss = Callable[[BertForMaskedLM, Batch, np.ndarray], torch.Tensor]


def run() -> Iterator[Case]:
    with find_hardware(mixed_precision=True) as hardware:
        held_out, *batches = sorted(
            _batches(hardware.device.type), key=lambda batch: batch[0].tokens.shape[1]
        )
        losses = []
        for name, (shape, count) in SIZES.items():
            count *= REPEATS[hardware.device.type]
            # Spread evenly over the lengths of sentences.
            timed = [batches[(2 * step + 1) * len(batches) // (2 * count)] for step in range(count)]
            torch.manual_seed(0)
            bert = BertForMaskedLM(BertConfig(**shape)).to(hardware.device)
            sides = [
                _Trainer(bert, mlm_loss, hardware),
                *(_Trainer(bert, _stock_loss, hardware, *how) for how in STOCK),
            ]
            # In turns, so that a busy moment slows every side. The first turn is not timed.
            spent = np.array(
                [[seconds(partial(side.train, *batch)) for side in sides] for batch in [timed[-1], *timed]]
            )
            ours, *stock = (
                sum((batch.tokens != PAD).sum() for batch, _ in timed) / spent[1:].sum(0)
            ).tolist()
            print(
                f"{hardware}. Stock:",
                *(f"{how} {speed:.0f}" for how, speed in zip(STOCK, stock, strict=True)),
            )
            yield Case(f"tokens a second, {name}", ours, max(stock))
            ends = (side.held_out_loss(*held_out) for side in sides[:2])
            losses.append(Case(f"held-out loss after those steps, {name}", *ends, lower_is_better=True))
        yield from losses


class _Trainer:
    def __init__(
        self, bert: BertForMaskedLM, loss: Loss, hardware: Hardware, kernel: str = "sdpa", steps: int = 1
    ) -> None:
        self.bert, self.loss, self.hardware, self.steps = copy.deepcopy(bert).train(), loss, hardware, steps
        self.bert.set_attn_implementation(kernel)
        self.optimizer = torch.optim.Adam(self.bert.parameters(), TrainSettings.pretrain_rate, fused=True)

    def train(self, batch: Batch, answers: np.ndarray) -> None:
        answer_rows = batch.read.nonzero()[0]
        for rows in np.array_split(np.arange(len(batch.tokens)), self.steps):
            with self.hardware.autocast():
                part = Batch(batch.tokens[rows], batch.read[rows])
                loss = self.loss(self.bert, part, answers[np.isin(answer_rows, rows)])
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.bert.parameters(), 1)
            self.optimizer.step()
            self.optimizer.zero_grad()
        loss.item()  # waits for a GPU

    @torch.no_grad()
    def held_out_loss(self, batch: Batch, answers: np.ndarray) -> float:
        return self.loss(self.bert.eval(), batch, answers).item()


def _stock_loss(bert: BertForMaskedLM, batch: Batch, answers: np.ndarray) -> torch.Tensor:
    labels = np.full(batch.tokens.shape, -100)
    labels[batch.read] = answers
    tokens, labels = (torch.as_tensor(array, device=bert.device) for array in (batch.tokens, labels))
    return bert(input_ids=tokens, attention_mask=tokens != PAD, labels=labels).loss


def _batches(device: str) -> list[Masked]:
    """WikiText's sentences in BERT's own vocabulary, cut to 64 tokens."""
    with TemporaryDirectory() as scratch:
        analyse([data("corpora/wikitext2")], Path(scratch), Analysis("en"))
        sentences = Corpus(Path(scratch)).running_sentences()
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    rows = tokenizer(sentences, add_special_tokens=False, truncation=True, max_length=62)["input_ids"]
    text, lengths = np.concatenate(rows), np.array(list(map(len, rows)))
    starts = np.cumsum(lengths) - lengths
    chances = np.where(np.arange(len(tokenizer)) > tokenizer.mask_token_id, MASKED_SHARE, 0)
    random = np.random.default_rng(0)
    size = BATCHES[device]
    groups = [group for group in by_length(lengths, size, random) if len(group) == size]
    return [masked(framed(text, starts[group], lengths[group]), chances, random) for group in groups]
