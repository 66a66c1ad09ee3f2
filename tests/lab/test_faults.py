"""Whatever breaks, a run ends once, in a true state, and nothing unfinished passes for its result."""

import os
import signal
import time

import pytest
from celery import Celery

from tests.crowd import Annotator, in_installation
from tests.installation import Installation, wait_for
from tests.lab.lab import Lab, is_dead
from tests.lab.servers import fill, small_disk

SILENCE = 5
NEVER = 3600


def all_die(pids):
    return wait_for(lambda: all(map(is_dead, pids)))


def test_a_killed_workers_run_resumes_on_another(lab):
    first = lab.worker()
    run = lab.researcher.launch(pause="storing")
    pids = lab.paused(run, 1)["pids"]
    assert "1/first.txt" in lab.files(run)
    first.send(signal.SIGKILL)
    assert all_die(pids)
    lab.assert_no_result(run)

    lab.worker(SCRIPT_SILENCE=SILENCE)
    assert lab.paused(run, 2)["resumed"] == "attempt 1 ended"
    lab.go(run, 2)
    lab.assert_succeeded(run, attempt=2)

    assert list((first.home / "scratch").iterdir())
    first.start()
    assert wait_for(lambda: not list((first.home / "scratch").iterdir()))


def test_a_killed_process_is_tried_three_times_and_a_retry_still_resumes(lab):
    lab.worker()
    run = lab.researcher.launch(pause="storing")
    for attempt in (1, 2, 3):
        pids = lab.paused(run, attempt)["pids"]
        os.kill(pids[0], signal.SIGKILL)
        assert all_die(pids)
    assert (lab.researcher.ended(run)["state"], lab.attempts(run)) == ("failed", 3)
    assert "lack of memory. It was tried 3 times" in lab.researcher.get(f"/admin/runs/{run}/").text
    lab.tidied(run, 3)
    lab.assert_no_result(run)
    assert all(name.startswith("checkpoints/") for name in lab.files(run))

    lab.researcher.post(f"/admin/runs/{run}/retry/")
    assert lab.paused(run, 4)["resumed"] == "attempt 3 ended"
    lab.go(run, 4)
    lab.assert_succeeded(run, attempt=4)


@pytest.mark.parametrize("pause", ["working", "storing"])
def test_a_worker_that_comes_back_cannot_overwrite_its_successor(lab, pause):
    """Only the worker is frozen. Its run's process goes on to the end, with nobody to stop it."""
    stale = lab.worker()
    run = lab.researcher.launch(pause=pause)
    pids = lab.paused(run, 1)["pids"]
    stale.send(signal.SIGSTOP)
    lab.worker(SCRIPT_SILENCE=SILENCE)
    lab.paused(run, 2)
    successors, log = lab.files(run), lab.researcher.status(run)["log"].count("attempt 1")
    successors.pop("1/first.txt", None)

    lab.go(run, 1)
    assert all_die(pids[:1])
    stale.send(signal.SIGCONT)
    lab.tidied(run, 1)
    status = lab.researcher.status(run)
    assert (status["state"], status["log"].count("attempt 1"), lab.files(run)) == ("running", log, successors)
    lab.go(run, 2)
    lab.assert_succeeded(run, attempt=2)


def test_a_stopped_worker_hands_its_run_back_at_no_cost(lab):
    worker = lab.worker()
    run = lab.researcher.launch(pause="working")
    pids = lab.paused(run, 1)["pids"]
    worker.send(signal.SIGTERM)
    assert worker.process.wait(60) == 0
    assert all_die(pids)
    assert lab.sql("SELECT state, attempts_left FROM runs_run WHERE id = %s", run) == [("queued", 3)]
    assert "No worker is serving the cpu queue" in lab.researcher.status(run)["waiting"]


def test_cancel_ends_every_process_and_frees_the_worker(lab):
    lab.worker()
    run, waiting, next_run = (lab.researcher.launch(pause=at) for at in ("storing", "never", "never"))
    pids = lab.paused(run, 1)["pids"]
    for each in (waiting, run):
        lab.researcher.post(f"/admin/runs/{each}/cancel/")
    assert all_die(pids)
    lab.assert_succeeded(next_run, attempt=1)
    assert [(lab.researcher.status(each)["state"], lab.attempts(each)) for each in (run, waiting)] == [
        ("cancelled", 1),
        ("cancelled", 0),
    ]
    lab.assert_no_result(run)
    assert "1/first.txt" not in lab.files(run)


def test_a_run_is_stopped_at_the_time_limit(lab):
    lab.worker(USAGELAB_RUN_HOURS=0.0005)
    run = lab.researcher.launch(pause="working")
    assert (lab.researcher.ended(run)["state"], lab.attempts(run)) == ("failed", 1)
    page = lab.researcher.get(f"/admin/runs/{run}/").text
    assert "time limit of 0.0005 hours" in page
    assert "not caused by your settings" not in page


def test_a_failure_says_what_to_change_or_shows_the_log(lab):
    lab.worker()
    runs = {ending: lab.researcher.launch(ending=ending) for ending in ("input", "memory", "bug")}
    for ending, words in [("input", "Add more text."), ("memory", "Choose a smaller"), ("bug", "Traceback")]:
        lab.tidied(runs[ending], 1)
        page = lab.researcher.get(f"/admin/runs/{runs[ending]}/").text
        assert words in page
        assert ("not caused by your settings" in page) == (ending == "bug")
        assert (lab.researcher.status(runs[ending])["state"], lab.attempts(runs[ending])) == ("failed", 1)
        lab.assert_no_result(runs[ending])


