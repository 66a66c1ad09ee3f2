"""One module for each form that a dataset comes in."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Protocol

from annotation.formats.builder import Builder
from annotation.formats.tables import Sheet, read_sheets
from annotation.formats.tree import Tree


@dataclass(frozen=True)
class Options:
    # Lets a spreadsheet's target be found in an inflected form.
    language: str = ""
    # For a word-and-score file.
    column: str = ""
    high_means_change: bool | None = None

    @classmethod
    def given(cls, language: str, column: str, change: str | None) -> "Options":
        """As a form or command takes them: much change is a `high` or a `low` score."""
        return cls(language, column, change == "high" if change else None)


@dataclass(frozen=True)
class Source:
    tree: Tree
    options: Options

    def sheets(self, path: PurePosixPath) -> list[Sheet]:
        return read_sheets(self.tree[path](), str(path))

    def named(self, *stems: str) -> list[PurePosixPath]:
        return [path for path in self.tree if path.stem.lower() in stems]

    def each(self, paths: list[PurePosixPath], builder: Builder) -> Iterator[tuple[PurePosixPath, Sheet]]:
        """The first sheet of each file. One that is no table is reported and passed over."""
        for path in paths:
            with builder.reporting():
                yield path, self.sheets(path)[0]


class Reader(Protocol):
    """A module is a reader if it has these three. List it in `reading.READERS`."""

    NAME: str

    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source, builder: Builder) -> None:
        """Hand every row to the builder. Raise InputError only if nothing can be read."""
