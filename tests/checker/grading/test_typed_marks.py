import openpyxl
import pytest

from checker.cli import run
from checker.grading.records import Records


def marked(room, *marks):
    return [row | {"mark": mark} for row, mark in zip(room.rows("marking.csv"), marks, strict=True)]


def typed_over(room, student, **cells):
    return [row | cells if row["student"] == student else row for row in room.rows("grades.csv")]


def test_marks_and_comments_survive_even_the_loss_of_the_sheet(graded):
    rows = marked(graded, "1.5", "0")
    rows[0]["comment"] = "- Say <why>."
    graded.save("marking.csv", rows)
    for _ in range(2):
        assert graded.grade() == 0
        assert graded.grades("007") == ["9.5", "8", "17.5"]
        assert [row["mark"] for row in graded.rows("marking.csv")] == ["1.5", "0"]
        assert "- Say &lt;why&gt;." in graded.text("pages/007.html")
        (graded.folder / "results/marking.csv").unlink()


def test_a_sheet_as_a_european_spreadsheet_saves_it(graded):
    rows = [row | {"student": "7"} for row in reversed(marked(graded, "1,5", "2,00"))]
    graded.save("marking.csv", rows, encoding="cp1252", delimiter=";")
    rows = [
        row | {"student": "7"} if row["student"] == "007" else row
        for row in typed_over(graded, "rivals", exercise_01="2,5")
    ]
    graded.save("grades.csv", rows[::-1], encoding="utf-16", delimiter="\t")
    assert graded.grade() == 0
    assert graded.grades("007") == ["9.5", "10", "19.5"]
    assert graded.grades("rivals") == ["2.5", "0", "2.5"]


def test_a_sheet_saved_as_a_workbook(graded):
    workbook, rows = openpyxl.Workbook(), marked(graded, 1, 0.5)
    for row in [rows[0].keys(), *(row.values() for row in rows)]:
        workbook.active.append(list(row))
    workbook.save(graded.folder / "results/marking.xlsx")
    graded.grade()
    assert graded.grades("007") == ["9", "8.5", "17.5"]
    graded.save("marking.csv", marked(graded, "2", "pending"))
    for _ in range(2):  # The old workbook is still there.
        graded.grade()
        assert graded.grades("007") == ["10", "pending", ""]


def test_markers_hand_in_their_copies_in_turn(graded):
    for copy in [marked(graded, "1", ""), marked(graded, "", "2")]:
        graded.save("marking.csv", copy)
        graded.grade()
    assert graded.grades("007") == ["9", "10", "19"]


def test_a_rewritten_explanation_is_pending_again(graded):
    graded.save("marking.csv", marked(graded, "1", "2"))
    path = graded.folder / "submissions/007/exercise_02.py"
    path.write_bytes(path.read_bytes().replace(b"least", b"lowest"))
    graded.grade()
    assert graded.grades("007") == ["9", "pending", ""]
    assert "given 2 out of 2" in graded.rows("marking.csv")[1]["note"]


@pytest.mark.parametrize(
    ("student", "cells", "after", "cleared"),
    [
        ("unclear", {"exercise_01": "7", "exercise_02": "0"}, ["7", "0", "7"], ["pending", "pending", ""]),
        ("both", {"exercise_02": "4"}, ["6", "4", "10"], ["6", "5", "11"]),
        ("absent", {"total": "0"}, ["", "", "0"], ["", "", ""]),
        ("damaged", {"total": "12"}, ["pending", "pending", "12"], ["pending", "pending", ""]),
    ],
)
def test_a_cell_typed_over_stands_until_it_is_cleared(graded, student, cells, after, cleared):
    graded.save("grades.csv", typed_over(graded, student, **cells))
    for _ in range(2):
        graded.grade()
        assert graded.grades(student) == after
    graded.save("grades.csv", typed_over(graded, student, **dict.fromkeys(cells, "")))
    graded.grade()
    assert graded.grades(student) == cleared


def test_an_old_copy_saved_over_the_grades_freezes_nothing(graded):
    old = graded.rows("grades.csv")
    graded.write({"points.toml": "function = 16"})
    graded.grade("--points", graded.folder / "points.toml")
    graded.save("grades.csv", old)
    graded.grade("--points", graded.folder / "points.toml")
    assert graded.grades("first") == ["18", "0", "18"]


def test_marks_keep_their_share_when_points_or_exercises_change(graded):
    graded.save("marking.csv", marked(graded, "1", "2"))
    graded.save("grades.csv", typed_over(graded, "both", exercise_02="4"))
    graded.grade("--no-explanations")
    assert graded.grades("007") == ["8", "8", "16"]
    graded.write({"points.toml": "explanation = 12"})
    graded.grade("--points", graded.folder / "points.toml")
    assert graded.grades("007") == ["14", "20", "34"]
    assert graded.grades("both") == ["6", "8", "14"]


@pytest.mark.parametrize("mark", ["3", "-1", "good", "50%", "1/2"])
def test_a_slip_is_named_and_nothing_is_lost(graded, capsys, mark):
    graded.save("marking.csv", rows := marked(graded, mark, "2"))
    assert graded.grade() == 2
    assert f"line 2: {mark!r} in column 'mark' should be a number from 0 to 2" in capsys.readouterr().err
    assert graded.rows("marking.csv") == rows


def test_export_takes_in_the_marks(graded, monkeypatch):
    monkeypatch.chdir(graded.folder)
    graded.save("marking.csv", marked(graded, "1", "2"))
    graded.write({"download.csv": "Username,Week\n007,\nrivals,\n"})
    assert run(["export", "gradebook", "results", "download.csv", "--column", "Week", "--out", "up.csv"]) == 0
    assert (graded.folder / "up.csv").read_text("utf-8") == "Username,Week\n007,19\nrivals,\n"


@pytest.mark.parametrize("text", ["| a | b |\n" * 300, "a;b\n" * 50, 'a\t"b"\n' * 50, '";' * 5000])
def test_no_explanation_can_make_the_sheet_unreadable(graded, text):
    records = Records(graded.folder / "results")
    [attempt] = records.run().arrivals["7"].attempts
    stored = records.graded("007", attempt, 1)
    stored.report["explanation"]["text"] = text
    records.save_graded("007", attempt, 1, stored)
    graded.grade()
    graded.save("marking.csv", marked(graded, "1", "2"))
    assert graded.grade() == 0
    assert graded.grades("007") == ["9", "10", "19"]


def test_words_typed_over_the_count_of_pending_marks_are_not_lost(quick, capsys):
    quick.grade()
    quick.save("grades.csv", [row | {"pending": "ask them"} for row in quick.rows("grades.csv")])
    assert quick.again() == 2
    assert "Move it to 'note'" in capsys.readouterr().err
    assert "ask them" in quick.text("grades.csv")
