"""From whatever a researcher points at to a dataset."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from annotation.formats.builder import MOST_PROBLEMS, Builder, TooManyProblemsError
from annotation.formats.dataset import Dataset, Word
from annotation.formats.errors import BadRowsError, InputError
from annotation.formats.readers import (
    Options,
    Reader,
    Source,
    comedi,
    durel,
    json_lines,
    phitag,
    scores,
    spreadsheet,
    wic,
    wug,
)
from annotation.formats.tree import Tree, open_tree, tree_of

MAX_WORD_TABLE_BYTES = 50_000_000
# The first that recognises the files reads them.
READERS: tuple[Reader, ...] = (phitag, comedi, wug, durel, wic, json_lines, spreadsheet, scores)


@dataclass(frozen=True)
class Reading:
    # The reader's name.
    form: str
    # Without the rows that are bad.
    dataset: Dataset
    problems: list[str]
    # The lemma and identifier of each usage whose highlight should be checked.
    doubtful: set[tuple[str, str]]

    def checked(self) -> Dataset:
        if self.problems:
            raise BadRowsError(self.problems)
        return self.dataset


def read_dataset(
    source: Path, column: str = "", high_means_change: bool | None = None, language: str = ""
) -> Dataset:
    """A file, folder or zip in any form that has a reader. Raises InputError if any row is bad."""
    return read_path(source, Options(language, column, high_means_change)).checked()


def read_path(path: Path, options: Options, known: Iterable[Word] = ()) -> Reading:
    """`known` are the words of the study that the files will be added to."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    many = path.is_dir() or path.suffix.lower() == ".zip"
    with open_tree(path) if many else nullcontext(tree_of([path, *wic.files_beside(path)])) as tree:
        return read_tree(tree, options, known)


def read_tree(tree: Tree, options: Options, known: Iterable[Word] = ()) -> Reading:
    source = Source(tree, options)
    reader = next((each for each in READERS if each.recognises(source)), None)
    if reader is None:
        raise InputError(
            "No dataset was found. Expected a uses.csv for each word, a table with the columns word and "
            "sentence, or one file of words and scores."
        )
    return _build(reader.NAME, partial(reader.read, source), known)


def read_judgments(judgments: Iterable[json_lines.JudgmentLine], known: Iterable[Word]) -> Reading:
    """Judgments that a script sends for the usages of `known`. They are numbered as lines, from 1."""
    add = partial(json_lines.add_lines, "The list", list(enumerate(judgments, 1)))
    return _build(json_lines.NAME, add, known)


def _build(form: str, read: Callable[[Builder], None], known: Iterable[Word]) -> Reading:
    builder = Builder(known)
    try:
        read(builder)
    except TooManyProblemsError:
        builder.problems.append(f"Reading stopped after {MOST_PROBLEMS:,} problems.")
    if not builder.words and not builder.word_scores and not builder.problems:
        raise InputError("The tables have a header but no rows.")
    return Reading(form, builder.dataset(), builder.problems, builder.doubtful)


def read_word_table(source: Path) -> bytes:
    if source.stat().st_size > MAX_WORD_TABLE_BYTES:
        raise InputError(f"{source.name}: a table of words may have at most {MAX_WORD_TABLE_BYTES:,} bytes.")
    return source.read_bytes()
