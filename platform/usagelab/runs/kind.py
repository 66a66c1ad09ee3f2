"""What a kind of run is: one settings class and one function."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from annotation.formats.errors import InputError
from annotation.formats.text import clean_word
from annotation.studies.models import Gold
from modeling.evaluation.predictions import Predictions
from modeling.progress import Progress
from usagelab.runs.models import Run
from usagelab.runs.outages import patiently
from usagelab.storage import Shelf

# In a field's `json_schema_extra`: the form folds the field away.
ADVANCED: dict[str, Any] = {"advanced": True}


def split_commas(text: str) -> list[str]:
    return list(dict.fromkeys(clean_word(each) for each in text.split(",") if each.strip()))


# A list that `--set` and a text field give as one string.
Names = Annotated[
    list[str], BeforeValidator(lambda each: split_commas(each) if isinstance(each, str) else each)
]


def assignments(lines: Iterable[str]) -> dict[str, str]:
    """Settings from lines of KEY=VALUE."""
    values = {}
    for line in lines:
        key, equals, value = line.partition("=")
        if not equals:
            raise InputError(f"'{line}': write it as KEY=VALUE.")
        values[key.strip().replace("-", "_")] = value
    return values


class SettingError(InputError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name}: {cause}")
        self.name, self.cause = name, cause


class Settings(BaseModel):
    """The form and `--set` are made from the fields. A field that names a stored thing has a `Reference`."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, str_strip_whitespace=True)

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> Self:
        if unknown := values.keys() - cls.model_fields.keys():
            raise InputError(
                f"There is no setting '{min(unknown)}'. Choose from: {', '.join(cls.model_fields)}."
            )
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = "this setting is required." if problem["type"] == "missing" else f"{problem['msg']}."
            raise SettingError(str(problem["loc"][0]), cause) from None

    def check(self, gold: Gold | None) -> None:
        """Raise InputError for what would make the run fail, before it is queued."""


@dataclass(frozen=True)
class Job:
    """What a kind's function works with. Lines for the run's log go to `logging`."""

    run: Run
    # Whatever is left in this folder becomes the run's files.
    out: Path
    progress: Progress

    @property
    def cache(self) -> Shelf:
        """Shared by all runs, so a key must cover everything that the file depends on."""
        return Shelf("cache")

    @property
    def checkpoints(self) -> Shelf:
        """Kept across the attempts of this run, until one succeeds."""
        # With the time, as a new or restored database gives out the same numbers again.
        prefix = f"runs/{self.run.pk}/checkpoints/{self.run.created_at:%Y%m%d%H%M%S%f}"
        return Shelf(prefix, self.run.attempt, lambda: patiently(self.run.while_current().exists))


@dataclass(frozen=True)
class Outcome:
    # JSON for report.json and the run's page. A list under "warnings" is shown at the top.
    result: dict[str, Any] = field(default_factory=dict)
    # For the study's words. They are held against the run's gold.
    predictions: Predictions | None = None


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    summary: str
    settings: type[Settings]
    # Called in a process of its own. It imports torch and the like itself: the web server loads this module.
    work: Callable[[Any, Job], Outcome]
    study: Literal["required", "optional", "none"] = "optional"
    queue: Literal["cpu", "gpu"] = "cpu"
    # The known resources that it reads with its default settings.
    resources: tuple[str, ...] = ()
    # False for a kind that works on the study as it stands.
    freezes: bool = True
    # Whether its runs stand on their study's leaderboard, and so can be swept.
    ranked: bool = False
    # False for a kind that is started from an earlier run's page, and has no card under Runs.
    offered: bool = True
    # False for a kind that has a form and a command of its own.
    listed: bool = True
