"""Skip-gram with negative sampling, compared after an orthogonal Procrustes rotation."""

import math
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import gensim
import numpy as np
from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from sklearn.preprocessing import normalize

from modeling.corpus.training_text import TrainingText
from modeling.shift.procrustes import aligned_cosines
from modeling.shift.settings import SgnsSettings
from modeling.shift.space import Space

# A small corpus is passed over until the model has seen about this many words.
WORDS_TO_SEE = 3_000_000
FEWEST_EPOCHS, MOST_EPOCHS = 5, 20


class Sgns:
    name = "SGNS"

    def __init__(self, settings: SgnsSettings) -> None:
        self.seeds: Sequence[int] = range(settings.seed, settings.seed + settings.seeds)
        self._settings = settings

    def gensim_arguments(self, words: int, seed: int) -> dict[str, int | float]:
        """For a corpus of this many words."""
        settings = self._settings
        return {
            "sg": 1,
            "vector_size": settings.dimensions,
            "window": settings.window,
            "negative": settings.negatives,
            "sample": settings.subsampling,
            "min_count": settings.min_count,
            "epochs": settings.epochs
            or min(max(math.ceil(WORDS_TO_SEE / words), FEWEST_EPOCHS), MOST_EPOCHS),
            "seed": seed,
            "alpha": settings.learning_rate,
        }

    def recipe(self, text: TrainingText, seed: int) -> str:
        return f"gensim {gensim.__version__} {self.gensim_arguments(len(text.words), seed)}"

    def train(self, text: TrainingText, seed: int, advance: Callable[[float], None]) -> Space:
        # gensim repeats a seed only with one worker. The cores are filled by training several spaces at once.
        model = Word2Vec(**self.gensim_arguments(len(text.words), seed), workers=1)
        # Words go to gensim as numbers of one width, which NumPy writes without a loop over the words.
        width = len(str(len(text.lemmas)))
        codes = [f"{number:0{width}}" for number in range(len(text.lemmas))]
        model.build_vocab_from_freq(dict(zip(codes, text.counts.tolist(), strict=True)))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "sentences.txt"
            _write_shuffled(text, codes, seed, path)
            model.train(
                corpus_file=str(path),
                total_words=len(text.words),
                epochs=model.epochs,
                callbacks=[_EpochCounter(advance)],
            )
        return Space(text.lemmas, text.counts, normalize(model.wv[codes]))

    def cosines(self, source: Space, target: Space, lemmas: Sequence[str]) -> np.ndarray:
        return aligned_cosines(source, target, lemmas)


def _write_shuffled(text: TrainingText, codes: list[str], seed: int, path: Path) -> None:
    """In the order of the corpus, the last documents would leave the strongest mark on the vectors."""
    spelled = np.frombuffer("".join(code + " " for code in codes).encode(), np.uint8).reshape(len(codes), -1)
    with path.open("wb") as file:
        for batch in text.batches(np.random.default_rng(seed).permutation(len(text.lengths))):
            characters = spelled[batch.words]  # (words, width + 1)
            characters[batch.starts[1:] - 1, -1] = ord("\n")
            file.write(characters.data)


class _EpochCounter(CallbackAny2Vec):
    def __init__(self, advance: Callable[[float], None]) -> None:
        self._advance = advance
        self._epochs = 0

    def on_epoch_end(self, model: Word2Vec) -> None:
        self._epochs += 1
        self._advance(self._epochs / model.epochs)
