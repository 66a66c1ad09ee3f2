"""From whatever a researcher points at to a dataset."""

from pathlib import Path

from annotation.formats.dataset import Dataset
from annotation.formats.errors import InputError
from annotation.formats.tree import open_tree
from annotation.formats.word_tables import SCORES_FILE, read_word_scores
from annotation.formats.wug_reader import holds_wug, read_wug

MAX_WORD_TABLE_BYTES = 50_000_000


def read_dataset(source: Path, column: str = "", high_means_change: bool | None = None) -> Dataset:
    """A folder or zip in the WUG layout, or a word-and-score file, to which the options apply."""
    if not source.exists():
        raise InputError(f"{source}: there is no such file or folder.")
    if source.is_dir() or source.suffix.lower() == ".zip":
        with open_tree(source) as tree:
            scores = [path for path in tree if path.name == SCORES_FILE]
            if holds_wug(tree) or len(scores) != 1:
                return read_wug(tree)
            data, name = tree[scores[0]](), str(scores[0])
    elif source.stem.lower() in ("uses", "judgments", "instances"):
        raise InputError(f"{source.name} is one file of a dataset. Import the whole folder, or a zip of it.")
    else:
        data, name = read_word_table(source), source.name
    word_scores, notes = read_word_scores(data, name, column, high_means_change)
    return Dataset(word_scores=word_scores, notes=notes)


def read_word_table(source: Path) -> bytes:
    if source.stat().st_size > MAX_WORD_TABLE_BYTES:
        raise InputError(f"{source.name}: a table of words may have at most {MAX_WORD_TABLE_BYTES:,} bytes.")
    return source.read_bytes()
