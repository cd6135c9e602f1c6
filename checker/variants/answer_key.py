"""The answer key: a page for the class, a page for each student, and one table of it all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np

from checker.authoring import Option
from checker.checking.drawing import CaseSet
from checker.lms.student import Student
from checker.render.html import render_page
from checker.storage import write_atomically
from checker.tables import write_csv
from checker.variants.course import KEY_PAGE, KEY_TABLE
from checker.variants.manifest import Draw, Ranges
from simulations.datasets import DATASETS

EVERYONE = "(everyone)"
ROWS_SHOWN = 3

Row = tuple[str, str, str, Any]  # Student, part, item, value.


@dataclass(frozen=True)
class Answers:
    """What a right function gives on an exercise's first case."""

    case_set: CaseSet
    values: dict[str, Any]
    lesson: str
    model_answer: str

    def rows(self, student_id: str) -> Iterator[Row]:
        texts = {"lesson": self.lesson, "model answer": self.model_answer}
        for item, value in (self.values | texts).items():
            if value != "":
                yield student_id, f"exercise {self.case_set.task.number}", item, value


@dataclass(frozen=True)
class Variant:
    """One student's part of the key."""

    student: Student
    is_new: bool
    redraws: list[str]
    rows: list[Row]


def answers_to(case_set: CaseSet) -> Answers:
    exercise = case_set.exercise
    try:
        attempt = case_set.model_attempt
        # Values that follow from a student's own folds have no one right answer.
        values = {} if case_set.key.free else dict(_single_values(attempt.answer))
        lesson = exercise.describe_lesson(attempt) if exercise.describe_lesson else ""
        return Answers(
            case_set,
            values,
            lesson,
            exercise.explanation_prompt.model_answer(attempt) if exercise.explanation_prompt else "",
        )
    except Exception as error:
        raise case_set.task.blame(error) from error


def _single_values(answer: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for field, value in answer.items():
        if isinstance(value, dict):
            yield from ((f"{field} for {name}", item) for name, item in value.items())
        elif isinstance(value, np.ndarray):
            yield from (
                (f"{field} at position {at}", item) for at, item in enumerate(value[:ROWS_SHOWN].tolist())
            )
        else:
            yield field, value


def write_student_key(
    folder: Path,
    student: Student,
    draws: dict[str, Draw],
    answers: list[Answers],
    options: dict[int, tuple[Option, ...]],
) -> list[Row]:
    """Write the student's page, and return their rows of the table."""
    truths = {name: DATASETS[name].truth(**draw.parameters) for name, draw in draws.items()}
    letters = [
        (number, letter, option.text)
        for number, listed in options.items()
        for letter, option in zip(ascii_lowercase, listed, strict=False)
        if option.right
    ]
    page = render_page(
        "answer_key_student.html",
        letters=letters,
        student=student,
        draws=draws,
        truths=truths,
        answers=answers,
    )
    write_atomically(folder / KEY_PAGE, page)
    rows: list[Row] = []
    for name, draw in draws.items():
        items = {"seed": draw.seed, "redraws": len(draw.redraws), **draw.parameters}
        rows += [(student.id, name, item, value) for item, value in items.items()]
    rows += [(student.id, f"exercise {number}", "ANSWER", letter) for number, letter, _ in letters]
    return rows + [row for one in answers for row in one.rows(student.id)]


def write_class_key(
    folder: Path, variants: Iterable[Variant], case_sets: list[CaseSet], shared: list[Answers], ranges: Ranges
) -> None:
    """`shared` has the exercises that are the same for everyone. Each variant is written out as it arrives."""
    students: list[Student] = []
    reasons: Counter[str] = Counter()

    def rows() -> Iterator[Row]:
        for answers in shared:
            yield from answers.rows(EVERYONE)
        for variant in variants:
            students.append(variant.student)
            reasons.update(variant.redraws)
            yield from variant.rows

    write_csv(folder / KEY_TABLE, ("student", "part", "item", "value"), rows())
    page = render_page(
        KEY_PAGE,
        case_sets=case_sets,
        shared={answers.case_set.task.number: answers for answers in shared},
        students=students,
        reasons=reasons.most_common(),
        ranges=ranges,
    )
    write_atomically(folder / KEY_PAGE, page)
