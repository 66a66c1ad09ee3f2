"""Real corpora and judgments, which are not part of the repository."""

import os
from pathlib import Path

import pytest

ROOT = Path(os.environ.get("USAGELAB_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def unavailable(reason):
    """Skip the test, except in CI, where everything must run."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def real_data(relative):
    path = ROOT / relative
    if not path.exists():
        unavailable(f"needs {relative} under USAGELAB_TEST_DATA")
    return path
