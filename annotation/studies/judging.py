"""Storing an annotator's judgment exactly once."""

from enum import StrEnum
from typing import Annotated
from uuid import UUID

from django.db import transaction
from django.http import Http404
from pydantic import BaseModel, Field

from annotation.studies.models import Judgment, JudgmentKind, Participant, Showing, Slot

MAX_COMMENT = 2000


class Submission(BaseModel):
    # The showing's token.
    pair: UUID
    key: UUID
    value: Annotated[int, Field(ge=0, le=4, strict=True)]
    comment: Annotated[str, Field(max_length=MAX_COMMENT)] = ""
    # In a correction, the key of the judgment that the annotator saw and means to change.
    replaces: UUID | None = None
    milliseconds: Annotated[int, Field(ge=0, lt=2**31)] | None = None


class Outcome(StrEnum):
    SAVED = "saved"
    # The pair was judged or corrected elsewhere, such as in another tab. That judgment stands.
    CONFLICT = "conflict"


@transaction.atomic(durable=True)
def judgment_submit(participant: Participant, submission: Submission) -> tuple[Outcome, Judgment | None]:
    """Also returns the judgment that now stands. When this returns, the commit is done."""
    # The lock makes a second submit for this pair wait and then see the first.
    showing = (
        Showing.objects.select_for_update().filter(token=submission.pair, participant=participant).first()
    )
    if showing is None:
        raise Http404("This pair was not given to you.")
    earlier = list(Judgment.objects.filter(pair=showing.pair_id, participant=participant).order_by("id"))
    current = earlier[-1] if earlier else None
    if any(judgment.key == submission.key for judgment in earlier):
        return Outcome.SAVED, current
    if submission.replaces != (current.key if current else None):
        return Outcome.CONFLICT, current
    slots = Slot.objects.filter(pair=showing.pair_id).values_list("pk", flat=True)
    slot = slots.filter(participant=participant).select_for_update().first()
    if slot is None and current is None:  # the lease ran out, but the pair may still need a judgment
        slot = slots.filter(participant=None).select_for_update(skip_locked=True).first()
    judgment = Judgment.objects.create(
        pair_id=showing.pair_id,
        participant=participant,
        kind=JudgmentKind.LATE if slot is None else JudgmentKind.SLOT,
        value=submission.value,
        comment=" ".join(submission.comment.replace("\0", "").split()),
        swapped=showing.swapped,
        key=submission.key,
        supersedes=current,
        milliseconds=submission.milliseconds,
    )
    if slot is not None:
        Slot.objects.filter(pk=slot).update(participant=participant, lease_ends=None, judgment=judgment)
    return Outcome.SAVED, judgment
