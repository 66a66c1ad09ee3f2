"""A PostgreSQL server for one benchmark or test, with its default durability."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotation.formats.errors import InputError


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Cluster:
    def __init__(self, folder: str, port: int) -> None:
        found = [
            *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True),
            shutil.which("initdb"),
        ]
        if not found[0]:
            raise InputError("This needs PostgreSQL's initdb on the PATH.")
        self.programs, self.folder, self.port = Path(found[0]).parent, folder, port
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", folder)

    def start(self) -> None:
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1"
        self._run("pg_ctl", "start", "-D", self.folder, "-l", f"{self.folder}/log", "-o", options)

    def crash(self) -> None:
        self._run("pg_ctl", "stop", "-D", self.folder, "-m", "immediate")

    def _run(self, program: str, *arguments: str) -> None:
        command = [self.programs / program, *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=True, stdout=subprocess.DEVNULL)


@contextmanager
def cluster(port: int) -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory() as folder:
        server = Cluster(folder, port)
        server.start()
        try:
            yield server
        finally:
            server.crash()


@contextmanager
def postgres() -> Iterator[str]:
    """Its URL."""
    with cluster(free_port()) as server:
        yield server.url
