"""A results folder is one assignment, and a run changes nothing that it was not asked to."""

import shutil

import pytest

from checker.cli import run
from checker.grading.handback import returned
from checker.grading.records import Records
from checker.grading.writeup import take_in_marks

RIGHT = "def largest(values):\n    return max(values)\n"
WRONG = "def largest(values):\n    return 0\n"
SECOND = "def smallest(values):\n    return min(values)\n"
PLAIN = ["--exercises", 1, "--no-explanations"]


def test_the_folder_remembers_its_options_for_late_work(quick):
    quick.write({"points.toml": "function = 30", "late/s3.py": RIGHT, "late/stranger.py": RIGHT})
    quick.grade(*PLAIN, "--points", "points.toml")
    (quick.folder / "points.toml").unlink()
    assert quick.again("late") == 0
    assert quick.column("total") == ["30", "0", "30"]
    assert quick.column("out_of") == ["32"] * 3
    assert Records(quick.folder / "results").run().settings.timeout == 1


def test_without_a_roster_the_absent_keep_their_rows(quick):
    (quick.folder / "roster.csv").unlink()
    quick.grade(*PLAIN)
    quick.write({"late/s3.py": RIGHT, "late/S2.py": RIGHT})
    quick.again("late")
    assert [(row["student"], row["total"]) for row in quick.rows("grades.csv")] == [
        ("s1", "6"),
        ("s2", "6"),
        ("s3", "6"),
    ]


def test_naming_fewer_exercises_keeps_the_rest(quick):
    quick.write({"submissions/s1.py": RIGHT + SECOND})
    quick.grade("--no-explanations")
    quick.write({"submissions/s1.py": WRONG + SECOND.replace("min", "sum"), "submissions/s3.py": SECOND})
    quick.write({"points.toml": "function = 8"})
    quick.again("submissions", "--exercises", 1, "--points", "points.toml")
    assert [quick.grades("s1"), quick.grades("s3")] == [["0", "6", "6"], ["0", "6", "6"]]
    assert quick.column("out_of")[0] == "18"


def test_an_added_exercise_is_graded_on_the_kept_work_and_can_be_dropped(quick, capsys):
    quick.write({"submissions/s1.py": RIGHT + SECOND, "late/s3.py": RIGHT})
    quick.grade(*PLAIN)
    shutil.rmtree(quick.folder / "submissions")
    quick.again("late", "--exercises", 2)
    assert quick.grades("s1") == ["6", "6", "12"]
    assert "s1: total from 6 of 8 to 12 of 16 (exercise 2 was added)" in capsys.readouterr().out
    quick.again("late", "--drop", 2)
    assert quick.column("total") == ["6", "0", "6"]


def test_work_that_a_later_download_leaves_out_stands(quick):
    starter = "def largest(values):\n    raise NotImplementedError\n"
    quick.write({"first/s3/one.py": RIGHT, "second/s3/two.py": SECOND, "third/s3/one.py": starter})
    quick.grade("--no-explanations")
    quick.again("first")
    quick.again("second")
    assert quick.grades("s3") == ["6", "6", "12"]
    quick.again("third")
    assert quick.grades("s3") == ["0", "6", "6"]


def test_an_old_download_undoes_nothing_but_a_file_changed_back_does(quick):
    quick.grade(*PLAIN)
    quick.write({"late/s2.py": RIGHT})
    quick.again("late")
    quick.again("submissions")
    assert quick.column("total")[1] == "6"
    for text, total in [(WRONG, "0"), (RIGHT, "6")]:
        quick.write({"late/s2.py": text})
        quick.again("late")
        assert quick.column("total")[1] == total


def test_a_later_upload_that_is_empty_or_damaged_costs_nothing(quick):
    quick.grade(*PLAIN)
    quick.write({"late/s1.py": "", "late/s2.zip": "not a zip"})
    quick.again("late")
    assert quick.column("exercise_01") == ["6", "pending", ""]


def test_every_change_is_told_and_stays_on_the_class_page(quick, capsys):
    quick.grade(*PLAIN)
    quick.write({"submissions/s1.py": WRONG})
    quick.again()
    told = "total from 6 of 8 to 0 of 8 (other work counts now)"
    assert f"s1: {told}" in capsys.readouterr().out
    quick.again()
    assert "Changed" not in capsys.readouterr().out
    assert told in quick.text("class.html")


