"""What the analyses found, as plain values that the web process can read."""

from dataclasses import dataclass, field

from annotation.measures.estimate import Estimate

FINDINGS = "analyses.json"


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    pairs: int
    # For each supervised model, in percent.
    mrr: dict[str, Estimate]


@dataclass(frozen=True)
class Trend:
    """Figure 2."""

    measure: str
    bins: list[Bin]
    # For each supervised model, over the pairs, with an interval over the verbs.
    spearman: dict[str, Estimate]


@dataclass(frozen=True)
class Guess:
    model: str
    best: list[str]
    true_rank: int
    # None in runs of version 0.1.0.
    candidates: int | None = None


@dataclass(frozen=True)
class Prediction:
    """A row of table 3."""

    context: str
    spans: list[tuple[int, int]]
    source: str
    target: str
    guesses: list[Guess]


@dataclass(frozen=True)
class Distance:
    """A cell of table 4."""

    mean: float
    sd: float
    # Between tokens of different verbs. Training may shrink the whole space, siblings or not.
    strangers: float


@dataclass(frozen=True)
class Clusters:
    """One side of figure 3."""

    model: str
    nmi: float
    # With the kinds shuffled.
    chance: float
    # For the commonest kinds of extension: each pair's first two principal components.
    points: dict[str, list[tuple[float, float]]]


@dataclass(frozen=True)
class Competence:
    """A row of table 5."""

    loss: float
    perplexity: float
    sts: Estimate


@dataclass(frozen=True)
class Subset:
    """Table 7: for each model, unsupervised and supervised."""

    pairs: int
    of_pairs: int
    mrr: dict[str, list[Estimate]]


@dataclass
class Findings:
    trend: Trend | None = None
    predictions: list[Prediction] = field(default_factory=list)
    # By stage, and by split.
    distances: dict[str, dict[str, Distance]] = field(default_factory=dict)
    clusters: list[Clusters] = field(default_factory=list)
    kinds: int = 0
    competence: dict[str, Competence] = field(default_factory=dict)
    abstract: Subset | None = None
    # By the name of the field: why it is empty.
    missing: dict[str, str] = field(default_factory=dict)
