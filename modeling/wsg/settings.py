"""What a researcher can choose. Imports no torch, so that the web process can read it."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from annotation.formats.errors import InputError

Senses = Literal["domain", "synset"]
Partition = Literal["full", "leave-one-out"]
Tagger = Literal["first", "contextual"]
Similarity = Literal["distance", "dot", "cosine"]
Preset = Literal["tiny", "cpu", "paper"]
Method = Literal["faithful", "improved"]

MODELS = ("mlm", "sts", "prototype", "exemplar")
CHAINING_MODELS = ("prototype", "exemplar")


@dataclass(frozen=True)
class DataSettings:
    senses: Senses = "domain"
    partition: Partition = "full"
    tagger: Tagger = "first"
    encoder: str = "google-bert/bert-base-uncased"
    top_verbs: int = 2000
    top_nouns: int = 5000
    min_usages: int = 10
    max_usages: int = 100
    # Keep nouns and other words that are spelled like a parent verb ("a play") in the text.
    keep_homographs: bool = False
    # The share of usage sentences kept out of pretraining, to serve as queries.
    query_share: float = 0.2
    # Subwords; the child tokens come on top.
    vocabulary: int = 8000
    seed: int = 0

    def __post_init__(self) -> None:
        _check_numbers(self, may_be_zero={"seed"}, below_one={"query_share"})
        if self.max_usages < self.min_usages:
            raise InputError("max_usages must be at least min_usages.")


@dataclass(frozen=True)
class TrainSettings:
    """The defaults are the paper's appendix A. Batch sizes hold for each process."""

    layers: int = 12
    width: int = 768
    heads: int = 12
    dropout: float = 0.1
    max_tokens: int = 64

    pretrain_batch: int = 128
    pretrain_rate: float = 5e-5
    pretrain_epochs: float = 8
    # Caps on the number of batches in a stage, which bound its time on any dataset; 0 is no cap.
    pretrain_limit: int = 0
    supervised_limit: int = 0

    episode: int = 16
    support: int = 10
    chaining_epochs: float = 8
    baseline_batch: int = 32
    baseline_epochs: float = 4
    # The sources, the true one included, that are tried in each query when the STS baseline is trained.
    sts_candidates: int = 4
    supervised_rate: float = 2e-5
    similarity: Similarity = "distance"
    # Warm the learning rate up and let it fall to zero; otherwise it is constant.
    schedule: bool = False

    # Options beyond the paper; docs/wsg.md explains and measures each.
    context_start: bool = False
    child_masking: float = 0.15
    freeze_embeddings: bool = False
    learn_temperature: bool = False
    hard_negatives: bool = False

    # The most queries scored on the test parents, and in each check on the development parents.
    test_queries: int = 20000
    development_queries: int = 2000
    # How often in a stage the model is checked on held-out data and a checkpoint is written.
    checks: int = 8
    test_support: int = 100
    mixed_precision: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        _check_numbers(
            self,
            may_be_zero={"seed", "dropout", "pretrain_limit", "supervised_limit"},
            below_one={"dropout", "child_masking"},
        )
        if self.width % self.heads:
            raise InputError(f"width ({self.width}) must be a multiple of heads ({self.heads}).")
        for name, least in [("episode", 2), ("sts_candidates", 2), ("max_tokens", 8)]:
            if getattr(self, name) < least:
                raise InputError(f"{name} must be at least {least}.")


def _check_numbers(
    settings: DataSettings | TrainSettings, may_be_zero: set[str], below_one: set[str]
) -> None:
    for field in fields(settings):
        name, value = field.name, getattr(settings, field.name)
        if field.type not in (int, float):
            continue
        if not (0 < value < float("inf") or (value == 0 and name in may_be_zero)):
            raise InputError(f"{name} must be {'0 or more' if name in may_be_zero else 'above 0'}.")
        if name in below_one and value >= 1:
            raise InputError(f"{name} must be below 1.")


_CPU = TrainSettings(
    layers=2,
    width=128,
    heads=2,
    dropout=0,
    pretrain_batch=64,
    pretrain_rate=2e-3,
    pretrain_limit=3000,
    supervised_limit=400,
    supervised_rate=3e-4,
    schedule=True,
    test_queries=1500,
    development_queries=600,
    checks=5,
    test_support=40,
)
PRESETS: dict[Preset, TrainSettings] = {
    "tiny": replace(
        _CPU,
        layers=1,
        width=32,
        heads=2,
        pretrain_batch=32,
        pretrain_limit=30,
        supervised_limit=10,
        support=3,
        test_queries=60,
        development_queries=20,
        checks=2,
        test_support=5,
    ),
    "cpu": _CPU,
    "paper": TrainSettings(),
}
# The options that helped on the development parents.
IMPROVEMENTS: dict[str, Any] = {"context_start": True, "freeze_embeddings": True, "learn_temperature": True}


def preset_settings(preset: Preset, method: Method | None = None, **changes: Any) -> TrainSettings:
    """A preset sets the scale, and a method the options. Only the paper's own preset is faithful unless told."""
    improved = method == "improved" or (method is None and preset != "paper")
    return replace(PRESETS[preset], **(IMPROVEMENTS if improved else {}) | changes)
