"""A question to work out by hand, for an LMS's quiz. A pack lists its own in `quiz.py`."""

from dataclasses import dataclass

from checker.authoring.cases import Frame


@dataclass(frozen=True)
class Calculation:
    """`mistakes` gives the number that each of the exercise's mistakes leads to, by its id."""

    situation: str
    table: Frame
    question: str
    answer: float
    mistakes: dict[str, float]
    decimals: int = 2
