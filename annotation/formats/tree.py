"""A folder and a zip, read and written alike."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

from annotation.formats.errors import InputError

MAX_BYTES = 1_000_000_000
MAX_FILES = 200_000
TABLE_SUFFIXES = {".csv", ".tsv"}

# Each table's path, and a function that reads it. A zip is never unpacked to disk.
Tree = dict[PurePosixPath, Callable[[], bytes]]


@contextmanager
def open_tree(source: Path) -> Iterator[Tree]:
    if source.is_dir():
        files = (path for path in source.rglob("*") if path.is_file())
        yield _tables([(f.relative_to(source).as_posix(), f.stat().st_size, f.read_bytes) for f in files])
        return
    try:
        archive = zipfile.ZipFile(source)
    except zipfile.BadZipFile as error:
        raise InputError(f"{source.name}: this zip is damaged or incomplete.") from error
    with archive:
        yield _tables([(_name(i), i.file_size, partial(_unpack, archive, i)) for i in archive.infolist()])


def _tables(entries: list[tuple[str, int, Callable[[], bytes]]]) -> Tree:
    tree: Tree = {}
    total = 0
    for name, size, read in sorted(entries, key=lambda entry: entry[0]):
        path = PurePosixPath(unicodedata.normalize("NFC", name))
        clutter = path.name.startswith("._") or {"__MACOSX", ".ipynb_checkpoints"} & set(path.parts)
        if path.suffix.lower() in TABLE_SUFFIXES and not clutter:
            if path in tree:
                raise InputError(f"{path}: there are two files of this name.")
            tree[path] = read
            total += size
    if total > MAX_BYTES or len(tree) > MAX_FILES:
        raise InputError(f"A dataset may have at most {MAX_FILES:,} tables and {MAX_BYTES:,} bytes unpacked.")
    return tree


def _name(entry: zipfile.ZipInfo) -> str:
    return entry.filename.replace("\\", "/")


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as packed:
            return packed.read(entry.file_size + 1)  # bounded, as the stated size may be a lie
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{entry.filename}: cannot be unpacked. Is the zip damaged or encrypted?") from error


def write_folder(files: Mapping[str, str], folder: Path) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")


def write_zip(files: Mapping[str, str]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED, 3)
    return buffer.getvalue()
