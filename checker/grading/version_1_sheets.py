"""Rows of the sheets of version 1, which held what we wrote in the `ref` itself, and may still be typed in."""

import re
from functools import cached_property

from msgspec.structs import replace

from checker.grading.marks import load_marks
from checker.grading.records import Records, Run
from checker.grading.sheets import COMMENT, MARK, Points, Written, grades_row, marking_row
from checker.grading.tally import tally_class
from checker.lms.student import id_key

CELL = r" (\w+)=(\w[\w.]*|)/(\d+(?:\.\d+)?)"


class Version1Rows:
    def __init__(self, records: Records, run: Run) -> None:
        self.records, self.run = records, run

    @cached_property
    def current(self) -> dict[str, Written]:
        """Each row as the records give it now, by its owner."""
        marks, rows = load_marks(self.records), []
        for tallied in tally_class(self.run, self.records, marks):
            rows.append(grades_row(tallied, self.run, marks))
            rows += [marking_row(tallied, line, marks) for line in tallied.lines if line.reference]
        return {row.written.owner: row.written for row in rows}

    def row(self, reference: str) -> Written | None:
        if re.fullmatch(r"x\w{12}-\w{8}", reference):
            row = self.current.get(reference.partition("-")[0])
            if row and row.explanation != reference:  # The text has changed since.
                texts = {column: text for column, text in row.texts.items() if column != COMMENT}
                points = {MARK: Points("", row.points[MARK].out_of)}
                return replace(row, explanation=reference, points=points, texts=texts)
            return row
        student, _, cells = reference.rpartition(":")
        if not re.fullmatch(f"(?:{CELL})+", cells) or not (row := self.current.get(id_key(student))):
            return None
        found = re.findall(CELL, cells)
        points = {name: Points(text, float(out_of)) for name, text, out_of in found}
        return replace(row, out_of=found[-1][2], points=points)
