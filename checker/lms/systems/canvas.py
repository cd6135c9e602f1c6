"""Canvas."""

import re

from checker.lms.delivery import Parcel, zipped
from checker.lms.directory import Directory
from checker.lms.quiz import Pool
from checker.lms.student import Student
from checker.lms.systems.base import Download, Label, Lms
from checker.lms.texts import page_text
from checker.storage import digest
from checker.tables import Table
from checker.tables.sheet import Row

POINTS_ROW = "points possible"
KEPT_CELLS = {"EX": "excused in the gradebook", "N/A": "not assigned this work in the gradebook"}


class Canvas(Lms):
    title = "Canvas"
    # A name keeps its letters and marks, in any script. In a quiz's download the user's id is joined to it.
    upload_name = re.compile(
        r"(?P<name>(?:[\w-]|[^\x00-\x7f])*?)(?:(?P<joined>\d{1,30})_question_\d+_(?=\d{3})|"
        r"(?P<late>_LATE|_late)?_(?P<user>\d+)_)(?:(?P<upload>\d{3,})_(?P<file>.+)|(?:text|link)\.html)"
    )
    decoration = r"\s*\(\d+\)$"
    feedback_steps = (
        "On the assignment's page, choose Re-Upload Submissions and upload {out}. Canvas gives each page the "
        "name of the student's own file, so tell them to save it with the ending .html."
    )
    quiz_suffix = ".zip"
    quiz_steps = (
        "Under Settings, choose Import Course Content, then QTI .zip file, and upload {out}. It makes a quiz "
        "that draws one question from each pool."
    )

    def label(self, name: re.Match[str], download: Download) -> Label | None:
        user, roster = name["user"] or name["joined"], download.roster
        if roster is None:
            fits = {Student(user, name["name"].replace("_", " ").strip(), canvas_id=user)}
        elif name["joined"]:
            fits = _quiz_takers(name["name"], user, roster)
        else:
            fits = _users(user, roster.named(name["name"]), roster)
        if not fits:
            return None  # A name of the instructor's own may look like this by chance.
        return Label(
            fits,
            name["file"] or "",
            marked_late=bool(name["late"]),
            account=user,
            upload=int(name["upload"] or 0),
            read_typed=None if name["file"] else _typed_in_page,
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

    def refusal(self, table: Table, column: int) -> str:
        return "Canvas calculates it." if self.points_possible(table, column).startswith("(") else ""

    def points_possible(self, table: Table, column: int) -> str:
        return next(
            (row.cell(column) for row in table.rows if POINTS_ROW in map(str.casefold, row.cells)), ""
        )

    def why_kept(self, table: Table, row: Row, column: int) -> str:
        return KEPT_CELLS.get(row.cell(column).upper(), "")

    def feedback_name(self, parcel: Parcel) -> str:
        """Canvas looks for the first two numbers in the name: the user's, and that of a file which they sent."""
        sent = self.upload_name.fullmatch(parcel.source)
        return (
            f"student_{sent['user']}_{sent['upload']}_{parcel.name}"
            if sent and sent["user"] and sent["upload"]
            else ""
        )

    def quiz(self, pools: list[Pool]) -> bytes:
        """QTI 1.2, laid out as Canvas exports it. An import replaces whatever has the same identifier."""
        from checker.render.html import render_page

        ident = f"heldout_{digest(repr(pools))[:16]}"
        templates = {"imsmanifest.xml": "canvas_manifest.xml", f"{ident}/{ident}.xml": "canvas.xml"}
        return zipped(
            (name, render_page(f"quiz/{one}", ident=ident, pools=pools)) for name, one in templates.items()
        )


def _users(user: str, namesakes: set[Student], roster: Directory) -> set[Student]:
    others = namesakes or roster.having(user, "id")
    return roster.having(user, "canvas_id") or {one for one in others if not one.canvas_id}


def _quiz_takers(name: str, digits: str, roster: Directory) -> set[Student]:
    """The name may end in digits of its own, so it is the roster that says where the id starts."""
    for cut in range(len(digits)):
        namesakes = roster.named(name + digits[:cut], in_ascii=True)
        if fits := {one for one in namesakes if digits[cut:] == one.canvas_id or not one.canvas_id}:
            return fits
    return _users(digits, set(), roster)


def _typed_in_page(page: str) -> str:
    return page_text(re.sub(r"(?s)<h1>.*?</h1>", "", page, count=1))
