"""A server that the test starts, and that answers as Zenodo does."""

import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from annotation.formats.tree import write_zip
from tests import samples

RECORD, ARCHIVE = "api/records/5784569", "records/5784569/files/surel.zip"


@pytest.fixture
def zenodo(tmp_path, monkeypatch):
    """The folder that it serves."""
    files = samples.files(judged=True).items()
    archive = write_zip(
        {f"surel/{name}": text.replace("era-1850", "1").replace("era-1990", "2") for name, text in files}
    )
    record = {
        "metadata": {"title": "A stand-in", "license": {"id": "cc0-1.0"}, "creators": [{"name": "A model"}]},
        "files": [{"key": "surel.zip", "checksum": f"md5:{hashlib.md5(archive).hexdigest()}"}],
    }
    for name, content in {RECORD: json.dumps(record).encode(), ARCHIVE: archive}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(content)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("USAGELAB_ZENODO_URL", f"http://127.0.0.1:{server.server_port}")
        yield tmp_path
        server.shutdown()
