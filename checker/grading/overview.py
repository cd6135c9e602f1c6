"""How the class did, gathered one student at a time: what to teach again, and what awaits the instructor."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from checker.grading.points import AssignedExercise
from checker.grading.records import Run
from checker.grading.tally import Line, Tally
from checker.grading.typed_marks import shown

WRONG = ("failed", "error", "timeout")


class Person(NamedTuple):
    id: str
    name: str
    page: str


class Row(NamedTuple):
    person: Person
    cells: list[str]
    total: float | None
    pending: int


@dataclass
class Outcomes:
    """Of one exercise, among the students who submitted something."""

    exercise: AssignedExercise
    statuses: Counter[str] = field(default_factory=Counter)
    choices: Counter[str] = field(default_factory=Counter)
    points: list[float] = field(default_factory=list)

    @property
    def wrong(self) -> int:
        return sum(self.statuses[status] for status in WRONG)

    @property
    def mean(self) -> str:
        """Blank while most marks are pending, as the others are seldom typical."""
        return shown(round(fmean(self.points), 1)) if 2 * len(self.points) > self.statuses.total() else ""

    @property
    def is_untouched(self) -> bool:
        return set(self.statuses) == {"not_started"}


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
    def __init__(self, run: Run) -> None:
        self.run = run
        self.rows: list[Row] = []
        self.outcomes = {exercise.number: Outcomes(exercise) for exercise in run.exercises}
        self.troubles: dict[str, dict[str, Trouble]] = defaultdict(dict)
        self.problems: dict[str, list[tuple[Person, str]]] = defaultdict(list)
        self.held: list[tuple[Person, int, str]] = []
        self.overruled: list[Person] = []
        self.unmarked = self.faults = 0

    def add(self, tally: Tally) -> None:
        person = Person(tally.student.id, tally.student.name, tally.page)
        self.rows.append(Row(person, [line.cell for line in tally.lines], tally.total, tally.pending))
        if tally.arrival.problem:
            self.problems[tally.arrival.problem].append((person, " ".join(tally.arrival.notes)))
            return
        if tally.is_overruled:
            self.overruled.append(person)
        for line in tally.lines:
            self._count(line)
            self._note_troubles(line, person)
            if line.is_pending and tally.pending:
                self.faults += line.graded.is_fault
                self.unmarked += line.parts.get("explanation", 0) is None
                if line.graded.hold:
                    self.held.append((person, line.exercise.number, line.graded.hold))

    @property
    def submitted(self) -> int:
        return len(self.rows) - sum(map(len, self.problems.values()))

    def commonest(self, kind: str) -> list[Trouble]:
        return sorted(self.troubles[kind].values(), key=lambda trouble: -trouble.students)

    def _count(self, line: Line) -> None:
        outcomes = self.outcomes[line.exercise.number]
        outcomes.statuses[line.report["status"]] += 1
        outcomes.choices[(line.report["choice"] or {}).get("status", "")] += 1
        if line.points is not None:
            outcomes.points.append(line.points)

    def _note_troubles(self, line: Line, person: Person) -> None:
        def note(kind: str, key: str, headline: str, detail: str) -> None:
            self.troubles[kind].setdefault(key, Trouble(headline, detail)).who[line.exercise.number].append(
                person
            )

        report, finding, choice = line.report, line.report["finding"], line.report["choice"]
        for mistake in report["mistakes"]:
            note("mistakes", mistake, finding["headline"], f"`{mistake}`")
        if report["status"] in WRONG and not report["mistakes"]:
            note("others", finding["headline"], finding["headline"], "")
        if choice and choice["status"] == "wrong":
            note("choices", f"{line.exercise.number}{choice['letter']}", choice["option"], choice["question"])
