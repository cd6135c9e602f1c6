"""How the class did, gathered one student at a time: what to teach again, and what awaits the instructor."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from checker.grading.changes import Change
from checker.grading.lines import Line
from checker.grading.notes import doubt_on, doubts_on_total, solutions_opened
from checker.grading.points import AssignedExercise, shown
from checker.grading.records import Run
from checker.grading.tally import Tally

WRONG = ("failed", "error", "timeout")


class Person(NamedTuple):
    id: str
    name: str
    file: str


class Row(NamedTuple):
    person: Person
    cells: list[str]
    total: float | None
    pending: int
    hours_late: float | None


@dataclass
class Outcomes:
    """Of one exercise, among the students who submitted something."""

    exercise: AssignedExercise
    statuses: Counter[str] = field(default_factory=Counter)
    choices: Counter[str] = field(default_factory=Counter)
    points: list[float] = field(default_factory=list)
    pending: int = 0

    @property
    def wrong(self) -> int:
        return sum(self.statuses[status] for status in WRONG)

    @property
    def mean(self) -> str:
        return shown(round(fmean(self.points), 1)) if self.points else ""

    @property
    def is_untouched(self) -> bool:
        return set(self.statuses) - {"checker_fault"} == {"not_started"}


@dataclass
class Trouble:
    """One way of going wrong, and who went that way in each exercise."""

    headline: str
    detail: str
    who: dict[int, list[Person]] = field(default_factory=lambda: defaultdict(list))

    @property
    def students(self) -> int:
        return len({person for people in self.who.values() for person in people})


class Overview:
    def __init__(self, run: Run, unread: list[str]) -> None:
        self.run, self.unread = run, unread
        self.rows: list[Row] = []
        self.outcomes = {exercise.number: Outcomes(exercise) for exercise in run.exercises}
        self.troubles: dict[str, dict[str, Trouble]] = defaultdict(dict)
        self.problems: dict[str, list[tuple[Person, str]]] = defaultdict(list)
        self.held: list[tuple[Person, str]] = []
        self.overruled: list[Person] = []
        self.saw_solution: list[tuple[Person, list[int]]] = []
        self.untimed: list[Person] = []  # There is a deadline, and the LMS did not say when their work came.
        self.comments: list[tuple[Person, str]] = []  # What students typed into the LMS.
        self.changes: list[Change] = []
        self.unmarked = self.faults = 0

    def add(self, tally: Tally) -> None:
        person = Person(tally.student.id, tally.student.name, tally.file)
        cells = [line.cell for line in tally.lines]
        self.rows.append(Row(person, cells, tally.total, tally.pending, tally.hours_late))
        if tally.arrival.typed:
            self.comments.append((person, tally.arrival.typed))
        if tally.problem:
            reason = tally.attempt.fault if tally.attempt else " ".join(tally.arrival.notes)
            self.problems[tally.problem].append((person, reason))
            return
        if tally.is_overruled:
            self.overruled.append(person)
        if numbers := solutions_opened(tally):
            self.saw_solution.append((person, numbers))
        if self.run.settings.due and tally.hours_late is None:
            self.untimed.append(person)
        self.held += [(person, doubt) for doubt in doubts_on_total(tally)]
        for line in tally.lines:
            self._count(line)
            self._note_troubles(line, person)
            if line.is_pending and tally.pending:
                self.faults += line.graded.is_fault
                self.unmarked += line.parts.get("explanation", 0) is None
                if doubt := doubt_on(line):
                    self.held.append((person, f"Exercise {line.exercise.number}. {doubt}"))

    @property
    def people(self) -> dict[str, Person]:
        return {row.person.id: row.person for row in self.rows}

    @property
    def late(self) -> list[Person]:
        return [row.person for row in self.rows if row.hours_late]

    @property
    def submitted(self) -> int:
        return len(self.rows) - sum(map(len, self.problems.values()))

    def commonest(self, kind: str) -> list[Trouble]:
        return sorted(self.troubles[kind].values(), key=lambda trouble: -trouble.students)

    def _count(self, line: Line) -> None:
        outcomes = self.outcomes[line.exercise.number]
        outcomes.statuses[line.report["status"]] += 1
        outcomes.choices[(line.report["choice"] or {}).get("status", "")] += 1
        outcomes.pending += line.is_pending
        if line.points is not None:
            outcomes.points.append(line.points)

    def _note_troubles(self, line: Line, person: Person) -> None:
        def note(kind: str, key: str, headline: str, detail: str) -> None:
            self.troubles[kind].setdefault(key, Trouble(headline, detail)).who[line.exercise.number].append(
                person
            )

        report, finding, choice = line.report, line.report["finding"], line.report["choice"]
        for mistake, said in zip(report["mistakes"], [finding, report.get("second")], strict=False):
            note("mistakes", mistake, (said or finding)["headline"], "")
        if report["status"] in WRONG and not report["mistakes"]:
            slip = report.get("slip") or finding["headline"]
            note("others", slip, slip, "")
        if choice and choice["status"] == "wrong":
            note(
                "choices", f"{line.exercise.number} {choice['option']}", choice["option"], choice["question"]
            )
