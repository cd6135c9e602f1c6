"""Write the grades, the marking sheet and the pages from the records. No student's code runs here."""

import json
from pathlib import Path

from checker.errors import InputError
from checker.grading.overview import Overview
from checker.grading.records import Records, Run
from checker.grading.tally import Line, Tally, column_of, tally
from checker.grading.typed_marks import GRADES, MARKING, REFERENCE, collect_marks, grades_reference, shown
from checker.lms.roster import id_key, load_roster
from checker.render.html import render_page
from checker.report import STATUS_WORDS
from checker.storage import draft_of, write_atomically
from checker.tables import write_csv

RESULTS, CLASS_PAGE, PAGES = "results.jsonl", "class.html", "pages"
MARKING_COLUMNS = "student name exercise mark out_of comment explanation question model_answer rubric note"
LONGEST_CELL = 4_000
Cells = list[str | float | None]


def take_in_marks(results: Path) -> Overview | None:
    """Bring a results folder up to date with what has been typed, if `check grade` wrote it."""
    records = Records(results)
    if not records.run():
        return None
    with records.locked():
        run = records.run()
        if not run or not run.finished:
            raise InputError(f"Grading into {results} was interrupted. Run `check grade` again to finish it.")
        return write_up(records, run)


def write_up(records: Records, run: Run) -> Overview:
    results, marks, overview = records.results, collect_marks(records), Overview(run)
    grades: list[Cells] = []
    marking: dict[int, list[Cells]] = {exercise.number: [] for exercise in run.exercises}
    with draft_of(results / RESULTS) as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        for student in load_roster(results) or []:
            tallied = tally(student, run, records, marks)
            overview.add(tallied)
            grades.append(_grades_row(tallied))
            for line in tallied.lines:
                stream.write(_result(tallied, line))
                if line.reference:
                    marking[line.exercise.number].append(_marking_row(tallied, line))
            page = render_page("student.html", tally=tallied, shown=shown, words=STATUS_WORDS)
            write_atomically(results / tallied.page, page)
    _remove_other_pages(results, {Path(row.person.page).name for row in overview.rows})
    write_atomically(results / CLASS_PAGE, render_page("class.html", overview=overview, shown=shown))

    columns = ["student", "name", *map(column_of, run.exercises), "total", "out_of", "pending", "note"]
    _write_sheet(results / GRADES, columns, grades)
    _write_sheet(
        results / MARKING, MARKING_COLUMNS.split(), [row for rows in marking.values() for row in rows]
    )
    return overview


def _remove_other_pages(results: Path, current: set[str]) -> None:
    """Those of students who have since been renamed or dropped. Some disks change a name's case or accents."""
    kept = set(map(id_key, current))
    for page in (results / PAGES).glob("*.html"):
        if id_key(page.name) not in kept:
            page.unlink()


def _write_sheet(path: Path, columns: list[str], rows: list[Cells]) -> None:
    try:
        write_csv(path, [*columns, REFERENCE], rows)
    except PermissionError as error:  # On Windows, a spreadsheet locks the file that it has open.
        raise InputError(f"{path} cannot be replaced. Save and close it, and run this again.") from error


def _one_line(text: str) -> str:
    """So that a row stays low enough to read in a spreadsheet."""
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]} [cut short: see the student's page]"


def _result(tallied: Tally, line: Line) -> str:
    points = {"points": line.points, "out_of": line.exercise.out_of, "pending": line.is_pending}
    return json.dumps({"student": tallied.student.id, **line.report, "page": tallied.page, **points}) + "\n"


def _grades_row(tallied: Tally) -> Cells:
    cells = {line.column: (line.cell, line.exercise.out_of) for line in tallied.lines}
    cells["total"] = shown(tallied.total), tallied.out_of
    return [
        *(tallied.student.id, tallied.student.name),
        *(cell for cell, _ in cells.values()),
        *(shown(tallied.out_of), tallied.pending, _one_line(" ".join(tallied.notes))),
        grades_reference(tallied.student.id, cells),
    ]


def _marking_row(tallied: Tally, line: Line) -> Cells:
    explanation, note = line.report["explanation"], ""
    if earlier := line.earlier_mark:
        mark = f"{shown(earlier.points) or 'no mark'} out of {shown(earlier.out_of)}"
        note = f"The text has changed since it was given {mark}. {earlier.comment}"
    return [
        *(tallied.student.id, tallied.student.name, line.exercise.number),
        *(
            shown(line.parts["explanation"]),
            shown(line.exercise.explanation),
            line.mark.comment if line.mark else "",
        ),
        *(_one_line(explanation["text"]), explanation["question"], explanation["model_answer"]),
        *(". ".join(explanation["rubric"]), note, line.reference),
    ]
