"""D2L Brightspace."""

import re
from collections import defaultdict

from checker.lms.delivery import Parcel
from checker.lms.directory import Directory
from checker.lms.student import Student
from checker.lms.systems.base import Download, Label, Lms
from checker.lms.texts import page_text, written_time
from checker.tables import Table

POINTS = re.compile(r" Points Grade(?: <Numeric MaxPoints:(?P<points>[\d.,]+).*)?$", re.IGNORECASE)
OWN_COLUMN = re.compile(r"OrgDefinedId|End-of-Line Indicator|.* Grade <\w+.*>", re.IGNORECASE)


class Brightspace(Lms):
    title = "Brightspace"
    # The numbers are Brightspace's own, for the user and the assignment. No export of the class has them.
    upload_name = re.compile(
        r"(?P<folder>(?P<user>\d+)(?:-\d+)? ?- (?P<name>.+?) - (?P<time>(?=(?:(?! - ).)*\b20\d\d\b).+?\d.*?))"
        r"(?: - (?P<file>.+))?"
    )
    index_name = re.compile(r"index\.html?", re.IGNORECASE)
    decoration = r" (Points|Text) Grade( <.*>)?$"
    feedback_steps = "In the assignment's submissions, choose Add Feedback Files and upload {out}."

    def label(self, name: re.Match[str], download: Download) -> Label:
        person, roster = name["name"], download.roster
        fits = {Student(f"d2l-{name['user']}", person)}  # So that it is never taken for a student number.
        if roster:
            fits = roster.named(person) or roster.identified_in(person)
        # Folders whose dates cannot be read make one attempt, so that none is passed over by a guess.
        sent_at = written_time(name["time"])
        return Label(fits, name["file"] or "", sent_at=sent_at, account=name["user"])

    def typed_in_index(self, page: str, students: Directory) -> dict[Student, str]:
        """Each student's name heads their files, and each file may have comments above its date."""
        typed: dict[Student, list[str]] = defaultdict(list)
        writers: set[Student] = set()
        is_comment = False
        for line in map(str.strip, page_text(page).splitlines()):
            if line.startswith(("Comments:", "Submitted:")):
                is_comment, line = line.startswith("Comments:"), line.partition(":")[2].strip()
            if not is_comment:
                writers = students.named(line) or (
                    set() if re.fullmatch(r"[^\d.]+, [^\d]+", line) else writers
                )
            elif line and len(writers) == 1:
                typed[next(iter(writers))].append(line)
        return {student: "\n".join(dict.fromkeys(lines)) for student, lines in typed.items()}

    def identifiers(self, found: dict[str, str], table: Table) -> dict[str, str]:
        return found | {field: found[field].removeprefix("#") for field in ("username", "number")}

    def refusal(self, table: Table, column: int) -> str:
        header = table.header.cells[column]
        is_refused = any(map(OWN_COLUMN.fullmatch, table.header.cells)) and not POINTS.search(header)
        return "Only the Points Grade of a numeric item does." if is_refused else ""

    def points_possible(self, table: Table, column: int) -> str:
        return (stated["points"] or "") if (stated := POINTS.search(table.header.cells[column])) else ""

    def feedback_name(self, parcel: Parcel) -> str:
        sent = self.upload_name.fullmatch(parcel.source)
        return f"{sent['folder']}/{parcel.name}" if sent else ""
