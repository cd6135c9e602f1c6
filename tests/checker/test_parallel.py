import os
import tempfile
from pathlib import Path

import pytest

from checker.parallel import START_METHOD, in_parallel, tidy_when_killed


def prepare():
    return lambda number: (number * 2, os.getpid())


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.skipif(START_METHOD != "fork", reason="a spawned process cannot import this module")
@pytest.mark.parametrize(
    ("jobs", "apart", "is_here"), [(1, False, True), (1, True, False), (2, False, False)]
)
def test_results_come_in_order(jobs, apart, is_here):
    doubled, processes = zip(*in_parallel(prepare, range(9), jobs, apart=apart), strict=True)
    assert doubled == tuple(range(0, 18, 2))
    assert (os.getpid() in processes) == is_here


def test_the_next_run_clears_what_a_killed_run_left_and_not_what_a_live_one_holds(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with tidy_when_killed():
        live = Path(tempfile.mkdtemp())
        (killed := tmp_path / "heldout-run-killed").mkdir()
        (killed / "begun").touch()
        tempfile.tempdir = str(tmp_path)
        with tidy_when_killed():
            assert (live.exists(), killed.exists()) == (True, False)
    assert not list(tmp_path.iterdir())
