"""Every attempt that has come, in any download: keeping it, and saying which may count."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from checker.grading.deadline import Deadline
from checker.grading.records import Arrival, Attempt, Records
from checker.languages import CODE_SUFFIXES
from checker.lms.attempts import Problem, Submission
from checker.lms.student import Student, id_key
from checker.lms.submissions import Intake
from checker.packs.pack import number_in
from checker.storage import digest, move


def take_in(intake: Intake, download: str, known: dict[str, Arrival], records: Records) -> dict[str, Arrival]:
    """The arrivals with this download added. Nothing that came earlier is forgotten."""
    arrivals = dict(known)
    for work in intake.submissions:
        old = arrivals.get(key := id_key(work.student.id), Arrival())
        new = [_kept(one, download, records) for one in (*reversed(work.earlier), work)]
        # A fault of this same download has been repaired.
        sound = [one for one in old.attempts if not one.fault or one.download != download]
        arrivals[key] = Arrival(
            _joined(sound, new), typed=_all_typed(work.typed, old.typed), source=work.source
        )
    for problem in intake.problems:
        if problem.student:
            key = id_key(problem.student.id)
            arrivals[key] = _with_problem(arrivals.get(key, Arrival()), problem, download)
    return arrivals


def whole_class(intake: Intake, earlier: list[Student]) -> list[Student]:
    """Those in the download or on its roster, and `earlier` ones. An id keeps its first spelling."""
    present = [work.student for work in intake.submissions] + [
        one.student for one in intake.problems if one.student
    ]
    students = {id_key(student.id): student for student in (*present, *earlier)}
    return [students[key] for key in sorted(students, key=_natural_order)]


def contenders(attempts: Sequence[Attempt], hours: Sequence[float | None], deadline: Deadline) -> list[int]:
    """The places of the attempts that may count. There are several only where the best is to count."""
    # Of two with the same time, or with none, the later is a repair or takes the other's place.
    has_kept = any(attempt.digest for attempt in attempts)
    latest = {
        (one.sent_at, one.marked_late): at for at, one in enumerate(attempts) if one.digest or not has_kept
    }
    places = sorted(latest.values())
    if deadline.policy.attempt == "last on time":
        return [at for at in places if deadline.is_on_time(hours[at])][-1:] or places[:1]
    return places if deadline.policy.attempt == "best" else places[-1:]


def to_grade(attempts: Sequence[Attempt], places: list[int]) -> list[Attempt]:
    """The contenders, and earlier attempts that may have work which a contender lacks."""
    wanted = (
        attempt
        for at, attempt in enumerate(attempts)
        if at in places or any(at < place and _may_hold_more(attempt, attempts[place]) for place in places)
    )
    return list({one.digest: one for one in wanted if one.digest and not one.fault}.values())


def _all_typed(new: str, old: str) -> str:
    """A later download may lack the attempt that a comment came with."""
    earlier = [text for text in old.split("\n\n") if text not in new.split("\n\n")]
    return "\n\n".join(filter(None, [new, *earlier]))


def _may_hold_more(earlier: Attempt, later: Attempt) -> bool:
    """A file such as work.py may answer one exercise, and another when it is sent again."""
    code = (path for path in map(Path, earlier.names) if path.suffix.lower() in CODE_SUFFIXES)
    return bool(earlier.names - later.names) or all(number_in(path) is None for path in code)


def _natural_order(key: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), key)


def _kept(work: Submission, download: str, records: Records) -> Attempt:
    attempt = Attempt(
        work.digest,
        download,
        notes=work.notes,
        left_behind=work.left_behind,
        sent_at=work.sent_at,
        marked_late=work.marked_late,
        source=work.source,
        owners=work.owners,
        saw_solution=work.saw_solution,
    )
    if not (folder := records.work(attempt)).is_dir():
        shutil.rmtree(draft := folder.with_name("draft"), ignore_errors=True)
        work.copy_to(draft)
        move(draft, folder)
    return replace(attempt, files=_files_in(folder))


def _files_in(folder: Path) -> tuple[str, ...]:
    return tuple(sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()))


def _with_problem(old: Arrival, problem: Problem, download: str) -> Arrival:
    old = replace(old, typed=_all_typed(problem.typed, old.typed), source=problem.source or old.source)
    if problem.kind == "unreadable" or (problem.typed and not old.attempts):
        fault = f"{problem.reason} Text was typed into the LMS." if problem.typed else problem.reason
        attempt = Attempt(digest(fault, download), download, fault, sent_at=problem.sent_at)
        return Arrival(_joined(old.attempts, [attempt]), typed=old.typed, source=old.source)
    if old.attempts:
        notes = (
            (f"What came later is not graded. {problem.reason}",) if problem.kind == "empty" else old.notes
        )
        return replace(old, notes=notes)
    is_news = problem.kind == "empty" or old.problem != "empty"
    return replace(old, problem=problem.kind, notes=(problem.reason,)) if is_news else old


def _joined(known: Sequence[Attempt], new: list[Attempt]) -> tuple[Attempt, ...]:
    """In the order of the LMS's times, and otherwise of arrival. Reading an old download again undoes nothing."""
    attempts = list(known)
    for attempt in new:
        same = (at for at, old in enumerate(attempts) if _is_same(old, attempt))
        if (at := next(same, None)) is not None:
            old = attempts[at]
            sent_at, is_late = attempt.sent_at or old.sent_at, old.marked_late and attempt.marked_late
            attempts[at] = replace(attempt, download=old.download, sent_at=sent_at, marked_late=is_late)
            # But where a file was changed and then changed back, in one place, it is the latest again.
            is_restored = attempt is new[-1] and any(
                later.download == attempt.download and later.sent_at == attempt.sent_at
                for later in attempts[at + 1 :]
            )
            if not is_restored:
                continue
            del attempts[at]
        later = (at for at, old in enumerate(attempts) if _is_before(attempt, old))
        attempts.insert(next(later, len(attempts)), attempt)
    return tuple(attempts)


def _is_same(old: Attempt, new: Attempt) -> bool:
    """The same files, sent again at another time, are another attempt."""
    return old.digest == new.digest and not _is_before(old, new) and not _is_before(new, old)


def _is_before(one: Attempt, other: Attempt) -> bool:
    return bool(one.sent_at and other.sent_at and one.sent_at < other.sent_at)
