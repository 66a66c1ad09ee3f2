"""`python -m benchmarks` finds a benchmark by its file's name."""

import json
import sys

import benchmarks
from benchmarks.__main__ import main

BENCHMARK = """
from benchmarks.harness.case import Case

def run():
    print("a detail")
    yield Case("seconds", 2, 6, lower_is_better=True)
    yield Case("accuracy", 0.4, 0.8)
    yield Case("correlation", 0.4, -0.1)
"""


def test_json_holds_only_the_cases_and_a_ratio_above_one_means_ahead(tmp_path, monkeypatch, capsys):
    (tmp_path / "made_up.py").write_text(BENCHMARK)
    monkeypatch.setattr(benchmarks, "__path__", [*benchmarks.__path__, str(tmp_path)])
    monkeypatch.setattr(sys, "argv", ["benchmarks", "made_up", "--json"])
    main()
    first, *others = json.loads(capsys.readouterr().out)
    assert first == {"case": "seconds", "ours": 2, "baseline": 6, "ratio": 3}
    assert [case["ratio"] for case in others] == [0.5, None]
