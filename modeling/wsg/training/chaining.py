"""Equations 6 to 9, in log space: exp(-140) is 0 in single precision.

Queries are (queries, width). Supports are (sources, usages, width), and `known` (sources, usages) is false
where a source has run out of usages. Each model returns log sim as (queries, sources).
"""

import torch
from torch import Tensor

from modeling.wsg.settings import Similarity


def prototype(
    queries: Tensor, supports: Tensor, known: Tensor, similarity: Similarity, scale: Tensor | float = 1
) -> Tensor:
    prototypes = (supports * known[..., None]).sum(1) / known.sum(1, keepdim=True)  # equation 7
    return scale * _closeness(queries, prototypes, similarity)  # equation 6


def exemplar(
    queries: Tensor, supports: Tensor, known: Tensor, similarity: Similarity, scale: Tensor | float = 1
) -> Tensor:
    """Equation 8, with each known usage u where the paper prints u*."""
    each = scale * _closeness(queries, supports.flatten(0, 1), similarity).unflatten(1, known.shape)
    return each.masked_fill(~known, -torch.inf).logsumexp(2) - known.sum(1).log()


def episode_loss(log_similarities: Tensor) -> Tensor:
    """Equation 9, divided by N. The true source of query n is source n."""
    return -log_similarities.log_softmax(1).diagonal().mean()


def _closeness(queries: Tensor, points: Tensor, similarity: Similarity) -> Tensor:
    products = queries @ points.T
    if similarity == "dot":
        return products
    return 2 * products - queries.square().sum(1, keepdim=True) - points.square().sum(1)
