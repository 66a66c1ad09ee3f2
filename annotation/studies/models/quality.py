"""What tells careful annotators and sound usages from the others."""

from django.db import models

from annotation.studies.models.content import Pair, Usage
from annotation.studies.models.study import Participant, Study


class CheckPair(models.Model):
    """One of the study's pairs, with a known answer, that every annotator gets without being told."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="checks")
    pair = models.OneToOneField(Pair, models.CASCADE, related_name="check_pair")
    expected = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"check on pair {self.pair_id}"


class Exercise(models.Model):
    """A tutorial pair. It is none of the study's, as its answer is given away."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="exercises")
    # With the target between two pairs of asterisks.
    first = models.TextField()
    second = models.TextField()
    expected = models.PositiveSmallIntegerField()
    explanation = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.first


class TutorialAnswer(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="answers")
    exercise = models.ForeignKey(Exercise, models.CASCADE)
    # From 0.
    attempt = models.PositiveSmallIntegerField()
    value = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "exercise", "attempt"], name="one_answer_in_an_attempt"
            )
        ]

    def __str__(self) -> str:
        return f"{self.value} for exercise {self.exercise_id}"


class Flag(models.Model):
    """An annotator says that a usage is broken."""

    participant = models.ForeignKey(Participant, models.CASCADE)
    usage = models.ForeignKey(Usage, models.CASCADE, related_name="flags")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "usage"], name="one_flag_on_a_usage")]

    def __str__(self) -> str:
        return f"flag on usage {self.usage_id}"
