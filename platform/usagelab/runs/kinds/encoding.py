"""What the kinds that read usages with a model share."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from annotation.formats.dataset import Usage
from annotation.formats.errors import InputError
from modeling.encoders.choices import DEFAULT_ENCODER, DEFAULT_WINDOW, Choices, Pooling
from modeling.evaluation.leakage import seen_among
from usagelab.accounts.models import User
from usagelab.runs.kind import ADVANCED, Job, Settings
from usagelab.runs.models import Run
from usagelab.runs.references import FinishedRun, ModelName, Reference, model_location
from usagelab.storage import folder_fetch

if TYPE_CHECKING:
    from modeling.encoders.model import UsageModel

# The kinds of run that leave a model, and the folder among their files that holds it.
MODEL_FOLDERS = {"pair-train": "model"}
WORDS_IN_WARNING = 20


class EncoderName(Reference):
    """The number of a run that left a model, or else a `ModelName`."""

    def resolve(self, value: str, user: User | None) -> tuple[str, Run | None]:
        return (FinishedRun(tuple(MODEL_FOLDERS)) if value.isdecimal() else ModelName()).resolve(value, user)


def encoder_location(value: str) -> str:
    if not value.isdecimal():
        return model_location(value)
    run = Run.objects.get(pk=value)
    return str(folder_fetch(run.prefix) / MODEL_FOLDERS[run.kind])


class EncoderSettings(Settings):
    model: Annotated[str, EncoderName()] = Field(
        DEFAULT_ENCODER,
        description="A Hugging Face encoder, a registered folder, or the number of a pair-train run. The "
        "default knows 100 languages and downloads 1.1 GB once.",
    )
    layer: int | None = Field(
        None,
        description="1 is the first layer and -1 the last. Empty takes -2, or -1 with markers.",
        json_schema_extra=ADVANCED,
    )
    pooling: Pooling = Field(
        "auto",
        description="target: the mean of the target's subwords. markers: wrap the target in <t> and </t> and "
        "take the mean of the window, as XL-LEXEME does. auto: markers if the model's vocabulary has them.",
        json_schema_extra=ADVANCED,
    )
    standardise: bool = Field(
        True,
        description="Give every dimension the same variance first. Not for trained or marker models.",
        json_schema_extra=ADVANCED,
    )
    window: int | None = Field(
        None,
        ge=16,
        le=8192,
        description=f"Tokens around the target. Empty takes {DEFAULT_WINDOW}, or a trained model's own.",
        json_schema_extra=ADVANCED,
    )
    skip_empty_targets: bool = Field(
        False,
        description="Leave out usages with an empty target span, instead of failing.",
        json_schema_extra=ADVANCED,
    )

    def empty_targets(self, usages: Iterable[Usage]) -> list[str]:
        """A warning if some will be left out."""
        empty = [usage.identifier for usage in usages if not usage.has_target]
        if empty and not self.skip_empty_targets:
            raise InputError(
                f"{len(empty)} usages have an empty target span, such as {empty[0]}. Correct their offsets, "
                "or set skip_empty_targets to leave them out."
            )
        return [f"Usages left out for their empty target span: {len(empty)}."] * bool(empty)

    def load(self, job: Job) -> "UsageModel":
        job.progress(0, "Loading the model, which is downloaded the first time")
        from modeling.encoders.model import UsageModel

        choices = Choices(self.layer, self.window, self.pooling, self.standardise)
        return UsageModel(encoder_location(self.model), choices, job.cache)


def seen_words(
    model: "UsageModel", lemmas: Sequence[str], language: str, ranked: bool = True
) -> tuple[list[str] | None, list[str]]:
    """Those of the words that the model was trained on, or None if that is unknown; and warnings."""
    if model.markers:
        return None, ["This model may have been trained on these words. Check its training data."]
    seen = seen_among(lemmas, language, model.card.seen) if model.card else []
    return seen, seen_warning(seen, len(lemmas), ranked)


def seen_warning(seen: Sequence[str], words: int, ranked: bool = True) -> list[str]:
    """`ranked` says that the run is held against a gold."""
    listed = ", ".join(seen[:WORDS_IN_WARNING]) + ", …" * (len(seen) > WORDS_IN_WARNING)
    warning = f"The model was trained on {len(seen):,} of these {words:,} words: {listed}."
    return [warning + " Their scores are in the files, but count towards no figure." * ranked] * bool(seen)
