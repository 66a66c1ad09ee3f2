"""The paper's figures, to set beside ours. They come from BERT-base on WikiText-103."""

from dataclasses import dataclass

from modeling.wsg.settings import MODELS, Partition, Senses


@dataclass(frozen=True)
class Size:
    verbs: int
    children: int
    usages: int


TABLE_1: dict[tuple[Senses, Partition], Size] = {
    ("domain", "full"): Size(1199, 14735, 481654),
    ("domain", "leave-one-out"): Size(1199, 5860, 481654),
    ("synset", "full"): Size(1468, 6463, 371920),
    ("synset", "leave-one-out"): Size(1468, 2936, 371920),
}


def _by_model(*rows: tuple[float, float]) -> dict[str, tuple[float, float]]:
    return dict(zip(MODELS, rows, strict=True))


# MRR-100, unsupervised and supervised.
TABLE_2: dict[tuple[Senses, Partition], dict[str, tuple[float, float]]] = {
    ("domain", "full"): _by_model((15.2, 35.4), (13.7, 33.1), (19.8, 52.3), (19.5, 47.9)),
    ("domain", "leave-one-out"): _by_model((44.4, 64.8), (38.5, 62.5), (55.0, 86.9), (78.2, 86.6)),
    ("synset", "full"): _by_model((17.3, 19.1), (14.2, 16.9), (20.7, 30.8), (19.6, 29.5)),
    ("synset", "leave-one-out"): _by_model((25.7, 59.9), (26.2, 55.0), (36.0, 73.4), (68.0, 72.9)),
}
