"""Every release's home folder opens whole. Never remake the one of a release that is out."""

import pytest

from tests.crowd import in_installation
from tests.homes.kept import ARCHIVES, unpack
from tests.installation import Installation


def test_a_home_is_kept():
    assert ARCHIVES


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda archive: archive.stem)
def test_it_opens_whole_and_work_goes_on(archive, tmp_path):
    with Installation(tmp_path / "home", postgres=None) as later:
        then = unpack(archive, later.home)
        now, answers = in_installation(later, "[record(), browse()]", "tests.homes.contents")
        for part, recorded in then.items():
            assert {key: now[part].get(key) for key in recorded} == recorded, part
        assert all(stored == computed for stored, computed in now["golds"].values())
        assert {address: status for address, status in answers.items() if status != 200} == {}
        assert sum("/files/" in address for address in answers) > len(then["runs"])

        assert "Scored 4 of 4" in later.run(
            "run", "shift-ppmi", "--study=scores", "--set=source=old", "--set=target=new", "--out=out"
        )
