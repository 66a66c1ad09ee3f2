"""Section 6.3: what is left of the language model after supervised training."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch

from annotation.measures.estimate import Estimate
from modeling.evaluation.correlation import correlate
from modeling.wsg.analysis.lexicons import SentencePair
from modeling.wsg.dataset import PAD
from modeling.wsg.hiding import Forms
from modeling.wsg.tokenizer import make_tokenizer
from modeling.wsg.training import forward
from modeling.wsg.training.batches import Batch
from modeling.wsg.training.network import Network

SENTENCES_IN_BATCH = 128


@torch.no_grad()
def sts_spearman(network: Network, pairs: Sequence[SentencePair]) -> Estimate:
    """Of the cosines between the sentences' mean states. The parents are hidden, as in pretraining."""
    dataset = network.dataset
    hidden, tokenizer = Forms(chain(*dataset.forms.values())), make_tokenizer(dataset.subwords)
    texts, means = [hidden.hide(text) for pair in pairs for text in (pair.first, pair.second)], []
    for start in range(0, len(texts), SENTENCES_IN_BATCH):
        options = {"padding": True, "truncation": True, "max_length": network.settings.max_tokens}
        tokens = np.array(tokenizer(texts[start : start + SENTENCES_IN_BATCH], **options)["input_ids"])
        real = tokens != PAD
        with network.hardware.autocast():
            states = forward.states(network.bert, Batch(tokens, real)).float()
        means += [sentence.mean(0) for sentence in states.split(real.sum(1).tolist())]
    cosines = [float(torch.cosine_similarity(*two, 0)) for two in zip(means[::2], means[1::2], strict=True)]
    return correlate(np.array(cosines), np.array([pair.similarity for pair in pairs])).spearman
