from pathlib import Path

import pytest
import torch

from annotation.formats.errors import InputError
from benchmarks.harness.resources import find
from modeling.wsg.data.wordnet import WordNet
from tests.shared_data import unavailable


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
