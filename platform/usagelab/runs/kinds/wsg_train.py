"""wsg-train: BERT from random weights, the four models of word sense generation, and their MRR."""

from dataclasses import asdict, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, SerializerFunctionWrapHandler, create_model, model_serializer

from annotation.studies.models import Gold
from modeling.wsg.dataset import Dataset
from modeling.wsg.settings import Method, Preset, TrainSettings, preset_settings
from usagelab.runs.kind import ADVANCED, Job, Kind, Outcome, Settings
from usagelab.runs.models import Run
from usagelab.runs.references import FinishedRun
from usagelab.storage import folder_fetch

SWITCH = {"on": True, "off": False}


class PresetSettings(Settings):
    data: Annotated[str, FinishedRun(("wsg-data",))] = Field(description="The run that prepared the dataset.")
    preset: Preset = Field(
        "cpu",
        description="tiny takes seconds, for a trial. cpu takes minutes. paper is BERT-base, for a GPU.",
    )
    method: Literal["preset", "faithful", "improved"] = Field(
        "preset",
        description="faithful follows the paper; improved adds the options that helped. The paper preset is "
        "faithful and the others are improved.",
    )
    split: Literal["test", "development"] = Field(
        "test", description="The verbs to score. Compare settings on development, and run test once."
    )

    @model_serializer(mode="wrap")
    def _without_unchanged(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in dump(self).items() if value not in (None, "preset")}

    def for_library(self) -> TrainSettings:
        values = self.model_dump(include={field.name for field in fields(TrainSettings)})
        changes = {name: SWITCH.get(value, value) for name, value in values.items()}
        method: Method | None = None if self.method == "preset" else self.method
        return preset_settings(self.preset, method, **changes)

    def check(self, gold: Gold | None) -> None:
        self.for_library()


def _overrides() -> dict[str, Any]:
    """Each of the library's settings, with a default that leaves the preset's value."""
    overrides = {}
    for field in fields(TrainSettings):
        kind: Any = field.type
        choices = tuple(SWITCH) if kind is bool else get_args(kind)
        kind, default = (Literal[("preset", *choices)], "preset") if choices else (kind | None, None)
        overrides[field.name] = (
            kind,
            Field(default, description=field.metadata["meaning"], json_schema_extra=ADVANCED),
        )
    return overrides


WsgTrainSettings = create_model("WsgTrainSettings", __base__=PresetSettings, **_overrides())


def work(settings: PresetSettings, job: Job) -> Outcome:
    from modeling.wsg.training.experiment import CHECKPOINT_FILES, train

    dataset, chosen = (
        Dataset.load(folder_fetch(Run.objects.get(pk=settings.data).prefix)),
        settings.for_library(),
    )
    with TemporaryDirectory() as scratch:
        for name in CHECKPOINT_FILES:
            job.checkpoints.get(name, Path(scratch, name))
        results = train(
            dataset,
            chosen,
            job.out,
            Path(scratch),
            job.progress,
            saved=lambda file: job.checkpoints.put(file.name, file),
            split=settings.split,
        )
    assert results is not None
    warnings = []
    if results.candidates < 100:
        warnings.append(
            f"The {results.split} verbs give only {results.candidates - 1} negatives, so these figures are "
            f"MRR-{results.candidates}, where chance is {results.chance:.1f}. Do not compare with MRR-100."
        )
    return Outcome(asdict(results) | {"seed": chosen.seed, "warnings": warnings})


KIND = Kind(
    "wsg-train",
    "Word sense generation",
    "Trains BERT from nothing on a dataset of child tokens, then asks four models which token could "
    "be extended to a sentence it has never appeared in.",
    WsgTrainSettings,
    work,
    study="none",
    queue="gpu",
)
