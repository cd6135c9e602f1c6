"""Every labelled solution gets its verdict and its diagnosis."""

from pathlib import Path

import pytest

SOLUTIONS = sorted(Path(__file__).parents[1].glob("corpus/*/*.py"))


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_verdict_and_diagnosis(path, judge):
    report = judge(path.read_bytes(), int(path.parent.name))
    kind, label = path.stem.split("--")[:2]
    if kind == "right":
        assert (report.status, report.score, report.mistakes) == ("passed", 1, [])
    else:
        assert report.status in ("failed", "error")
        assert report.score < 1
        assert set(report.mistakes) == set(label.split("+")) - {"other"}
