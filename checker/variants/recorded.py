"""What a student's copy of a private exercise runs on: recorded cases and answers, in place of code.

Packs that have been handed out import these names, so they must keep working.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from checker import protocol
from checker.authoring.cases import Answer, Attempt, Case
from checker.authoring.exercise import Exercise
from checker.authoring.quantities import Label, Quantity
from checker.authoring.shapes import Shape
from checker.report import Finding, NotJudged
from checker.storage import Stored, checksum, load_record

PRACTICE_ONLY = (
    "These are practice cases, with answers that your instructor recorded. Your work will be graded on other "
    "cases too, and on every rule in the task."
)
NOT_JUDGED = Finding(
    "Your function runs, but only your instructor can judge it",
    "The right values depend on choices that your function makes, such as its random folds, so they could not be "
    "recorded. Your result is of the right kind. Its values and the task's rules have not been tested.",
    "Test the rules yourself on the cases from `load_case`, and then hand your work in.",
)
NOT_RECORDED = Finding(
    "Only your instructor can judge this function",
    "Your copy of the exercise was made before it could be answered in this language.",
    "Ask your instructor for a new copy, or test your function yourself and hand it in.",
)


def signature(arguments: list[Any]) -> str:
    """The same for arguments as they were made and as they are read back."""
    return checksum(json.dumps(protocol.encode(protocol.decode(protocol.encode(arguments)))).encode())


class Recorded(Stored):
    cases: dict[str, Any]  # The arguments, by the case's name.
    answers: dict[str, list[Any]]  # By the arguments' signature, one for each convention.


class Recording:
    """The file beside an exercise's module."""

    def __init__(self, module: str) -> None:
        self.path = Path(module).with_suffix(".json")

    @cached_property
    def stored(self) -> Recorded:
        return load_record(self.path, Recorded)

    def cases(self, seed: int) -> list[Case]:
        return [Case(name, **protocol.decode(arguments)) for name, arguments in self.stored.cases.items()]

    def answer(self, *arguments: Any, convention: int) -> Any:
        if (key := signature(list(arguments))) not in self.stored.answers:
            raise NotJudged(NOT_RECORDED)
        return protocol.decode(self.stored.answers[key][convention])


@dataclass(frozen=True)
class KindOnly(Shape):
    """Reads a result as `shape` does, and judges none of its values."""

    shape: Shape

    def fields(self, case: Case) -> dict[str, Quantity]:
        return dict.fromkeys(self.shape.fields(case), Label())

    def read(self, value: Any, case: Case, *, partial: bool = False) -> Answer:
        return {} if partial else self.shape.read(value, case)


def judge_by_recording(exercise: Exercise, recording: Recording, conventions: int) -> None:
    exercise.cases(recording.cases)
    exercise.key(convention=range(conventions))(recording.answer)
    exercise.lesson(lambda attempt: PRACTICE_ONLY)


def leave_unjudged(exercise: Exercise, recording: Recording) -> None:
    """With nothing to compare it with, no answer may be said to pass."""

    def withhold_the_pass(attempt: Attempt) -> str:
        raise NotJudged(NOT_JUDGED)

    exercise.returns = KindOnly(exercise.returns)
    exercise.cases(recording.cases)
    exercise.key()(lambda *arguments: None)
    exercise.lesson(withhold_the_pass)
