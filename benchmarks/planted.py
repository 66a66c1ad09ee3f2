"""Planted shifts and the shuffle control, on random halves of 3M words of English Wikipedia.

The default settings were chosen on German text, so this is held-out data.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness.case import Case
from benchmarks.harness.corpora import SPACES, corpus, excerpt, stored
from benchmarks.harness.planting import plant
from modeling.shift.measure import measure_shift
from modeling.shift.settings import PpmiSettings, SgnsSettings

WORDS = 3_000_000
MERGES = 40
SHUFFLES = 5


def run() -> Iterator[Case]:
    random = np.random.default_rng(0)
    text = excerpt(corpus("en_wikipedia").training_text(), 0, WORDS)
    in_source = random.random(len(text.lengths)) < 0.5
    halves = text.keep_sentences(in_source), text.keep_sentences(~in_source)
    merged, planted = plant(*halves, [0.5] * MERGES, random)
    with tempfile.TemporaryDirectory() as scratch:
        source, unshifted, shifted = (
            stored(half, "en", Path(scratch) / str(number)) for number, half in enumerate((*halves, merged))
        )
        for kind in (SgnsSettings, PpmiSettings):
            result = measure_shift(source, shifted, kind(), cache=SPACES)
            ranks = np.flatnonzero([word.lemma in planted for word in result.words]) + 1
            tops = 100 * ranks / len(result.words)
            print(f"{result.model}: {np.sum(tops <= 5)} of {MERGES} in the top 5% of {len(result.words):,}")
            yield Case(
                f"{result.model}, median rank of a merge against the aim (%)", np.median(tops), 5, True
            )

            null = measure_shift(source, unshifted, kind(shuffles=SHUFFLES), cache=SPACES)
            controls = [word.control for word in null.words if word.control]
            excess = [control.excess for control in controls]
            print(
                f"{null.model}, unshifted: score {np.mean([word.score for word in null.words]):.4f}, "
                f"excess {np.mean(excess):.4f} (SD {np.std(excess):.4f}), "
                f"drift {np.mean([control.drift for control in controls]):.1%}"
            )
            passing = 100 * np.mean([control.passes for control in controls])
            yield Case(
                f"{null.model}, unshifted words that pass, against the nominal rate (%)", passing, 5, True
            )
