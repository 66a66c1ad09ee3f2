"""A stored corpus: counts, concordances and samples, read from memory-mapped files."""

import re
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotation.formats.dataset import Span
from annotation.formats.text import clean_word
from modeling.corpus import layout, senses
from modeling.corpus.layout import Status
from modeling.corpus.passage import Passage
from modeling.corpus.summary import CorpusSummary
from modeling.corpus.training_text import TrainingText
from modeling.corpus.vocabulary import POS_SUFFIX, Vocabulary, WordCount

WORDS_PER_SCAN = 2**20
# Each becomes one space in a context, so that it fits a cell of a tab-separated file and no offset moves.
LAYOUT_CHARACTER = re.compile("[\x00-\x1f\x85\u2028\u2029]")


@dataclass(frozen=True)
class Occurrence:
    """Spans count code points in `context`."""

    # The same whenever the same text is analysed the same way. It does not name the corpus.
    identifier: str
    lemma: str
    context: str
    # Two for a verb and its separated particle, in the order of the text.
    spans: tuple[Span, ...]
    sentence: Span
    tag: str
    file: str
    # The line of `file` on which the paragraph starts.
    line: int


class Corpus:
    """Methods that take a `word` find its lemma as `find_lemma` does."""

    def __init__(self, folder: Path | str) -> None:
        folder = Path(folder)
        self.summary = CorpusSummary.load(folder)
        self.vocabulary = Vocabulary(folder / layout.VOCABULARY)
        self._text = _table(folder / layout.TEXT, np.dtype("u1"))
        self._sentences = _table(folder / layout.SENTENCES, layout.SENTENCE_ROW)
        self._lemmas = _table(folder / layout.LEMMAS, layout.LEMMA_ROW)
        self._words = _table(folder / layout.WORDS, layout.WORD_ROW)
        self._particles = _table(folder / layout.PARTICLES, layout.PARTICLE_ROW)
        self._senses = folder / layout.SENSES

    def count(self, word: str, *, exact: bool = False) -> WordCount:
        """All zero for a word that is not here."""
        entry = self._entry(word, exact)
        return entry[1] if entry else WordCount(clean_word(word))

    def concordance(
        self, word: str, limit: int = 20, offset: int = 0, *, exact: bool = False
    ) -> list[Occurrence]:
        """Every occurrence in the order of the text, a page at a time, each in its own sentence."""
        if not (entry := self._entry(word, exact)):
            return []
        number, count = entry
        positions = self._positions(number, min(offset + limit, count.total))[offset : offset + limit]
        return [self._occurrence(count.lemma, position, 0) for position in positions.tolist()]

    def sample(
        self, word: str, size: int, seed: int = 0, neighbours: int = 1, *, exact: bool = False
    ) -> list[Occurrence]:
        """Up to `size` occurrences from outside repeated sentences, with `neighbours` sentences on each side.

        With the same seed, a larger sample starts with the smaller one.
        """
        if not (entry := self._entry(word, exact)):
            return []
        number, count = entry
        positions = self._positions(number, count.total)
        random = np.random.default_rng([seed, zlib.crc32(count.lemma.encode())])
        found: list[Occurrence] = []
        for position in map(int, random.permutation(positions)):
            if len(found) >= size:
                break
            if self._sentences["status"][self._sentence_of(position)] != Status.REPEAT:
                found.append(self._occurrence(count.lemma, position, neighbours))
        return found

    def examples(self, lemmas: Sequence[str]) -> list[Occurrence]:
        """One for each of these exact lemmas, in one pass: its first in running text, or else its first."""
        size = len(self._lemmas)
        aside = ~self._in_running_text()
        first = np.full(self.summary.lemmas, 2 * size)
        for start in range(0, size, WORDS_PER_SCAN):
            positions = np.arange(start, min(start + WORDS_PER_SCAN, size))
            np.minimum.at(first, self._lemmas[positions], positions + size * aside[positions])
        number = {lemma: number for number, lemma in enumerate(self.vocabulary.lemmas())}
        return [self._occurrence(lemma, int(first[number[lemma]] % size), 0) for lemma in lemmas]

    def training_text(self) -> TrainingText:
        """The running text, without function words where there are tags."""
        everything = TrainingText(self.vocabulary.lemmas(), self._lemmas, np.diff(self._sentences["word"]))
        return everything.keep_words(self._in_running_text() & (self._words["tag"] != layout.FUNCTION_WORD))

    def running_sentences(self) -> list[str]:
        """Without headings, fragments and repeats."""
        return list(
            map(self._sentence_text, np.flatnonzero(self._sentences["status"][:-1] == Status.TEXT).tolist())
        )

    @property
    def has_senses(self) -> bool:
        return self._senses.exists() and self._senses.stat().st_size > 0

    def sense_tagged(self) -> list[Passage]:
        """The sentences in which the files gave a word a sense."""
        lines = self._senses.read_bytes().splitlines() if self.has_senses else []
        return list(map(senses.from_line, lines))

    def _in_running_text(self) -> np.ndarray:
        """(words,)"""
        return np.repeat(self._sentences["status"][:-1] == Status.TEXT, np.diff(self._sentences["word"]))

    def _entry(self, word: str, exact: bool) -> tuple[int, WordCount] | None:
        lemma = word if exact else find_lemma(word, [self])
        return self.vocabulary.entry(lemma) if lemma else None

    def _positions(self, number: int, wanted: int) -> np.ndarray:
        """At least the lemma's first `wanted` places. A scan needs no index and reads 4 bytes a word."""
        found = [np.zeros(0, np.int64)]
        for start in range(0, len(self._lemmas), WORDS_PER_SCAN):
            if wanted <= 0:
                break
            found.append(start + np.flatnonzero(self._lemmas[start : start + WORDS_PER_SCAN] == number))
            wanted -= len(found[-1])
        return np.concatenate(found)

    def _sentence_of(self, position: int) -> int:
        # np.searchsorted would first copy the whole column.
        return bisect_right(self._sentences["word"], position) - 1

    def _sentence_text(self, sentence: int) -> str:
        start, end = self._sentences["byte"][sentence : sentence + 2]
        return LAYOUT_CHARACTER.sub(" ", self._text[start : end - 1].tobytes().decode())

    def _occurrence(self, lemma: str, position: int, neighbours: int) -> Occurrence:
        sentence = self._sentence_of(position)
        row, word = self._sentences[sentence], self._words[position]
        around = [
            other
            for other in range(
                max(sentence - neighbours, 0), min(sentence + neighbours + 1, len(self._sentences))
            )
            if self._sentences["document"][other] == row["document"]
        ]
        texts = [self._sentence_text(other) for other in around]
        own = around.index(sentence)
        start = sum(len(text) + 1 for text in texts[:own])
        parts = [word]
        particle = bisect_left(self._particles["word"], position)
        if particle < len(self._particles) and self._particles["word"][particle] == position:
            parts.append(self._particles[particle])
        return Occurrence(
            identifier=f"{self.summary.content_hash[:12]}-{position}",
            lemma=lemma,
            context=" ".join(texts),
            spans=tuple(sorted((start + int(part["start"]), start + int(part["end"])) for part in parts)),
            sentence=(start, start + len(texts[own])),
            tag=layout.TAGS[word["tag"]],
            file=self.summary.files[row["file"]].name,
            line=int(row["line"]),
        )


