"""Every grade that changes is told: whose, from what, to what, and why."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct, field

from checker.grading.marks import PENDING
from checker.grading.points import shown
from checker.grading.records import Records, Run
from checker.grading.tally import Tally
from checker.lms.student import id_key
from checker.storage import Stored, load_record, save_record

UNKEPT = "unkept"  # Work that version 1 graded.
UPGRADE = "graded again, by a newer Heldout"


class Grade(Struct, frozen=True):
    """An exercise's points or a total, with what went into it."""

    points: float | None
    out_of: float
    is_pending: bool
    typed: float | None  # As it was typed, whatever the points have since become.
    work: str = ""
    mark: float | None = None
    worth: tuple[float, ...] = ()
    percent_off: float | None = 0

    def __str__(self) -> str:
        if self.is_pending:
            return PENDING
        return "blank" if self.points is None else f"{shown(self.points)} of {shown(self.out_of)}"


class Grades(Struct, frozen=True):
    student: str
    total: Grade
    exercises: dict[int, Grade]


class Change(Struct, frozen=True):
    when: datetime
    student: str
    what: str
    why: str


class Ledger(Stored):
    """The grades as they were last written out, and every change so far."""

    standings: dict[str, Grades] = field(default_factory=dict)
    judged_with: dict[str, str] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)

    def update(self, standings: list[Grades], run: Run) -> list[Change]:
        """Returns the changes that are new."""
        now = {id_key(standing.student): standing for standing in standings}
        differences = [name for name, value in run.judged_with.items() if self.judged_with.get(name) != value]
        regrade = (
            f"graded again, after a change to {' and '.join(differences)}" if differences else "graded again"
        )
        when, changes = datetime.now().replace(microsecond=0), []
        for key, old in self.standings.items():
            if key in now and (what := "; ".join(_moves(old, now[key]))):
                why = ", ".join(dict.fromkeys(_causes(old, now[key], regrade)))
                changes.append(Change(when, old.student, what, why))
            elif key not in now and (old.total.points is not None or old.total.is_pending):
                changes.append(
                    Change(when, old.student, f"total from {old.total} to none", "no longer on the roster")
                )
        self.standings, self.judged_with, self.changes = now, run.judged_with, self.changes + changes
        return changes


def load_ledger(records: Records) -> Ledger | None:
    path = records.folder / "changes.json"
    return load_record(path, Ledger) if path.exists() else None


def save_ledger(records: Records, ledger: Ledger) -> None:
    save_record(records.folder / "changes.json", ledger)


def grades_of(tallied: Tally) -> Grades:
    exercises = {
        line.exercise.number: Grade(
            line.points,
            line.exercise.out_of,
            line.is_pending,
            line.given.points if line.given else None,
            line.attempt.digest[:16] or UNKEPT if line.attempt else "",
            line.mark.points if line.mark and line.exercise.explanation else None,
            (line.exercise.function, line.exercise.choice, line.exercise.explanation),
            line.percent_off,
        )
        for line in tallied.lines
    }
    total = Grade(
        tallied.total, tallied.out_of, bool(tallied.pending), tallied.given.points if tallied.given else None
    )
    return Grades(tallied.student.id, total, exercises)


def _moves(old: Grades, new: Grades) -> Iterator[str]:
    """Only of grades that existed: one that was pending or blank has not changed, but has been given."""
    has_moved = old.total.points is not None and str(old.total) != str(new.total)
    is_all_told = has_moved and len(old.exercises | new.exercises) == 1
    for number, before in () if is_all_told else old.exercises.items():
        after = new.exercises.get(number)
        is_only_rescaled = has_moved and after and after.points == before.points
        if before.points is not None and str(before) != str(after) and not is_only_rescaled:
            yield f"exercise {number} from {before} to {after or 'none'}"
    if has_moved:
        yield f"total from {old.total} to {new.total}"


def _causes(old: Grades, new: Grades, regrade: str) -> Iterator[str]:
    if old.total.typed != new.total.typed:
        yield "a total was typed in" if new.total.typed is not None else "the typed total was withdrawn"
    for number in sorted(old.exercises | new.exercises):
        before, after = old.exercises.get(number), new.exercises.get(number)
        if not before or not after:
            yield f"exercise {number} was {'added' if after else 'dropped'}"
            continue
        is_other_work = before.work not in (after.work, UNKEPT)
        causes = {
            "a mark was typed in": before.typed != after.typed and after.typed is not None,
            "a typed mark was withdrawn": before.typed != after.typed and after.typed is None,
            "the points were changed": before.worth != after.worth,
            "other work counts now" if before.work else "work has come": is_other_work,
            "the explanation's mark was changed": before.mark != after.mark
            and not is_other_work
            and before.worth == after.worth,
            "the penalty for lateness changed": before.percent_off != after.percent_off,
        }
        if found := [cause for cause, applies in causes.items() if applies]:
            yield from found
        elif str(before) != str(after):
            yield UPGRADE if before.work == UNKEPT else regrade
