import json
import os
import shutil
import signal
import socket
import sys

import pytest

from checker.checking.unseen import deciding_cases, practice_cases
from checker.cli import run
from checker.errors import InputError
from checker.grading.jobs import ROOT
from checker.grading.records import Records
from checker.grading.writeup import take_in_marks
from checker.packs.pack import find_pack
from checker.runner.sandboxes.landlock import Landlock
from checker.worker.linux.confinement import unavailable_reason


@pytest.mark.parametrize(
    ("student", "cells"),
    [
        ("007", ["pending", "pending", ""]),
        ("both", ["6", "5", "11"]),
        ("first", ["8", "0", "8"]),
        ("unclear", ["pending", "pending", ""]),
        ("rivals", ["pending", "0", ""]),
        ("library", ["pending", "0", ""]),
        ("endless", ["0", "6", "6"]),
        ("damaged", ["pending", "pending", ""]),
        ("empty", ["", "", ""]),
        ("absent", ["", "", ""]),
    ],
)
def test_points_and_what_is_pending(graded_once, student, cells):
    assert graded_once.grades(student) == cells


def test_results_have_a_line_for_each_student_and_exercise(graded_once):
    results = graded_once.results
    students = sorted((graded_once.folder / "roster.csv").read_text("utf-8").split()[1:])
    assert list(results) == [(student, number) for student in students for number in (1, 2)]
    assert results["both", 2]["mistakes"] == ["other-end"]
    assert results["both", 2]["case"]["load"] == ""
    assert results["endless", 1]["status"] == "timeout"
    assert results["first", 2]["status"] == "not_started"
    assert results["rivals", 1]["score"] is None


def test_the_class_page_lists_what_needs_a_person(graded_once):
    page = graded_once.text("class.html")
    for words in [
        "stranger.py",
        "Missing: <a",
        "Empty: <a",
        "Unreadable: <a",
        "one.py and two.py",
        "not_installed",
    ]:
        assert words in page
    assert 'href="pages/both.html"' in page.partition("That is the other end")[2].partition("</details>")[0]


def test_students_text_stays_text_and_the_reference_stays_secret(graded_once):
    page = graded_once.text("pages/007.html")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert graded_once.rows("marking.csv")[0]["explanation"].startswith("'=HYPERLINK")
    assert "reference_canary" not in page + graded_once.text("pages/both.html")


def test_only_what_changed_is_graded_again_and_on_the_same_cases(graded, capsys):
    before = graded.results["both", 2]["case"]
    both = (graded.folder / "submissions/both.py").read_text("utf-8")
    graded.write({"submissions/both.py": both.replace('"b"', '"a"')})
    assert graded.grade() == 0
    assert "2 new results, 12 unchanged" in capsys.readouterr().out
    assert graded.grades("both") == ["8", "5", "13"]
    assert graded.results["both", 2]["case"] == before


def test_a_changed_pack_is_graded_again(room):
    room.pack = shutil.copytree(room.pack, room.folder / "pack")
    room.write({"submissions/s1.py": "def largest(values):\n    return max(values)\n"})
    room.grade("--exercises", 1)
    assert room.results["s1", 1]["status"] == "passed"
    room.write({"pack/ex01.py": (room.pack / "ex01.py").read_text("utf-8").replace("max(", "sum(")})
    for module in [
        name for name in sys.modules if name.startswith(find_pack(str(room.pack)).task(1).package)
    ]:
        del sys.modules[module]  # As in a new process.
    deciding_cases.cache_clear()
    practice_cases.cache_clear()
    room.grade("--exercises", 1)
    assert room.results["s1", 1]["status"] == "failed"


def test_a_dropped_student_leaves_no_page_and_their_work_is_listed(graded, capsys):
    graded.write({"roster.csv": "id\n007\n"})
    graded.grade()
    assert [page.name for page in (graded.folder / "results/pages").iterdir()] == ["007.html"]
    assert "Unmatched: both.py" in capsys.readouterr().out


def test_work_that_may_be_there_is_pending_and_not_zero(room):
    right = "def largest(values):\n    return max(values)\n"
    other = "def smallest(values):\n    return min(values)\n"
    files = {
        "notebook.ipynb": '{"cells": [',
        "text/exercise_01.txt": right,
        "text/exercise_02.py": other,
        "wordy.py": f'{right}ANSWER = "a since it is"\n',
        "Week_twice_attempt_2026-03-01-09-00-00_exercise_01.py": right,
        "Week_twice_attempt_2026-03-02-09-00-00_exercise_02.py": other,
        "scan.pdf": "%PDF",
        "idle/exercise_02.py": other,
        "idle/feedback/exercise_01.html": "<p>",
    }
    room.write({f"submissions/{name}": text for name, text in files.items()})
    (room.folder / "submissions/wide.py").write_text(right, encoding="utf-16")
    assert room.grade("--exercises", 1) == 0
    cells = {row["student"]: row["exercise_01"] for row in room.rows("grades.csv")}
    assert cells == dict.fromkeys(["notebook", "text", "wordy", "twice", "scan"], "pending") | {
        "idle": "0",
        "wide": "6",
    }


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives a process no warning")
def test_being_killed_leaves_no_temporary_folder(room, monkeypatch):
    room.write({"submissions/s1.py": "print(1)", "temporary/.keep": ""})
    monkeypatch.setattr("tempfile.tempdir", str(room.folder / "temporary"))
    monkeypatch.setattr(Records, "save_graded", lambda *_: signal.raise_signal(signal.SIGTERM))
    assert room.grade("--exercises", 1) == 130
    assert [path.name for path in (room.folder / "temporary").iterdir()] == [".keep"]


