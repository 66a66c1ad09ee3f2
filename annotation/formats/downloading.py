"""Fetching a file from its publisher."""

from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

SECONDS_OF_SILENCE = 60
DOWNLOAD_ERRORS = (OSError, EOFError, HTTPException)


def download(url: str, file: Path, most_bytes: float = float("inf")) -> None:
    """Raises one of DOWNLOAD_ERRORS unless all of it arrives."""
    with urlopen(url, timeout=SECONDS_OF_SILENCE) as response, file.open("wb") as copy:
        while block := response.read(2**20):
            if copy.tell() + len(block) + (response.length or 0) > most_bytes:
                raise OSError(f"it has more than {most_bytes:,} bytes")
            copy.write(block)
        if response.length:
            raise EOFError("the connection closed early")
