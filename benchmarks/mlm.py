"""Masked-LM training: tokens a second against stock BertForMaskedLM, on the same weights and batches.

Both sides get real sentences grouped by length, mixed precision where the hardware has it, gradient clipping
and fused Adam. On a CPU the stock model is fastest with eager attention and batches of half our size.
"""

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
from modeling.training.hardware import Hardware, find_hardware, reuse_memory
from modeling.wsg.dataset import PAD
from modeling.wsg.settings import TrainSettings
from modeling.wsg.training.batches import MASKED_SHARE, Batch, by_length, framed, masked
from modeling.wsg.training.forward import mlm_loss

SMALL = {"num_hidden_layers": 4, "hidden_size": 256, "num_attention_heads": 4, "intermediate_size": 1024}
# The configuration, and the batches timed on a CPU.
SIZES = {"4 layers of 256": (SMALL, 4), "BERT-base": ({}, 2)}
BATCHES = {"cpu": 64, "cuda": 256}
REPEATS = {"cpu": 1, "cuda": 40}

Masked = tuple[Batch, np.ndarray]
Loss = Callable[[BertForMaskedLM, Batch, np.ndarray], torch.Tensor]


def run() -> Iterator[Case]:
    with find_hardware(mixed_precision=True) as hardware:
        print(hardware)
        batches = sorted(_batches(hardware.device.type), key=lambda batch: batch[0].tokens.shape[1])

        def measure(loss: Loss, steps: int = 1) -> list[tuple[float, float]]:
            return [
                _Trainer(shape, loss, hardware, steps).measure(batches, count)
                for shape, count in SIZES.values()
            ]

        # Stock comes first, because our trainer's setting of the allocator cannot be undone.
        halved = measure(_stock_loss, steps=2)
        whole = measure(_stock_loss) if hardware.device.type == "cuda" else halved
        reuse_memory()
        ours, tuned = measure(mlm_loss), measure(_stock_loss)
    for at, name in enumerate(SIZES):
        yield Case(f"tokens a second, {name}", ours[at][0], max(halved[at][0], whole[at][0]))
    for at, name in enumerate(SIZES):
        yield Case(f"tokens a second if stock gets our allocator setting, {name}", ours[at][0], tuned[at][0])
        yield Case(
            f"held-out loss after the same steps, {name}", ours[at][1], tuned[at][1], lower_is_better=True
        )


class _Trainer:
    def __init__(self, shape: dict[str, int], loss: Loss, hardware: Hardware, steps: int) -> None:
        """Cuts each batch into `steps` smaller ones."""
        torch.manual_seed(0)
        kernel = "sdpa" if hardware.device.type == "cuda" else "eager"
        self.bert = BertForMaskedLM(BertConfig(**shape, attn_implementation=kernel)).to(hardware.device)
        self.loss, self.hardware, self.steps = loss, hardware, steps
        self.optimizer = torch.optim.Adam(self.bert.parameters(), TrainSettings.pretrain_rate, fused=True)

    def measure(self, by_width: list[Masked], count: int) -> tuple[float, float]:
        """Tokens a second on batches spread evenly over the widths, and then the loss on another."""
        count *= REPEATS[self.hardware.device.type]
        timed = [by_width[1 + (2 * step + 1) * (len(by_width) - 1) // (2 * count)] for step in range(count)]
        # The second pass counts: in the first, memory grows and kernels are compiled for each shape.
        for _ in range(2):
            spent = sum(seconds(partial(self.train, *batch)) for batch in reversed(timed))
        with torch.no_grad():
            loss = self.loss(self.bert.eval(), *by_width[0]).item()
        return sum(int((batch.tokens != PAD).sum()) for batch, _ in timed) / spent, loss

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
