from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.crowd import Annotator, in_installation
from tests.installation import wait_for


@pytest.mark.parametrize("crash", [False, True])
def test_fifty_annotators_at_once(installation, crash):
    """Without the crash no request may fail. With it, requests are repeated until the server is back."""
    made = in_installation(installation, "prepare(pairs=300, annotators=50, wanted=3)")
    installation.serve("--no-worker")
    people = [
        Annotator(installation.url, made["study"], session, patient=crash) for session in made["sessions"]
    ]

    def work(person):
        while person.step():
            pass

    with ThreadPoolExecutor(len(people)) as pool:
        working = [pool.submit(work, person) for person in people]
        if crash:
            wait_for(lambda: sum(len(person.saved) for person in people) > 200)
            installation.stop(crash=True)
            assert sum(len(person.saved) for person in people) < 900
            installation.serve("--no-worker")
        for each in working:
            each.result()

    rows = in_installation(installation, "judgments()")
    assert sorted(key for _, _, key, _ in rows) == sorted(key for person in people for key in person.saved)
    assert Counter(Counter(pair for pair, *_ in rows).values()) == {3: 300}
    assert len({(pair, person) for pair, person, *_ in rows}) == 900
    assert len({person for _, person, *_ in rows}) > 25
