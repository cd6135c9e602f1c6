"""Files that a release wrote still open whole. Add a folder for each new version, and never edit an old one."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from checker.cli import run
from checker.errors import InputError
from checker.grading.writeup import take_in_marks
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


@pytest.fixture
def typed(tmp_path, monkeypatch):
    """s001 had 2 in the workbook and then 1 in the CSV file. s002's 0.5 and a note are not yet taken in."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(Path(__file__).parent / "version_1/typed", "results")
    Path("late").mkdir()
    shutil.copy(Path(__file__).parent / "version_1/submissions/007.py", "late/s003.py")


def grades(column):
    return [row[column] for _, row in read_table(Path("results/grades.csv"), [column]).records(column)]


@pytest.mark.usefixtures("typed")
def test_sheets_of_version_1_are_taken_in_and_late_work_joins():
    assert run(["grade", "late", "--out", "results", "--trust-submissions"]) == 0
    assert grades("total") == ["19", "18.5", ""]
    assert grades("out_of") == ["20"] * 3
    assert grades("note")[2].startswith("Ill. A total of 0 of 20 was typed in before")


@pytest.mark.usefixtures("typed")
def test_a_workbook_that_version_1_read_reverts_nothing():
    take_in_marks(Path("results"))
    workbook = openpyxl.load_workbook("results/marking.xlsx")
    workbook.active["D3"] = 2
    workbook.save("results/marking.xlsx")
    take_in_marks(Path("results"))
    assert grades("total") == ["19", "20", "0"]


@pytest.mark.usefixtures("typed")
def test_a_workbook_changed_across_the_upgrade_is_a_conflict():
    openpyxl.load_workbook("results/marking.xlsx").save("results/marking.xlsx")
    with pytest.raises(InputError, match=r"s001 is '2' in marking\.xlsx, row 2, and '1' in marking\.csv"):
        take_in_marks(Path("results"))
