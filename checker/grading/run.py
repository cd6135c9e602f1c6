"""`check grade` from end to end: sort out the submissions, judge what is new, write everything up."""

import dataclasses
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from checker.errors import InputError
from checker.grading.grader import GradingJob, Rules, hidden_folders
from checker.grading.overview import Overview
from checker.grading.points import AssignedExercise
from checker.grading.pool import grade_all
from checker.grading.records import Arrival, Records, Run
from checker.grading.typed_marks import GRADES, MARKING, collect_marks
from checker.grading.writeup import CLASS_PAGE, PAGES, RESULTS, write_up
from checker.lms.roster import ROSTER_FILE, Student, id_key, load_roster, save_roster
from checker.lms.submissions import Intake, open_submissions
from checker.packs.pack import Pack
from checker.parallel import tidy_when_killed
from checker.storage import checksum, digest
from checker.variants.course import STUDENTS, Course
from checker.variants.secret import SECRET_FILE, make_secret, read_secret
from checker.worker.linux.confinement import unavailable_reason

ROOT = Path(__file__).parents[2]
OWN_PACKAGES = ("checker", "exercises", "simulations", "templates")


@dataclass(frozen=True)
class Assignment:
    """What was set, and how it is to be run."""

    pack: Pack
    exercises: list[AssignedExercise]
    course: Course | None
    timeout: float
    trusted: bool

    @property
    def items(self) -> list[AssignedExercise]:
        return self.exercises

    def seeds(self, secret_folder: Path) -> dict[int, int]:
        """For cases that no student has seen. Without variants, they come from a secret made for the purpose."""
        if not self.course and not (secret_folder / SECRET_FILE).exists():
            make_secret(secret_folder)
        secret = self.course.secret if self.course else read_secret(secret_folder)
        return {exercise.number: secret.seed("grading", exercise.number) for exercise in self.exercises}


def require_confinement() -> None:
    if reason := unavailable_reason():
        raise InputError(
            f"Submissions cannot be confined here: {reason}. Grade on a machine that can, or add "
            "--trust-submissions to let students' code run with all of your own rights."
        )


def grade_class(
    submissions: Path,
    results: Path,
    assignment: Assignment,
    roster: list[Student] | None,
    jobs: int,
    show_progress: Callable[[int, int], object],
) -> tuple[Overview, int]:
    """Returns the overview, and how many results are new. `show_progress` is told how many are done, of how many."""
    if not assignment.trusted:
        require_confinement()
    course, records = assignment.course, Records(results)
    _check_destination(submissions, records, course)
    with (
        tidy_when_killed(),
        open_submissions(submissions, roster or (course.students if course else None)) as intake,
        records.locked(),
    ):
        collect_marks(records)  # A slip in a sheet is better told now than after a long run.
        variants = [course.folder, course.folder.parent / STUDENTS] if course else []
        hidden = hidden_folders(assignment.pack, *variants, submissions, results)
        seeds = assignment.seeds(records.folder)
        rules = Rules(assignment.pack, seeds, assignment.timeout, None if assignment.trusted else hidden)
        queue = _jobs_to_do(intake, assignment, rules, records)
        run = _begin(intake, assignment, records)
        show_progress(0, len(queue))
        for done, (job, graded) in enumerate(grade_all(queue, rules, jobs), start=1):
            graded = dataclasses.replace(graded, fingerprint=job.fingerprint)
            records.save_graded(job.submission.student.id, job.number, graded)
            show_progress(done, len(queue))
        records.save_run(run := dataclasses.replace(run, finished=True))
        return write_up(records, run), len(queue)


def _check_destination(submissions: Path, records: Records, course: Course | None) -> None:
    results, earlier = records.results, records.run()
    if results.resolve().is_relative_to(submissions.resolve()):
        raise InputError(f"{results} would be taken for a submission. Put --out outside {submissions}.")
    if results.is_file():
        raise InputError(f"{results} is a file. Give --out a folder.")
    if earlier and earlier.course and earlier.course != (course and course.secret.fingerprint):
        raise InputError(
            f"{results} was graded with {'other' if course else 'the'} variants of a class. "
            "Give the same --variants again, or another --out."
        )
    for name in () if earlier else (GRADES, MARKING, RESULTS, CLASS_PAGE, PAGES, ROSTER_FILE):
        if (results / name).exists():
            raise InputError(
                f"{results / name} is not from `check grade`, and would be lost. Give another --out."
            )


def _begin(intake: Intake, assignment: Assignment, records: Records) -> Run:
    arrivals = {work.student: Arrival(notes=list(work.notes)) for work in intake.submissions}
    arrivals |= {one.student: Arrival(one.kind, [one.reason]) for one in intake.problems if one.student}
    run = Run(
        assignment.exercises,
        {student.id: arrival for student, arrival in arrivals.items()},
        {problem.name: problem.reason for problem in intake.problems if not problem.student},
        assignment.course.secret.fingerprint if assignment.course else "",
    )
    load_roster(records.results)  # Refuses a newer release's folder before anything in it is replaced.
    records.save_run(run)
    save_roster(records.results, sorted(arrivals, key=_natural_order))
    return run


def _natural_order(student: Student) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), id_key(student.id))


def _jobs_to_do(intake: Intake, assignment: Assignment, rules: Rules, records: Records) -> list[GradingJob]:
    """A result stands for as long as nothing that went into it has changed."""
    setting = digest(_software(rules.pack), rules.timeout, assignment.trusted)
    queue = []
    for work in intake.submissions:
        data = assignment.course.data_files(work.student.id) if assignment.course else []
        given = digest(setting, work.digest, work.left_behind, _contents(data))
        for number, seed in rules.seeds.items():
            if not records.has(work.student.id, number, fingerprint := digest(given, seed)):
                queue.append(GradingJob(work, number, data, fingerprint))
    return queue


def own_files() -> list[Path]:
    """Heldout's own source and templates."""
    return [path for package in OWN_PACKAGES for path in files_in(ROOT / package)]


def files_in(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return sorted(
        path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def _software(pack: Pack) -> list[str]:
    installed = {library.name for entry in sys.path for library in Path(entry).glob("*.dist-info")}
    return [sys.version, *sorted(installed), _contents(own_files() + sorted(pack.folder.rglob("*.py")))]


def _contents(paths: Iterable[Path]) -> str:
    return digest([checksum(path.read_bytes()) for path in paths])
