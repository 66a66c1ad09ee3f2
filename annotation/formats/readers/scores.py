"""A gold that is only a score for each word, such as SemEval's truth files."""

from pathlib import PurePosixPath

from annotation.formats.builder import Builder
from annotation.formats.errors import InputError
from annotation.formats.readers import Source
from annotation.formats.word_tables import SCORES_FILE, read_word_scores

NAME = "words and scores"


def recognises(source: Source) -> bool:
    return len(_files(source)) == 1


def read(source: Source, builder: Builder) -> None:
    (path,), options = _files(source), source.options
    try:
        builder.word_scores, builder.notes = read_word_scores(
            source.tree[path](), str(path), options.column, options.high_means_change
        )
    except InputError as error:  # this reader gets whatever no other has recognised
        hint = "It was read as words and scores, as it does not have the columns word and sentence."
        raise InputError(f"{error} {hint}") from None


def _files(source: Source) -> list[PurePosixPath]:
    return [path for path in source.tree if path.name == SCORES_FILE or len(source.tree) == 1]
