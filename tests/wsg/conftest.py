from pathlib import Path

import pytest
import torch

from annotation.formats.errors import InputError
from benchmarks.harness.resources import find
from modeling.wsg.data.wordnet import WordNet
from tests.attempts import execute
from tests.shared_data import unavailable
from tests.wsg.runs import brown_text
from usagelab.corpora.resources import resource_add
from usagelab.corpora.services import corpus_create


@pytest.fixture(autouse=True, scope="package")
def one_thread():
    """These models are too small to gain from more, and busy threads slow the other test workers."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="package")
def resource():
    def located(name):
        try:
            return find(name)
        except InputError as error:
            return unavailable(str(error))

    return located


@pytest.fixture(scope="package")
def wordnet(resource):
    return WordNet(Path(resource("wordnet")))


@pytest.fixture(scope="package")
def brown(tmp_path_factory):
    file = tmp_path_factory.mktemp("brown") / "brown.tsv"
    file.write_bytes(brown_text())
    return file


@pytest.fixture
def corpus(runnable, brown, resource, monkeypatch):
    monkeypatch.setattr("usagelab.runs.tasks.run_task.apply_async", lambda *_, **__: None)
    resource_add("wordnet", Path(resource("wordnet")))
    execute(corpus_create("brown", {"files": [str(brown)], "language": "en", "analyser": "own"}, None).run)
