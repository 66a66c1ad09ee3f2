"""Workers that share no disk with the web server, and their devices."""

import json
import os

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.installation import wait_for
from tests.platform.test_commands import write_corpus


def two_gpus(folder):
    """The variables of a machine whose driver lists two. No CUDA is behind them."""
    listing = "0, GPU-first, NVIDIA H100, 81559 MiB\n1, GPU-second, NVIDIA H100, 81559 MiB"
    (folder / "nvidia-smi").write_text(f"#!/bin/sh\necho '{listing}'\n")
    (folder / "nvidia-smi").chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": None}


def test_each_gpu_does_one_run_at_a_time_and_the_panel_says_why_others_wait(lab, browser, tmp_path):
    runs = [lab.researcher.launch("scripted-gpu", pause="working") for _ in range(3)]
    page = browser()
    page.context.add_cookies(
        [
            {"name": name, "value": value, "url": lab.web.url}
            for name, value in lab.researcher.http.cookies.items()
        ]
    )
    page.goto(f"{lab.web.url}/admin/runs/{runs[2]}/")
    expect(page.get_by_text("No worker is serving the gpu queue")).to_be_visible()

    worker = lab.worker("--queues", "cpu,gpu", **two_gpus(tmp_path))
    gpus = [lab.paused(run, 1)["gpu"] for run in runs[:2]]
    assert sorted(gpus) == ["GPU-first", "GPU-second"]
    lab.assert_succeeded(lab.researcher.launch(), attempt=1)
    expect(page.get_by_text("Every device that can take this run is busy")).to_be_visible()
    page.get_by_role("link", name="See the workers").click()
    devices = page.get_by_role("row").filter(has_text=worker.name)
    expect(devices).to_contain_text(["GPU 0: NVIDIA H100", "GPU 1: NVIDIA H100", "Processor"])
    expect(devices).to_contain_text(["busy", "busy", "free"])
    assert Axe().run(page).response["violations"] == []

    lab.go(runs[1], 1)
    assert lab.paused(runs[2], 1)["gpu"] == gpus[1]
    events = [json.loads(line) for line in worker.log.read_text().splitlines()]
    assert [each["state"] for each in events if each.get("run") == runs[1] and "state" in each] == [
        "succeeded"
    ]


def test_uploads_corpora_and_results_travel_through_the_bucket(lab, tmp_path):
    """Each worker has a folder of its own, and the first has been given no bucket."""
    texts = {name: write_corpus(tmp_path / name, name == "new", 0).read_bytes() for name in ("old", "new")}
    lab.worker(USAGELAB_S3_BUCKET=None)
    analyses = [lab.researcher.add_corpus(name, "text.txt", text) for name, text in texts.items()]
    assert wait_for(lambda: "not see the web server's files" in lab.researcher.status(analyses[0])["waiting"])
    lab.stop_workers()

    lab.worker()
    assert [lab.researcher.ended(run)["state"] for run in analyses] == ["succeeded"] * 2
    lab.stop_workers()
    lab.worker()
    run = lab.researcher.launch("shift-ppmi", source="old", target="new", shuffles=0)
    assert lab.researcher.ended(run)["state"] == "succeeded"
    assert lab.researcher.file(run, "predictions.tsv").text.splitlines()[1].startswith("drift\t")
    assert "drift" in lab.researcher.get(f"/admin/runs/{run}/").text
    assert not (lab.web.home / "files").exists()

    corpus = lab.sql("SELECT id FROM corpora_corpus WHERE name = 'old'")[0][0]
    lab.tidied(run, 1)
    lab.researcher.post(f"/admin/corpora/{corpus}/delete/", {"name": "old", "run": run})
    assert [bool(lab.files(each)) for each in (*analyses, run)] == [False, True, False]
