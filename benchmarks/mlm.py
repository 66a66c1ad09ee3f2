"""Masked-LM training: tokens a second against stock BertForMaskedLM, on the same weights and batches.

Both sides get batches grouped by length, mixed precision where the hardware has it, gradient clipping and
fused Adam. The stock model runs with each of its attention kernels, and the faster one is the baseline.
"""

import copy
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from transformers import AutoTokenizer, BertConfig, BertForMaskedLM

from benchmarks.harness.case import Case, seconds
from benchmarks.harness.corpora import data
from modeling.corpus import Analysis, Corpus, analyse
from modeling.wsg.dataset import PAD
from modeling.wsg.training.batches import MASKED_SHARE, Batch, by_length, framed, masked
from modeling.wsg.training.forward import mlm_loss
from modeling.wsg.training.hardware import Hardware, find_hardware

SMALL = {"num_hidden_layers": 4, "hidden_size": 256, "num_attention_heads": 4, "intermediate_size": 1024}
# The configuration, and the steps timed on a CPU.
SIZES = {"4 layers of 256": (SMALL, 12), "BERT-base": ({}, 5)}
# Sentences in a batch, and how many times the steps.
SCALES = {"cpu": (32, 1), "cuda": (128, 20)}
WARM_UP_STEPS = 1

Loss = Callable[[BertForMaskedLM, Batch, np.ndarray], torch.Tensor]


def run() -> Iterator[Case]:
    with find_hardware(mixed_precision=True) as hardware:
        print(hardware)
        size, repeats = SCALES[hardware.device.type]
        batches = _batches(size)
        losses = []
        for name, (shape, steps) in SIZES.items():
            torch.manual_seed(0)
            bert = BertForMaskedLM(BertConfig(**shape)).to(hardware.device)
            sides = {"ours": _Trainer(bert, mlm_loss, hardware)}
            for kernel in ("sdpa", "eager"):
                sides[kernel] = _Trainer(bert, _stock_loss, hardware)
                sides[kernel].bert.set_attn_implementation(kernel)
            timed = batches[WARM_UP_STEPS : WARM_UP_STEPS + steps * repeats]
            spent = dict.fromkeys(sides, 0.0)
            # Taking turns, so that a busy moment of the machine slows every side.
            for number, batch in enumerate([*batches[:WARM_UP_STEPS], *timed]):
                for side, trainer in sides.items():
                    spent[side] += trainer.step(*batch) * (number >= WARM_UP_STEPS)
            tokens = sum(int((batch.tokens != PAD).sum()) for batch, _ in timed)
            stock = min(spent["sdpa"], spent["eager"])
            yield Case(f"tokens a second, {name}", tokens / spent["ours"], tokens / stock)
            ours, theirs = (sides[side].held_out_loss(*batches[-1]) for side in ("ours", "sdpa"))
            losses.append(
                Case(f"held-out loss after those steps, {name}", ours, theirs, lower_is_better=True)
            )
        yield from losses


class _Trainer:
    def __init__(self, bert: BertForMaskedLM, loss: Loss, hardware: Hardware) -> None:
        self.bert, self.loss, self.hardware = copy.deepcopy(bert).train(), loss, hardware
        self.optimizer = torch.optim.Adam(self.bert.parameters(), 5e-5, fused=True)

    def step(self, batch: Batch, answers: np.ndarray) -> float:
        def work() -> None:
            with self.hardware.autocast():
                loss = self.loss(self.bert, batch, answers)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.bert.parameters(), 1)
            self.optimizer.step()
            self.optimizer.zero_grad()
            loss.item()  # waits for a GPU

        return seconds(work)

    @torch.no_grad()
    def held_out_loss(self, batch: Batch, answers: np.ndarray) -> float:
        return self.loss(self.bert.eval(), batch, answers).item()


def _stock_loss(bert: BertForMaskedLM, batch: Batch, answers: np.ndarray) -> torch.Tensor:
    labels = np.full(batch.tokens.shape, -100)
    labels[batch.read] = answers
    tokens, labels = (torch.as_tensor(array, device=bert.device) for array in (batch.tokens, labels))
    return bert(input_ids=tokens, attention_mask=tokens != PAD, labels=labels).loss


def _batches(size: int) -> list[tuple[Batch, np.ndarray]]:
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
    groups = by_length(lengths, size, random)
    return [masked(framed(text, starts[group], lengths[group]), chances, random) for group in groups]
