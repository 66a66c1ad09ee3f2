"""Studies, the people in them, and their judgments. The constraints here are what keeps the data right."""

import secrets
import uuid
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from pydantic import TypeAdapter

from annotation.measures.gold import GoldSummary, Rules

GOLD_SUMMARY = TypeAdapter(GoldSummary)


class StudyState(models.TextChoices):
    OPEN = "open"
    # No pairs are dealt. Judgments that are already made still arrive.
    PAUSED = "paused"
    # As paused, and nobody can join.
    CLOSED = "closed"


class Study(models.Model):
    name = models.CharField(max_length=100, unique=True)
    description = models.TextField(blank=True)
    language = models.CharField(max_length=35, blank=True)
    # Imported judgments count towards this.
    judgments_per_pair = models.PositiveSmallIntegerField(default=0)
    everyone_judges_all = models.BooleanField(default=False)
    state = models.CharField(max_length=20, choices=StudyState, default=StudyState.OPEN)
    # Empty texts stand for the defaults, which are translated.
    asks_consent = models.BooleanField(default=True)
    consent_text = models.TextField(blank=True)
    guidelines = models.TextField(blank=True)
    # In percent of the tutorial's pairs.
    pass_mark = models.PositiveSmallIntegerField(default=80)
    tutorial_attempts = models.PositiveSmallIntegerField(default=2)
    # What to show for a grouping's code: {"1": "general"}.
    grouping_names = models.JSONField(default=dict)
    # Set only in a study that has a word-level gold and no usages.
    high_means_change = models.BooleanField(null=True)
    # Whether golds take their senses from clustering, and not from the imported files.
    computes_senses = models.BooleanField(db_default=False)
    # In an adaptive study: the most judgments for each word.
    budget = models.PositiveIntegerField(null=True)
    # Which model's similarities the words' hints are.
    hints_source = models.CharField(max_length=500, blank=True, db_default="")
    import_notes = models.JSONField(default=list)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_word_level(self) -> bool:
        return self.high_means_change is not None

    def grouping_name(self, code: str) -> str:
        """A bare 1 or 2 would read like a rating."""
        return str(
            self.grouping_names.get(code)
            or (f"grouping {code}" if code.isdecimal() and len(code) < 3 else code)
        )


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    RESEARCHER = "researcher"
    OWNER = "owner"


class Participant(models.Model):
    """Someone in a study. An annotator known only from an imported file has a name and no account."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    name = models.CharField(max_length=500)
    pseudonym = models.CharField(max_length=30)
    role = models.CharField(max_length=20, choices=Role, default=Role.ANNOTATOR)
    # False once removed: they lose access, and their judgments stay.
    active = models.BooleanField(default=True)
    # Their judgments count for nothing, and they get no more pairs.
    excluded = models.BooleanField(default=False)
    consented_at = models.DateTimeField(null=True)
    # As it read when they agreed.
    consent_text = models.TextField(blank=True)
    # They have passed the tutorial, or began when there was none.
    qualified = models.BooleanField(default=False)
    failed_attempts = models.PositiveSmallIntegerField(default=0)
    # For a crowd worker: the most pairs they get, and what they are shown at the end.
    share = models.PositiveIntegerField(null=True)
    completion_code = models.CharField(max_length=50, blank=True)
    # The position in the study's queue of the last slot they took.
    cursor = models.FloatField(default=0)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "user"], name="one_participant_for_each_account"),
            models.UniqueConstraint(fields=["study", "pseudonym"], name="one_participant_for_each_pseudonym"),
        ]

    def __str__(self) -> str:
        return self.name


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Invitation(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    role = models.CharField(max_length=20, choices=Role)
    seats_left = models.PositiveIntegerField()
    expires_at = models.DateTimeField()
    # Set in a link for crowd workers, who need no account.
    share = models.PositiveIntegerField(null=True)
    completion_code = models.CharField(max_length=50, blank=True)

    def __str__(self) -> str:
        return f"invitation to {self.study}"


class Word(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="words")
    lemma = models.CharField(max_length=500)
    # An imported word-level gold.
    score = models.FloatField(null=True)
    # In the corpora of the first and second grouping, for the frequency baseline.
    first_count = models.PositiveBigIntegerField(null=True)
    second_count = models.PositiveBigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "lemma"], name="one_word_for_each_lemma")]

    def __str__(self) -> str:
        return self.lemma


class Clustering(models.Model):
    """A word's senses as last computed. They hold for as long as its graph has this digest."""

    word = models.OneToOneField(Word, models.CASCADE)
    digest = models.CharField(max_length=64)
    clusters = models.JSONField()
    bound = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"senses of word {self.word_id}"


