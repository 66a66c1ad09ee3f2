from contextlib import ExitStack

import pytest

from annotation.formats.errors import InputError
from benchmarks.harness.postgres import cluster
from tests.installation import Installation
from tests.lab.lab import SharedLab
from tests.lab.servers import S3, Redis, free_ports
from tests.shared_data import unavailable


@pytest.fixture(scope="session")
def postgres():
    with ExitStack() as stack:
        try:
            server = stack.enter_context(cluster(*free_ports(1)))
        except InputError as error:
            unavailable(f"{error} Debian's postgresql has it.")
        yield server


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    server = Redis(tmp_path_factory.mktemp("redis"))
    yield server
    server.kill()


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    server = S3(tmp_path_factory.mktemp("s3"))
    yield server
    server.kill()


@pytest.fixture(scope="session")
def shared_lab(postgres, redis, s3, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with Installation(folder / "web", postgres=postgres.url) as web:
        web.env |= s3.bucket() | {"REDIS_URL": redis.url}
        yield SharedLab(web, folder, s3)


@pytest.fixture
def lab(shared_lab):
    """With no worker and no active run."""
    yield shared_lab
    shared_lab.stop_workers()
    shared_lab.sql("DELETE FROM workers_device")
    shared_lab.sql("UPDATE runs_run SET state = 'cancelled' WHERE state IN ('queued', 'running')")
