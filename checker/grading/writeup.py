"""Write the grades, the marking sheet and the pages from the records. No student's code runs here."""

import json
from pathlib import Path

from checker.grading import notes
from checker.grading.changes import Ledger, grades_of, load_ledger, save_ledger
from checker.grading.lines import Line
from checker.grading.marks import load_marks
from checker.grading.overview import Overview
from checker.grading.points import shown
from checker.grading.records import Records, Run
from checker.grading.sent_work import sent_files
from checker.grading.sheets import GRADES, MARKING, grades_row, marking_row, write_sheets
from checker.grading.tally import Tally, shown_hours, tally_class
from checker.grading.typed_marks import collect_marks, unread_copies
from checker.lms.student import id_key
from checker.render.html import render_page
from checker.report import STATUS_WORDS
from checker.storage import draft_of, write_atomically

RESULTS, CLASS_PAGE, PAGES, SENT = "results.jsonl", "class.html", "pages", "sent"
HELPERS = {"shown": shown, "shown_hours": shown_hours, "words": STATUS_WORDS, "notes": notes}


def take_in_marks(results: Path) -> Overview | None:
    """Bring a results folder up to date with what has been typed, if `check grade` wrote it."""
    records = Records(results)
    if not records.run():
        return None
    with records.locked():
        return write_up(records, records.finished_run())


def open_ledger(records: Records, run: Run) -> Ledger:
    """A folder of version 1 has none, so its grades are noted before anything can change them."""
    if not (ledger := load_ledger(records)):
        ledger = Ledger(judged_with=run.judged_with)
        if run.finished and not run.judged_with:
            ledger.update(list(map(grades_of, tally_class(run, records, load_marks(records)))), run)
        save_ledger(records, ledger)
    return ledger


def write_up(records: Records, run: Run) -> Overview:
    results, ledger = records.results, open_ledger(records, run)
    marks, overview, standings = collect_marks(records, run), Overview(run, unread_copies(records)), []
    grades, marking = [], []
    with draft_of(results / RESULTS) as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        for tallied in tally_class(run, records, marks):
            overview.add(tallied)
            standings.append(grades_of(tallied))
            grades.append(grades_row(tallied, run, marks))
            marking += [marking_row(tallied, line, marks) for line in tallied.lines if line.reference]
            stream.writelines(_result(tallied, line) for line in tallied.lines)
            _write_pages(tallied, run, records)
    for folder in (PAGES, SENT):
        _remove_other_pages(results / folder, {row.person.file for row in overview.rows})
    marking.sort(key=lambda row: int(row.cells["exercise"]))
    write_sheets(records, run, marks, {GRADES: grades, MARKING: marking})

    overview.changes = ledger.update(standings, run)
    write_atomically(
        results / CLASS_PAGE, render_page("class.html", overview=overview, ledger=ledger, **HELPERS)
    )
    save_ledger(records, ledger)
    return overview


def _write_pages(tallied: Tally, run: Run, records: Records) -> None:
    """One to hand back, and one of what they sent, for the instructor."""
    attempts = dict.fromkeys(filter(None, [tallied.attempt, *(line.attempt for line in tallied.lines)]))
    files = [file for attempt in attempts for file in sent_files(attempt, records)]
    for folder, template in [(PAGES, "student.html"), (SENT, "sent.html")]:
        page = render_page(template, tally=tallied, run=run, files=files, **HELPERS)
        write_atomically(records.results / folder / tallied.file, page)


def _remove_other_pages(folder: Path, current: set[str]) -> None:
    """Those of students who have since been renamed or dropped. Some disks change a name's case or accents."""
    kept = set(map(id_key, current))
    for page in folder.glob("*.html"):
        if id_key(page.name) not in kept:
            page.unlink()


def _result(tallied: Tally, line: Line) -> str:
    points = {"points": line.points, "out_of": line.exercise.out_of, "pending": line.is_pending}
    page = f"{PAGES}/{tallied.file}"
    return json.dumps({"student": tallied.student.id, **line.report, "page": page, **points}) + "\n"
