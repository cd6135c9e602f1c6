import shlex
from pathlib import Path

import openpyxl
import pytest

from checker.cli import run
from checker.errors import InputError
from checker.lms.gradebook import Feedback, fill_gradebook
from checker.lms.roster import save_roster
from checker.lms.student import Student

GRADES = "student,name,3,total,out_of,pending,note\ns001,,7.5,7.5,10,0,\ns002,,4,,10,1,\ns009,,1,1,10,0,\n"
# Each download has {} where the mark of s001 goes.
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Week 10 [Total Pts: 50 Score] |134"\t"Notes"\r\n'
    '"002"\t"Étudiant"\t"s002"\t"Needs Grading"\t"two\r\nlines, ""quoted"""\r\n'
    '"001"\t"Student"\t"S001"\t"{}"\t"=1+1"\r\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Week 10 (77),Final Score\n"
    '    Points Possible,,,,,20.00,(read only)\n"001, Student",501,0041,s001,A,{},1.50\n'
    '"002, Étudiant",502,0042,s002,A,3.00,2.00\n"009, Student",509,0049,s009,A,EX,2.00'
)
MOODLE = (
    '"First name",Surname,"Email address","Assignment: Week 10 (Real)"\nStudent,001,s001@example.edu,{}\n'
)
WORKSHEET = 'Identifier;"Email address";Grade;"Maximum Grade"\r"Participant 71";s001@example.edu;{};15,00\r'
BRIGHTSPACE = (
    "OrgDefinedId,Username,Week 10 Points Grade <Numeric MaxPoints:40 Weight:5 Category:Labs CategoryWeight:20>,"
    "Week 10 Scheme Symbol,Lab Points Grade <PassFail MaxPoints:1>,End-of-Line Indicator\r\n#900001,#s001,{},,,#\r\n"
)
LOCKED = "Identifier,Email address,Grade,Scale,Grade can be changed\nParticipant 21,s001@example.edu,,{},{}\n"


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grades.csv").write_text(GRADES, "utf-8")

    def run_export(content, column="week 10", out="upload.csv"):
        (tmp_path / "download").write_bytes(content)
        return run(["export", "gradebook", ".", "download", "--column", column, "--out", out])

    return run_export


