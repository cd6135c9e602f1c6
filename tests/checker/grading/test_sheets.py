"""What a person types is never lost, reverted or given to someone else."""

import pytest

RIGHT = "def largest(values):\n    return max(values)\n"


@pytest.fixture
def plain(quick):
    quick.grade("--exercises", 1, "--no-explanations")
    return quick


@pytest.fixture
def written(quick):
    quick.grade("--exercises", 1)
    return quick


def typed(rows, student, **cells):
    return [dict.fromkeys(cells, "") | row | (cells if row["student"] == student else {}) for row in rows]


@pytest.mark.parametrize("sheet", ["grades.csv", "grades.xlsx"])
def test_a_window_that_stays_open_can_change_its_mind(plain, sheet):
    window = plain.rows("grades.csv")
    for cell, total in [("2.5", "2.5"), ("6", "6"), ("2.5", "2.5"), ("", "6")]:
        plain.save(sheet, typed(window, "s1", exercise_01=cell))
        assert plain.again() == 0
        assert plain.column("total")[0] == total
    assert "typed" not in plain.column("note")[0]


def test_in_either_copy_the_cell_that_was_changed_counts(written):
    workbook = typed(written.rows("marking.csv"), "s1", mark="2")
    written.save("marking.xlsx", workbook)
    written.again()
    written.save("marking.csv", typed(written.rows("marking.csv"), "s1", mark="1"))
    written.again()
    for mark in ("2", "0"):
        written.save("marking.xlsx", typed(workbook, "s2", mark=mark))
        written.again()
        assert written.column("mark", "marking.csv") == ["1", mark]


@pytest.mark.parametrize("column", ["mark", "comment", "note"])
def test_a_conflict_stops_and_says_where(written, capsys, column):
    rows = written.rows("marking.csv")
    written.save("marking.csv", typed(rows, "s2", **{column: "1"}))
    written.save("marking.xlsx", typed(rows, "s2", **{column: "2"}))
    assert written.again() == 2
    assert "'1' in marking.csv, line 3, and '2' in marking.xlsx, row 3" in capsys.readouterr().err
    written.save("marking.xlsx", typed(rows, "s2", **{column: "1"}))
    assert written.again() == 0
    assert written.column(column, "marking.csv") == ["", "1"]


@pytest.mark.parametrize("sheet", ["grades.csv", "grades.xlsx"])
@pytest.mark.parametrize(
    "moved",
    [["ref"], ["student"], ["name"], ["student", "name"], ["total"], ["exercise_01", "total"]],
    ids=str,
)
def test_a_sort_of_some_columns_is_refused(plain, capsys, sheet, moved):
    first, second, third = plain.rows("grades.csv")
    plain.save(sheet, [first | {n: second[n] for n in moved}, second | {n: first[n] for n in moved}, third])
    assert plain.again() == 2
    error = capsys.readouterr().err
    assert sheet in error
    assert "sort" in error
    (plain.folder / "results" / sheet).unlink()
    plain.again()
    assert plain.column("total") == ["6", "0", ""]


def test_notes_and_added_columns_stay_in_their_rows_until_they_are_deleted(plain):
    rows = typed(plain.rows("grades.csv"), "s1", note="Seen in office hours", days_late="-1")
    plain.save("grades.csv", typed(rows, "s3", note=f"{rows[2]['note']} Ill.")[::-1])
    plain.again()
    plain.write({"submissions/s3.py": RIGHT})
    plain.again()
    assert plain.column("note") == ["Seen in office hours", "", "Ill."]
    assert plain.column("days_late") == ["-1", "", ""]
    rows = typed(plain.rows("grades.csv"), "s1", note="")
    plain.save(
        "grades.csv", [{name: cell for name, cell in row.items() if name != "days_late"} for row in rows]
    )
    plain.again()
    assert plain.column("note") == ["", "", "Ill."]
    assert "days_late" not in plain.text("grades.csv")


def test_a_cell_without_a_heading_is_kept(plain):
    lines = plain.text("grades.csv").splitlines()
    plain.write({"results/grades.csv": "\n".join([*lines[:2], f"{lines[2]},ask them", lines[3]])})
    plain.again()
    assert plain.column("column 11") == ["", "ask them", ""]


@pytest.mark.parametrize("column", ["total", "exercise_01"])
def test_a_zero_for_missing_work_is_pending_when_work_comes(plain, column):
    plain.save("grades.csv", typed(plain.rows("grades.csv"), "s3", **{column: "0"}))
    plain.again()
    assert plain.column("total")[2] == "0"
    plain.write({"submissions/s3.py": RIGHT})
    plain.again()
    assert (plain.column("total")[2], plain.column("pending")[2]) == ("", "1")
    plain.save("grades.csv", typed(plain.rows("grades.csv"), "s3", **{column: "3"}))
    plain.again()
    assert plain.column("total")[2] == "3"


def test_a_typed_mark_outlasts_a_resubmission_that_fares_alike(plain):
    plain.save("grades.csv", typed(plain.rows("grades.csv"), "s1", exercise_01="2.5", total="2.5"))
    plain.write({"submissions/s1.py": f'{RIGHT}EXPLANATION = "One."\n# Tidied\n'})
    plain.again()
    assert plain.column("total")[0] == "2.5"
    plain.save("grades.csv", typed(plain.rows("grades.csv"), "s1", exercise_01="4"))
    plain.again()
    assert plain.column("total")[0] == "4"


def test_copies_can_be_pasted_together(written):
    rows = written.rows("marking.csv")
    written.save("marking.csv", typed(rows, "s1", mark="1") + typed(rows, "s2", mark="2"))
    written.again()
    assert written.column("mark", "marking.csv") == ["1", "2"]


def test_a_sheet_under_another_name_is_pointed_out(written, capsys):
    written.save("marking (1).csv", written.rows("marking.csv"))
    written.again()
    assert "Not read: marking (1).csv" in capsys.readouterr().out


def test_an_added_column_makes_way_for_an_exercise_of_its_name(plain):
    plain.save("grades.csv", typed(plain.rows("grades.csv"), "s1", exercise_02="oral"))
    for _ in range(2):
        plain.again("submissions", "--exercises", 2)
        assert plain.column("your exercise_02") == ["oral", "", ""]


def test_a_lossy_encoding_changes_no_comment(written):
    written.save("marking.csv", typed(written.rows("marking.csv"), "s1", mark="1", comment="R² ≠ fit"))
    written.again()
    written.save(
        "marking.csv", typed(written.rows("marking.csv"), "s1", mark="2", comment="R² ? fit"), "cp1252"
    )
    written.again()
    assert (written.column("mark", "marking.csv")[0], written.column("comment", "marking.csv")[0]) == (
        "2",
        "R² ≠ fit",
    )


def test_a_workbook_may_hold_a_row_of_averages(plain):
    rows = typed(plain.rows("grades.csv"), "s2", exercise_01="3")
    plain.save("grades.xlsx", [*rows, dict.fromkeys(rows[0], "") | {"exercise_01": 4.5, "total": 3}])
    assert plain.again() == 0
    assert plain.column("total") == ["6", "3", ""]


def test_a_sheet_whose_rows_were_all_deleted_is_written_again(plain):
    sheet = plain.text("grades.csv")
    plain.write({"results/grades.csv": sheet.splitlines()[0]})
    plain.again()
    assert plain.text("grades.csv") == sheet
