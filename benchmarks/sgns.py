"""Seconds to score the shift between two corpora, against stock gensim with the same settings and cores.

Both sides start from lemmas, train the default number of seeds, align, and score the shared words.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import joblib
import numpy as np
from gensim.models import Word2Vec
from gensim.models.word2vec import LineSentence
from scipy.linalg import orthogonal_procrustes

from benchmarks.harness.case import Case, seconds
from benchmarks.harness.corpora import corpus, excerpt, sentences, stored
from modeling.cache import FolderCache
from modeling.corpus import Corpus
from modeling.shift.measure import measure_shift
from modeling.shift.settings import SgnsSettings
from modeling.shift.sgns import Sgns

# A part of English Wikipedia, to keep the run to minutes.
GENERAL_WORDS = 2_000_000
SETTINGS = SgnsSettings()


def run() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        general = stored(
            excerpt(corpus("en_wikipedia").training_text(), 0, GENERAL_WORDS), "en", folder / "en"
        )
        cache = FolderCache(folder / "cache")
        for case, name in (("first run", "wind"), ("second domain, same general corpus", "dressage")):
            pair = general, corpus(name)
            files = [_lemma_file(side, folder / f"{number}.txt") for number, side in enumerate(pair)]
            ours = seconds(partial(measure_shift, *pair, SETTINGS, cache=cache))
            yield Case(f"{case} (s)", ours, seconds(partial(_stock_gensim, files)), lower_is_better=True)


def _lemma_file(side: Corpus, path: Path) -> tuple[Path, int]:
    """The file, and the number of words by which our side chooses its epochs."""
    text = side.training_text()
    path.write_text("\n".join(sentences(text)), encoding="utf-8")
    return path, len(text.frequent(SETTINGS.min_count).words)


def _stock_gensim(files: list[tuple[Path, int]]) -> list[np.ndarray]:
    model, cosines = Sgns(SETTINGS), []
    for seed in model.seeds:
        first, second = (
            Word2Vec(
                LineSentence(str(path)), **model.gensim_arguments(words, seed), workers=joblib.cpu_count()
            ).wv
            for path, words in files
        )
        shared = [word for word in first.index_to_key if word in second]
        source, target = (
            side.get_normed_vectors()[[side.get_index(w) for w in shared]] for side in (first, second)
        )
        rotation, _ = orthogonal_procrustes(source, target)
        cosines.append(np.sum((source @ rotation) * target, axis=1))
    return cosines
