"""Redis, an S3 server and a small disk, each of the test's own and on loopback."""

import os
import random
import shutil
import signal
import socket
import subprocess
import uuid
from contextlib import contextmanager, suppress

import boto3
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.installation import wait_for
from tests.shared_data import unavailable

KEYS = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test-secret"}


def program(name, source):
    return shutil.which(name) or unavailable(f"needs {name} on the PATH, from {source}")


def free_ports(count):
    """Below the range that the system hands out, so that none is taken while its server restarts."""
    ports, chance = set(), random.SystemRandom()
    while len(ports) < count:
        with suppress(OSError), socket.create_server(("127.0.0.1", chance.randrange(10_000, 30_000))) as free:
            ports.add(free.getsockname()[1])
    return list(ports)


class Process:
    """In a process group of its own, with its output in a file."""

    def __init__(self, command, folder, env=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.command, self.folder, self.env = list(map(str, command)), folder, env
        self.log = folder.with_suffix(".log")
        self.start()

    def start(self):
        with self.log.open("a") as output:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self.env,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def send(self, number):
        self.process.send_signal(number)

    def kill(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def wait_until(self, condition):
        wait_for(lambda: self.process.poll() is not None or condition())
        assert self.process.poll() is None, self.log.read_text()


class Redis(Process):
    def __init__(self, folder, options=("--save", "")):
        [self.port] = free_ports(1)
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis("127.0.0.1", self.port)
        server = program("redis-server", "Debian's redis-server")
        super().__init__([server, *options, "--bind", "127.0.0.1", "--port", self.port], folder)

    def start(self):
        super().start()
        self.wait_until(lambda: listens(self.port))


class S3(Process):
    def __init__(self, folder):
        names = [
            f"-{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        ]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.url = f"http://127.0.0.1:{ports['-s3.port']}"
        command = [program("weed", "conda-forge's seaweedfs"), "server", "-s3", "-dir=.", "-ip=127.0.0.1"]
        command += ["-master.peers=none", "-master.telemetry=false", "-s3.port.iceberg=0", "-volume.max=100"]
        command += ["-master.volumeSizeLimitMB=64", "-volume.minFreeSpace=100MiB"]
        super().__init__(
            command + [f"{name}={port}" for name, port in ports.items()], folder, os.environ | KEYS
        )
        self.client = boto3.client(
            "s3",
            endpoint_url=self.url,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}),
            **{name.lower(): value for name, value in KEYS.items()},
        )
        self.wait_until(self._answers)

    def _answers(self):
        with suppress(BotoCoreError, ClientError):
            return self.client.list_buckets()

    def bucket(self):
        """The variables for a new, empty one."""
        name = f"test-{uuid.uuid4().hex}"
        self.client.create_bucket(Bucket=name)
        return KEYS | {
            "USAGELAB_S3_BUCKET": name,
            "AWS_ENDPOINT_URL": self.url,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def files(self, bucket, prefix):
        listed = self.client.list_objects_v2(Bucket=bucket, Prefix=prefix).get("Contents", [])
        return {
            each["Key"].removeprefix(prefix): self.client.get_object(Bucket=bucket, Key=each["Key"])[
                "Body"
            ].read()
            for each in listed
        }


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir(parents=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        unavailable("needs root on Linux, to mount a small disk")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder):
    """Returns the file that takes all the room."""
    with suppress(OSError), (folder / "filler").open("wb", buffering=0) as file:
        for _ in range(2**12):
            file.write(bytes(2**16))
    assert shutil.disk_usage(folder).free == 0
    return folder / "filler"