class Stop(models.TextChoices):
    SETTLED = "settled"
    SPENT = "spent", "Budget spent"


class Sampling(models.Model):
    """Where a word stands in an adaptive study."""

    word = models.OneToOneField(Word, models.CASCADE)
    rounds = models.PositiveIntegerField(default=0)
    stop = models.CharField(max_length=20, choices=Stop, blank=True)
    # Its unfilled slots when it stopped. Any other number means that there is news to look at.
    unfilled = models.PositiveIntegerField(null=True)
    # See `adaptive.Hints`.
    hints = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"sampling of word {self.word_id}"


class Usage(models.Model):
    word = models.ForeignKey(Word, models.CASCADE, related_name="usages", db_index=False)
    identifier = models.CharField(max_length=500)
    grouping = models.CharField(max_length=500, blank=True)
    context = models.TextField()
    # [[start, end], ...] in code points.
    spans = models.JSONField()
    columns = models.JSONField(default=dict)
    imported_cluster = models.IntegerField(null=True)
    # Its pairs are asked about no more.
    withdrawn = models.BooleanField(db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["word", "identifier"], name="one_usage_for_each_identifier")
        ]

    def __str__(self) -> str:
        return self.identifier


class SenseName(models.Model):
    """The name of whichever sense holds this usage, so that it outlasts a new clustering."""

    usage = models.OneToOneField(Usage, models.CASCADE)
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class Pair(models.Model):
    word = models.ForeignKey(Word, models.CASCADE, related_name="pairs")
    first = models.ForeignKey(Usage, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Usage, models.CASCADE, related_name="+")
    columns = models.JSONField(default=dict)
    # Judgments asked for beyond the study's number.
    extra = models.PositiveSmallIntegerField(db_default=0)
    # Nobody is asked about it while the study is adaptive, unless a round chooses it.
    set_aside = models.BooleanField(db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="one_pair_for_two_usages"),
            models.CheckConstraint(condition=Q(first__lte=F("second")), name="pair_is_unordered"),
        ]

    def __str__(self) -> str:
        return f"pair {self.pk}"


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


class Showing(models.Model):
    """A pair as one annotator gets it. The ids give the order in which pairs were dealt."""

    # All that the browser knows the pair by: row ids follow the file, and so betray the grouping.
    token = models.UUIDField(unique=True, default=uuid.uuid4)
    participant = models.ForeignKey(Participant, models.CASCADE, db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE)
    # The pair's second usage comes first.
    swapped = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "pair"], name="one_showing_of_a_pair")]

    def __str__(self) -> str:
        return str(self.token)

    @property
    def usage_ids(self) -> list[int]:
        """In the order shown."""
        return [self.pair.first_id, self.pair.second_id][:: -1 if self.swapped else 1]


class JudgmentKind(models.TextChoices):
    SLOT = "slot"
    # Arrived after its slot had gone to someone else.
    LATE = "late"
    # Of a check pair that needed no more judgments.
    CHECK = "check"
    IMPORTED = "imported"
    # A researcher's ruling, which becomes the pair's weight. A 0 withdraws it.
    ADJUDICATION = "adjudication"
    MODEL = "model"


COUNTED = Q(participant__excluded=False) & (
    Q(kind__in=[JudgmentKind.SLOT, JudgmentKind.LATE, JudgmentKind.IMPORTED])
    | Q(kind=JudgmentKind.CHECK, slot__isnull=False)
)


class JudgmentQuerySet(models.QuerySet["Judgment"]):
    def counted(self) -> "JudgmentQuerySet":
        """What agreement and golds rest on."""
        return self.standing().filter(COUNTED)

    def standing(self) -> "JudgmentQuerySet":
        """Those that no correction has superseded."""
        return self.filter(correction__isnull=True)

    def annotations(self) -> "JudgmentQuerySet":
        return self.exclude(kind=JudgmentKind.ADJUDICATION)

    def update(self, **changes: Any) -> int:
        raise TypeError("Judgments are append-only: add one that supersedes the old one.")


