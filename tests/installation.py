"""usagelab as users run it: its command and its server, in processes of their own."""

import os
import re
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

POSTGRES = os.environ.get("USAGELAB_TEST_DATABASE_URL")


class Installation:
    def __init__(self, home, program=None, postgres=POSTGRES):
        self.home = home
        self.program = program or Path(sys.executable).with_name("usagelab")
        self.env = os.environ | {"USAGELAB_HOME": str(home), "DATABASE_URL": ""}
        self.postgres = postgres
        self.database = f"usagelab_{uuid.uuid4().hex}"
        self.server = None

    def __enter__(self):
        self.home.mkdir(parents=True)
        if self.postgres:
            self._sql(f"CREATE DATABASE {self.database}")
            self.env["DATABASE_URL"] = urlsplit(self.postgres)._replace(path=f"/{self.database}").geturl()
        return self

    def __exit__(self, *error):
        self.stop()
        if self.postgres:
            self._sql(f"DROP DATABASE {self.database} WITH (FORCE)")

    def _sql(self, statement):
        with psycopg.connect(self.postgres, autocommit=True) as connection:
            connection.execute(statement)

    def attempt(self, *arguments):
        command = [self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, cwd=self.home, capture_output=True, text=True, timeout=900
        )

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def serve(self, *options):
        """Returns the link that the server prints. Started again, it takes the same port."""
        log = self.home / "serve.log"
        port = urlsplit(self.url).port if hasattr(self, "url") else 0
        with log.open("w") as output:
            command = [self.program, "serve", "--port", str(port), *options]
            self.server = subprocess.Popen(
                command, env=self.env, cwd=self.home, stdout=output, stderr=output, start_new_session=True
            )
        link = wait_for(lambda: re.search(r"(http://[^/]+)\S*", log.read_text()) or self.server.poll())
        assert self.server.poll() is None, log.read_text()
        self.url = link[1]
        return link[0]

    def stop(self, crash=False):
        if self.server:
            if crash:
                os.killpg(self.server.pid, signal.SIGKILL)
            self.server.terminate()
            self.server.wait(60)
            self.server = None


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result