def test_a_second_delivery_and_the_visibility_timeout_start_nothing(lab, redis):
    """The timeout is one second here. These workers look for runs only when a message wakes them."""
    for _ in range(2):
        lab.worker(SCRIPT_LOOK=NEVER)
    run = lab.researcher.launch(pause="working")
    lab.paused(run, 1)

    def deliver_again():
        with Celery(broker=redis.url, set_as_current=False) as sender:
            for _ in range(4):
                sender.send_task("usagelab.run", [run], queue="cpu")
        assert wait_for(lambda: not redis.client.exists("cpu", "unacked"))

    deliver_again()
    time.sleep(3)
    assert (lab.attempts(run), redis.client.exists("cpu", "unacked")) == (1, 0)
    lab.go(run, 1)
    lab.assert_succeeded(run, attempt=1)
    deliver_again()
    lab.assert_succeeded(lab.researcher.launch(), attempt=1)
    lab.assert_succeeded(run, attempt=1)


def test_redis_is_restarted_and_flushed_under_a_run(lab, redis):
    """This worker looks for runs only when woken, so the last run shows that it listens again."""
    lab.worker(SCRIPT_LOOK=NEVER)
    run, waiting = lab.researcher.launch(pause="working"), lab.researcher.launch()
    lab.paused(run, 1)
    redis.kill()
    redis.start()
    redis.client.flushall()
    lab.go(run, 1)
    for each in (run, waiting):
        lab.assert_succeeded(each, attempt=1)
    redis.client.flushall()
    lab.assert_succeeded(lab.researcher.launch(), attempt=1)


def test_with_redis_down_people_annotate_and_launched_runs_are_done(lab, redis):
    made = in_installation(lab.web, "prepare(pairs=10, annotators=1, wanted=1)")
    person = Annotator(lab.web.url, made["study"], made["sessions"][0])
    try:
        redis.send(signal.SIGSTOP)  # it accepts connections and never answers
        began = time.monotonic()
        runs = [lab.researcher.launch()]
        redis.kill()
        runs.append(lab.researcher.launch())
        assert time.monotonic() - began < 30
        while person.step():
            pass
        assert len(person.saved) == 10
        assert lab.researcher.get("/health/ready").status_code == 200
        assert wait_for(lambda: lab.researcher.get("/health/services").json()["broker"] is False)
        lab.worker()
    finally:
        redis.kill()
        redis.start()
    for run in runs:
        lab.assert_succeeded(run, attempt=1)
    assert wait_for(lambda: lab.researcher.get("/health/services").status_code == 200)


def test_postgresql_is_away_for_longer_than_a_worker_may_be_silent(lab, postgres):
    """One run finishes during the outage, and the other works through it. Neither starts again."""
    for _ in range(2):
        lab.worker(SCRIPT_SILENCE=SILENCE)
    finishing, lasting = lab.researcher.launch(pause="storing"), lab.researcher.launch(pause="working")
    for run in (finishing, lasting):
        lab.paused(run, 1)
    postgres.crash()
    try:
        lab.go(finishing, 1)
        health = [lab.researcher.get(f"/health/{name}").status_code for name in ("live", "ready")]
        time.sleep(SILENCE + 1)
    finally:
        postgres.start()
    assert health == [200, 503]
    lab.assert_succeeded(finishing, attempt=1)
    lab.go(lasting, 1)
    lab.assert_succeeded(lasting, attempt=1)
    lab.assert_succeeded(lab.researcher.launch(), attempt=1)


def test_a_workers_disk_fills(lab, tmp_path):
    with small_disk(tmp_path / "disk", 60) as disk:
        lab.worker(home=disk)
        run = lab.researcher.launch(pause="working", megabytes=1)
        lab.paused(run, 1)
        filler = fill(disk)
        lab.go(run, 1)
        assert lab.researcher.ended(run)["state"] == "failed"
        assert "is full. Free some space" in lab.researcher.get(f"/admin/runs/{run}/").text
        lab.assert_no_result(run)

        lab.researcher.post(f"/admin/runs/{run}/retry/")
        assert wait_for(lambda: "takes no runs. Its disk is full." in lab.researcher.status(run)["waiting"])
        filler.unlink()
        lab.go(run, 2)
        lab.assert_succeeded(run, attempt=2)


def test_a_laptops_disk_fills_with_its_database_and_files_on_it(tmp_path):
    with small_disk(tmp_path / "disk", 60) as disk, Installation(disk / "home", postgres=None) as web:
        made = in_installation(web, "prepare(pairs=40, annotators=1, wanted=1)")
        laptop = Lab(web, tmp_path)
        try:
            laptop.worker(home=web.home, SCRIPT_SILENCE=SILENCE)
            run = laptop.researcher.launch(megabytes=40)  # it fits once, but not again in the storage
            assert laptop.researcher.ended(run)["state"] == "failed"
            assert "is full. Free some space" in laptop.researcher.get(f"/admin/runs/{run}/").text
            assert wait_for(lambda: not (web.home / f"files/runs/{run}/1").exists())

            person = Annotator(web.url, made["study"], made["sessions"][0])
            run = laptop.researcher.launch(pause="storing", megabytes=1)
            laptop.paused(run, 1)
            filler = fill(disk)
            with pytest.raises(AssertionError, match="500"):
                all(iter(person.step, False))
            filler.unlink()
            laptop.go(run, 1)
            assert laptop.researcher.ended(run)["state"] == "succeeded"
            assert len(laptop.researcher.file(run, "second.bin").content) == 2**20
        finally:
            laptop.stop_workers()
        person.upcoming = []
        assert all(iter(person.step, False))
        assert sorted(key for _, _, key, _ in in_installation(web, "judgments()")) == sorted(person.saved)
        assert len(person.saved) == 40