@pytest.mark.parametrize(
    ("download", "column", "mark"),
    [
        (BLACKBOARD, "week 10", "37.5"),
        (CANVAS, "Week 10", "15"),
        (MOODLE, "Week 10", "7.5"),
        (WORKSHEET, "Grade", "11,25"),
        (BRIGHTSPACE, "Week 10", "30"),
        (BRIGHTSPACE.replace("OrgDefinedId,", "").replace("#900001,", ""), "Week 10", "30"),
    ],
    ids=["Blackboard", "Canvas", "Moodle", "worksheet", "Brightspace", "Brightspace by username"],
)
@pytest.mark.parametrize(
    ("start", "encoding"),
    [("", "utf-8"), ("", "cp1252"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_only_the_one_cell_changes(export, tmp_path, download, column, mark, start, encoding):
    assert export((start + download.format("")).encode(encoding), column) == 0
    assert (tmp_path / "upload.csv").read_bytes() == (start + download.format(mark)).encode(encoding)


def test_the_instructor_is_told_what_was_done(export, capsys):
    export(CANVAS.format("9.00").encode())
    assert capsys.readouterr().out.splitlines() == [
        "Filled 'Week 10 (77)' for 1 student.",
        "Totals out of 10 were scaled to the column's 20 points.",
        "Replaced: s001 (was 9.00)",
        "Not filled (marks are pending): s002",
        "Not filled (excused in the gradebook): s009",
        "Upload upload.csv to your LMS.",
    ]


def test_the_roster_links_ids_and_short_rows_are_lengthened(export, tmp_path):
    save_roster(tmp_path, [Student("s001", number="0041")])
    assert export(b"ID number,Other,Week 10\n41\n") == 0
    assert (tmp_path / "upload.csv").read_bytes() == b"ID number,Other,Week 10\n41,,7.5\n"


@pytest.mark.parametrize(("name", "status"), [("Student One", 0), ("Group B", 2)])
def test_a_groups_number_is_not_a_participants(export, tmp_path, name, status):
    save_roster(tmp_path, [Student("21", name, moodle_id="21")])
    (tmp_path / "grades.csv").write_text(GRADES.replace("s001", "21"), "utf-8")
    assert export(b"Identifier,Full name,Grade\nParticipant 21,Student One,\n", "Grade") == status


def test_a_locked_grade_is_left_and_listed(export, tmp_path, capsys):
    assert export(download := LOCKED.format("", "No").encode(), "Grade") == 0
    assert (tmp_path / "upload.csv").read_bytes() == download
    printed = capsys.readouterr().out
    assert "for 0 students" in printed
    assert "(the grade is locked or overridden in Moodle): s001" in printed


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_feedback_goes_only_beside_a_grade_and_stays_text(export, tmp_path, encoding):
    download = "Username,Feedback to Learner,Week 10,Other\ns002,é,,\ns001,{},{},1\ns009,{},{},\n"
    (path := tmp_path / "download").write_bytes(download.format('"two\nlines"', "", "", "").encode(encoding))
    texts = {"s001": '=1+1\n"x" <b>→', "s002": "Pending", "s009": "Good"}
    done = fill_gradebook(
        tmp_path, path, "Week 10", tmp_path / "upload.csv", Feedback("feedback to learner", texts)
    )
    filled = download.format('"\'=1+1 ""x"" &lt;b&gt;→"', "7.5", '"Good"', "1")
    assert (tmp_path / "upload.csv").read_bytes() == filled.encode(encoding, errors="xmlcharrefreplace")
    assert done.feedback_replaced == ["s001"]
    with pytest.raises(InputError, match="not a column for feedback"):
        fill_gradebook(tmp_path, path, "Week 10", tmp_path / "upload.csv", Feedback("Other", texts))


def test_a_workbook(export, tmp_path):
    book = openpyxl.Workbook()
    rows = [("Username", "Week 10", "Double"), ("s001", "-", "=B2*2"), ("s002", "-", "=B3*2")]
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert export((tmp_path / "book.xlsx").read_bytes(), out="upload.xlsx") == 0
    rows[1] = ("s001", 7.5, "=B2*2")
    assert list(openpyxl.load_workbook(tmp_path / "upload.xlsx").active.values) == rows


@pytest.mark.parametrize(
    ("download", "options", "message"),
    [
        (CANVAS, {"out": "./download"}, "would overwrite"),
        (CANVAS, {"out": "upload.xlsx"}, "keeps its format"),
        (CANVAS, {"column": "Week 1"}, "The nearest: 'Week 10'"),
        (CANVAS, {"column": "Final Score"}, "not a column that takes points"),
        (CANVAS, {"column": "ID"}, "not a column that takes points"),
        (LOCKED.format('"Fail\nPass"', "Yes"), {"column": "Grade"}, "uses a scale"),
        (LOCKED.format("", "Yes"), {"column": "Scale"}, "only 'Grade'"),
        (BLACKBOARD.replace("Score", "Percentage"), {}, "Primary Display is Score"),
        (BLACKBOARD.replace("Score", "Letter"), {}, "shows it as Letter"),
        (BLACKBOARD.replace("50", "up to 50"), {}, "calculates it"),
        (BRIGHTSPACE, {"column": "Lab"}, "numeric item"),
        (BRIGHTSPACE, {"column": "Week 10 Scheme Symbol"}, "numeric item"),
        ("Username,Week 10 (1),Week 10 (2)\ns001,,\n", {}, "Give the whole header"),
        ("Username,Week 10\nt001,\n", {}, "No student"),
    ],
)
def test_refusals_write_nothing(export, tmp_path, capsys, download, options, message):
    assert export(download.encode(), **options) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "download").read_bytes() == download.encode()
    assert not list(tmp_path.glob("upload*"))


def test_the_example_in_the_docs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/instructors.md").read_text(encoding="utf-8")
    [command] = [line for line in page.splitlines() if line.startswith("check export gradebook")]
    monkeypatch.chdir(tmp_path)
    Path("results").mkdir()
    Path("results/grades.csv").write_text(GRADES, "utf-8")
    Path("gradebook.csv").write_bytes(CANVAS.format("").encode())
    assert run(shlex.split(command)[1:]) == 0
    assert Path("upload.csv").read_bytes() == CANVAS.format("15").encode()
