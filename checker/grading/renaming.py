"""A new roster may call the same students by other ids. Their work and marks go with them."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from checker.grading.changes import load_ledger, save_ledger
from checker.grading.marks import Marks, explanation_reference, save_marks
from checker.grading.records import Arrival, Records, Run
from checker.grading.sheets import load_rows, save_rows
from checker.lms.directory import Directory
from checker.lms.gradebook import rows_for
from checker.lms.student import Student, id_key


def new_ids(known: list[Student], students: list[Student]) -> dict[str, str]:
    """By the key of the old id, where one who has gone and one who has come fit only each other."""
    before, now = ({id_key(one.id) for one in listed} for listed in (known, students))
    newcomers = Directory(one for one in students if id_key(one.id) not in before)
    fits = {id_key(old.id): rows_for(old, newcomers) for old in known if id_key(old.id) not in now}
    claims = Counter(new for found in fits.values() for new in found)
    return {old: new.id for old, found in fits.items() for new in found if len(found) == claims[new] == 1}


def renamed_arrivals(arrivals: dict[str, Arrival], ids: dict[str, str]) -> dict[str, Arrival]:
    _move(arrivals := dict(arrivals), {old: id_key(new) for old, new in ids.items()})
    return arrivals


def rename_marks(ids: dict[str, str], marks: Marks, run: Run, records: Records) -> None:
    """Also the rows of the sheets, since a copy that is still open may come back."""
    keys = {old: id_key(new) for old, new in ids.items()}
    places = {
        _place(old, exercise.number): _place(new, exercise.number)
        for old, new in keys.items()
        for exercise in run.exercises
    }
    _move(marks.cells, keys)
    _move(marks.explanations, places)
    for texts in marks.texts.values():
        _move(texts, keys | places)
    save_marks(records, marks)

    rows = load_rows(records)
    for reference, row in rows.written.items():
        if new := ids.get(id_key(row.student)):
            place, dash, text = row.explanation.partition("-")
            rows.written[reference] = replace(
                row, student=new, explanation=places.get(place, place) + dash + text
            )
    save_rows(records, rows)

    if ledger := load_ledger(records):
        _move(ledger.standings, keys)
        save_ledger(records, ledger)


def _place(student: str, number: int) -> str:
    return explanation_reference(student, number, "").partition("-")[0]


def _move(held: dict[str, Any], keys: dict[str, str]) -> None:
    """Whatever is on record under the new key already stays."""
    for old, new in keys.items():
        if old in held and new not in held:
            held[new] = held.pop(old)
