"""The one record of a check. The terminal, JSON, pages, notebooks, pytest and gradebooks all read it."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

FORMAT_VERSION = 1

Status = Literal["passed", "failed", "not_started", "error", "timeout", "checker_fault"]
# Why code stopped, where that may lie with the computer or with what was handed in, and not with the code.
Cause = Literal[
    "",
    "missing_library",
    "missing_file",
    "missing_name",
    "refused",
    "other_version",
    "no_function",
    "unreadable",
]
STATUS_WORDS: dict[Status, str] = {
    "passed": "Passed",
    "failed": "Not right yet",
    "not_started": "Not started",
    "error": "Stopped with an error",
    "timeout": "Took too long",
    "checker_fault": "Not judged",
}


@dataclass(frozen=True)
class Place:
    """A line of the student's own code."""

    file: str
    line: int
    code: str = ""

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(frozen=True)
class Finding:
    """The one thing to read first. Its texts are Markdown."""

    headline: str
    text: str = ""
    advice: str = ""
    places: tuple[Place, ...] = ()  # The likeliest first.
    cause: Cause = ""
    missing_name: str = ""


class NotJudged(Exception):
    """No verdict can be given, for this reason, which is no fault of the student's."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    message: str = ""


@dataclass(frozen=True)
class FailingCase:
    name: str
    problem: str
    arguments: dict[str, str]
    load: str  # One line of code, or nothing where the case is not the student's to load.


@dataclass(frozen=True)
class Choice:
    """It is only "recorded" where a private pack has kept the right option from the student."""

    status: Literal["right", "wrong", "recorded", "unanswered"]
    question: str
    letter: str = ""
    option: str = ""
    reply: str = ""
    options: dict[str, str] = field(default_factory=dict)
    unclear: str = ""  # Why a person should look, if the file may hold an answer that was not taken.


@dataclass(frozen=True)
class Explanation:
    """Never scored by the checker. The model answer and rubric appear once something is written."""

    status: Literal["written", "unwritten"]
    question: str
    text: str = ""
    model_answer: str = ""
    rubric: tuple[str, ...] = ()
    unclear: str = ""


@dataclass(frozen=True)
class Plot:
    caption: str
    draw: Callable[[Any], object]


@dataclass(frozen=True)
class FitRow:
    place: Place
    rows: str  # For each row of the data: t trained on, p predicted, b both, or a dot.


@dataclass(frozen=True)
class FitMap:
    """The fits that the student's code made on one case."""

    case: str
    fits: tuple[FitRow, ...]
    left_out: int = 0


@dataclass
class Report:
    exercise: int
    title: str
    file: str
    status: Status
    finding: Finding
    score: float | None = 0.0  # None after a fault of the checker, which must never become a zero.
    mistakes: list[str] = field(default_factory=list)
    mistake_titles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    case: FailingCase | None = None
    output: str = ""
    choice: Choice | None = None
    explanation: Explanation | None = None
    language: str = "python"
    second: Finding | None = None  # The less basic of two mistakes.
    slip: str = ""  # A few words that are the same for alike slips with no name.
    fits: FitMap | None = None
    page: str | None = None
    # These are for the student's own page and hints, and are not in the JSON.
    repair: str = ""
    definition: Place | None = None
    cells: dict[str, str] = field(default_factory=dict)
    plots: list[Plot] = field(default_factory=list)

    @property
    def status_words(self) -> str:
        return STATUS_WORDS[self.status]

    @property
    def exit_status(self) -> int:
        return {"passed": 0, "checker_fault": 3}.get(self.status, 1)

    def to_json(self) -> dict[str, Any]:
        record = dataclasses.asdict(dataclasses.replace(self, plots=[]))
        del record["plots"], record["repair"], record["definition"], record["cells"]
        return {"version": FORMAT_VERSION, **record}


def code(value: object, limit: int = 200) -> str:
    """Quote a student's text in Markdown, so that it stays text."""
    text = " ".join(str(value).split())
    text = text if len(text) <= limit else f"{text[:limit]}..."
    return f"`{text.replace('`', chr(39)) or ' '}`"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
