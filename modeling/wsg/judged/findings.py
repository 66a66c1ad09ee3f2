"""What was found, as plain values that the web process can read."""

from dataclasses import dataclass

from annotation.measures.estimate import Estimate
from modeling.evaluation.correlation import Correlation


@dataclass(frozen=True)
class SensePair:
    lemma: str
    source: str
    target: str
    # The mean weight of its judged pairs of usages, from 1 to 4.
    relatedness: float
    judged: int
    queries: int
    # For each supervised model, in percent.
    mrr: dict[str, float]


@dataclass(frozen=True)
class Relatedness:
    """Figure 2 with people in place of its proxies."""

    pairs: list[SensePair]
    correlations: dict[str, Correlation]
    candidates: int
    # Lemma to reason.
    left_out: dict[str, str]


@dataclass(frozen=True)
class PairRow:
    title: str
    # Each for all words, and for the verbs.
    spearman: tuple[Estimate, Estimate]


@dataclass(frozen=True)
class WordRow:
    title: str
    method: str
    spearman: tuple[Estimate, Estimate]


@dataclass(frozen=True)
class Comparison:
    """Every row rests on the same words."""

    # Those that count, and the verbs among them.
    words: list[str]
    verbs: list[str]
    pairs: tuple[int, int]
    pair_rows: list[PairRow]
    # The words that have a score and a gold value, and the verbs among them.
    ranked: tuple[int, int]
    word_rows: list[WordRow]
