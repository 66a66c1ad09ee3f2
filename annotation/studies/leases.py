"""Dealing open slots, and check pairs, to annotators."""

import random
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.studies.models import CheckPair, Judgment, Pair, Participant, Role, Showing, Slot
from annotation.studies.slots import slots_fill

LEASE = timedelta(minutes=15)
# What is left of a lease when its page closes: enough for a reload, or for another tab to renew it.
GRACE = timedelta(seconds=45)
# The most pairs that a browser holds, so that work goes on through an outage.
AHEAD = 30
# On average one pair in this many is a check pair, until the annotator has had them all.
CHECK_EVERY = 10
# Beyond this many open slots, nobody is told how many pairs are left.
MOST_COUNTED = 20_000


def slots_open_to(participant: Participant) -> QuerySet[Slot]:
    held = Slot.objects.filter(pair=OuterRef("pair"), participant=participant)
    return Slot.objects.filter(
        ~Exists(held), ~_judged_by(participant), study=participant.study_id, participant=None
    )


def _judged_by(participant: Participant) -> Exists:
    return Exists(Judgment.objects.filter(pair=OuterRef("pair"), participant=participant))


def leases_of(participant: Participant) -> QuerySet[Slot]:
    return Slot.objects.filter(participant=participant, lease_ends__isnull=False)


def leases_release(participant: Participant) -> None:
    leases_of(participant).update(participant=None, lease_ends=None)


def leases_shorten(participant: Participant) -> None:
    leases_of(participant).update(lease_ends=timezone.now() + GRACE)


def pairs_left(participant: Participant, judged: int, held: int) -> int | None:
    """At most: others may take some. None if there are more than anyone will judge."""
    pairs = list(slots_open_to(participant).values_list("pair", flat=True)[:MOST_COUNTED])
    left = held + len(set(pairs))
    if participant.share is not None:
        return min(left, participant.share - judged)
    return left if len(pairs) < MOST_COUNTED else None


@transaction.atomic
def leases_take(participant: Participant) -> list[Showing]:
    """Renew the annotator's leases, add to them, and return their pairs in the order to judge them."""
    # One request at a time for each annotator, or two tabs could take two slots of one pair.
    participant = Participant.objects.select_for_update(no_key=True).get(pk=participant.pk)
    leases_of(participant).update(lease_ends=timezone.now() + LEASE)
    _reclaim_expired(participant)
    held = set(leases_of(participant).values_list("pair", flat=True))
    dealt = Exists(Showing.objects.filter(pair=OuterRef("pair"), participant=participant))
    unjudged = CheckPair.objects.filter(~_judged_by(participant), study=participant.study_id)
    checks = dict(unjudged.annotate(dealt=dealt).values_list("pair", "dealt"))
    held |= {pair for pair, is_dealt in checks.items() if is_dealt}
    room = _most_held(participant) - len(held)
    fresh = [pair for pair in checks if pair not in held and participant.role == Role.ANNOTATOR]
    due = sum(random.random() < 1 / CHECK_EVERY for _ in range(room))
    hidden = random.sample(fresh, min(due, len(fresh)))
    new = _lease(participant, room - len(hidden))
    if new:  # checks come only among real work
        new = list({*new, *hidden})
        random.shuffle(new)
        showings = (
            Showing(participant=participant, pair_id=pair, swapped=random.random() < 0.5) for pair in new
        )
        Showing.objects.bulk_create(showings, ignore_conflicts=True)
    return list(Showing.objects.filter(participant=participant, pair__in=[*held, *new]).order_by("id"))


def _reclaim_expired(participant: Participant) -> None:
    expired = Slot.objects.filter(study=participant.study_id, lease_ends__lt=timezone.now())
    if slots := dict(expired.select_for_update(skip_locked=True).values_list("pk", "pair")):
        Slot.objects.filter(pk__in=slots).update(participant=None, lease_ends=None)
        slots_fill(participant.study, Pair.objects.filter(pk__in=slots.values()))


def _lease(participant: Participant, wanted: int) -> list[int]:
    """Returns the pairs of the slots taken."""
    pairs: list[int] = []
    for start in (participant.cursor, 0):  # slots that were given back lie behind the cursor
        while len(pairs) < wanted:
            ahead = slots_open_to(participant).filter(position__gt=start).order_by("position")
            found = ahead.select_for_update(skip_locked=True).values_list("pk", "pair", "position")
            rows = list(found[: wanted - len(pairs)])
            if not rows:
                break
            taken = {pair: pk for pk, pair, _ in rows}
            participant.cursor = start = rows[-1][2]
            Slot.objects.filter(pk__in=taken.values()).update(
                participant=participant, lease_ends=timezone.now() + LEASE
            )
            pairs += taken
    if pairs:
        participant.save(update_fields=["cursor"])
    return pairs


def _most_held(participant: Participant) -> int:
    """Fewer near the end, so that nobody sits on pairs while others have nothing to do."""
    working = Participant.objects.filter(
        study=participant.study_id, active=True, excluded=False, user__isnull=False
    )
    people = max(working.count(), 1)
    left = Slot.objects.filter(study=participant.study_id, participant=None).order_by("position")[
        : AHEAD * people
    ]
    most = max(3, left.count() // people)
    if participant.share is None:
        return most
    return min(most, participant.share - participant.judgments.filter(supersedes=None).count())
