"""What a training run found, as plain values that the web process can read."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from modeling.training.curve import Point
from modeling.wsg.settings import Partition, Senses, TrainSettings

RESULTS, TABLE, PAIRS = "results.json", "mrr.tsv", "pairs.tsv"
TITLES = {
    "pretrained": "Pretraining",
    "mlm": "MLM baseline",
    "sts": "STS baseline",
    "prototype": "Prototype",
    "exemplar": "Exemplar",
}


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
    senses: Senses
    partition: Partition
    dataset_hash: str
    training: TrainSettings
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
    # The verbs that were taken out of supervised training on request.
    excluded: list[str] = field(default_factory=list)

    def before_and_after(self, model: str) -> list[Score]:
        return [score for score in self.scores if score.model == model]

    def save(self, folder: Path) -> None:
        (folder / RESULTS).write_text(json.dumps(asdict(self), indent=1))
        rows = [
            f"{score.model}\t{score.supervised:d}\t{score.mrr:.2f}\t{score.sd:.2f}\n" for score in self.scores
        ]
        (folder / TABLE).write_text("model\tsupervised\tmrr\tsd\n" + "".join(rows))
