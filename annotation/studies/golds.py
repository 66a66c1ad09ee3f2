"""Freezing a study's judgments, and reading a frozen gold back."""

import zlib
from collections import defaultdict
from dataclasses import asdict

from django.db import transaction
from django.db.models import Q
from pydantic import TypeAdapter

from annotation.formats import dataset as plain
from annotation.measures.gold import Rules, content_hash, summarise
from annotation.studies.models import (
    COUNTED,
    GOLD_SUMMARY,
    Gold,
    GoldWord,
    Judgment,
    JudgmentKind,
    Pair,
    Study,
    Usage,
)

WORD = TypeAdapter(plain.Word)


def gold_freeze(study: Study, rules: Rules | None = None) -> tuple[Gold, bool]:
    """The newest gold if nothing has changed, else a new one; and whether it is new.

    The rules default to those of the newest gold.
    """
    newest = study.golds.first()
    rules = rules or (newest.rules if newest else Rules())
    dataset = study_dataset(study)
    digest = content_hash(dataset, rules)
    if newest and newest.hash == digest:
        return newest, False
    summary = GOLD_SUMMARY.dump_json(summarise(dataset, rules)).decode()
    contents = {word.lemma: zlib.compress(WORD.dump_json(word), 1) for word in dataset.words}
    with transaction.atomic():  # short, as annotators on SQLite wait for it
        Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        newest = study.golds.first()
        if newest and newest.hash == digest:
            return newest, False
        version = newest.version + 1 if newest else 1
        gold = study.golds.create(
            version=version, hash=digest, stored_rules=asdict(rules), stored_summary=summary
        )
        words = (GoldWord(gold=gold, lemma=lemma, content=content) for lemma, content in contents.items())
        GoldWord.objects.bulk_create(words, batch_size=50)
    return gold, True


def gold_dataset(gold: Gold) -> plain.Dataset:
    words = [gold_word(row) for row in gold.words.order_by("id")]
    return plain.Dataset(words, _annotators(words), gold.summary.word_scores, gold.summary.notes)


def gold_word(row: GoldWord) -> plain.Word:
    return WORD.validate_json(zlib.decompress(row.content))


def study_dataset(study: Study) -> plain.Dataset:
    """The study as it stands, under pseudonyms."""
    if study.high_means_change is not None:
        scores = {
            lemma: score for lemma, score in study.words.values_list("lemma", "score") if score is not None
        }
        return plain.Dataset(
            word_scores=plain.WordScores(dict(sorted(scores.items())), study.high_means_change)
        )
    # Judgments are read first and in one query: one moment's state, whose pairs and people all exist below.
    judgments = list(
        Judgment.objects.standing()
        .filter(COUNTED | Q(kind=JudgmentKind.ADJUDICATION, value__gt=0), participant__study=study)
        .order_by("id")
        .values_list("pair", "participant", "kind", "swapped", "value", "comment", "columns")
    )
    pairs = list(
        Pair.objects.filter(word__study=study)
        .order_by("id")
        .values_list("id", "word", "first", "second", "columns")
    )
    pseudonyms = dict(study.participants.values_list("id", "pseudonym"))
    words = {pk: plain.Word(lemma) for pk, lemma in study.words.values_list("id", "lemma")}
    identifiers = {}
    for usage in Usage.objects.filter(word__study=study).order_by("id").iterator():
        word, identifiers[usage.pk] = words[usage.word_id], usage.identifier
        spans = tuple((start, end) for start, end in usage.spans)
        word.usages.append(plain.Usage(usage.identifier, usage.context, spans, usage.grouping, usage.columns))
        if usage.imported_cluster is not None:
            word.clusters[usage.identifier] = usage.imported_cluster
    places = {}
    for pk, word_id, first, second, columns in pairs:
        places[pk] = (words[word_id], identifiers[first], identifiers[second])
        words[word_id].pairs.append(plain.Pair(identifiers[first], identifiers[second], columns))
    judged_here: dict[str, bool] = defaultdict(bool)
    for pair, participant, kind, swapped, value, comment, columns in judgments:
        word, left, right = places[pair]
        sides = (right, left) if swapped else (left, right)
        word.judgments.append(plain.Judgment(*sides, pseudonyms[participant], value, comment, columns))
        judged_here[word.lemma] |= kind not in (JudgmentKind.IMPORTED, JudgmentKind.ADJUDICATION)
    ordered = sorted(words.values(), key=lambda word: word.lemma)
    outdated = [word for word in ordered if word.clusters and judged_here[word.lemma]]
    notes = []
    if excluded := list(study.participants.filter(excluded=True).values_list("pseudonym", flat=True)):
        notes.append(f"The judgments of these excluded annotators are left out: {', '.join(excluded)}.")
    if ruled := sum(judgment.is_adjudication for word in ordered for judgment in word.judgments):
        notes.append(
            f"Pairs whose weight is a researcher's ruling: {ruled}. Those rows have a 1 in the column "
            "adjudication, and are no part of agreement."
        )
    if outdated:
        lemmas = ", ".join(word.lemma for word in outdated)
        notes.append(
            f"The imported senses of these words are left out, as they predate new judgments: {lemmas}."
        )
    for word in outdated:
        word.clusters = {}
    return plain.Dataset(ordered, _annotators(ordered), notes=notes)


def _annotators(words: list[plain.Word]) -> list[str]:
    names = {judgment.annotator for word in words for judgment in word.judgments}
    return sorted(names, key=lambda name: (len(name), name))
