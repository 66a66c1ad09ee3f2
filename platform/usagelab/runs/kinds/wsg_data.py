"""wsg-data: a corpus becomes a dataset of child tokens."""

from dataclasses import asdict, fields
from typing import Annotated, Any

from pydantic import Field

from annotation.studies.models import Gold
from modeling.wsg.needs import locate
from modeling.wsg.settings import DataSettings, Partition, Senses, Tagger
from usagelab.corpora.access import corpus_open
from usagelab.corpora.resources import resource_require
from usagelab.runs.kind import ADVANCED, Job, Kind, Outcome, Settings
from usagelab.runs.references import CorpusName, ModelName, model_location

FIELDS = {field.name: field for field in fields(DataSettings)}


def like(name: str, advanced: bool = True) -> Any:
    """The library's settings class holds the default, the meaning and the limits."""
    extra = ADVANCED if advanced else None
    return Field(FIELDS[name].default, description=FIELDS[name].metadata["meaning"], json_schema_extra=extra)


class WsgDataSettings(Settings):
    corpus: Annotated[str, CorpusName()] = Field(description="English text, raw or sense-tagged like SemCor.")
    senses: Senses = like("senses", advanced=False)
    partition: Partition = like("partition", advanced=False)
    tagger: Tagger = like("tagger", advanced=False)
    encoder: Annotated[str, ModelName()] = like("encoder")
    top_verbs: int = like("top_verbs")
    top_nouns: int = like("top_nouns")
    min_usages: int = like("min_usages")
    max_usages: int = like("max_usages")
    keep_homographs: bool = like("keep_homographs")
    query_share: float = like("query_share")
    vocabulary: int = like("vocabulary")
    seed: int = like("seed")

    def for_library(self) -> DataSettings:
        return DataSettings(
            encoder=model_location(self.encoder), **self.model_dump(exclude={"corpus", "encoder"})
        )

    def check(self, gold: Gold | None) -> None:
        locate(corpus_open(self.corpus), self.for_library(), resource_require)


def work(settings: WsgDataSettings, job: Job) -> Outcome:
    from modeling.wsg.data.preparation import prepare

    corpus, chosen = corpus_open(settings.corpus), settings.for_library()
    dataset = prepare(
        corpus, chosen, locate(corpus, chosen, resource_require), job.out, job.progress, job.cache
    )
    return Outcome(asdict(dataset.summary()) | dataset.provenance | {"dataset_hash": dataset.content_hash()})


KIND = Kind(
    "wsg-data",
    "Dataset for word sense generation",
    "Splits each verb of a corpus into child tokens, one for each of its senses, and holds out the sentences "
    "on which models are tested.",
    WsgDataSettings,
    work,
    study="none",
    queue="gpu",
)
