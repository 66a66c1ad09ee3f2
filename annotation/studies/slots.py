"""Giving every pair the slots it needs."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotation.formats.errors import InputError
from annotation.studies.bulk import MANY_ROWS, insert_rows, statistics_update
from annotation.studies.models import Judgment, JudgmentKind, Pair, Participant, Role, Slot, Study, Usage

MAX_JUDGMENTS_PER_PAIR = 500
MAX_SLOTS = 10_000_000
# A pair's slots lie within about this many pairs of each other in the queue. Annotators then get different
# orders and partners, and yet pairs are finished, and agreement shows, from early on.
SPREAD = 100
BATCH = 10_000


@transaction.atomic
def slots_set_wanted(study: Study, wanted: int, everyone: bool = False) -> None:
    """Either `wanted` judgments a pair, imported ones included, or one from every annotator."""
    study.judgments_per_pair, study.everyone_judges_all = wanted, everyone
    study.save(update_fields=["judgments_per_pair", "everyone_judges_all"])
    slots_sync(study)


@transaction.atomic
def pair_ask_one_more(pair: Pair) -> None:
    study = pair.word.study
    Pair.objects.filter(pk=pair.pk).update(extra=F("extra") + 1)
    slots_sync(study, Pair.objects.filter(pk=pair.pk))
    # To the front of the queue, and everyone looks there next.
    pair.slots.filter(participant=None).update(position=random.random() / MAX_SLOTS)
    study.participants.update(cursor=0)


@transaction.atomic
def usage_set_withdrawn(usage: Usage, withdrawn: bool) -> None:
    """Judgments that its pairs already have stay."""
    usage.withdrawn = withdrawn
    usage.save(update_fields=["withdrawn"])
    slots_sync(usage.word.study, Pair.objects.filter(Q(first=usage) | Q(second=usage)))


@transaction.atomic
def slots_sync(study: Study, pairs: QuerySet[Pair] | None = None) -> None:
    """Add and remove slots until these pairs, or all, have what they need. A filled slot is never removed."""
    study = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    pairs = Pair.objects.filter(word__study=study) if pairs is None else pairs
    needed = _needed(study, pairs)
    # Filled slots first, then leased ones: the last are the first to go.
    existing: dict[int, list[tuple[int, int]]] = defaultdict(list)
    slots = Slot.objects.filter(pair__in=pairs).values_list("pair", "id", "number", "judgment", "participant")
    for pair, pk, number, _, _ in sorted(slots, key=lambda slot: (slot[3] is None, slot[4] is None)):
        existing[pair].append((pk, number))
    surplus = [pk for pair, held in existing.items() for pk, _ in held[needed[pair] :]]
    for start in range(0, len(surplus), BATCH):
        Slot.objects.filter(pk__in=surplus[start : start + BATCH], judgment=None).delete()
    spread = SPREAD / max(len(needed), SPREAD)

    def missing() -> Iterator[tuple[int, int, int, float]]:
        for pair, count in needed.items():
            held, place = existing.get(pair, []), random.random()
            highest = max((number for _, number in held), default=0)
            for number in range(highest + 1, highest + 1 + count - len(held)):
                yield study.pk, pair, number, place + random.random() * spread

    insert_rows(Slot, ["study_id", "pair_id", "number", "position"], missing())
    if len(needed) > MANY_ROWS:
        statistics_update(Slot, Pair, Usage)
    slots_fill(study, pairs)


def annotators_working(study: Study) -> QuerySet[Participant]:
    return study.participants.filter(role=Role.ANNOTATOR, active=True, excluded=False, user__isnull=False)


def _needed(study: Study, pairs: QuerySet[Pair]) -> dict[int, int]:
    """Everyone means the annotators; a slot that someone else has filled comes on top."""
    if study.everyone_judges_all:
        annotators = annotators_working(study)
        others = Slot.objects.filter(pair__in=pairs, participant__isnull=False).exclude(
            participant__in=annotators
        )
        wanted, change = annotators.count(), Counter(others.values_list("pair", flat=True))
    else:
        imported = Judgment.objects.counted().filter(
            pair__in=pairs, kind=JudgmentKind.IMPORTED, value__isnull=False
        )
        counts = imported.values_list("pair").annotate(Count("participant", distinct=True))
        wanted, change = study.judgments_per_pair, Counter({pair: -count for pair, count in counts})
    rows = pairs.values_list("id", "extra", "set_aside", "first__withdrawn", "second__withdrawn")
    needed = {pair: 0 if any(gone) else max(0, wanted + change[pair]) + extra for pair, extra, *gone in rows}
    if wanted > MAX_JUDGMENTS_PER_PAIR or sum(needed.values()) > MAX_SLOTS:
        raise InputError(
            f"A study can ask for {MAX_JUDGMENTS_PER_PAIR} judgments a pair and {MAX_SLOTS:,} in all."
        )
    return needed


def slots_fill(study: Study, pairs: QuerySet[Pair]) -> None:
    """Put judgments that hold no slot into open ones: their annotators could not be asked again."""
    open_slots = Slot.objects.filter(participant=None).select_for_update(skip_locked=True)
    spare = Judgment.objects.standing().filter(
        Exists(Slot.objects.filter(pair=OuterRef("pair"), participant=None)),
        kind__in=[JudgmentKind.SLOT, JudgmentKind.LATE, JudgmentKind.CHECK],
        participant__study=study,
        participant__excluded=False,
        pair__in=pairs,
        slot=None,
    )
    for judgment in spare.order_by("id"):
        # Not as a subquery: PostgreSQL may run one for every row, and each time lock another slot.
        if slot := open_slots.filter(pair=judgment.pair_id).values_list("pk", flat=True).first():
            Slot.objects.filter(pk=slot).update(participant=judgment.participant_id, judgment=judgment)
