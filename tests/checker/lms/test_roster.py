import openpyxl
import pytest

from checker.errors import InputError
from checker.lms.roster import load_roster, read_roster, save_roster
from checker.lms.student import Student


def read(folder, text, encoding="utf-8"):
    (folder / "roster.csv").write_text(text, encoding=encoding)
    return read_roster(folder / "roster.csv")


@pytest.mark.parametrize(
    "text", ["id\n007\n s002 \n", "007\n\ns002", "Class list\n\nID,\n'007,\ns002,\n", 'id\n="007"\ns002\n']
)
def test_plain_lists(tmp_path, text):
    assert read(tmp_path, text) == [Student("007"), Student("s002")]


def test_blackboard(tmp_path):
    text = (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Quiz [Total Pts: 10 Score] |12"\n'
        '"001"\t"Student"\t"s001"\t"0041"\t""\n"PreviewUser"\t"Staff"\t"t01_previewuser"\t""\t""\n'
    )
    assert read(tmp_path, text, "utf-16") == [Student("s001", "Student 001", username="s001", number="0041")]


def test_canvas(tmp_path):
    text = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10.00\n"001, Student",501,0041,s001,A,\n"Student, Test",599,,9f3c,A,\n'
    )
    assert read(tmp_path, text) == [Student("s001", "001, Student", "s001", "0041", canvas_id="501")]


def test_moodle_export_and_worksheet(tmp_path):
    export = (
        "First name,Surname,ID number,Email address\nStudent,001,41,a@example.edu\nStudent,002,,b@example.edu"
    )
    assert [student.id for student in read(tmp_path, export)] == ["41", "b@example.edu"]
    worksheet = "Identifier,Full name,Email address,Grade\nParticipant 71,Student 001,a@example.edu,\n"
    assert read(tmp_path, worksheet) == [
        Student("a@example.edu", "Student 001", email="a@example.edu", moodle_id="71")
    ]


@pytest.mark.parametrize(
    ("columns", "cells", "student"),
    [
        ("OrgDefinedId,Username", "#900001,#s001", Student("s001", "Student One", "s001", "900001")),
        ("OrgDefinedId,Username", "#900001,#", Student("900001", "Student One", number="900001")),
        ("OrgDefinedId", "#900001", Student("900001", "Student One", number="900001")),
        ("Username", "#s001", Student("s001", "Student One", "s001")),
    ],
)
def test_brightspace(tmp_path, columns, cells, student):
    assert read(
        tmp_path, f"{columns},Last Name,First Name,End-of-Line Indicator\n{cells},One,Student,#\n"
    ) == [student]


def test_a_workbook_keeps_the_zeros_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for value in ("id", 7, 123456789012.0, "008"):
        book.active.append([value])
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "roster.xlsx")
    assert [student.id for student in read_roster(tmp_path / "roster.xlsx")] == ["007", "123456789012", "008"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id\ns001\nS001\n", "line 3: the id 'S001' repeats the one on line 2"),
        ("id\n007\n7\n", "repeats"),
        ("id\n../s001\n", "cannot name a folder, as it holds '/'"),
        ("id\n..\n", "dot"),
        ("id\nCon.a\n", "Windows reserves"),
        ("id\n" + "s" * 101, "longer"),
        ("id\n1.23457E+11\n", "rounded"),
        ("id,name\n,Student 001\n", "line 2: 'Student 001' has no id"),
        ("Learners\ns001\ns002\n", "line 1: 'Learners' may not be an id"),
        ("name,year\nStudent 001,2\n", "no column holds"),
        ("id\n", "no students"),
    ],
)
def test_bad_rosters(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_the_stored_roster(tmp_path):
    assert load_roster(tmp_path) is None
    students = [Student("007", "Étudiant 007", canvas_id="501")]
    save_roster(tmp_path, students)
    assert load_roster(tmp_path) == students
    (tmp_path / "roster.json").write_text('{"version": 99}')
    with pytest.raises(InputError, match="newer"):
        save_roster(tmp_path, students)
    assert (tmp_path / "roster.json").read_text("utf-8") == '{"version": 99}'


def test_a_surname_is_not_taken_for_a_total(tmp_path):
    text = "Last Name,Username,Quiz\n001,s001,1\nSum,s002,2\nTotal,,3\n"
    assert [student.id for student in read(tmp_path, text)] == ["s001", "s002"]


def test_sections_on_separate_sheets_are_not_half_read(tmp_path):
    book = openpyxl.Workbook()
    for section in "AB":
        sheet = book.create_sheet(section)
        sheet["A1"], sheet["A2"] = "id", f"s00{section}"
    book.save(tmp_path / "roster.xlsx")
    with pytest.raises(InputError, match="sheets 'A' and 'B'"):
        read_roster(tmp_path / "roster.xlsx")
