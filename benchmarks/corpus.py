"""Taking in 20M words with the default analyser, and answering from them.

The baselines are the project's limits (120 s, 1 GB, 200 ms), and for growth a tenth of the same text.
"""

import lzma
import multiprocessing
import resource
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.harness.case import Case, seconds
from benchmarks.harness.corpora import data
from modeling.corpus import Analysis, Corpus, analyse

# Frequent, ordinary, rare and absent.
WORDS = ("the", "plane", "dressage", "xqzzy")


def run() -> Iterator[Case]:
    whole = data("corpora/en_wikipedia.txt.xz")
    with tempfile.TemporaryDirectory() as scratch, lzma.open(whole) as file:
        folder, lines = Path(scratch), sum(1 for _ in file)
        file.seek(0)
        tenth = folder / "tenth.txt"
        with tenth.open("wb") as out:
            out.writelines(islice(file, lines // 10))
        # A fresh process for each, so that its peak memory is its own.
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            small, large = (
                pool.apply(_take_in, (path, folder / path.stem / "out")) for path in (tenth, whole)
            )
        stored = folder / whole.stem / "out"
        lookup = max(seconds(partial(_look_up, stored, word)) for word in WORDS)
    for time, megabytes, words, lemmas in (small, large):
        print(f"{words:,} words, {lemmas:,} lemmas: {time:.1f} s, {megabytes:.0f} MB")
    against = partial(Case, lower_is_better=True)
    yield against("analysis against its limit (s)", large[0], 120)
    yield against("peak memory against its limit (MB)", large[1], 1024)
    yield against(
        "open, count, 20 lines and 60 usages, slowest word, against the limit (ms)", 1000 * lookup, 200
    )
    yield against(
        "time a word, against a tenth of the text (µs)", *(1e6 * r[0] / r[2] for r in (large, small))
    )


def _take_in(path: Path, out: Path) -> tuple[float, float, int, int]:
    time = seconds(lambda: analyse([path], out, Analysis("en")))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    summary = Corpus(out).summary
    return time, peak, summary.words, summary.lemmas


def _look_up(folder: Path, word: str) -> None:
    corpus = Corpus(folder)
    corpus.count(word)
    corpus.concordance(word, 20)
    corpus.sample(word, 60)
