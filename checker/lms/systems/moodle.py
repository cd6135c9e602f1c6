"""Moodle. Grades go back through its grade export or through an assignment's grading worksheet."""

import re

from checker.lms.directory import Directory
from checker.lms.student import Student
from checker.lms.systems.base import Label, Lms
from checker.tables import Table

NOT_FOR_POINTS = re.compile(
    r"^Course total|\((Percentage|Letter|Feedback)\)$|^Maximum grade$|^Last downloaded", re.IGNORECASE
)


class Moodle(Lms):
    upload_name = re.compile(r"(?P<name>.+)_(?P<user>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
    decoration = r"^(Assignment|Quiz): |\s*\(Real\)$"

    def label(self, name: re.Match[str], names: frozenset[str], roster: Directory | None) -> Label:
        user, fits = name["user"], {Student(name["user"], name["name"], moodle_id=name["user"])}
        if roster:
            # Some sites put the username or the student number before or after the name.
            words = re.split(r"[_ ]+", name["name"])
            ids = [word for word in (words[0], words[-1]) if len(word) > 3 and not word.isalpha()]
            fits = (
                roster.having(user, "moodle_id")
                or roster.named(name["name"])
                or {student for word in ids for student in roster.called(word)}
            )
        return Label(fits, name["file"] or "", account=user)

    def identifiers(self, found: dict[str, str], table: Table) -> dict[str, str]:
        return found | {"moodle_id": re.sub(r"^Participant\s*", "", found["moodle_id"])}

    def takes_points(self, table: Table, column: int) -> bool:
        return not NOT_FOR_POINTS.search(table.header.cells[column])

    def points_possible(self, table: Table, column: int) -> str:
        maximum = table.position("Maximum grade")
        return table.rows[0].cell(maximum) if maximum is not None and table.rows else ""