def find_lemma(word: str, corpora: Sequence[Corpus]) -> str | None:
    """The one lemma that a typed word stands for in these corpora, if there is one.

    In order: the word itself; the word without an ending such as `_nn`; the lemma that this form mostly has;
    the only lemma that differs from it in letter case or such an ending. To compare corpora, look the word
    up in both at once and then use `exact=True`, or `Essen` in one could be set against `essen` in the other.
    """
    word = clean_word(word)
    bare = POS_SUFFIX.sub("", word)
    spellings = {lemma for corpus in corpora for lemma in corpus.vocabulary.spellings(word)}
    for candidate in (word, bare):
        if candidate in spellings:
            return candidate
    if bare != word:
        # `plane_nn` may stand for `Plane`, but never for `plane_vb`.
        spellings = {lemma for lemma in spellings if lemma.casefold() in (word.casefold(), bare.casefold())}
    if len(spellings) > 1:
        return None
    # The form comes first: where the text mostly reads `aids` as `aid`, it does not stand for `AIDS`.
    by_form = {lemma for corpus in corpora if (lemma := corpus.vocabulary.lemma_of(bare))}
    return by_form.pop() if len(by_form) == 1 else next(iter(spellings), None)


def _table(path: Path, row: np.dtype) -> np.ndarray:
    # An empty file cannot be mapped.
    return np.asarray(np.memmap(path, row, mode="r")) if path.stat().st_size else np.zeros(0, row)
