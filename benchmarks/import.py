"""Seconds to import all of DWUG EN, against Label Studio importing its pairs alone; and ten times the data.

Each side gets one request, to a server that has started, on the same PostgreSQL. Ours also unpacks and checks
the files, and stores usages, judgments and senses. A command's time includes starting Python.
"""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

import requests

from annotation.formats.dataset import Dataset
from annotation.formats.reading import read_dataset
from annotation.formats.tree import write_zip
from annotation.formats.wug_writer import write_wug
from benchmarks.harness.case import Case, seconds
from benchmarks.harness.corpora import data
from benchmarks.harness.label_studio import label_studio_project
from benchmarks.harness.postgres import postgres
from tests.crowd import in_installation
from tests.installation import Installation

COPIES, ALLOWED, REPEATS = 10, 12, 3


def run() -> Iterator[Case]:
    folder = data("gold/dwug_en")
    dataset = read_dataset(folder)
    copies = [replace(word, lemma=f"{word.lemma}{copy}") for copy in range(COPIES) for word in dataset.words]
    small, large = _archive(dataset), _archive(replace(dataset, words=copies))
    with postgres() as database:
        peer = _label_studio(database, dataset)
        for name, server in (("PostgreSQL", database), ("SQLite", None)):
            repeated = [_ours(server, small, dataset, 1) for _ in range(REPEATS)]
            once = {step: median(times[step] for times in repeated) for step in repeated[0]}
            yield Case(f"import DWUG EN on {name} (s)", once["import"], peer, lower_is_better=True)
            for step, taken in _ours(server, large, dataset, COPIES).items():
                case = f"{step} of {COPIES} times as much on {name}, against {ALLOWED} times the time (s)"
                yield Case(case, taken, ALLOWED * once[step], lower_is_better=True)
    yield Case(
        "the import command on SQLite (s)", median(_command(folder) for _ in range(REPEATS)), peer, True
    )


def _archive(dataset: Dataset) -> bytes:
    """As published, with no lists of pairs beside the judgments."""
    return write_zip({name: text for name, text in write_wug(dataset).items() if "instances" not in name})


def _session(authorization: str) -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # no proxy
    session.headers["Authorization"] = authorization
    session.hooks["response"].append(lambda response, **options: response.raise_for_status())
    return session


def _label_studio(database: str, dataset: Dataset) -> float:
    contexts = {(word.lemma, u.identifier): u.context for word in dataset.words for u in word.usages}
    tasks = [
        {"first": contexts[word.lemma, pair.first], "second": contexts[word.lemma, pair.second]}
        for word in dataset.words
        for pair in word.pairs
    ]
    body, headers = json.dumps(tasks).encode(), {"Content-Type": "application/json"}
    with label_studio_project(database, annotators=1, wanted=1) as (url, (token,), project):
        peer, address = _session(f"Token {token}"), f"{url}/api/projects/{project}"
        taken = seconds(lambda: peer.post(f"{address}/import", body, headers=headers))
        assert peer.get(address).json()["task_number"] == len(tasks)
    return taken


def _ours(database: str | None, archive: bytes, dataset: Dataset, copies: int) -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder, "home"), postgres=database) as installed,
    ):
        ours = _session(f"Bearer {in_installation(installed, 'researcher_token()')}")
        installed.serve("--no-worker")
        api, upload = f"{installed.url}/api", {"file": ("study.zip", archive)}
        ours.get(f"{api}/studies")

        def export() -> None:
            ours.get(f"{api}/golds/{ours.post(f'{api}/studies/1/golds').json()['id']}/download")

        times = {
            "import": seconds(lambda: ours.post(f"{api}/imports", {"name": "study"}, files=upload)),
            "agreement": seconds(lambda: ours.get(f"{api}/studies/1/agreement")),
            "export": seconds(export),
        }
        stored = ours.get(f"{api}/studies/1").json()["progress"]["judgments"]
        assert stored == copies * sum(len(word.judgments) for word in dataset.words)
    return times


def _command(dataset: Path) -> float:
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder, "home"), postgres=None) as installed,
    ):
        installed.run("study", "list")  # makes the database
        return seconds(lambda: installed.run("import", dataset, "--study", "study"))