class Judgment(models.Model):
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="judgments", db_index=False)
    participant = models.ForeignKey(Participant, models.RESTRICT, related_name="judgments")
    kind = models.CharField(max_length=20, choices=JudgmentKind)
    # Null only for an imported row that has no rating.
    value = models.PositiveSmallIntegerField(null=True)
    comment = models.TextField(blank=True)
    swapped = models.BooleanField()
    columns = models.JSONField(default=dict)
    # Made by the browser, so that a submit can be repeated safely.
    key = models.UUIDField(null=True, unique=True)
    supersedes = models.OneToOneField("self", models.RESTRICT, null=True, related_name="correction")
    # From the pair appearing to the key press.
    milliseconds = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = JudgmentQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["pair", "participant"])]
        constraints = [
            models.CheckConstraint(
                condition=Q(value__isnull=False, value__lte=4)
                | Q(value__isnull=True, kind=JudgmentKind.IMPORTED),
                name="judgment_is_on_the_scale",
            ),
            models.UniqueConstraint(
                fields=["pair", "participant"],
                condition=Q(supersedes__isnull=True)
                & ~Q(kind__in=[JudgmentKind.IMPORTED, JudgmentKind.ADJUDICATION]),
                name="one_first_judgment_of_a_pair",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.value} for pair {self.pair_id}"

    def save(self, **options: Any) -> None:
        """Append-only: saving a stored judgment again fails."""
        options["force_insert"] = True
        super().save(**options)


class Slot(models.Model):
    """One of the judgments that a pair needs: open, leased to an annotator, or filled."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="slots")
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="slots", db_index=False)
    number = models.PositiveSmallIntegerField()
    # Open slots are dealt in this shuffled order.
    position = models.FloatField()
    participant = models.ForeignKey(Participant, models.RESTRICT, null=True, db_index=False)
    lease_ends = models.DateTimeField(null=True)
    judgment = models.OneToOneField(Judgment, models.RESTRICT, null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["study", "position"], condition=Q(participant__isnull=True), name="open_slots"
            ),
            models.Index(
                fields=["participant", "lease_ends"], condition=Q(lease_ends__isnull=False), name="own_leases"
            ),
            models.Index(
                fields=["study", "lease_ends"], condition=Q(lease_ends__isnull=False), name="leases_by_end"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["pair", "number"], name="one_slot_for_each_number"),
            models.UniqueConstraint(fields=["pair", "participant"], name="one_slot_for_each_annotator"),
            models.CheckConstraint(
                condition=Q(participant__isnull=True, lease_ends__isnull=True, judgment__isnull=True)
                | Q(participant__isnull=False, lease_ends__isnull=False, judgment__isnull=True)
                | Q(participant__isnull=False, lease_ends__isnull=True, judgment__isnull=False),
                name="slot_is_open_leased_or_filled",
            ),
        ]

    def __str__(self) -> str:
        return f"slot {self.number} of pair {self.pair_id}"


class Gold(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="golds")
    version = models.PositiveIntegerField()
    hash = models.CharField(max_length=64)
    stored_rules = models.JSONField()
    # JSON as text, as PostgreSQL's JSON type would reorder the words.
    stored_summary = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_gold_for_each_version")]

    def __str__(self) -> str:
        return f"{self.study} gold {self.version}"

    def save(self, **options: Any) -> None:
        """A gold never changes: saving a stored one again fails."""
        options["force_insert"] = True
        super().save(**options)

    @property
    def rules(self) -> Rules:
        return Rules(**self.stored_rules)

    @cached_property
    def summary(self) -> GoldSummary:
        return GOLD_SUMMARY.validate_json(self.stored_summary)


class GoldWord(models.Model):
    """One word's part of a gold's snapshot."""

    gold = models.ForeignKey(Gold, models.CASCADE, related_name="words", db_index=False)
    lemma = models.CharField(max_length=500)
    # A `dataset.Word` as zlib-compressed JSON.
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["gold", "lemma"], name="one_snapshot_of_a_word")]

    def __str__(self) -> str:
        return self.lemma