@pytest.mark.parametrize("shared", ["kit/helpers.py", "kit/misconceptions.R"])
def test_a_change_to_code_that_exercises_share_has_the_work_graded_again(quick, shared):
    quick.pack = shutil.copytree(quick.pack, quick.folder / "pack")
    quick.grade(*PLAIN)
    before = Records(quick.folder / "results").run().judged_with["the exercises"]
    quick.write({f"pack/{shared}": "# Changed.\n"})
    quick.again()
    assert Records(quick.folder / "results").run().judged_with["the exercises"] != before


def test_a_student_who_leaves_the_roster_is_told_and_can_come_back(quick, capsys):
    quick.grade(*PLAIN)
    quick.write({"short.csv": "id\ns2\ns3\n", "late/s3.py": RIGHT})
    quick.again("late", "--roster", "short.csv")
    assert "s1: total from 6 of 8 to none (no longer on the roster)" in capsys.readouterr().out
    quick.again("late", "--roster", "roster.csv")
    assert quick.column("total") == ["6", "0", "6"]


def test_a_term_can_be_moved_whole(quick, monkeypatch):
    quick.pack = shutil.copytree(quick.pack, quick.folder / "pack")
    quick.grade(*PLAIN)
    monkeypatch.chdir(quick.folder.parent)
    quick.folder = quick.folder.rename(quick.folder.with_name(f"{quick.folder.name}-moved"))
    assert quick.again() == 0
    assert quick.column("total") == ["6", "0", ""]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--pack", "exercises"], "does not have"),
        (["--due", "1 March"], "not a date"),
        (["--drop", 1], "0 points"),
    ],
)
def test_a_refusal_leaves_the_grades(quick, capsys, options, message):
    quick.grade(*PLAIN)
    assert quick.again("submissions", *options) == 2
    assert message in capsys.readouterr().err
    assert quick.again() == 0
    assert quick.column("total") == ["6", "0", ""]


def test_flags_name_the_other_student_and_change_no_grade(quick):
    progress = '{"version": 1, "exercises": {"1": {"saw_solution_first": true}}}'
    files = {
        "exercise_01.py": RIGHT,
        "heldout.toml": 'version = 1\nstudent = "s1"',
        ".heldout/progress.json": progress,
    }
    quick.write({f"submissions/s3/{name}": text for name, text in files.items()})
    quick.grade(*PLAIN)
    first, second, third = quick.column("flags")
    assert ("with s3" in first, second, "with s1" in third) == (True, "", True)
    assert "s3</a>: exercise 1" in quick.text("class.html").partition("Opened a solution")[2]
    assert quick.column("total") == ["6", "0", "6"]
    assert "s3" not in quick.text("pages/s1.html")


def test_a_question_that_came_later_earns_nothing(quick):
    def pack(name, keep):
        folder = shutil.copytree(quick.pack, quick.folder / name)
        (folder / "ex01.py").write_text(keep((folder / "ex01.py").read_text("utf-8")), "utf-8")
        return folder

    quick.write({"points.toml": "function = 8"})
    quick.pack, later = (
        pack("before", lambda text: text.partition("exercise.question")[0]),
        pack("after", str),
    )
    quick.grade("--exercises", 1)
    quick.again("submissions", "--pack", later, "--points", "points.toml")
    assert (quick.column("total")[0], quick.column("out_of")[0]) == ("8", "8")


def test_what_is_handed_back(quick):
    quick.grade("--exercises", 1)
    rows = quick.rows("marking.csv")
    quick.save("marking.csv", [rows[0] | {"mark": "1", "comment": "Say why."}, rows[1]])
    take_in_marks(quick.folder / "results")
    first, second, third = returned(quick.folder / "results")
    assert first.feedback == "Exercise 1: 7 of 10. passed. Say why.\nTotal: 7 of 10."
    assert [(one.total, one.pending) for one in (first, second, third)] == [
        (7, False),
        (None, True),
        (None, False),
    ]
    assert first.page.is_file()


def test_the_sandbox_is_remembered_until_another_is_named(quick, monkeypatch):
    chosen = []
    monkeypatch.setattr(
        "checker.grading.jobs.choose_sandbox", lambda name, image, _: chosen.append((name, image))
    )
    for at, options in enumerate([["--image", "own"], [], ["--sandbox", "landlock"]]):
        quick.write({"submissions/s3.py": f"x = {at}"})
        run(["grade", "submissions", "--out", "results", "--pack", str(quick.pack), *options])
    assert chosen == [(None, "own"), (None, "own"), ("landlock", None)]