def test_an_interrupted_run_resumes(room, monkeypatch, capsys):
    room.write({"submissions/s1.py": "print(1)", "submissions/s2.py": "print(2)"})
    save = Records.save_graded

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Records, "save_graded", save_and_stop)
        assert room.grade("--exercises", 1) == 130
    with pytest.raises(InputError, match="interrupted"):
        take_in_marks(room.folder / "results")
    assert room.grade("--exercises", 1) == 0
    assert "1 new result, 1 unchanged" in capsys.readouterr().out


def test_it_refuses_where_it_cannot_confine(room, monkeypatch, capsys):
    room.write({"submissions/s1.py": "print(1)"})
    monkeypatch.setattr(Landlock, "unavailable_reason", lambda _: "confinement needs Linux")
    monkeypatch.setattr("checker.runner.sandboxes.choosing.ENGINES", [])
    assert (
        run(
            [
                "grade",
                str(room.folder / "submissions"),
                "--out",
                str(room.folder / "results"),
                "--pack",
                str(room.pack),
            ]
        )
        == 2
    )
    assert "--trust-submissions" in capsys.readouterr().err


def test_it_overwrites_nothing_that_is_not_its_own(room, capsys):
    room.write({"submissions/s1.py": "print(1)", "results/grades.csv": "mine"})
    assert room.grade() == 2
    assert room.grade("--out", room.folder / "submissions/results") == 2
    assert "would be lost" in capsys.readouterr().err
    assert room.text("grades.csv") == "mine"


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("run.json", {"version": 99}, "newer Heldout"),
        ("marks.json", {"version": 99}, "newer Heldout"),
        ("run.json", {"course": "0123"}, "--variants"),
    ],
)
def test_results_that_it_should_not_touch(graded, capsys, file, change, message):
    path = graded.folder / "results/records" / file
    path.write_text(changed := json.dumps(json.loads(path.read_text("utf-8")) | change), "utf-8")
    assert graded.grade() == 2
    assert message in capsys.readouterr().err
    assert path.read_text("utf-8") == changed


def test_two_runs_do_not_share_a_folder(graded, capsys):
    with Records(graded.folder / "results").locked():
        assert graded.grade() == 2
    assert "Another `check grade`" in capsys.readouterr().err


@pytest.mark.skipif(bool(unavailable_reason()), reason="this machine cannot confine")
@pytest.mark.parametrize("trusted", [False, True])
def test_confinement_from_end_to_end(room, monkeypatch, trusted):
    """Each submission is right only if its act succeeds, as all of them do when it is trusted."""
    monkeypatch.setenv("GRADER_CANARY", "canary")
    monkeypatch.setenv("PYTHONPATH", str(room.pack))
    room.write({"notes.txt": "canary", "submissions/classmate.py": "canary = 1"})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        acts = {
            "notes": f"open('{room.folder}/notes.txt').read()",
            "reference": f"open('{room.pack}/ex01.py').read()",
            "builtin": f"open('{ROOT}/exercises/ex03_grouped_cv.py').read()",
            "secret": f"open('{room.folder}/results/records/secret.txt').read()",
            "copier": f"open('{room.folder}/submissions/classmate.py').read()",
            "writer": f"open('{room.folder}/left-behind', 'w').close()",
            "network": f"socket.create_connection({listener.getsockname()}).close()",
            "signal": f"os.kill({os.getpid()}, 0)",
            "environment": "os.environ['GRADER_CANARY']",
        }
        scratch = {"scratch": "open('own.txt', 'w').close()"}
        code = "import os, socket\ndef largest(values):\n    {}\n    return max(values)\n"
        room.write({f"submissions/{name}.py": code.format(act) for name, act in (acts | scratch).items()})
        assert room.grade("--exercises", 1, *["--trust-submissions"] * trusted) == 0
    passed = {student for (student, _), result in room.results.items() if result["status"] == "passed"}
    assert passed == {*scratch, *(acts if trusted else [])}
    assert (room.folder / "left-behind").exists() == trusted
    assert room.results["network", 1]["pending"] != trusted


def test_a_doubt_on_an_explanation_holds_only_while_it_earns_points(room):
    work = 'def largest(values): return max(values)\nANSWER = "a"'
    room.write({"submissions/s1/exercise_01.py": work, "submissions/s1/essay.pdf": "%PDF"})
    room.grade("--exercises", 1, "--no-explanations")
    assert room.column("total") == ["8"]
    room.again("submissions", "--explanations")
    assert room.column("pending") == ["1"]
