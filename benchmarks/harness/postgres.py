"""A PostgreSQL server for one benchmark, with its default durability."""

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


@contextmanager
def postgres() -> Iterator[str]:
    """Its URL."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    if not found[0]:
        raise InputError("This benchmark needs PostgreSQL's initdb on the PATH.")
    user, port = "postgres" if os.geteuid() == 0 else None, free_port()  # it refuses to run as root

    def run(program: str, *arguments: str) -> None:
        subprocess.run(
            [Path(found[0]).with_name(program), *arguments],
            user=user,
            cwd="/",
            check=True,
            stdout=subprocess.DEVNULL,
        )

    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", folder)
        run(
            "pg_ctl",
            "start",
            "-D",
            folder,
            "-l",
            f"{folder}/log",
            "-o",
            f"-p {port} -k {folder} -h 127.0.0.1",
        )
        try:
            yield f"postgres://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-D", folder, "-m", "immediate")
