"""Blackboard Learn."""

import html
import re
from datetime import datetime
from functools import lru_cache
from itertools import takewhile

from checker.lms.quiz import Pool, Question
from checker.lms.student import Student
from checker.lms.systems.base import Download, Label, Lms
from checker.lms.texts import page_text
from checker.tables import Table

POINTS = re.compile(
    r"\[Total Pts: *(?P<total>up to )?(?P<points>\d[\d.,]*) *(?P<display>[^]]*)", re.IGNORECASE
)
RECEIPT = re.compile(
    r"^Submission Field:(?P<text>.*?)^Comments:(?P<comments>.*?)(?:^Files:|\Z)", re.MULTILINE | re.DOTALL
)
NOTHING_TYPED = ("There is no student submission text data", "There are no student comments")


class Blackboard(Lms):
    title = "Blackboard"
    upload_name = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)?")
    decoration = r"\s*\[Total Pts:.*|\s*\|\d+$"
    quiz_suffix = ".txt"
    quiz_steps = (
        "In a pool or a test, choose Upload Questions and upload {out}. Blackboard advises at most 250 questions "
        "a file. Each begins with the title of its pool, by which you can gather it into a random block."
    )

    def label(self, name: re.Match[str], download: Download) -> Label | None:
        try:
            sent_at = datetime.strptime(name["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            return None
        head, title_length, roster = name["head"], _title_length(download.names), download.roster
        starts = [underscore.end() for underscore in re.finditer("_", head)]
        if roster is None:
            username = head[title_length or starts[-1] :]
            fits = {Student(username, username=username)}
        else:
            tails = (head[start:] for start in starts if start <= (title_length or len(head)))
            fits = next(filter(None, map(roster.called, tails)), set())
        is_receipt = name[0].endswith(f"{name['time']}.txt")
        return Label(fits, name["file"] or "", sent_at, read_typed=_typed_in_receipt if is_receipt else None)

    def is_made_up(self, student: Student) -> bool:
        return student.username.endswith("_previewuser")

    def refusal(self, table: Table, column: int) -> str:
        stated = POINTS.search(table.header.cells[column])
        if stated and stated["total"]:
            return "Blackboard calculates it."
        if stated and stated["display"].strip().lower() not in ("score", ""):
            return (
                f"Blackboard shows it as {stated['display']}, and could misread a number. Edit the column "
                "so that its Primary Display is Score, and download again. You can change it back afterwards."
            )
        return ""

    def points_possible(self, table: Table, column: int) -> str:
        return stated["points"] if (stated := POINTS.search(table.header.cells[column])) else ""

    def quiz(self, pools: list[Pool]) -> bytes:
        """A line for each question, with no header and no blank line. It has no place for replies."""
        lines = ("\t".join(map(_on_one_line, _fields(pool, one))) for pool in pools for one in pool.questions)
        return "\r\n".join(lines).encode("ascii", errors="xmlcharrefreplace")


def _fields(pool: Pool, question: Question) -> list[str]:
    text = f"<p><b>{html.escape(pool.title)}</b></p>{question.text}"
    if question.tolerance:
        return ["NUM", text, question.responses[0].text, str(question.tolerance)]
    marked = ((one.text, "correct" if one.right else "incorrect") for one in question.responses)
    return ["MC", text, *(field for pair in marked for field in pair)]


def _on_one_line(markup: str) -> str:
    return markup.replace("\t", " ").replace("\n", "&#10;" if "<pre" in markup else " ")


def _typed_in_receipt(receipt: str) -> str:
    fields = RECEIPT.search(receipt)
    texts = map(page_text, fields.groups() if fields else ())
    return "\n\n".join(text for text in texts if text and not text.startswith(NOTHING_TYPED))


@lru_cache(maxsize=1)
def _title_length(names: frozenset[str]) -> int:
    """Both a title and a username may hold underscores. The title is what all the names share."""
    heads = [match["head"] for name in names if (match := Blackboard.upload_name.fullmatch(name))]
    parts = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    return sum(len(alike[0]) + 1 for alike in takewhile(lambda alike: len(set(alike)) == 1, parts))
