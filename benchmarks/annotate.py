"""Judgments a second from 8 annotators who never pause, against Label Studio on the same PostgreSQL.

A cycle stores one judgment and has the next pair ready. On a 2-core machine both servers are gunicorn with 2
processes of 4 threads. Label Studio is installed into the benchmarks' folder on first use.
"""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.harness.case import Case
from benchmarks.harness.label_studio import label_studio
from benchmarks.harness.postgres import postgres
from tests.crowd import Annotator, in_installation
from tests.installation import Installation

ANNOTATORS, WANTED, PAIRS, MANY_PAIRS = 8, 3, 45_000, 1_000_000
WARM_UP, SECONDS = 3, 12
NETWORK_DELAY_MS = 300
# From the key event to the frame after the passages have changed.
WATCH_KEYS = """() => {
  window.waits = [];
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const record = () => waits.push(performance.now() - pressed);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(record)))
    .observe(document.querySelector(".passage"), { childList: true });
}"""


def run() -> Iterator[Case]:
    with postgres() as database:
        with label_studio(database, PAIRS, ANNOTATORS, WANTED) as steps:
            peer_rate, peer_p95 = _measure(steps)
        with _usagelab(database, PAIRS) as (installation, made):
            rate, p95 = _ours(installation, made)
            yield Case(f"judgments a second at {PAIRS:,} pairs", rate, peer_rate)
            yield Case("95th percentile of a cycle (ms)", p95, peer_p95, lower_is_better=True)
            slowest = _slowest_key(installation, made)
            yield Case(
                "slowest key to next pair, against the network's delay (ms)", slowest, NETWORK_DELAY_MS, True
            )
        with _usagelab(None, PAIRS) as (installation, made):
            on_sqlite = _ours(installation, made)
            yield Case("judgments a second on SQLite", on_sqlite[0], peer_rate)
            yield Case("95th percentile on SQLite (ms)", on_sqlite[1], peer_p95, lower_is_better=True)
        with _usagelab(database, MANY_PAIRS) as (installation, made):
            name = f"judgments a second at {MANY_PAIRS:,} pairs, against ours at {PAIRS:,}"
            yield Case(name, _ours(installation, made)[0], rate)
            in_installation(installation, f"finish(0.9, {ANNOTATORS})")
            yield Case("the same when 90% are done", _ours(installation, made)[0], rate)


@contextmanager
def _usagelab(database: str | None, pairs: int) -> Iterator[tuple[Installation, dict]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder, "home"), postgres=database) as installed,
    ):
        made = in_installation(installed, f"prepare({pairs}, {ANNOTATORS}, {WANTED})")
        installed.serve("--no-worker")
        yield installed, made


def _ours(installation: Installation, made: dict) -> tuple[float, float]:
    return _measure(
        [Annotator(installation.url, made["study"], session).step for session in made["sessions"]]
    )


def _measure(steps: list[Callable[[], object]]) -> tuple[float, float]:
    """Cycles a second, and their 95th percentile in milliseconds."""

    def work(step: Callable[[], object]) -> list[float]:
        times = []
        while (start := time.perf_counter()) < first + SECONDS:
            step()
            if first <= (end := time.perf_counter()) < first + SECONDS:
                times.append(end - start)
        return times

    with ThreadPoolExecutor(len(steps)) as pool:
        list(pool.map(lambda step: step(), steps))  # the servers load their code on the first request
        first = time.perf_counter() + WARM_UP
        times = np.concatenate(list(pool.map(work, steps)))
    return len(times) / SECONDS, float(np.percentile(times, 95)) * 1000


def _slowest_key(installation: Installation, made: dict) -> float:
    """Of 40 keys, half a second apart, in Chromium."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.context.add_cookies(
            [{"name": "usagelab_session", "value": made["sessions"][0], "url": installation.url}]
        )
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        delay = {
            "offline": False,
            "latency": NETWORK_DELAY_MS,
            "downloadThroughput": -1,
            "uploadThroughput": -1,
        }
        network.send("Network.emulateNetworkConditions", delay)
        page.goto(f"{installation.url}/annotate/{made['study']}/")
        page.wait_for_selector("#pair")
        page.evaluate(WATCH_KEYS)
        for _ in range(40):
            page.wait_for_timeout(500)
            page.keyboard.press("3")
        page.wait_for_timeout(500)
        waits = page.evaluate("waits")
    assert len(waits) == 40
    return max(waits)
