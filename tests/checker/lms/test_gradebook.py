import shlex
from pathlib import Path

import openpyxl
import pytest

from checker.cli import run
from checker.lms.roster import Student, save_roster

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


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grades.csv").write_text(GRADES)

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
    ],
    ids=["Blackboard", "Canvas", "Moodle", "worksheet"],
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
    Path("results/grades.csv").write_text(GRADES)
    Path("gradebook.csv").write_bytes(CANVAS.format("").encode())
    assert run(shlex.split(command)[1:]) == 0
    assert Path("upload.csv").read_bytes() == CANVAS.format("15").encode()
