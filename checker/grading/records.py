"""What the results folder remembers between runs, in `records`. The files beside it are written from these."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from checker.errors import InputError
from checker.grading.deadline import Deadline
from checker.grading.points import AssignedExercise, PointsFile
from checker.lms.student import id_key
from checker.report import Finding, Report
from checker.runner.launch import DEFAULT_TIMEOUT
from checker.storage import DamagedRecord, Stored, digest, load_record, only_one, save_record

RECORDS = "records"


class Graded(Stored):
    """One attempt's result for one exercise. `hold` says why a person must give the mark, if one must."""

    report: dict[str, Any]
    feedback: str = ""
    hold: str = ""
    is_fault: bool = False
    fingerprint: str = ""
    doubts_on_words: dict[str, str] = field(default_factory=dict)  # By part, if they alone make the hold.

    def as_set(self, exercise: AssignedExercise) -> "Graded":
        """A doubt on a part that earns no points holds nothing."""
        if not self.doubts_on_words:
            return self
        doubts = (doubt for part, doubt in self.doubts_on_words.items() if getattr(exercise, part))
        return replace(self, hold=next(doubts, ""))


class Attempt(Struct, frozen=True):
    """Something that a student sent. Its files are kept under its `digest`, if it has one."""

    digest: str = ""
    download: str = ""  # The folder or zip in which it came.
    fault: str = ""  # Why nothing in it can be graded.
    files: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    left_behind: tuple[str, ...] = ()
    sent_at: datetime | None = None
    marked_late: bool = False
    source: str = ""
    owners: tuple[str, ...] = ()
    saw_solution: tuple[int, ...] = ()

    @property
    def names(self) -> set[str]:
        return {PurePosixPath(file).name for file in self.files}


class Arrival(Struct, frozen=True):
    """All that came from one student, oldest first. Without attempts, `problem` is missing or empty."""

    attempts: tuple[Attempt, ...] = ()
    problem: str = ""
    notes: tuple[str, ...] = ()
    typed: str = ""  # Into the LMS.
    source: str = ""


class Terms(Struct, frozen=True):
    """On which an exercise joined the assignment. A question that it gained later earns nothing."""

    points: dict[str, float]
    has_choice: bool
    has_explanation: bool
    marks_explanation: bool


class Settings(Struct, frozen=True):
    """What need not be said again. A folder is remembered by two paths, so that it is found after a move."""

    pack: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    timeout: float = DEFAULT_TIMEOUT
    points_file: PointsFile = PointsFile()
    terms: dict[int, Terms] = {}
    explanations: bool = True
    due: datetime | None = None
    sandbox: str | None = None
    image: str | None = None

    @property
    def deadline(self) -> Deadline:
        return Deadline(self.due, self.points_file.late)


class Likeness(Struct, frozen=True):
    """Strong evidence that two students' work is one. `texts` are the two things to read side by side."""

    students: tuple[str, str]
    evidence: str
    exercise: int | None = None
    texts: tuple[str, str] = ("", "")


class Run(Stored):
    """The assignment as the latest `check grade` left it. `course` identifies the variants, if there are any."""

    VERSION = 2

    exercises: list[AssignedExercise]
    arrivals: dict[str, Arrival]  # By `id_key`. Those who have left the roster stay here.
    unmatched: dict[str, str]
    course: str
    finished: bool = False
    settings: Settings = Settings()
    has_roster: bool | None = None
    # Whatever can change a verdict on the same work, and its digest.
    judged_with: dict[str, str] = field(default_factory=dict)
    likenesses: list[Likeness] = field(default_factory=list)

    @classmethod
    def upgraded(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        """Version 1 kept no work, and no settings but the points."""

        def arrival(problem: str, notes: list[str]) -> dict[str, Any]:
            if problem in ("missing", "empty"):
                return {"problem": problem, "notes": notes}
            return {"attempts": [{"fault": " ".join(notes)} if problem else {"notes": notes}]}

        arrivals = {id_key(student): arrival(**old) for student, old in fields["arrivals"].items()}
        return fields | {"exercises": fields["items"], "arrivals": arrivals}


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

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        with only_one("check grade", self.results, self.folder / "lock"):
            yield

    def run(self) -> Run | None:
        path = self.folder / "run.json"
        return load_record(path, Run) if path.exists() else None

    def finished_run(self) -> Run:
        if not (run := self.run()):
            raise InputError(f"{self.results} holds no results. Give the folder that `check grade` wrote.")
        if not run.finished:
            raise InputError(
                f"Grading into {self.results} was interrupted. Run `check grade` again to finish it."
            )
        return run

    def save_run(self, run: Run) -> None:
        save_record(self.folder / "run.json", run)

    def work(self, attempt: Attempt) -> Path:
        return self.folder / "work" / attempt.digest[:24]

    def graded(self, student: str, attempt: Attempt, number: int) -> Graded | None:
        path = self._path(student, attempt, number)
        return load_record(path, Graded) if path.exists() else None

    def fingerprint(self, student: str, attempt: Attempt, number: int) -> str | None:
        """Of what went into the result, if there is one to keep. A fault is always worth another try."""
        with contextlib.suppress(DamagedRecord):
            if (graded := self.graded(student, attempt, number)) and not graded.is_fault:
                return graded.fingerprint
        return None

    def save_graded(self, student: str, attempt: Attempt, number: int, graded: Graded) -> None:
        save_record(self._path(student, attempt, number), graded)

    def remember(self, path: Path) -> tuple[str, ...]:
        """The ways to `path`, from the results folder and from the top."""
        path = path.resolve()
        with contextlib.suppress(ValueError):  # Windows has no way from one drive to another.
            return Path(os.path.relpath(path, self.results.resolve())).as_posix(), str(path)
        return (str(path),)

    def recall(self, ways: tuple[str, ...]) -> Path | None:
        return next((path for way in ways if (path := (self.results / way).resolve()).exists()), None)

    def _path(self, student: str, attempt: Attempt, number: int) -> Path:
        name = "-".join(filter(None, [digest(id_key(student))[:24], attempt.digest[:16]]))
        return self.folder / f"exercise_{number:02}" / f"{name}.json"
