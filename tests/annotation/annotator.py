"""A scripted annotator, through Django's test client."""

import json
import uuid

from django.test import Client

from annotation.studies.models import Role
from usagelab.accounts.models import User
from usagelab.accounts.services import user_add


class Annotator:
    def __init__(self, study, name, consent=True):
        user = User.objects.create_user(name)
        self.participant, self.client = user_add(user, study, Role.ANNOTATOR), Client()
        self.url = f"/annotate/{study.pk}/"
        self.client.force_login(user)
        if consent:
            self.client.post(self.url, {"consent": ""})

    def post(self, endpoint, **body):
        return self.client.post(self.url + endpoint, json.dumps(body), "application/json")

    def pairs(self):
        return self.post("queue").json()["pairs"]

    def judge(self, pair, value=4, **more):
        return self.post("judge", **{"pair": pair["token"], "key": str(uuid.uuid4()), "value": value} | more)

    def judge_all(self, value=4):
        done = 0
        while pairs := self.pairs():
            done += sum(self.judge(pair, value).json()["outcome"] == "saved" for pair in pairs)
        return done
