"""A corpus's lemmas and forms, in a small SQLite file so that one word is found without loading the rest."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotation.formats.text import clean_word

# The endings by which gold data marks a lemma's part of speech, as in plane_nn.
POS_SUFFIX = re.compile(r"(?<=.)_(nn|vb|vv|jj|rb|n|v|a|noun|verb|adj|adv)$", re.IGNORECASE)

SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE lemmas (
        number INTEGER PRIMARY KEY, key TEXT, lemma TEXT,
        total INTEGER, usable INTEGER, training INTEGER, tag TEXT
    );
    CREATE TABLE forms (form TEXT PRIMARY KEY, number INTEGER) WITHOUT ROWID;
"""
COUNT_COLUMNS = "lemma, total, usable, training, tag"


@dataclass(frozen=True, slots=True)
class WordCount:
    lemma: str
    total: int = 0
    # Outside repeated sentences: what a sample draws from.
    usable: int = 0
    # In running text, as a content word where there are tags: what a model sees.
    training: int = 0
    # The most frequent part of speech; empty in a corpus with no tags.
    tag: str = ""


def search_key(word: str) -> str:
    return POS_SUFFIX.sub("", clean_word(word)).casefold()


def write_vocabulary(path: Path, counts: Iterable[WordCount], forms: Iterable[tuple[str, int]]) -> None:
    """`counts` come in the order of the lemma numbers. Of a form's lemma numbers, the first is kept."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA)
        rows = (
            (number, search_key(word.lemma), word.lemma, word.total, word.usable, word.training, word.tag)
            for number, word in enumerate(counts)
        )
        database.executemany("INSERT INTO lemmas VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        database.executemany("INSERT OR IGNORE INTO forms VALUES (?, ?)", forms)
        database.execute("CREATE INDEX by_key ON lemmas (key)")


class Vocabulary:
    def __init__(self, path: Path) -> None:
        self._uri = f"{path.resolve().as_uri()}?immutable=1"

    def entry(self, lemma: str) -> tuple[int, WordCount] | None:
        """The number and the counts of exactly this lemma."""
        query = f"SELECT number, {COUNT_COLUMNS} FROM lemmas WHERE key = ? AND lemma = ?"
        rows = self._rows(query, search_key(lemma), lemma)
        return (rows[0][0], WordCount(*rows[0][1:])) if rows else None

    def spellings(self, word: str) -> list[str]:
        """The lemmas that differ from the word only in letter case or a part-of-speech ending."""
        return [lemma for (lemma,) in self._rows("SELECT lemma FROM lemmas WHERE key = ?", search_key(word))]

    def lemma_of(self, form: str) -> str | None:
        """The lemma that the analyser most often gave this form, in whatever letter case."""
        query = "SELECT lemma FROM forms JOIN lemmas USING (number) WHERE form = ?"
        rows = self._rows(query, clean_word(form).casefold())
        return rows[0][0] if rows else None

    def lemmas(self) -> list[str]:
        """In the order of their numbers."""
        return [lemma for (lemma,) in self._rows("SELECT lemma FROM lemmas ORDER BY number")]

    def counts(self, at_least: int = 0) -> list[WordCount]:
        query = f"SELECT {COUNT_COLUMNS} FROM lemmas WHERE total >= ? ORDER BY number"
        return [WordCount(*row) for row in self._rows(query, at_least)]

    def most_frequent(self, limit: int) -> list[WordCount]:
        query = f"SELECT {COUNT_COLUMNS} FROM lemmas ORDER BY total DESC, number LIMIT ?"
        return [WordCount(*row) for row in self._rows(query, limit)]

    def _rows(self, query: str, *values: str | int) -> list[Any]:
        # A connection for each query, so that threads can share a corpus and nothing needs closing.
        with closing(sqlite3.connect(self._uri, uri=True)) as database:
            return database.execute(query, values).fetchall()
