"""`check grade` from end to end: sort out the submissions, judge what is new, write everything up."""

import contextlib
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from checker.errors import InputError
from checker.grading.assignment import Assignment, Options, require_deadline, settle
from checker.grading.attempts import take_in, whole_class
from checker.grading.copies import find_likenesses
from checker.grading.jobs import jobs_for, judged_with, rules_for
from checker.grading.marks import Marks
from checker.grading.overview import Overview
from checker.grading.pool import grade_all
from checker.grading.records import RECORDS, Attempt, Records, Run
from checker.grading.renaming import new_ids, rename_marks, renamed_arrivals
from checker.grading.sheets import GRADES, MARKING
from checker.grading.tally import tally_class
from checker.grading.typed_marks import collect_marks
from checker.grading.writeup import CLASS_PAGE, PAGES, RESULTS, SENT, open_ledger, write_up
from checker.lms.roster import ROSTER_FILE, load_roster, read_roster, save_roster
from checker.lms.student import Student, id_key
from checker.lms.submissions import open_submissions
from checker.parallel import tidy_when_killed


def grade_class(
    submissions: Path,
    results: Path,
    options: Options,
    roster: Path | None,
    jobs: int,
    show_progress: Callable[[int, int], object],
) -> tuple[Overview, int]:
    """Returns the overview, and how many results are new. `show_progress` is told how many are done, of how many."""
    records = Records(results)
    _check_destination(submissions, records)
    with tidy_when_killed(), _held(records):
        earlier, assignment = records.run(), settle(options, records)
        require_deadline(assignment.settings)
        marks, known = Marks(), load_roster(results) or []
        if earlier:
            open_ledger(records, earlier)
            # A slip in a sheet is better told now than after a long run.
            marks = collect_marks(records, earlier)
        run, students = _take_in(submissions, assignment, roster, earlier, known, records)

        seeds = assignment.seeds(records.folder)
        queue = [
            job for student in students for job in jobs_for(student, run, assignment, seeds, records, marks)
        ]
        rules = rules_for(assignment, seeds, queue, submissions, results)
        if ids := new_ids(known, students):
            rename_marks(ids, marks, run, records)
        records.save_run(run)
        save_roster(results, students)

        show_progress(0, len(queue))
        with contextlib.closing(grade_all(queue, rules, jobs)) as done:
            for count, (job, graded) in enumerate(done, start=1):
                graded, work = replace(graded, fingerprint=job.fingerprint), job.submission
                records.save_graded(work.student.id, Attempt(work.digest), job.number, graded)
                show_progress(count, len(queue))
        if queue or replace(run, finished=True) != earlier or students != known:
            run.likenesses = find_likenesses(list(tally_class(run, records, marks)), assignment, records)
        run.finished = True
        records.save_run(run)
        return write_up(records, run), len(queue)


def _check_destination(submissions: Path, records: Records) -> None:
    results = records.results
    if results.resolve().is_relative_to(submissions.resolve()):
        raise InputError(f"{results} would be taken for a submission. Put --out outside {submissions}.")
    if results.is_file():
        raise InputError(f"{results} is a file. Give --out a folder.")
    for name in () if records.run() else (GRADES, MARKING, RESULTS, CLASS_PAGE, PAGES, SENT, ROSTER_FILE):
        if (results / name).exists():
            raise InputError(
                f"{results / name} is not from `check grade`, and would be lost. Give another --out."
            )


@contextlib.contextmanager
def _held(records: Records) -> Iterator[None]:
    """Lock the folder, and clear the drafts that a killed run left. A refused first run leaves nothing."""
    is_new = False
    try:
        with records.locked():
            is_new = [path.name for path in records.folder.iterdir()] == ["lock"]
            for place in (".", PAGES, SENT, RECORDS, f"{RECORDS}/*"):
                for draft in records.results.glob(f"{place}/.*.{'[0-9a-f]' * 8}.tmp"):
                    draft.unlink()
            yield
    except InputError:
        if is_new and not (records.folder / "run.json").exists():
            shutil.rmtree(records.folder, ignore_errors=True)
            with contextlib.suppress(OSError):
                records.results.rmdir()
        raise


def _take_in(
    submissions: Path,
    assignment: Assignment,
    roster_file: Path | None,
    earlier: Run | None,
    known: list[Student],
    records: Records,
) -> tuple[Run, list[Student]]:
    course = assignment.course
    has_roster = bool(roster_file or (earlier and _had_roster(earlier, known)))
    roster = known if has_roster else course.students if course else None
    if roster_file:
        roster = read_roster(roster_file)
    for name in assignment.settings.deadline.policy.extensions if roster else ():
        if not any(id_key(name) == id_key(student.id) for student in (*(roster or ()), *known)):
            raise InputError(f"The points file gives an extension to {name!r}, who is not on the roster.")
    with open_submissions(submissions, roster, roster_file) as intake:
        students = whole_class(intake, [] if roster else known)
        before = renamed_arrivals(earlier.arrivals, new_ids(known, students)) if earlier else {}
        arrivals = take_in(intake, records.remember(submissions)[0], before, records)
    run = Run(
        assignment.exercises,
        arrivals,
        {problem.name: problem.reason for problem in intake.problems if not problem.student},
        course.secret.fingerprint if course else "",
        settings=assignment.settings,
        has_roster=has_roster,
        judged_with=judged_with(assignment),
        likenesses=earlier.likenesses if earlier else [],
    )
    return run, students


def _had_roster(earlier: Run, students: list[Student]) -> bool:
    """Version 1 did not say. But only a roster gives an address, or shows that someone is missing."""
    if earlier.has_roster is not None:
        return earlier.has_roster
    is_missing = any(arrival.problem == "missing" for arrival in earlier.arrivals.values())
    is_known = any(
        one.email or one.number or (one.name and not one.canvas_id + one.moodle_id) for one in students
    )
    return not earlier.course and (is_missing or is_known)
