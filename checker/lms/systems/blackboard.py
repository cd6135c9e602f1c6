"""Blackboard Learn."""

import os
import re
from functools import lru_cache

from checker.lms.directory import Directory
from checker.lms.student import Student
from checker.lms.systems.base import Label, Lms
from checker.tables import Table

POINTS = re.compile(r"\[Total Pts: *(?P<points>\d[\d.,]*)", re.IGNORECASE)


class Blackboard(Lms):
    upload_name = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)?")
    decoration = r"\s*\[Total Pts:.*|\s*\|\d+$"

    def label(self, name: re.Match[str], names: frozenset[str], roster: Directory | None) -> Label:
        head, title_length = name["head"], _title_length(names)
        starts = [underscore.end() for underscore in re.finditer("_", head)]
        if roster is None:
            username = head[title_length or starts[-1] :]
            fits = {Student(username, username=username)}
        else:
            tails = (head[start:] for start in starts if start <= (title_length or len(head)))
            fits = next(filter(None, map(roster.called, tails)), set())
        is_receipt = name[0].endswith(f"{name['time']}.txt")
        return Label(fits, name["file"] or "", attempt=name["time"], is_receipt=is_receipt)

    def is_made_up(self, student: Student) -> bool:
        return student.username.endswith("_previewuser")

    def takes_points(self, table: Table, column: int) -> bool:
        return "[total pts: up to" not in table.header.cells[column].lower()

    def points_possible(self, table: Table, column: int) -> str:
        return stated["points"] if (stated := POINTS.search(table.header.cells[column])) else ""


@lru_cache(maxsize=1)
def _title_length(names: frozenset[str]) -> int:
    """Both a title and a username may hold underscores. The title is what all the names share."""
    heads = [match["head"] for name in names if (match := Blackboard.upload_name.fullmatch(name))]
    return os.path.commonprefix(heads).rfind("_") + 1  # noqa: RUF071
