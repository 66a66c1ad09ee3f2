"""shift-contextual: an encoder's view of the study's own usages."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from annotation.formats.errors import InputError
from annotation.studies.golds import gold_dataset
from annotation.studies.models import Gold
from modeling.corpus import find_lemma
from modeling.progress import part
from modeling.shift.contextual import Method, contextual_shift
from usagelab.corpora.access import corpus_open
from usagelab.runs.kind import ADVANCED, Job, Kind, Outcome
from usagelab.runs.kinds.shift import ShiftRunSettings, chosen_groupings, write_predictions
from usagelab.runs.references import CorpusName, ModelName, model_location


class ContextualSettings(ShiftRunSettings):
    model: Annotated[str, ModelName()] = Field(
        "FacebookAI/xlm-roberta-base",
        description="A Hugging Face encoder, or a registered folder. The default knows 100 languages and "
        "downloads 1.1 GB once.",
    )
    layer: int = Field(-2, description="1 is the first layer and -1 the last.", json_schema_extra=ADVANCED)
    method: Method = Field(
        "apd",
        description="apd: the mean cosine distance between the groupings' usages. "
        "prt: the distance of their means.",
        json_schema_extra=ADVANCED,
    )
    standardise: bool = Field(
        True, description="Give every dimension the same variance first.", json_schema_extra=ADVANCED
    )
    window: int = Field(
        128, ge=16, le=8192, description="Tokens around the target.", json_schema_extra=ADVANCED
    )
    skip_empty_targets: bool = Field(
        False,
        description="Leave out usages with an empty target span, instead of failing.",
        json_schema_extra=ADVANCED,
    )
    source: Annotated[str, CorpusName()] = Field(
        "", description="The first grouping's corpus, for the frequency baseline.", json_schema_extra=ADVANCED
    )
    target: Annotated[str, CorpusName()] = Field(
        "",
        description="The second grouping's corpus, for the frequency baseline.",
        json_schema_extra=ADVANCED,
    )

    def check(self, gold: Gold | None) -> None:
        if gold and not gold.summary.usages:
            raise InputError(
                "This study has word scores but no usages to encode. Use a model trained on corpora."
            )
        if bool(self.source) != bool(self.target):
            raise InputError("The frequency baseline needs both a source and a target corpus.")
        super().check(gold)


def work(settings: ContextualSettings, job: Job) -> Outcome:
    gold = job.run.gold
    assert gold is not None
    words = gold_dataset(gold).words
    groupings = gold.summary.two_groupings(chosen_groupings(settings.groupings))
    empty = [
        u.identifier for word in words for u in word.usages if u.grouping in groupings and not u.has_target
    ]
    if empty and not settings.skip_empty_targets:
        raise InputError(
            f"{len(empty)} usages have an empty target span, such as {empty[0]}. Correct their offsets, "
            "or set skip_empty_targets to leave them out."
        )
    job.progress(0, "Loading the model, which is downloaded the first time")
    from modeling.encoders.encoder import Encoder

    encoder = Encoder(model_location(settings.model), settings.window)
    predictions = contextual_shift(
        [replace(word, usages=[usage for usage in word.usages if usage.has_target]) for word in words],
        groupings,
        lambda usages: encoder.encode(usages, [settings.layer], part(job.progress, 0.05, 1))[:, 0],
        settings.method,
        settings.standardise,
    )
    if settings.source:
        first, second = corpus_open(settings.source), corpus_open(settings.target)
        for word in words:
            if lemma := find_lemma(word.lemma, [first, second]):
                counts = first.count(lemma, exact=True).total, second.count(lemma, exact=True).total
                predictions.counts[word.lemma] = counts
    write_predictions(predictions.scores, job.out)
    result = {
        "model_revision": encoder.revision,
        "device": f"{encoder.device}, {str(encoder.dtype).removeprefix('torch.')}",
        "warnings": [f"Usages left out for their empty target span: {len(empty)}."] * bool(empty),
    }
    return Outcome(result, predictions)


KIND = Kind(
    "shift-contextual",
    "Contextual encoder",
    "A pretrained encoder reads the study's usages and scores how far each word's two groupings lie apart. "
    "It needs no corpus.",
    ContextualSettings,
    work,
    study="required",
    queue="gpu",
)
