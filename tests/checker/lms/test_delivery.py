"""Handing out and handing back."""

import zipfile
from pathlib import Path

import pytest

from checker.cli import run
from checker.errors import InputError
from checker.lms.delivery import Parcel
from checker.lms.feedback import upload_for
from checker.lms.student import Student
from checker.lms.systems import SYSTEMS
from checker.tables import read_table
from checker.workspace.folder import find_workspace

LMS = {lms.name: lms for lms in SYSTEMS}
WORKSHEET = (
    "Identifier,Full name,Email address,Grade,Maximum Grade,Feedback comments\n"
    "Participant 21,Student One,s001@example.edu,,12,\nParticipant 22,Student_Two,s002@example.edu,,12,\n"
)
RIGHT = (
    "import numpy as np\ndef assign_folds(n, k, seed): return np.random.default_rng(seed).permutation(n) % k"
)


def column(path, name):
    return [cells[name] for _, cells in read_table(Path(path), [name]).records(name)]


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text(WORKSHEET, "utf-8")
    assert run(["variants", "roster.csv", "--out", "class", "--exercises", "11", "--language", "r"]) == 0


@pytest.mark.usefixtures("course")
def test_a_handout_is_a_whole_workspace_and_nothing_else():
    given = Path("class/students/s001@example.edu")
    for left in ("feedback/index.html", ".heldout/progress.json", ".DS_Store", ".RData", "__pycache__/a.pyc"):
        (given / left).parent.mkdir(exist_ok=True)
        (given / left).write_text("LEFT")
    assert run(["export", "handout", "class", "--out", "handout"]) == 0
    assert column("handout/mail_merge.csv", "email") == ["s001@example.edu", "s002@example.edu"]
    first, second = map(Path, column("handout/mail_merge.csv", "attachment"))
    with zipfile.ZipFile(first) as archive:
        assert not any(archive.read(name) == b"LEFT" or "installed" in name for name in archive.namelist())
        archive.extractall("home")
    workspace = find_workspace(Path("home", given.name))
    assert (workspace.student, len(workspace.own_datasets())) == (given.name, 3)
    assert {".Rprofile", "exercise_11.R"} < {path.name for path in workspace.root.iterdir()}
    with zipfile.ZipFile("handout/moodle/upload.zip") as archive:
        assert archive.read(f"Participant_22_assignsubmission_file_/{second.name}") == second.read_bytes()


@pytest.mark.usefixtures("course")
def test_a_workspace_without_its_data_is_not_handed_out(capsys):
    Path("class/students/s002@example.edu/.heldout/data/grouped.csv").unlink()
    assert run(["export", "handout", "class", "--out", "handout"]) == 2
    assert "Run `check variants` again" in capsys.readouterr().err
    assert not Path("handout").exists()


@pytest.mark.usefixtures("course")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_feedback_goes_back(capsys):
    Path("in/Student One_21_assignsubmission_file").mkdir(parents=True)
    Path("in/Student One_21_assignsubmission_file/exercise_11.py").write_text(RIGHT)
    assert run(["grade", "in", "--variants", "class", "--out", "results", "--trust-submissions"]) == 0
    assert run(["export", "feedback", "results", "--lms", "moodle", "--out", "up.zip"]) == 0
    assert run(["export", "feedback", "results", "--lms", "blackboard", "--out", "merge.csv"]) == 0
    assert run(["export", "feedback", "results", "--lms", "mail", "--out", "merge.zip"]) == 0
    [page] = map(Path, column("merge.csv", "attachment"))
    with zipfile.ZipFile("up.zip") as upload, zipfile.ZipFile("merge.zip") as merge:
        assert upload.namelist() == ["Participant_21_assignsubmission_file_/feedback.html"]
        assert upload.read(upload.namelist()[0]) == page.read_bytes() == merge.read(page.name)
    assert run(["export", "feedback", "results", "--lms", "canvas", "--out", "up.zip"]) == 2
    options = ["--column", "Grade", "--feedback-column", "Feedback comments", "--out", "up.csv"]
    assert run(["export", "gradebook", "results", "roster.csv", *options]) == 0
    assert column("up.csv", "Grade") == ["12", ""]
    assert [text[:20] for text in column("up.csv", "Feedback comments")] == ["Exercise 11: 6 of 6.", ""]


@pytest.mark.parametrize(
    ("lms", "source", "name"),
    [
        ("canvas", "001student_LATE_411_8101_exercise_03.py", "student_411_8101_page.html"),
        ("canvas", "onestudent_411_text.html", None),
        ("canvas", "one_student411_question_35_8101_a.py", None),
        (
            "moodle",
            "Student One_21_assignsubmission_file_a.py",
            "Participant_21_assignsubmission_file_/page.html",
        ),
        ("moodle", "s001.py", None),
        (
            "brightspace",
            "5001-7002 - One - Mar 9, 2026 214 PM - a.py",
            "5001-7002 - One - Mar 9, 2026 214 PM/page.html",
        ),
    ],
)
def test_the_name_that_each_lms_takes(tmp_path, lms, source, name):
    (page := tmp_path / "page").write_text("a")
    parcels = [Parcel(Student("s001"), page, "page.html", source)]
    if name is None:
        with pytest.raises(InputError, match="--lms mail"):
            upload_for(LMS[lms], parcels, tmp_path / "up.zip")
    else:
        assert upload_for(LMS[lms], parcels, tmp_path / "up.zip") == []
        assert zipfile.ZipFile(tmp_path / "up.zip").namelist() == [name]
