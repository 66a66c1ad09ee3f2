"""usagelab worker."""

import logging
import os
import platform
import signal
import sys

import click

from annotation.formats.errors import InputError
from usagelab.celery import app
from usagelab.workers.worker import devices_here, working


@click.command("worker")
@click.option("--queues", default="cpu,gpu", show_default=True, help="Runs that can use a GPU go to gpu.")
@click.option("--name", default=platform.node, help="What the panel calls it. [default: the machine's name]")
def start_worker(queues: str, name: str) -> None:
    """Start a Celery worker. It does one run at a time on the processor, and one on each GPU."""
    names = sorted({each.strip() for each in queues.split(",")})
    if not set(names) <= {"cpu", "gpu"}:
        raise InputError("--queues takes cpu, gpu or both.")
    options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    options += [f"--queues={','.join(names)}", f"--hostname=usagelab-{os.getpid()}@%h"]
    logging.captureWarnings(True)
    os.environ["CELERY_SKIP_CHECKS"] = "true"  # they would import every page
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # until Celery has started, and handles it
    with working(devices_here(name, names)):
        app.worker_main(["--quiet", "worker", *options])
