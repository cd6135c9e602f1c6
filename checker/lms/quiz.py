"""Questions for an LMS's own quiz. All their texts are HTML."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple


class Response(NamedTuple):
    """An option or a number, and what a student who gives it is told."""

    text: str
    reply: str
    right: bool


@dataclass(frozen=True)
class Question:
    """Exactly one response is right. With a `tolerance` they are numbers, and the right one comes first."""

    text: str
    responses: list[Response]
    tolerance: Decimal | None = None

    @property
    def bounds(self) -> tuple[Decimal, Decimal]:
        answer, tolerance = Decimal(self.responses[0].text), self.tolerance or 0
        return answer - tolerance, answer + tolerance


@dataclass(frozen=True)
class Pool:
    """Variants of one question, of which each student is to get one."""

    title: str
    questions: list[Question]
