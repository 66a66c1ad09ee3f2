"""An adaptive study: each word gets its next pairs when its last ones have a judgment."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q

from annotation.formats import dataset as plain
from annotation.formats.errors import InputError
from annotation.measures.pair_choice import CHOSEN_BY, Reason
from annotation.measures.usage_graph import Ends, UsageGraph
from annotation.sampling.adaptive import (
    RANDOM_SHARE,
    Hints,
    Question,
    connecting_questions,
    next_questions,
    random_questions,
)
from annotation.studies.models import Judgment, Pair, Sampling, Stop, Study, Word
from annotation.studies.slots import annotators_working, slots_sync
from annotation.studies.snapshot import study_dataset

# So many words move on within one annotator's request, and the others in the next ones.
WORDS_AT_ONCE = 8
MAX_BUDGET = 100_000


def adaptive_set(study: Study, budget: int | None) -> None:
    """Start an adaptive design or change its budget. None goes back to the fixed list of pairs.

    Pairs that nobody has been dealt are set aside at the start, and come back at the end.
    """
    if study.is_word_level:
        raise InputError(f"{study} has word scores but no usages to pair.")
    if budget is not None and not 0 < budget <= MAX_BUDGET:
        raise InputError(f"A word's budget is from 1 to {MAX_BUDGET:,} judgments.")
    with transaction.atomic():
        before = Study.objects.select_for_update(no_key=True).get(pk=study.pk).budget
        pairs = Pair.objects.filter(word__study=study)
        if budget is None:
            pairs.filter(set_aside=True).update(set_aside=False)
        elif before is None:
            pairs.filter(judgments=None, showing=None, check_pair=None, extra=0).update(set_aside=True)
        study.budget = budget
        study.save(update_fields=["budget"])
        Sampling.objects.filter(word__study=study).update(stop="", unfilled=None)
        slots_sync(study)
    rounds_advance(study)


@transaction.atomic
def hints_set(study: Study, hints: Mapping[str, Hints], source: str) -> None:
    """By lemma. They only steer which pairs are asked about."""
    for word in study.words.all():
        Sampling.objects.update_or_create(word=word, defaults={"hints": hints.get(word.lemma, {})})
    study.hints_source = source
    study.save(update_fields=["hints_source"])


def rounds_advance(study: Study) -> bool:
    """Start the next round of words that are ready for it. Returns whether any word has not stopped."""
    if study.budget is None:
        return False
    each = annotators_working(study).count() if study.everyone_judges_all else study.judgments_per_pair
    if not each:
        return False
    unjudged = ~Exists(Judgment.objects.counted().filter(pair=OuterRef("pair")))
    rows = study.slots.filter(judgment=None).values_list("pair__word")
    counts = {
        word: rest for word, *rest in rows.annotate(Count("id"), waiting=Count("id", filter=Q(unjudged)))
    }
    stopped = Sampling.objects.filter(word__study=study).exclude(stop="")
    seen, started, going = dict(stopped.values_list("word", "unfilled")), 0, False
    for word in study.words.order_by("?"):
        unfilled, waiting = counts.get(word.pk, (0, 0))
        if seen.get(word.pk) == unfilled:
            continue
        if waiting or started >= WORDS_AT_ONCE:
            going = True
        elif _advance(study, word, study.budget, each, unfilled):
            started, going = started + 1, True
    return going


def _advance(study: Study, word: Word, budget: int, each: int, unfilled: int) -> bool:
    """A pair costs `each` judgments. Returns False if the word stops."""
    state, _ = Sampling.objects.get_or_create(word=word)
    content, repeated = _askable(study, word)
    spent = unfilled + sum(not judgment.is_adjudication for judgment in content.judgments)
    room, rng = (budget - spent) // each, random.Random(f"{word.lemma} {state.rounds}")
    questions = random_questions(content, math.ceil(RANDOM_SHARE * budget / each), rng)[: max(room, 0)]
    questions = questions or next_questions(content, room, rng, state.hints, repeated)
    with transaction.atomic():
        Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        # Another request may have started this round in the meantime.
        unchanged = Sampling.objects.filter(pk=state.pk, rounds=state.rounds)
        if not questions:
            unchanged.update(stop=Stop.SETTLED if room > 0 else Stop.SPENT, unfilled=unfilled)
        elif unchanged.update(rounds=F("rounds") + 1, stop="", unfilled=None):
            _ask(study, word, questions)
    return bool(questions)


def _askable(study: Study, word: Word) -> tuple[plain.Word, set[Ends]]:
    """The word without its withdrawn usages and the pairs set aside; and the pairs with extra slots."""
    content = study_dataset(study, word).words[0]
    withdrawn = set(word.usages.filter(withdrawn=True).values_list("identifier", flat=True))

    def ends(pairs: Q) -> set[Ends]:
        rows = word.pairs.filter(pairs).values_list("first__identifier", "second__identifier")
        return {plain.unordered(*row) for row in rows}

    aside = ends(Q(set_aside=True))
    usages = [usage for usage in content.usages if usage.identifier not in withdrawn]
    pairs = [pair for pair in content.pairs if plain.unordered(pair.first, pair.second) not in aside]
    return replace(content, usages=usages, pairs=pairs), ends(Q(extra__gt=0))


def _ask(study: Study, word: Word, questions: Sequence[Question]) -> None:
    ids, asked = dict(word.usages.values_list("identifier", "id")), []
    for question in questions:
        first, second = sorted(ids[usage] for usage in question.ends)
        pair, _ = word.pairs.get_or_create(first_id=first, second_id=second)
        if question.reason == Reason.DISAGREEMENT:
            pair.extra += 1
        else:
            pair.set_aside, pair.columns = False, pair.columns | {CHOSEN_BY: question.reason.value}
        pair.save()
        asked.append(pair.pk)
    slots_sync(study, Pair.objects.filter(pk__in=asked))


@transaction.atomic
def pairs_connect(study: Study) -> int:
    """Ask about the pairs that would make the too sparse words clusterable, and return how many."""
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    added = 0
    for word in study.words.all():
        content, _ = _askable(study, word)
        if UsageGraph.of(content).why_too_sparse():
            questions = connecting_questions(content)
            _ask(study, word, questions)
            added += len(questions)
    return added
