"""What the instructor is told about a student's grade, in sentences."""

from collections.abc import Iterator

from checker.grading.lines import Line
from checker.grading.points import shown
from checker.grading.records import Run
from checker.grading.tally import Tally, shown_hours


def notes(tallied: Tally) -> Iterator[str]:
    attempt, attempts = tallied.attempt, tallied.arrival.attempts
    yield from tallied.arrival.notes
    if attempt:
        yield from filter(None, [attempt.fault, *attempt.notes])
        if attempt.sent_at and len(times := {one.sent_at for one in attempts} - {None}) > 1:
            yield f"Of {len(times)} attempts, that of {attempt.sent_at:%Y-%m-%d %H:%M} counts."
    for line in tallied.lines:
        yield from _on_line(line, tallied)
    if penalty := late_penalty(tallied):
        yield penalty
    yield from doubts_on_total(tallied)
    if tallied.typed is not None and not tallied.is_outdated:
        yield "The total was typed in."


def late_penalty(tallied: Tally) -> str:
    if not tallied.percent_off or tallied.typed is not None:
        return ""
    return f"{shown_hours(tallied.hours_late)} hours late: {shown(tallied.percent_off)}% is taken off."


def doubt_on(line: Line) -> str:
    """Why a person must give this exercise its points, if one must."""
    if not line.is_outdated:
        return line.graded.hold if line.is_pending else ""
    now = "is pending" if line.sum_of_parts is None else f"earns {shown(line.sum_of_parts)}"
    return (
        f"{shown(line.typed)} was typed in before this work came, which {now}. "
        "Type a mark, or clear the cell for the checker's."
    )


def doubts_on_total(tallied: Tally) -> Iterator[str]:
    if tallied.is_outdated:
        now = "" if tallied.own_total is None else f" It now comes to {shown(tallied.own_total)}."
        assert tallied.given
        typed = f"{shown(tallied.given.points)} of {shown(tallied.given.out_of)}"
        yield f"A total of {typed} was typed in before the work or the exercises changed.{now} Type the total."
    elif tallied.awaits_hours and tallied.pending:
        yield "The LMS marks it late, and does not say by how much. Type the hours under `late`."


def flags(tallied: Tally, run: Run) -> Iterator[str]:
    """What a person may want to look into. None of it changes a grade."""
    others: dict[str, list[str]] = {}
    for likeness in run.likenesses:
        if tallied.student.id in likeness.students:
            other = likeness.students[likeness.students[0] == tallied.student.id]
            others.setdefault(other, []).append(likeness.evidence)
    for other, evidence in others.items():
        yield f"Likely copy, with {other}: {', '.join(dict.fromkeys(evidence))}."
    if numbers := solutions_opened(tallied):
        yield f"Opened the solution of exercise {', '.join(map(str, numbers))}."


def solutions_opened(tallied: Tally) -> list[int]:
    opened = {number for attempt in tallied.arrival.attempts for number in attempt.saw_solution}
    return [line.exercise.number for line in tallied.lines if line.exercise.number in opened]


def _on_line(line: Line, tallied: Tally) -> Iterator[str]:
    number = line.exercise.number
    if line.attempt != tallied.attempt:
        yield f"Exercise {number} is from work that was sent earlier."
    if line.typed is not None and not line.is_outdated:
        own = "" if line.sum_of_parts is None else f", in place of {shown(line.sum_of_parts)}"
        yield f"Exercise {number} was typed in{own}."
    elif (doubt := doubt_on(line)) and (line.is_outdated or not tallied.problem):
        yield f"Exercise {number}: {doubt}"
        if (earned := line.parts["function"]) and line.graded.hold:
            yield f"Its function earns {shown(earned)}."
