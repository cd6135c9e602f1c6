"""The pool's own logic, with a stand-in for the grader that forked processes inherit."""

import os
import sys

import pytest

from checker.grading import pool
from checker.grading.grader import GradingJob, Rules
from checker.grading.records import Graded
from checker.packs.pack import find_pack
from checker.runner.sandboxes.unconfined import Unconfined

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="the stand-in reaches only forked processes"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]


@pytest.fixture
def grade_all(pack, tmp_path, monkeypatch):
    """Returns each name's status, and the order in which they were tried."""
    log = tmp_path / "log"

    class StandIn:
        def __init__(self, *_):
            pass

        def grade(self, job):
            with log.open("a") as file:
                file.write(f"{job.submission}\n")
            if job.submission == "deadly":
                os._exit(1)
            is_slow = job.submission == "slow" and log.read_text("utf-8").count("slow") == 1
            return Graded({"status": "timeout" if is_slow or job.submission == "endless" else "passed"})

    def grade_all(*names):
        queue, rules = (
            [GradingJob(name, 1, []) for name in names],
            Rules(find_pack(str(pack)), {1: 0}, 1, Unconfined()),
        )
        kept = [(job.submission, graded.report["status"]) for job, graded in pool.grade_all(queue, rules, 2)]
        assert len(kept) == len(names)
        return dict(kept), log.read_text("utf-8").split()

    monkeypatch.setattr(pool, "Grader", StandIn)
    return grade_all


def test_a_timeout_counts_only_after_a_try_alone(grade_all):
    statuses, tried = grade_all("slow", "endless", *"abcdef")
    assert statuses == {"slow": "passed", "endless": "timeout"} | dict.fromkeys("abcdef", "passed")
    assert sorted(tried[-2:]) == ["endless", "slow"]


def test_a_grader_that_dies_costs_nobody_else_anything(grade_all):
    statuses, _ = grade_all("a", "deadly", *"bcdef")
    assert statuses == {"deadly": "checker_fault"} | dict.fromkeys("abcdef", "passed")
