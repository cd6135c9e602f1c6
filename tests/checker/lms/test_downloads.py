"""Each LMS's own names, times and typed text."""

import contextlib
import struct
import unicodedata
import zipfile
import zlib
from datetime import datetime
from pathlib import Path

import pytest

from checker.lms.roster import read_roster
from checker.lms.student import Student
from checker.lms.submissions import open_submissions
from checker.lms.texts import written_time

STORED = Path(__file__).parents[2] / "stored"
CANVAS = [
    Student("s001", "One, Student", canvas_id="411"),
    Student("s002", "Deux, Étudiant", canvas_id="412"),
    Student("s003", "Student, 3", canvas_id="35"),
    Student("s004", "Four, Student", canvas_id="335"),
]
BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#900001,#s001,One,Student,#\n"
)
WORKSHEET = "Identifier,Full name,Group,Status,Last modified (submission)\n"


@pytest.fixture(params=["folder", "zip"])
def sort_out(request, tmp_path):
    """Each student's submission or problem by id, with the unmatched names under None."""

    def run(files, roster=None):
        worksheet = None
        if isinstance(roster, str):
            (worksheet := tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
            roster = read_roster(worksheet)
        with zipfile.ZipFile(path := tmp_path / "in.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
            if request.param == "folder":
                archive.extractall(path := tmp_path / "in")
        intake = stack.enter_context(open_submissions(path, roster, worksheet))
        found = {one.student.id: one for one in intake.submissions + intake.problems if one.student}
        return found | {None: [problem.name for problem in intake.problems if not problem.student]}

    with contextlib.ExitStack() as stack:
        yield run


def contents(submission):
    return {path.name: path.read_text("utf-8") for path in submission.folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("one_student411_question_35_8101_exercise_03.py", "s001"),
        ("deux_tudiant412_question_35_8102_exercise_03.py", "s002"),
        ("_412_question_35_8102_exercise_03.py", "s002"),
        ("student_335_question_7_8103_exercise_03.py", "s003"),
        ("four_student335_question_7_8103_exercise_03.py", "s004"),
        ("विद्यार्थीएक_411_8101_exercise_03.py", "s001"),
        ("นักเรียนหนึ่ง_LATE_411_8101_exercise_03.py", "s001"),
        (unicodedata.normalize("NFD", "étudiantdeux_412_8102_exercise_03.py"), "s002"),
    ],
)
def test_canvas_names(sort_out, name, owner):
    found = sort_out({name: "a"}, CANVAS)
    assert contents(found[owner]) == {"exercise_03.py": "a"}
    assert found[owner].marked_late == ("LATE" in name)


def test_canvas_without_a_roster(sort_out):
    names = ["one_student411_question_35_8101_a.py", "_412_question_35_8102_a.py", "विद्यार्थी_413_8103_a.py"]
    found = sort_out(dict.fromkeys([*names, "four_414_8104_hw3_question_1_2026_a.py"], "a"))
    assert found.keys() == {"411", "412", "413", "414", None}


def test_a_quiz_is_matched_by_what_is_left_of_a_name(sort_out):
    found = sort_out({"deux_tudiant412_question_35_8102_a.R": "a"}, "id,name\ns002,Étudiant Deux\n")
    assert contents(found["s002"]) == {"a.R": "a"}


def test_a_decomposed_name_of_the_instructors_own(sort_out):
    found = sort_out({"E\u0301tudiant Un/a.py": "a"}, "id,name\ns001,Étudiant Un\n")
    assert contents(found["s001"]) == {"a.py": "a"}


@pytest.mark.parametrize(
    ("row", "folder", "is_theirs"),
    [
        ("Student One", "Group B_21", False),
        ("", "Group B_21", False),
        ("Student One", "Student Two_21", False),
        ("Student One", "Group A-Student One_21", True),
        ("Student One", "s001 Student One_21", True),
        ("Student O'One", "Student OOne_21", True),
        ("Student One", "Student One_58", True),
        ("", "Participant_21", True),
    ],
)
def test_a_moodle_number_counts_only_with_its_name(sort_out, row, folder, is_theirs):
    found = sort_out(
        {f"{folder}_assignsubmission_file/a.py": "a"}, f"{WORKSHEET}Participant 21,{row},Group A,,-\n"
    )
    assert found[None] == ([] if is_theirs else [f"{folder}_assignsubmission_file"])
    assert hasattr(found["21"], "digest") == is_theirs


def test_moodle_times_and_online_text(sort_out):
    files = {
        "Student One_21_assignsubmission_file/a.py": "a",
        "Student One_21_assignsubmission_onlinetext/onlinetext.html": "<p>x &lt; 3</p><p>Sorry</p>",
    }
    row = 'Participant 21,Student One,,Submitted for grading - 2 hours late,"Monday, 9 March 2026, 2:14 PM"'
    work = sort_out(files, WORKSHEET + row)["21"]
    assert (work.sent_at, work.marked_late) == (datetime(2026, 3, 9, 14, 14), True)
    assert (work.typed, contents(work)) == ("x < 3\nSorry", {"a.py": "a"})


def test_blackboard_attempts_and_receipts(sort_out):
    receipt = "Name: x\r\n\r\nSubmission Field:\r\n{}\r\n\r\nComments:\r\n{}\r\n\r\nFiles:\r\nNo files.\r\n"
    start = "Week 10_s001_attempt_2026-03-0"
    files = {
        f"{start}1-09-00-00_exercise_05.py": "old",
        f"{start}1-09-00-00.txt": receipt.format(
            "There is no student submission text data for it.", "First."
        ),
        f"{start}2-23-59-30_exercise_03.py": "new",
        f"{start}3-08-00-00.txt": receipt.format(
            "<p>See line 2.</p>", "There are no student comments for it."
        ),
    }
    work = sort_out(files)["s001"]
    assert [(one.sent_at, contents(one), one.left_behind) for one in (work, *work.earlier)] == [
        (datetime(2026, 3, 2, 23, 59, 30), {"exercise_03.py": "new"}, ("exercise_05.py",)),
        (datetime(2026, 3, 1, 9), {"exercise_05.py": "old"}, ("exercise_03.py",)),
    ]
    assert work.typed == "See line 2.\n\nFirst."


def test_text_typed_into_canvas_is_kept(sort_out):
    page = "<html><head><title>Lab: One</title></head><body><h1>Lab: One</h1><div>def f():<br>  pass</div>"
    problem = sort_out({"onestudent_411_text.html": page}, CANVAS)["s001"]
    assert (problem.kind, problem.typed) == ("empty", "def f():\n  pass")


@pytest.mark.parametrize("wrapper", ["", "Lab 2 Download/"])
@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(sort_out, wrapper, joint):
    def entry(name, comment):
        return f"<tr><td><b>{name}</b><tr><td>a.py<p><b>Comments:</b><br>{comment}<td><b>Submitted:</b><br>Mar 9, 2026"

    times = {"Mar 9, 2026 914 AM": "second", "Mar 10, 2026 1205 AM": "last", "Feb 28, 2026 214 PM": "first"}
    files = {f"5001-7002 - Student One - {time}{joint}a - 2026.py": text for time, text in times.items()}
    files["index.html"] = entry("One, Student", "Mine.") + entry("Stranger, Student", "Not mine.")
    found = sort_out({wrapper + name: text for name, text in files.items()}, BRIGHTSPACE)
    work = found["s001"]
    assert [contents(one)["a - 2026.py"] for one in (work, *work.earlier)] == ["last", "second", "first"]
    assert (work.sent_at, work.typed, found[None]) == (datetime(2026, 3, 10, 0, 5), "Mine.", [])


def test_brightspace_is_never_guessed_at(sort_out):
    files = {f"5001-7002 - Student One - {day} août 2026 14 h 14/a.py": str(day) for day in (9, 10)}
    files["900002-7002 - Student Three - Mar 9, 2026 214 PM/a.py"] = "a"
    found = sort_out(files, BRIGHTSPACE + "#900002,#s002,Two,Student,#\n")
    assert (found["s001"].kind, found["s002"].kind) == ("unreadable", "missing")


def test_without_a_roster_only_brightspaces_own_names_are_its(sort_out):
    names = ["5001-7002 - Student One - 2026-03-09 1414/a.py", "2026-001 - work.py", "2026-002 - work.py"]
    assert sort_out(dict.fromkeys(names, "a")).keys() == {
        "d2l-5001",
        "2026-001 - work",
        "2026-002 - work",
        None,
    }


@pytest.mark.parametrize("name", ["s001.py", "900001.py"])
def test_the_hash_is_no_part_of_a_brightspace_id(sort_out, name):
    assert contents(sort_out({name: "a"}, BRIGHTSPACE)["s001"]) == {name: "a"}


@pytest.mark.parametrize(
    "text",
    [
        "Mar 9, 2026 214 PM",
        "9 March 2026 1414",
        "2026-03-09 1414",
        "March 9, 2026 2_14\u202fp.m.",
        "Mon, 9 March 2026, 14:14",
    ],
)
def test_written_times(text):
    assert written_time(text) == datetime(2026, 3, 9, 14, 14)


@pytest.mark.parametrize(
    ("encoding", "has_field"), [("utf-8", True), ("utf-8", False), ("cp437", False), ("cp1252", True)]
)
def test_accents_in_a_zip_without_the_flag(tmp_path, encoding, has_field):
    name = "Étudiant Un.py"
    stored = name.encode(encoding)
    entry = zipfile.ZipInfo("x" * len(stored))
    field = struct.pack("<BL", 1, zlib.crc32(stored)) + name.encode()
    entry.extra = (struct.pack("<HH", 0x7075, len(field)) + field) * has_field
    with zipfile.ZipFile(path := tmp_path / "in.zip", "w") as archive:
        archive.writestr(entry, "a")
    path.write_bytes(path.read_bytes().replace(b"x" * len(stored), stored))
    with open_submissions(path, [Student("s001", "Étudiant Un")]) as intake:
        assert [work.student.id for work in intake.submissions] == ["s001"]


@pytest.mark.parametrize(
    "workspace", sorted(STORED.glob("*/class/students/007")), ids=lambda path: path.parts[-4]
)
def test_what_a_workspace_says_of_itself(sort_out, workspace):
    files = {
        f"s001/work/{name}": (workspace / name).read_text("utf-8")
        for name in ("heldout.toml", ".heldout/progress.json")
    }
    files |= {
        "s001/work/a.R": "a",
        "s002/a.R": "a",
        "s002/.heldout/progress.json": "[",
        "s002/heldout.toml": "[",
    }
    found = sort_out(files)
    assert (found["s001"].owners, found["s001"].saw_solution) == (("007",), (8,))
    assert (found["s002"].owners, found["s002"].saw_solution) == ((), ())
    assert contents(found["s001"]).keys() == {"a.R", "heldout.toml"}
