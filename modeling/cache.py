"""Where trained spaces, vectors and parses are kept for later runs."""

import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


class Cache(Protocol):
    """A key is a safe file name. No other thread than the caller's uses it."""

    def get(self, key: str, destination: Path) -> bool:
        """Copy the file kept under the key to `destination`, and say whether there was one."""

    def put(self, key: str, file: Path) -> None:
        """Keep a copy. A reader must never see half of it."""


@dataclass(frozen=True)
class FolderCache:
    folder: Path

    def get(self, key: str, destination: Path) -> bool:
        try:
            shutil.copyfile(self.folder / key, destination)
        except FileNotFoundError:
            return False
        return True

    def put(self, key: str, file: Path) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        unfinished = self.folder / f"{key}.{uuid.uuid4().hex}.part"
        shutil.copyfile(file, unfinished)
        unfinished.replace(self.folder / key)
