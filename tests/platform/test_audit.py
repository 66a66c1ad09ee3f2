"""What the audit trail records, and who reads it."""

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse

from annotation.studies.golds import gold_freeze
from annotation.studies.models import Usage
from tests.annotation.annotator import Annotator
from usagelab.accounts.models import User
from usagelab.audit.models import Event


def test_exports_exclusions_and_erasures_are_recorded_for_the_studys_researchers(panel, study):
    person = Annotator(study, "real-name")
    person.judge_all()
    gold, usage, pseudonym = gold_freeze(study)[0], Usage.objects.first(), person.participant.pseudonym
    panel.get(reverse("console:gold_download", args=[gold.pk]))
    for page, thing, fields in [
        ("exclude", person.participant, {}),
        ("exclude", person.participant, {"undo": ""}),
        ("withdraw", usage, {}),
        ("erase", person.participant, {}),
    ]:
        panel.post(reverse(f"console:{page}", args=[study.pk, thing.pk]), fields, follow=True)

    page = panel.get(reverse("console:audit"))
    assert [str(event) for event in page.context["events"]][::-1] == [
        f"researcher exported gold version 1 with the hash {gold.hash}",
        f"researcher excluded the judgments of {pseudonym}",
        f"researcher included the judgments of {pseudonym}",
        f"researcher excluded the usage {usage}",
        f"researcher erased the name of {pseudonym}",
    ]
    assert "real-name" not in str(list(Event.objects.values()))
    with pytest.raises(IntegrityError), transaction.atomic():
        Event.objects.first().save()

    panel.force_login(User.objects.create_user("other", is_staff=True))
    assert "Nothing is recorded" in panel.get(reverse("console:audit")).text
