"""The process that does one attempt of a run: `python -m usagelab.runs.child RUN ATTEMPT`."""

import logging
import os
import signal
import sys
import threading

from usagelab.home import setup


def _end_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    setup()
    logging.basicConfig(format="%(asctime)s  %(message)s", datefmt="%H:%M:%S", force=True)
    for package in ("usagelab", "modeling", "annotation"):
        logging.getLogger(package).setLevel(logging.INFO)

    from usagelab.runs.execution import run_execute

    run_execute(int(sys.argv[1]), int(sys.argv[2]))


if __name__ == "__main__":
    main()
