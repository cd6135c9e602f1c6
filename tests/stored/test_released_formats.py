"""Files that a release wrote still open whole. Add a folder for each new version, and never edit an old one."""

import shutil
from pathlib import Path

import pytest

from checker.cli import run
from checker.tables import read_table
from checker.workspace.folder import find_workspace
from checker.workspace.progress import read_progress


@pytest.fixture(params=sorted(Path(__file__).parent.glob("version_*")), ids=lambda path: path.name)
def stored(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "course"))


@pytest.mark.usefixtures("stored")
def test_progress_opens():
    entry = read_progress(find_workspace(Path("class/students/007")))[8]
    assert (entry.status, entry.choice, entry.hints, entry.saw_solution_first) == ("passed", "right", 1, True)


@pytest.mark.usefixtures("stored")
def test_seeds_give_the_same_data_and_a_typed_mark_survives():
    # The data files were left out. They are made again, and refused unless their checksums match.
    assert run(["variants", "roster.csv", "--out", "class"]) == 0
    assert (
        run(["grade", "submissions", "--variants", "class", "--out", "results", "--trust-submissions"]) == 0
    )
    [(_, row)] = read_table(Path("results/grades.csv"), ["student", "total"]).records("student", "total")
    assert (row["student"], float(row["total"])) == ("007", 9.5)
