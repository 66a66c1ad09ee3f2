"""Embeddings that start from the contexts of their tokens in the pretraining text, not from noise.

Masked-LM training shows a child token with ten usages one or two targets an epoch. Counting uses them all.
"""

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from modeling.wsg.dataset import Dataset
from modeling.wsg.training.network import Network

WINDOW = 10
# The length of a starting vector: long enough that the first steps of Adam do not erase it.
LENGTH = 1.0


def start_from_contexts(network: Network) -> None:
    vectors = context_vectors(network.dataset, network.settings.width, network.settings.seed)
    seen = torch.as_tensor(vectors.any(1))
    with torch.no_grad():
        network.embeddings[seen, : vectors.shape[1]] = LENGTH * torch.as_tensor(vectors)[seen].to(
            network.embeddings
        )


def context_vectors(dataset: Dataset, width: int, seed: int) -> np.ndarray:
    """Hellinger PCA of what follows and what precedes each token: unit rows, or zero for an unseen token."""
    sentences = np.repeat(np.arange(len(dataset.held_out), dtype=np.int32), np.diff(dataset.starts))
    known = ~dataset.held_out[sentences]
    tokens, sentences = dataset.tokens[known], sentences[known]
    shape = (dataset.vocabulary_size, dataset.vocabulary_size)
    following = sparse.csr_array(shape, dtype=np.float32)
    for distance in range(1, WINDOW + 1):
        together = sentences[:-distance] == sentences[distance:]
        weights = np.full(together.sum(), 1 / distance, np.float32)
        following += sparse.csr_array(
            (weights, (tokens[:-distance][together], tokens[distance:][together])), shape
        )
    roots = sparse.hstack(
        [normalize(counts, "l1").sqrt() for counts in (following, following.T.tocsr())], "csr"
    )
    directions, strengths, _ = randomized_svd(roots, width, n_iter=2, random_state=seed)
    vectors = directions * np.sqrt(strengths)
    seen = roots.sum(1) > 0
    return normalize((vectors - vectors[seen].mean(0)) * seen[:, None])
