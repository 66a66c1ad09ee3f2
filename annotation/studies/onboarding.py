"""What comes before an annotator's first pair: consent, and the tutorial."""

from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import files

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy

from annotation.formats.tables import read_table
from annotation.studies.models import Exercise, Participant, Role, Study, StudyState, TutorialAnswer

MARK = "**"
DEFAULT_CONSENT = gettext_lazy(
    "You will read pairs of short passages and rate how related the meanings of a word are in them. The "
    "passages come from real texts, and some may offend. We store your ratings, your comments and how long "
    "each took, together with your user name. Ratings and comments may be published for research, under a "
    "pseudonym, so write nothing personal in a comment. Taking part is voluntary. You can stop at any time,"
    " and ask the person who invited you to erase your name."
)


class Step(StrEnum):
    CONSENT = "consent"
    TUTORIAL = "tutorial"
    FAILED = "failed"
    WORK = "work"


@dataclass(frozen=True)
class TutorialPage:
    exercise: Exercise
    # From 1.
    number: int
    total: int
    attempt: int
    # Once given.
    value: int | None = None

    @property
    def passages(self) -> list[list[str]]:
        """The pieces at odd positions are the target."""
        return [self.exercise.first.split(MARK), self.exercise.second.split(MARK)]

    @property
    def accepted(self) -> bool:
        return self.value is not None and is_close(self.value, self.exercise.expected)


def is_close(value: int, expected: int) -> bool:
    """People who know the task well still differ by a point."""
    return value > 0 and abs(value - expected) <= 1


def next_step(participant: Participant) -> Step:
    study = participant.study
    if participant.role != Role.ANNOTATOR:
        return Step.WORK
    if study.asks_consent and participant.consented_at is None:
        return Step.CONSENT
    if participant.qualified or not study.exercises.exists():
        return Step.WORK
    return Step.TUTORIAL if participant.failed_attempts < study.tutorial_attempts else Step.FAILED


def work_stopped(participant: Participant) -> str:
    """Why they get no pairs now, or "" if they do. Once working, they need no later tutorial."""
    if next_step(participant) != Step.WORK:
        return "onboarding"
    if participant.excluded:
        return StudyState.CLOSED
    if participant.study.state != StudyState.OPEN:
        return participant.study.state
    if not participant.qualified:
        Participant.objects.filter(pk=participant.pk).update(qualified=True)
    return ""


def consent_text(study: Study) -> str:
    return study.consent_text or str(DEFAULT_CONSENT)


def consent_give(participant: Participant) -> None:
    participant.consented_at, participant.consent_text = timezone.now(), consent_text(participant.study)
    participant.save(update_fields=["consented_at", "consent_text"])


def exercises_add_examples(study: Study) -> None:
    data = files("annotation.studies").joinpath("model_written_tutorial.tsv").read_bytes()
    for _, row in read_table(data, "tutorial", ["first", "second", "expected", "explanation"]).records():
        study.exercises.get_or_create(defaults=None, **row)


def tutorial_next(participant: Participant) -> TutorialPage:
    """The last pair again if a researcher has removed those that were left; answering it ends the attempt."""
    exercises = list(participant.study.exercises.all())
    given = set(
        participant.answers.filter(attempt=participant.failed_attempts).values_list("exercise", flat=True)
    )
    number = next((at for at, each in enumerate(exercises, 1) if each.pk not in given), len(exercises))
    return TutorialPage(exercises[number - 1], number, len(exercises), participant.failed_attempts + 1)


@transaction.atomic
def tutorial_answer(participant: Participant, exercise_id: int, value: int) -> TutorialAnswer | None:
    """Only the pair that is due can be answered, and only once. The last answer decides the attempt."""
    participant = Participant.objects.select_for_update(no_key=True).get(pk=participant.pk)
    if (
        next_step(participant) != Step.TUTORIAL
        or (page := tutorial_next(participant)).exercise.pk != exercise_id
    ):
        return participant.answers.filter(exercise=exercise_id).last()
    attempt = participant.failed_attempts
    answer, _ = participant.answers.get_or_create(
        exercise=page.exercise, attempt=attempt, defaults={"value": value}
    )
    if page.number == page.total:
        given = participant.answers.filter(attempt=attempt).values_list("value", "exercise__expected")
        participant.qualified = (
            100 * sum(is_close(*each) for each in given) >= participant.study.pass_mark * page.total
        )
        participant.failed_attempts += not participant.qualified
        participant.save(update_fields=["qualified", "failed_attempts"])
    return answer


def tutorial_feedback(participant: Participant, answer_id: str) -> TutorialPage | None:
    answer = participant.answers.filter(pk=answer_id).first() if answer_id.isdecimal() else None
    if answer is None:
        return None
    exercises = list(participant.study.exercises.all())
    return TutorialPage(
        answer.exercise,
        exercises.index(answer.exercise) + 1,
        len(exercises),
        answer.attempt + 1,
        answer.value,
    )
