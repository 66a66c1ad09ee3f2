"""What a training run found, as plain values that the web process can read."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from modeling.wsg.settings import Partition, Senses

RESULTS, TABLE, PAIRS = "results.json", "mrr.tsv", "pairs.tsv"

# The paper's table 2: for each model, MRR-100 unsupervised and supervised.
PUBLISHED: dict[tuple[Senses, Partition], dict[str, tuple[float, float]]] = {
    ("domain", "full"): {
        "mlm": (15.2, 35.4),
        "sts": (13.7, 33.1),
        "prototype": (19.8, 52.3),
        "exemplar": (19.5, 47.9),
    },
    ("domain", "leave-one-out"): {
        "mlm": (44.4, 64.8),
        "sts": (38.5, 62.5),
        "prototype": (55.0, 86.9),
        "exemplar": (78.2, 86.6),
    },
    ("synset", "full"): {
        "mlm": (17.3, 19.1),
        "sts": (14.2, 16.9),
        "prototype": (20.7, 30.8),
        "exemplar": (19.6, 29.5),
    },
    ("synset", "leave-one-out"): {
        "mlm": (25.7, 59.9),
        "sts": (26.2, 55.0),
        "prototype": (36.0, 73.4),
        "exemplar": (68.0, 72.9),
    },
}


@dataclass
class Point:
    step: int
    # The mean since the last point.
    loss: float
    # Spent on the stage's steps so far, without its checks.
    seconds: float
    # Held-out loss in pretraining, and afterwards the MRR on the development verbs.
    check: float | None = None


@dataclass(frozen=True)
class Score:
    """In percent. `sd` covers only the draw of negatives; `low` to `high` is a 95% interval over verbs."""

    model: str
    supervised: bool
    mrr: float
    sd: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Results:
    split: str
    scores: list[Score]
    # The prototype model with random weights, which should score `chance`.
    untrained: Score
    candidates: int
    chance: float
    verbs: int
    queries: int
    targets: int
    # Target tokens of the split that were not scored: no query of theirs was held out, or none was drawn.
    unscored_targets: int
    held_out_loss: float
    held_out_perplexity: float
    curves: dict[str, list[Point]]
    hardware: str

    def save(self, folder: Path) -> None:
        (folder / RESULTS).write_text(json.dumps(asdict(self), indent=1))
        rows = [
            f"{score.model}\t{score.supervised:d}\t{score.mrr:.2f}\t{score.sd:.2f}\n" for score in self.scores
        ]
        (folder / TABLE).write_text("model\tsupervised\tmrr\tsd\n" + "".join(rows))
