"""What a researcher can choose. Imports no torch, so that the web process can read it."""

# ruff: noqa: RUF009 (`_setting` makes a dataclass field)

from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from annotation.formats.errors import InputError

Senses = Literal["domain", "synset"]
Partition = Literal["full", "leave-one-out"]
Tagger = Literal["first", "contextual"]
Similarity = Literal["distance", "dot"]
Preset = Literal["tiny", "cpu", "paper"]
Method = Literal["faithful", "improved"]

MODELS = ("mlm", "sts", "prototype", "exemplar")
CHAINING_MODELS = ("prototype", "exemplar")
LARGEST = 10**9


def _setting(default: Any, meaning: str, least: float | None = None, below: float = LARGEST) -> Any:
    """A number must be above 0, unless its least value is given."""
    return field(default=default, metadata={"meaning": meaning, "least": least, "below": below})


@dataclass(frozen=True)
class DataSettings:
    senses: Senses = _setting(
        "domain", "domain: the WordNet supersense of the verb's object. synset: the verb's own WordNet sense."
    )
    partition: Partition = _setting(
        "full", "full: a child token for every sense. leave-one-out: one random sense against all the others."
    )
    tagger: Tagger = _setting(
        "first",
        "For words that the corpus gives no sense. first takes WordNet's commonest and is fast; "
        "contextual is more accurate and needs SemCor.",
    )
    encoder: str = _setting("google-bert/bert-base-uncased", "The contextual tagger's Hugging Face encoder.")
    top_verbs: int = _setting(2000, "How many of the commonest verbs may be parents.")
    top_nouns: int = _setting(5000, "How many of the commonest objects count, for domain senses.")
    min_usages: int = _setting(10, "The usages that a sense needs.")
    max_usages: int = _setting(100, "The most usages sampled for a sense.")
    keep_homographs: bool = _setting(
        False, "Leave words that are only spelled like a parent (a play) in the text."
    )
    query_share: float = _setting(
        0.2, "The share of usage sentences held out of pretraining as queries.", below=1
    )
    vocabulary: int = _setting(8000, "Subwords. The child tokens come on top.", below=10**6)
    seed: int = _setting(0, "For the split of the verbs and every sample.", least=0)

    def __post_init__(self) -> None:
        _check_numbers(self)
        if self.max_usages < self.min_usages:
            raise InputError("max_usages must be at least min_usages.")


@dataclass(frozen=True)
class TrainSettings:
    """The defaults are the paper's. Batch sizes hold for each process."""

    layers: int = _setting(12, "BERT's layers.", below=100)
    width: int = _setting(768, "The length of a state.", below=10**4)
    heads: int = _setting(12, "Attention heads.")
    dropout: float = _setting(0.1, "The share of values dropped in training.", least=0, below=0.9)
    max_tokens: int = _setting(64, "Longer sentences are cut.", least=8, below=10**4)

    pretrain_batch: int = _setting(128, "Sentences in a pretraining batch.")
    pretrain_rate: float = _setting(5e-5, "Adam's learning rate in pretraining.")
    pretrain_epochs: float = _setting(8, "Passes over the pretraining text.")
    pretrain_limit: int = _setting(0, "The most batches in pretraining; 0 is no limit.", least=0)

    episode: int = _setting(16, "Source and target pairs in an episode of a chaining model.", least=2)
    support: int = _setting(10, "Known usages drawn for each source in an episode.")
    chaining_epochs: float = _setting(8, "Passes of a chaining model over the training queries.")
    baseline_batch: int = _setting(32, "Queries in a batch of a baseline.", least=2)
    baseline_epochs: float = _setting(4, "Passes of a baseline over the training queries.")
    sts_candidates: int = _setting(4, "Sources tried in each training query of the STS baseline.", least=2)
    supervised_rate: float = _setting(2e-5, "Adam's learning rate in supervised training.")
    supervised_limit: int = _setting(0, "The most batches for each supervised model; 0 is no limit.", least=0)
    similarity: Similarity = _setting("distance", "How a chaining model compares two states.")
    schedule: bool = _setting(False, "Warm the learning rate up, then let it fall to zero.")

    context_start: bool = _setting(False, "Start the embeddings from counts of their contexts.")
    freeze_embeddings: bool = _setting(
        False, "Fix the embeddings after pretraining, or from a context start on."
    )
    learn_temperature: bool = _setting(False, "Learn a temperature for the chaining models.")
    hard_negatives: bool = _setting(False, "Fill half of an episode with sources that lie near its targets.")
    child_masking: float = _setting(0.15, "The share of child tokens masked in pretraining.", below=1)

    test_queries: int = _setting(20000, "The most queries scored in the end.")
    test_support: int = _setting(100, "The most known usages of a source when scoring.")
    development_queries: int = _setting(2000, "The most queries in a check on the development verbs.")
    checks: int = _setting(8, "Checks and checkpoints in each stage.", below=1000)
    mixed_precision: bool = _setting(True, "Compute in 16 bits where the hardware can.")
    seed: int = _setting(0, "For weights, batches and negatives.", least=0)

    def __post_init__(self) -> None:
        _check_numbers(self)
        if self.width % self.heads:
            raise InputError(f"width ({self.width}) must be a multiple of heads ({self.heads}).")


def _check_numbers(settings: DataSettings | TrainSettings) -> None:
    for setting in fields(settings):
        if setting.type not in (int, float):
            continue
        value, least, below = (
            getattr(settings, setting.name),
            setting.metadata["least"],
            setting.metadata["below"],
        )
        if not (value > 0 if least is None else value >= least):
            raise InputError(f"{setting.name} must be {'above 0' if least is None else f'at least {least}'}.")
        if value >= below:
            raise InputError(f"{setting.name} must be below {below:,}.")


_CPU = TrainSettings(
    layers=2,
    width=128,
    heads=2,
    dropout=0,
    pretrain_batch=64,
    pretrain_rate=1e-3,
    pretrain_limit=2000,
    supervised_limit=200,
    supervised_rate=1e-3,
    schedule=True,
    test_queries=1000,
    development_queries=400,
    checks=4,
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
# The options that helped on the development verbs, at the scale of the cpu preset.
IMPROVEMENTS: dict[str, Any] = {
    "context_start": True,
    "freeze_embeddings": True,
    "learn_temperature": True,
    "child_masking": 0.6,
    "episode": 96,
    "support": 2,
    "baseline_batch": 96,
    # With a few hundred verbs, a chaining model learns the training pairs by heart in further epochs.
    "chaining_epochs": 1,
}


def preset_settings(preset: Preset, method: Method | None = None, **changes: Any) -> TrainSettings:
    """A preset sets the scale and a method the options. With no method, only `paper` is faithful."""
    improved = method == "improved" or (method is None and preset != "paper")
    return replace(PRESETS[preset], **(IMPROVEMENTS if improved else {}) | changes)
