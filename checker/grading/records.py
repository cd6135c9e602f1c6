"""What the results folder remembers between runs, in `records`. The files beside it are written from these."""

import json
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from checker.grading.points import AssignedExercise
from checker.lms.roster import id_key
from checker.report import Finding, Report
from checker.storage import digest, load_versioned, only_one, save_versioned

RECORDS = "records"


@dataclass(frozen=True)
class Graded:
    """One student's result for one exercise. `hold` says why a person must give the mark, if one must."""

    report: dict[str, Any]
    feedback: str = ""
    hold: str = ""
    is_fault: bool = False
    fingerprint: str = ""


@dataclass(frozen=True)
class Arrival:
    """What came from one student. `problem` is missing, empty or unreadable if nothing can be graded."""

    problem: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Run:
    """The latest `check grade`. `course` identifies the variants, if there were any."""

    exercises: list[AssignedExercise]
    arrivals: dict[str, Arrival]
    unmatched: dict[str, str]
    course: str
    finished: bool = False


def without_verdict(
    number: int, title: str, headline: str, text: str = "", *, held: bool = False, is_fault: bool = False
) -> Graded:
    """The result where no code was run: either there was none, or a person must decide."""
    report = Report(number, title, "", "not_started", Finding(headline, text))
    if held:
        report.status, report.score = "checker_fault", None
    return Graded(report.to_json(), hold=f"{headline}: {text}" if held else "", is_fault=is_fault)


@dataclass(frozen=True)
class Records:
    results: Path

    @property
    def folder(self) -> Path:
        return self.results / RECORDS

    def locked(self) -> AbstractContextManager[None]:
        return only_one("check grade", self.results, self.folder / "lock")

    def run(self) -> Run | None:
        def build(items: Any, arrivals: Any, **others: Any) -> Run:
            arrivals = {student: Arrival(**arrival) for student, arrival in arrivals.items()}
            return Run([AssignedExercise(**exercise) for exercise in items], arrivals, **others)

        path = self.folder / "run.json"
        return load_versioned(path, build) if path.exists() else None

    def save_run(self, run: Run) -> None:
        fields = asdict(run)
        save_versioned(self.folder / "run.json", {"items": fields.pop("exercises"), **fields})

    def graded(self, student: str, number: int) -> Graded:
        return load_versioned(self._path(student, number), Graded)

    def has(self, student: str, number: int, fingerprint: str) -> bool:
        """Whether this very work has been judged. A fault is always worth another try."""
        try:
            stored = json.loads(self._path(student, number).read_bytes())
            return stored["fingerprint"] == fingerprint and not stored["is_fault"]
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return False

    def save_graded(self, student: str, number: int, graded: Graded) -> None:
        save_versioned(self._path(student, number), vars(graded))

    def _path(self, student: str, number: int) -> Path:
        return self.folder / f"exercise_{number:02}" / f"{digest(id_key(student))[:24]}.json"
