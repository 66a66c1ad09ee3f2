"""Backups between a laptop and a lab, while people annotate."""

import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

from tests.crowd import Annotator, in_installation
from tests.homes.kept import ARCHIVES, unpack
from tests.installation import Installation, wait_for

CONTENTS = "tests.homes.contents"
# What annotating, logging in and backing up write to.
LIVE = {"accounts.User", "audit.Event"} | {
    f"studies.{name}" for name in ("Judgment", "Participant", "Showing", "Slot")
}


def back_up_under_load(source, crowd, file):
    """The keys that each annotator has been told are saved, and those saved before the backup began."""
    source.serve("--no-worker")
    people = [Annotator(source.url, crowd["study"], each) for each in crowd["sessions"]]
    done = threading.Event()

    def work(person):
        while not done.wait(0.2):
            assert person.step()
        assert person.step()

    with ThreadPoolExecutor(len(people)) as pool:
        working = [pool.submit(work, person) for person in people]
        try:
            wait_for(lambda: all(person.saved for person in people))
            before = {key for person in people for key in person.saved}
            source.run("backup", file)
        finally:
            done.set()
        for each in working:
            each.result()
    source.stop()
    return [person.saved for person in people], before


def move(source, target, crowd, file):
    saved, before = back_up_under_load(source, crowd, file)
    target.run("restore", file)
    restored, rows, files = in_installation(target, "[crowd_as_of(), rows(), files()]", CONTENTS)
    keys = set(restored["keys"])
    (source.home / "keys").write_text("\n".join(keys))
    then, source_rows, source_files = in_installation(
        source, "[crowd_as_of(set(open('keys').read().split())), rows(), files()]", CONTENTS
    )
    assert before < keys
    for own in saved:  # one moment: nobody's later judgment is there without their earlier ones
        kept = [key for key in own if key in keys]
        assert kept == own[: len(kept)] != own
    assert (restored["hash"], restored["filled"]) == (then["hash"], len(keys))
    assert files == source_files
    assert [table for table in source_rows.keys() - LIVE if rows[table] != source_rows[table]] == []
    assert set(rows["studies.Judgment"]) < set(source_rows["studies.Judgment"])
    assert not any(
        session.encode() in zipfile.ZipFile(file).read("usagelab.sqlite3") for session in crowd["sessions"]
    )


def test_from_a_laptop_to_a_lab_and_back_under_load(postgres, s3, tmp_path):
    """The laptop starts as the newest kept home, which has rows in every table."""
    with (
        Installation(tmp_path / "laptop", postgres=None) as laptop,
        Installation(tmp_path / "lab", postgres=postgres.url) as lab,
        Installation(tmp_path / "again", postgres=None) as again,
    ):
        lab.env |= s3.bucket()
        kept = unpack(ARCHIVES[-1], laptop.home)
        crowd = in_installation(laptop, "prepare(3000, annotators=4, wanted=2)")
        move(laptop, lab, crowd, tmp_path / "first.zip")
        assert not (lab.home / "files").exists()
        move(lab, again, in_installation(lab, "log_in()"), tmp_path / "second.zip")
        now = in_installation(again, "record()", CONTENTS)
        assert (now["golds"], now["files"]) == (kept["golds"], kept["files"])
        assert kept["standing"].items() < now["standing"].items()
