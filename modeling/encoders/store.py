"""What an encoder computed for each window, kept in one file so that it is computed once."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor

from modeling.encoders.windows import Window


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


class Store:
    """`origin` must name all that a tensor depends on but its window: weights, layers and precision."""

    def __init__(self, file: Path, origin: str, dtype: torch.dtype) -> None:
        self.origin, self.dtype, self.added = origin, dtype, 0
        self._database = sqlite3.connect(file)
        self._database.execute("CREATE TABLE IF NOT EXISTS tensors (key TEXT PRIMARY KEY, content BLOB)")

    def missing(self, windows: Sequence[Window]) -> list[Window]:
        """Each of them once."""
        distinct = {self._key(window): window for window in windows}
        query = "SELECT 1 FROM tensors WHERE key = ?"
        return [each for key, each in distinct.items() if not self._database.execute(query, [key]).fetchone()]

    def add(self, windows: Sequence[Window], tensors: Iterable[Tensor]) -> None:
        contents = (each.to("cpu", self.dtype).flatten().view(torch.uint8).numpy().data for each in tensors)
        with self._database:
            rows = zip(map(self._key, windows), contents, strict=True)
            self._database.executemany("INSERT OR REPLACE INTO tensors VALUES (?, ?)", rows)
        self.added += len(windows)

    def read(self, windows: Sequence[Window]) -> Tensor:
        """Flat, one after another."""
        query, content = "SELECT content FROM tensors WHERE key = ?", bytearray()
        for window in windows:
            content += self._database.execute(query, [self._key(window)]).fetchone()[0]
        return torch.frombuffer(content, dtype=self.dtype)

    def close(self) -> None:
        self._database.close()

    def _key(self, window: Window) -> str:
        return digest(self.origin, window.tokens, window.target)
