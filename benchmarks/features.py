"""Seconds for each feature of a study through the pages, the API, the command and Python, at three sizes.

The sizes are SURel, DWUG EN, and ten times DWUG EN in another shape: five times the words, twice the usages
of each, and ten times the annotators. A page on DWUG EN is held against 0.3 s, and the largest size against
twelve times DWUG EN's time. A request that changes nothing counts with the middle one of three tries.
"""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import usagelab.notebook as lab
from annotation.formats.dataset import Dataset, Word
from annotation.formats.tree import write_zip
from annotation.formats.wug_writer import write_wug
from benchmarks.harness.case import Case, seconds
from benchmarks.harness.corpora import data
from benchmarks.harness.visitor import Visitor, held_against_size
from tests.crowd import in_installation
from tests.installation import Installation

RUNS = 10
STUDY_PAGES = ["", "people/", "guidelines/", "campaign/", "agreement/", "senses/", "design/", "golds/"]
STUDY_PAGES += ["runs/", "settings/", "words/1/", "pairs/1/", "delete/"]
PAGES = [f"studies/1/{page}" for page in STUDY_PAGES]
PAGES += [f"golds/1/{page}" for page in ("", "words/1/", "words/1/graph/", "leaderboard/")]
PAGES += ["", "runs/", "runs/1/", "runs/new/shift-contextual/?study=1", "workers/", "audit/"]
FILES = ["studies/1/campaign/growth.svg", "golds/1/figures/ranking.svg", "golds/1/figures/ratings.svg"]
FILES += ["reports/1/scatter.svg", "reports/1/report.html", "golds/1/leaderboard.xlsx"]
READS = ["studies/1", "studies/1/agreement", "golds/1", "reports/1"]
READS += [f"studies/1/{rows}?limit=1000&after=0" for rows in ("usages", "pairs", "judgments")]
# With a tiny encoder, so that the time is that of everything around the model.
TINY = "--set model=tiny --set skip_empty_targets=true"


def run() -> Iterator[Case]:
    usual = lab.read(data("gold/dwug_en"))
    yield from held_against_size(*map(measure, (lab.read(data("gold/surel")), usual, tenfold(usual))))


def tenfold(dataset: Dataset) -> Dataset:
    words = []
    for copy in range(5):
        for word in dataset.words:
            words.append(both := Word(f"{word.lemma}{copy}"))
            for half in "ab":
                both.usages += [replace(each, identifier=each.identifier + half) for each in word.usages]
                both.clusters |= {usage + half: sense for usage, sense in word.clusters.items()}
                both.judgments += [
                    replace(
                        j,
                        first=j.first + half,
                        second=j.second + half,
                        annotator=f"{j.annotator}{copy}{half}",
                    )
                    for j in word.judgments
                ]
    return Dataset(words)


def measure(dataset: Dataset) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        archive = Path(name, "study.zip")
        files = write_wug(dataset)
        archive.write_bytes(write_zip({path: files[path] for path in files if "instances" not in path}))
        lemmas = [word.lemma for word in dataset.words]
        steps = (_served(archive, lemmas), _commands(archive, lemmas), _python(archive))
        return {step: taken for each in steps for step, taken in each}


def _scores(lemmas: list[str], seed: int) -> str:
    draw = random.Random(seed).random
    return "".join(f"{lemma}\t{draw()}\n" for lemma in lemmas)


def _served(archive: Path, lemmas: list[str]) -> Iterator[tuple[str, float]]:
    with Installation(archive.parent / "served", postgres=None) as installed:
        visitor = Visitor(installed)
        upload = {"file": ("study.zip", archive.read_bytes())}
        yield "page: preview", seconds(lambda: visitor.submit("import/", {"preview": 1}, upload))
        yield "API: import", seconds(lambda: visitor.call("imports", data={"name": "study"}, files=upload))
        yield "API: freeze", seconds(lambda: visitor.call("studies/1/golds"))
        yield (
            "page: freeze again",
            seconds(lambda: visitor.submit("studies/1/golds/", {"averaging": "median"})),
        )
        for seed in range(RUNS):
            file = visitor.call("uploads", files={"file": ("scores.tsv", _scores(lemmas, seed))})["value"]
            launch = {"kind": "shift-upload", "study_id": 1, "settings": {"model": f"m{seed}", "file": file}}
            taken = seconds(partial(visitor.call, "runs", json=launch))
        yield "API: launch a run", taken
        visitor.await_runs()
        for page in PAGES:
            yield f"page /{page}", visitor.time(f"admin/{page}")
        for file in FILES:
            yield f"file /{file}", visitor.time(f"admin/{file}")
        for read in READS:
            yield f"API /{read}", visitor.time(f"api/{read}")
        yield "API: download the gold", seconds(lambda: visitor.get("api/golds/1/download"))
        for wanted in (3, 1):
            form = {"action": "wanted", "wanted": wanted}
            yield f"page: want {wanted} a pair", seconds(partial(visitor.submit, "studies/1/people/", form))
        yield "page: exclude someone", seconds(lambda: visitor.submit("studies/1/people/1/exclude/", {}))
        yield (
            "page: delete the study",
            seconds(lambda: visitor.submit("studies/1/delete/", {"name": "study"})),
        )


def _commands(archive: Path, lemmas: list[str]) -> Iterator[tuple[str, float]]:
    folder = archive.parent
    (folder / "scores.tsv").write_text(_scores(lemmas, 0), encoding="utf-8")
    with Installation(folder / "commands", postgres=None) as installed:
        in_installation(installed, "str(tiny_encoder('tiny'))", "tests.samples")
        for line in (
            "--help",
            "import ../study.zip --study study",
            "import ../study.zip --study study --add",
            "export study gold",
            "export study gold.jsonl",
            "export study gold.xlsx",
            "run shift-upload --study study --set model=m --set file=../scores.tsv --out report",
            *(f"run {kind} --study study {TINY} --out report" for kind in ("shift-contextual", "pair-score")),
            "leaderboard study",
            "backup ../backup.zip",
            "study delete study --yes",
            "restore ../backup.zip",
        ):
            yield f"usagelab {line.partition(' --set')[0]}", seconds(partial(installed.run, *line.split()))


def _python(archive: Path) -> Iterator[tuple[str, float]]:
    read = []
    yield "Python: read", seconds(lambda: read.append(lab.read(archive)))
    scores = {word.lemma: len(word.judgments) for word in read[0].words}
    for function in (lab.agreement, lab.change):
        yield f"Python: {function.__name__}", seconds(partial(function, read[0]))
    yield "Python: evaluate", seconds(partial(lab.evaluate, scores, read[0]))
