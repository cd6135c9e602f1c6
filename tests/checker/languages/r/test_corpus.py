"""Every labelled solution in R gets its verdict and its diagnosis."""

from pathlib import Path

import pytest

SOLUTIONS = sorted(Path(__file__).parents[3].glob("corpus/*/*.[Rq]*"))


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_verdict_and_diagnosis(path, judge_r):
    report = judge_r(path.read_bytes(), int(path.parent.name), name=f"work{path.suffix}")
    if report.finding.cause == "missing_library":
        pytest.skip(report.finding.text)
    kind, label = path.stem.split("--")[:2]
    assert (report.status, report.mistakes) == (("passed", []) if kind == "right" else ("failed", [label]))
