"""One session of marking. It holds the results folder only while it saves, so other commands can run beside it."""

import threading
from collections import Counter
from collections.abc import Iterable

from checker.errors import InputError
from checker.grading.marking.questions import CASES, Question, questions_on
from checker.grading.marks import Marks, load_marks, save_marks
from checker.grading.overview import Overview
from checker.grading.records import Records
from checker.grading.tally import tally_class
from checker.grading.typed_marks import collect_marks, read_mark
from checker.grading.writeup import write_up

MOST_COMMENTS, LONGEST_COMMENT = 6, 10_000


class MarkingSession:
    def __init__(self, records: Records, *, hides_names: bool) -> None:
        self.records, self.hides_names = records, hides_names
        self.turn = threading.RLock()
        self._questions: dict[str, Question] = {}
        self._listed_at = 0

    def questions(self, *, afresh: bool = False) -> dict[str, Question]:
        """By their keys, in whose order no name can be guessed."""
        graded_at = (self.records.folder / "run.json").stat().st_mtime_ns
        if afresh or graded_at != self._listed_at:
            tallies = tally_class(self.records.finished_run(), self.records, self.marks())
            found = [question for tallied in tallies for question in questions_on(tallied)]
            found.sort(
                key=lambda one: (one.group == CASES, one.line.exercise.number if one.line else 0, one.key)
            )
            self._questions, self._listed_at = {question.key: question for question in found}, graded_at
        return self._questions

    def groups(self, *, afresh: bool = False) -> dict[str, list[Question]]:
        groups: dict[str, list[Question]] = {}
        for question in self.questions(afresh=afresh).values():
            groups.setdefault(question.group, []).append(question)
        return groups

    def marks(self) -> Marks:
        return load_marks(self.records)

    def save(self, question: Question, typed: str, comment: str, ticks: Iterable[int]) -> None:
        try:
            points = read_mark(typed, question.out_of)
        except ValueError as error:
            raise InputError(f"{typed[:40]!r} {error}.") from None
        if len(comment) > LONGEST_COMMENT:
            raise InputError(f"A comment may have {LONGEST_COMMENT:,} characters.")
        with self.turn, self.records.locked():
            marks = collect_marks(self.records, self.records.finished_run())
            known = tuple(sorted(set(ticks) & set(range(len(question.rubric)))))
            question.give(marks, points, comment.replace("\r\n", "\n").strip(), known)
            save_marks(self.records, marks)

    def write_up(self) -> Overview:
        self.records.finished_run()  # Before a lock is made in a folder that is not ours.
        with self.turn, self.records.locked():
            return write_up(self.records, self.records.finished_run())


def next_unmarked(group: list[Question], after: int, marks: Marks) -> Question | None:
    return next(
        (one for one in group[after + 1 :] + group[: max(after, 0)] if not one.is_marked(marks)), None
    )


def usual_comments(group: list[Question], marks: Marks) -> list[str]:
    comments = Counter(mark.comment for question in group if (mark := question.mark(marks)) and mark.comment)
    return [comment for comment, _ in comments.most_common(MOST_COMMENTS)]
