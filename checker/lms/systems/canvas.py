"""Canvas."""

import re

from checker.lms.directory import Directory
from checker.lms.student import Student
from checker.lms.systems.base import Label, Lms
from checker.tables import Table
from checker.tables.sheet import Row

POINTS_ROW = "points possible"
KEPT_CELLS = {"EX": "excused in the gradebook", "N/A": "not assigned this work in the gradebook"}


class Canvas(Lms):
    upload_name = re.compile(
        r"(?P<name>[\w-]+?)(?P<late>_LATE|_late)?_(?P<user>\d+)_"
        r"(?:(?P<upload>\d{3,})_(?P<file>.+)|(?:text|link)\.html)"
    )
    decoration = r"\s*\(\d+\)$"

    def label(self, name: re.Match[str], names: frozenset[str], roster: Directory | None) -> Label | None:
        user, fits = name["user"], {Student(name["user"], name["name"], canvas_id=name["user"])}
        if roster:
            others = roster.named(name["name"]) or roster.having(user, "id")
            fits = roster.having(user, "canvas_id") or {one for one in others if not one.canvas_id}
        note = "Canvas marked it late." if name["late"] else ""
        # A name of the instructor's own may look like this by chance.
        return (
            Label(fits, name["file"] or "text.html", "", user, int(name["upload"] or 0), note)
            if fits
            else None
        )

    def identifiers(self, found: dict[str, str], table: Table) -> dict[str, str]:
        is_canvas = any(table.position(name) is not None for name in ("SIS Login ID", "SIS User ID"))
        return found | {"id": "", "canvas_id": found["id"]} if is_canvas else found

    def is_made_up(self, student: Student) -> bool:
        if not student.id:
            return student.name.casefold() == POINTS_ROW
        return (
            bool(student.canvas_id)
            and not student.number
            and student.name in ("Student, Test", "Test Student")
        )

    def takes_points(self, table: Table, column: int) -> bool:
        return not self.points_possible(table, column).startswith("(")  # As in "(read only)".

    def points_possible(self, table: Table, column: int) -> str:
        return next(
            (row.cell(column) for row in table.rows if POINTS_ROW in map(str.casefold, row.cells)), ""
        )

    def why_kept(self, table: Table, row: Row, column: int) -> str:
        return KEPT_CELLS.get(row.cell(column).upper(), "")
