"""A web server and workers, each in a process and a folder of its own, used over HTTP by a researcher."""

import json
import os
import re
import subprocess
import uuid
from pathlib import Path

import psycopg
import requests

from tests.installation import wait_for
from tests.lab.servers import Process

ROOT = Path(__file__).parents[2]
PASSWORD = "correct horse battery"


class Researcher:
    def __init__(self, link, verify=True):
        """Creates the first account."""
        self.url, self.http = re.match(r"\w+://[^/]+", link)[0], requests.Session()
        self.http.trust_env, self.http.verify = False, verify
        # No connection is kept, so that none has died with a server.
        self.http.headers.update({"Connection": "close", "Origin": self.url})
        path = link.removeprefix(self.url)
        self.get(path)
        self.post(path, {"username": "researcher", "password1": PASSWORD, "password2": PASSWORD})

    def get(self, path):
        return self.http.get(self.url + path, timeout=60)

    def post(self, path, data=None, files=None):
        """Where it redirects to."""
        headers = {"X-CSRFToken": self.http.cookies["usagelab_csrf"]}
        response = self.http.post(
            self.url + path, data, files=files, headers=headers, allow_redirects=False, timeout=60
        )
        assert response.status_code == 302, response.text
        return response.headers["Location"]

    def launch(self, kind="scripted-cpu", **settings):
        return _number(self.post(f"/admin/runs/new/{kind}/", settings or {"pause": "never"}))

    def add_corpus(self, name, file_name, content):
        values = {"name": name, "language": "en", "analyser": "own"}
        return _number(self.post("/admin/corpora/add/", values, {"files": (file_name, content)}))

    def status(self, run):
        return self.get(f"/admin/runs/{run}/status").json()

    def ended(self, run):
        wait_for(lambda: not self.status(run)["active"])
        return self.status(run)

    def file(self, run, name):
        return self.get(f"/admin/runs/{run}/files/{name}")


def _number(address):
    return int(address.split("/")[-2])


class Lab:
    def __init__(self, web, folder):
        """`web` is an Installation whose environment names the database, broker and storage."""
        self.web, self.folder, self.workers = web, folder, []
        self.signals = folder / "signals"
        self.signals.mkdir()
        paths = [ROOT / "tests/lab/site", ROOT, ROOT / "platform"]
        web.env |= {
            "PYTHONPATH": os.pathsep.join(map(str, paths)),
            "SCRIPT_SIGNALS": str(self.signals),
            "USAGELAB_LOG_FORMAT": "json",
            "CUDA_VISIBLE_DEVICES": "",
        }
        self.researcher = Researcher(web.serve("--no-worker"))

    def worker(self, *options, home=None, **env):
        name = uuid.uuid4().hex[:8]
        home = home or self.folder / name / "home"
        env = self.web.env | {"USAGELAB_HOME": str(home)} | env
        command = [self.web.program, "worker", "--name", name, *options]
        worker = Process(
            command, self.folder / name, {key: str(value) for key, value in env.items() if value is not None}
        )
        worker.name, worker.home = name, home
        self.workers.append(worker)
        worker.wait_until(lambda: '"Started"' in worker.log.read_text())
        return worker

    def stop_workers(self):
        while self.workers:
            worker = self.workers.pop()
            worker.kill()
            print(worker.log.read_text())  # shown if the test has failed

    def paused(self, run, attempt):
        """What the attempt says of itself, once it waits for the test."""
        file = self.signals / f"{run}-{attempt}.paused"
        wait_for(file.exists)
        return json.loads(file.read_text())

    def go(self, run, attempt):
        (self.signals / f"{run}-{attempt}.go").touch()


class SharedLab(Lab):
    """On PostgreSQL, Redis and S3."""

    def __init__(self, web, folder, s3):
        super().__init__(web, folder)
        self.s3 = s3

    def sql(self, statement, *values):
        with psycopg.connect(self.web.env["DATABASE_URL"], autocommit=True) as connection:
            cursor = connection.execute(statement, values)
            return cursor.fetchall() if cursor.description else None

    def attempts(self, run):
        return self.sql("SELECT attempt FROM runs_run WHERE id = %s", run)[0][0]

    def files(self, run):
        return self.s3.files(self.web.env["USAGELAB_S3_BUCKET"], f"runs/{run}/")

    def tidied(self, run, attempt):
        """Waits until the worker is through with the attempt."""
        line = f'"message": "Ended an attempt of run {run} '
        wait_for(
            lambda: any(
                line in each and f'"attempt": {attempt},' in each
                for worker in self.workers
                for each in worker.log.read_text().splitlines()
            )
        )

    def assert_succeeded(self, run, attempt):
        """Once, in that attempt, and nothing else of the run is stored."""
        status = self.researcher.ended(run)
        assert (status["state"], self.attempts(run)) == ("succeeded", attempt), status["log"]
        self.tidied(run, attempt)
        assert self.researcher.file(run, "first.txt").text == f"attempt {attempt}"
        assert self.files(run).keys() == {f"{attempt}/first.txt", f"{attempt}/second.bin"}

    def assert_no_result(self, run):
        for name in ("first.txt", "report.json"):
            assert self.researcher.file(run, name).status_code == 404
        assert f"/runs/{run}/files/" not in self.researcher.get(f"/admin/runs/{run}/").text


def is_dead(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")
