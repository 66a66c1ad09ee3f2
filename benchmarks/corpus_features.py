"""Seconds for each feature of corpora through the command, the pages and Python, at three sizes.

The general corpus has 100,000, a million or ten million words of English Wikipedia, and the other corpus a
quarter as many. The largest size is held against twelve times the middle one's time.
"""

import lzma
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import usagelab.notebook as lab
from benchmarks.harness.case import Case, seconds
from benchmarks.harness.corpora import data
from benchmarks.harness.visitor import Visitor, held_against_size
from tests.installation import Installation

WORDS, CHARACTERS_OF_A_WORD = (10**5, 10**6, 10**7), 6.3
COMMANDS = [
    "corpus add general ../general.txt --language en",
    "corpus add domain ../domain.txt --language en",
    "corpus search state",
    "run shift-ppmi --set source=general --set target=domain --out shift",
    "run terms --set general=general --set domain=domain --set correction=ppmi --out terms",
    "sample state form play water --study study --source general --target domain --allow-rare",
]
PAGES = ["corpora/", "corpora/concordance/?word=state", "runs/3/", "runs/3/?q=sta", "runs/4/"]
FILES = ["admin/runs/4/figures/rankings.svg", "api/runs/4/files/report.html", "api/runs/4/files/terms.xlsx"]


def run() -> Iterator[Case]:
    with lzma.open(data("corpora/en_wikipedia.txt.xz"), "rt", encoding="utf-8") as file:
        text = file.read()
    yield from held_against_size(*(dict(measure(text, round(CHARACTERS_OF_A_WORD * each))) for each in WORDS))


def measure(text: str, size: int) -> Iterator[tuple[str, float]]:
    with tempfile.TemporaryDirectory() as name, Installation(Path(name, "home"), postgres=None) as installed:
        Path(name, "general.txt").write_text(text[:size], encoding="utf-8")
        Path(name, "domain.txt").write_text(text[-size // 4 :], encoding="utf-8")
        installed.run("study", "list")  # makes the database
        for line in COMMANDS:
            step = " ".join(line.split()[:3]).removesuffix(" --set")
            yield f"usagelab {step}", seconds(partial(installed.run, *line.split()))
        visitor = Visitor(installed)
        for page in PAGES:
            yield f"page /{page}", visitor.time(f"admin/{page}")
        for file in FILES:
            yield f"file /{file}", visitor.time(file)
        general, domain = (lab.Corpus(installed.home / f"files/runs/{run}/1") for run in (1, 2))
        yield "Python: ppmi", seconds(lambda: lab.ppmi(general, domain))
