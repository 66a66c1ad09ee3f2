"""Label Studio on PostgreSQL and gunicorn, installed in an environment of its own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from benchmarks.harness.corpora import HOME
from benchmarks.harness.postgres import free_port
from tests.crowd import CONTEXT, Connection

VERSION = "1.23.2"
LABELS = (
    '<View><Text name="first" value="$first"/><Text name="second" value="$second"/>'
    '<Rating name="rating" toName="first" maxRating="4"/></View>'
)
ACCOUNTS = """
import json
from jwt_auth.models import JWTSettings
from organizations.models import Organization
from users.models import User
users = [User.objects.create_user(f"scripted{number}@example.org") for number in range(%d)]
group = Organization.create_organization(created_by=users[0], title="benchmark")
JWTSettings.objects.update_or_create(organization=group, defaults={"legacy_api_tokens_enabled": True})
for user in users:
    group.add_user(user)
    user.active_organization = group
    user.save()
print(json.dumps([user.get_token().key for user in users]))
"""


@contextmanager
def label_studio(
    database: str, pairs: int, annotators: int, wanted: int
) -> Iterator[list[Callable[[], object]]]:
    """For each annotator, a function that submits a judgment and gets the next pair."""
    with label_studio_project(database, annotators, wanted) as (url, tokens, project):
        clients = [Connection(url, {"Authorization": f"Token {token}"}, patient=True) for token in tokens]
        tasks = [{"first": f"{CONTEXT}{number}", "second": CONTEXT} for number in range(pairs)]
        clients[0].request("POST", f"/api/projects/{project}/import", tasks)
        yield [_annotator(client, project) for client in clients]


@contextmanager
def label_studio_project(database: str, annotators: int, wanted: int) -> Iterator[tuple[str, list[str], int]]:
    """The server's address, each annotator's token, and the number of an empty project."""
    programs = HOME / "label-studio" / "bin"
    if not (programs / "gunicorn").exists():
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        install = [programs / "python", "-m", "pip", "install", "-q", f"label-studio=={VERSION}", "gunicorn"]
        subprocess.run(install, check=True, stdout=sys.stderr)
    package = next(programs.parent.glob("lib/*/site-packages/label_studio"))
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {
            "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
            "DJANGO_DB": "default",
            "POSTGRE_NAME": "postgres",
            "POSTGRE_USER": "postgres",
            "POSTGRE_HOST": "127.0.0.1",
            "POSTGRE_PORT": str(urlsplit(database).port),
            "LABEL_STUDIO_BASE_DATA_DIR": folder,
            "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
            "COLLECT_ANALYTICS": "false",
            "LATEST_VERSION_CHECK": "false",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
            "DEBUG": "false",
            "LOG_LEVEL": "ERROR",
        }

        def manage(*arguments: str) -> str:
            command = [programs / "python", "manage.py", *arguments]
            return subprocess.run(
                command, cwd=package, env=env, check=True, stdout=subprocess.PIPE, text=True
            ).stdout

        manage("migrate")
        tokens = json.loads(manage("shell", "-c", ACCOUNTS % annotators).splitlines()[-1])
        options = [
            f"--bind=127.0.0.1:{port}",
            "--workers=2",
            "--threads=4",
            "--timeout=600",
            "--log-level=error",
        ]
        command = [programs / "python", "-m", "gunicorn", "core.wsgi:application", *options]
        with subprocess.Popen(command, cwd=package, env=env, stdout=subprocess.DEVNULL) as server:
            try:
                url = f"http://127.0.0.1:{port}"
                owner = Connection(url, {"Authorization": f"Token {tokens[0]}"}, patient=True)
                settings = {"title": "benchmark", "label_config": LABELS, "maximum_annotations": wanted}
                yield url, tokens, owner.request("POST", "/api/projects/", settings)["id"]
            finally:
                server.terminate()


def _annotator(client: Connection, project: int) -> Callable[[], object]:
    result = [{"from_name": "rating", "to_name": "first", "type": "rating", "value": {"rating": 4}}]
    task = client.request("GET", f"/api/projects/{project}/next/")["id"]

    def step() -> None:
        nonlocal task
        client.request("POST", f"/api/tasks/{task}/annotations/", {"result": result})
        task = client.request("GET", f"/api/projects/{project}/next/")["id"]

    return step
