"""Moodle. Grades go back through its grade export or through an assignment's grading worksheet."""

import re

from checker.lms.delivery import Parcel
from checker.lms.directory import Directory
from checker.lms.quiz import Pool
from checker.lms.student import Student
from checker.lms.systems.base import Download, Label, Lms
from checker.lms.texts import page_text, written_time
from checker.tables import Table
from checker.tables.sheet import Row

PARTICIPANT = re.compile(r"^Participant\s*")
NOT_FOR_POINTS = re.compile(
    r"^Course total|\((Percentage|Letter|Feedback)\)$|^Last downloaded", re.IGNORECASE
)


class Moodle(Lms):
    title = "Moodle"
    upload_name = re.compile(
        r"(?P<name>.+)_(?P<user>\d+)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
    )
    decoration = r"^(Assignment|Quiz): |\s*\(Real\)$"
    feedback_steps = (
        "In the assignment, turn on the feedback type Feedback files. Then choose Upload multiple feedback "
        "files in a zip, and upload {out}."
    )
    quiz_suffix = ".xml"
    quiz_steps = (
        "In the question bank, choose Import, then Moodle XML format, and upload {out}. Each pool becomes a "
        "category, from which a quiz can take a random question."
    )

    def label(self, name: re.Match[str], download: Download) -> Label:
        user, person, roster = name["user"], name["name"], download.roster
        fits, note = {Student(user, person, moodle_id=user)}, ""
        if roster:
            # The number may be a group's, or come from another assignment, so the name must bear it out.
            numbered = {one for one in roster.having(user, "moodle_id") if _may_be(one, person, roster)}
            fits = numbered or roster.named(person) or roster.identified_in(person)
            note = "" if fits else "It may be a group's work: copy it once for each member."
        row = next((download.rows.get(one.id, {}) for one in fits if one.moodle_id == user), {})
        modified = row.get("last modified (submission)", "")
        if any(map(str.isdigit, modified)) and not written_time(modified):
            note = f"The time of submission in the worksheet, {modified!r}, cannot be read."
        return Label(
            fits,
            name["file"] or "",
            sent_at=written_time(modified),
            marked_late="late" in row.get("status", "").split(),
            account=user,
            note=note,
            read_typed=page_text if name["kind"] == "onlinetext" else None,
        )

    def identifiers(self, found: dict[str, str], table: Table) -> dict[str, str]:
        return found | {"moodle_id": PARTICIPANT.sub("", found["moodle_id"])}

    def refusal(self, table: Table, column: int) -> str:
        is_worksheet = None not in (table.position("Identifier"), grade := table.position("Grade"))
        if is_worksheet and column != grade:
            return "In a grading worksheet, only 'Grade' does."
        if is_worksheet and table.rows and _cell(table, table.rows[0], "Scale"):
            return "The assignment uses a scale, and Moodle drops numbers. Set its grade type to Point."
        return (
            "Moodle imports no points from it." if NOT_FOR_POINTS.search(table.header.cells[column]) else ""
        )

    def points_possible(self, table: Table, column: int) -> str:
        stated = (_cell(table, row, "Maximum grade") for row in table.rows)
        return next((text for text in stated if text[:1].isdigit()), "")

    def doubts(self, kind: str, graded: Student, listed: Student) -> bool:
        return (
            kind == "moodle_id"
            and bool(graded.name)
            and not _may_be(listed, graded.name, Directory([listed]))
        )

    def why_kept(self, table: Table, row: Row, column: int) -> str:
        is_locked = _cell(table, row, "Grade can be changed").lower() == "no"
        return "the grade is locked or overridden in Moodle" if is_locked else ""

    def feedback_name(self, parcel: Parcel) -> str:
        """Moodle reads the participant's number after the first underscore, and passes over the name."""
        sent = self.upload_name.fullmatch(parcel.source)
        user = sent["user"] if sent else parcel.student.moodle_id
        return f"Participant_{user}_assignsubmission_file_/{parcel.name}" if user.isdecimal() else ""

    def quiz(self, pools: list[Pool]) -> bytes:
        from checker.render.html import render_page

        return render_page("quiz/moodle.xml", pools=pools).encode()


def _may_be(student: Student, name: str, roster: Directory) -> bool:
    """Sites put a username or a group's name beside the student's, and blind marking hides it."""
    words = re.split(r"[\s_-]+", name)[:20]
    if not student.name and student.id != student.moodle_id:
        return not re.search(r"(?i)\b(group|team)", name)
    runs = (" ".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))
    return "Participant" in words or any(student in roster.named(run) for run in runs)


def _cell(table: Table, row: Row, name: str) -> str:
    return "" if (position := table.position(name)) is None else row.cell(position)
