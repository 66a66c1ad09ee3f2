"""Giving every pair the slots it needs, and dealing open slots to annotators."""

import random
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.formats.errors import InputError
from annotation.studies.bulk import insert_rows
from annotation.studies.models import Judgment, JudgmentKind, Pair, Participant, Showing, Slot, Study

MAX_JUDGMENTS_PER_PAIR = 500
MAX_SLOTS = 10_000_000
LEASE = timedelta(minutes=15)
# What is left of a lease when its page closes: enough for a reload, or for another tab to renew it.
GRACE = timedelta(seconds=45)
# The most pairs that a browser holds, so that work goes on through an outage.
AHEAD = 30
# A pair's slots lie within about this many pairs of each other in the queue. Annotators then get different
# orders and partners, and yet pairs are finished, and agreement shows, from early on.
SPREAD = 100


@transaction.atomic
def slots_set_wanted(study: Study, wanted: int) -> None:
    """Imported judgments count towards `wanted`. Lowering it never removes a filled slot."""
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    pairs = list(Pair.objects.filter(word__study=study).values_list("id", flat=True))
    imported = Judgment.objects.filter(
        participant__study=study, kind=JudgmentKind.IMPORTED, value__isnull=False
    )
    judged = dict(imported.values_list("pair").annotate(Count("participant", distinct=True)))
    needed = {pair: max(0, wanted - judged.get(pair, 0)) for pair in pairs}
    if wanted > MAX_JUDGMENTS_PER_PAIR or sum(needed.values()) > MAX_SLOTS:
        raise InputError(
            f"A study can ask for {MAX_JUDGMENTS_PER_PAIR} judgments a pair and {MAX_SLOTS:,} in all."
        )
    # Filled slots first, then leased ones: the last are the first to go.
    existing: dict[int, list[tuple[int, int]]] = defaultdict(list)
    slots = study.slots.values_list("pair", "id", "number", "judgment", "participant")
    for pair, pk, number, _, _ in sorted(slots, key=lambda slot: (slot[3] is None, slot[4] is None)):
        existing[pair].append((pk, number))
    surplus = [pk for pair, held in existing.items() for pk, _ in held[needed[pair] :]]
    for start in range(0, len(surplus), 10_000):
        Slot.objects.filter(pk__in=surplus[start : start + 10_000], judgment=None).delete()

    def missing() -> Iterator[tuple[int, int, int, float]]:
        for pair in pairs:
            held, place = existing.get(pair, []), random.random()
            highest = max((number for _, number in held), default=0)
            for number in range(highest + 1, highest + 1 + needed[pair] - len(held)):
                yield study.pk, pair, number, place + random.random() * SPREAD / len(pairs)

    insert_rows(Slot, ["study_id", "pair_id", "number", "position"], missing())
    study.judgments_per_pair = wanted
    study.save(update_fields=["judgments_per_pair"])


def slots_open_to(participant: Participant) -> QuerySet[Slot]:
    held = Slot.objects.filter(pair=OuterRef("pair"), participant=participant)
    judged = Judgment.objects.filter(pair=OuterRef("pair"), participant=participant)
    return Slot.objects.filter(~Exists(held), ~Exists(judged), study=participant.study_id, participant=None)


def leases_of(participant: Participant) -> QuerySet[Slot]:
    return Slot.objects.filter(participant=participant, lease_ends__isnull=False)


def leases_release(participant: Participant) -> None:
    leases_of(participant).update(participant=None, lease_ends=None)


def leases_shorten(participant: Participant) -> None:
    leases_of(participant).update(lease_ends=timezone.now() + GRACE)


@transaction.atomic
def leases_take(participant: Participant) -> list[Showing]:
    """Renew the annotator's leases, add to them, and return their pairs in the order to judge them."""
    # One request at a time for each annotator, or two tabs could take two slots of one pair.
    participant = Participant.objects.select_for_update(no_key=True).get(pk=participant.pk)
    now = timezone.now()
    held = leases_of(participant).update(lease_ends=now + LEASE)
    expired = Slot.objects.filter(study=participant.study_id, lease_ends__lt=now).select_for_update(
        skip_locked=True
    )
    Slot.objects.filter(pk__in=expired.values("pk")).update(participant=None, lease_ends=None)
    wanted = _fair_share(participant) - held
    for start in (participant.cursor, 0):  # slots that were given back lie behind the cursor
        while wanted > 0:
            ahead = slots_open_to(participant).filter(position__gt=start).order_by("position")
            found = ahead.select_for_update(skip_locked=True).values_list("pk", "pair", "position")[:wanted]
            taken = {}
            for pk, pair, start in found:
                taken[pair], participant.cursor = pk, start
            if not taken:
                break
            Slot.objects.filter(pk__in=taken.values()).update(participant=participant, lease_ends=now + LEASE)
            Showing.objects.bulk_create(
                (
                    Showing(participant=participant, pair_id=pair, swapped=random.random() < 0.5)
                    for pair in taken
                ),
                ignore_conflicts=True,
            )
            wanted -= len(taken)
    participant.save(update_fields=["cursor"])
    pairs = list(leases_of(participant).values_list("pair", flat=True))
    return list(Showing.objects.filter(participant=participant, pair__in=pairs).order_by("id"))


def _fair_share(participant: Participant) -> int:
    """Fewer near the end, so that nobody sits on pairs while others have nothing to do."""
    people = Participant.objects.filter(study=participant.study_id, active=True, user__isnull=False).count()
    left = Slot.objects.filter(study=participant.study_id, participant=None)[: AHEAD * people].count()
    return max(3, left // max(people, 1))
