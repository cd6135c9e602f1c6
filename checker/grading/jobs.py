"""What has to be graded, and under which rules. A result stands until something that went into it changes."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from checker.grading.assignment import Assignment
from checker.grading.attempts import contenders, to_grade
from checker.grading.grader import GradingJob, Rules, hidden_folders
from checker.grading.marks import Marks
from checker.grading.records import Records, Run
from checker.grading.tally import lateness
from checker.languages import CODE_SUFFIXES, LANGUAGES
from checker.languages.documents import UnreadableSource, read_document
from checker.languages.language import Language
from checker.lms.attempts import Submission
from checker.lms.student import Student, id_key
from checker.runner.sandboxes import OWN_PACKAGES
from checker.runner.sandboxes.choosing import choose_sandbox
from checker.runner.sandboxes.unconfined import Unconfined
from checker.storage import checksum, digest
from checker.variants.course import STUDENTS
from checker.worker import ROOT


def jobs_for(
    student: Student, run: Run, assignment: Assignment, seeds: dict[int, int], records: Records, marks: Marks
) -> Iterator[GradingJob]:
    attempts = run.arrivals[id_key(student.id)].attempts
    deadline, course = run.settings.deadline, assignment.course
    places = contenders(attempts, lateness(student, attempts, deadline, marks), deadline)
    wanted = to_grade(attempts, places)
    data = course.data_files(student.id) if course and wanted else []
    for number, seed in seeds.items() if wanted else ():
        if number not in assignment.named and any(
            records.fingerprint(student.id, one, number) for one in attempts[: min(places) + 1]
        ):
            continue
        options = course.options(student.id, assignment.pack.task(number)) if course else None
        given = digest(run.judged_with, _contents(data), seed, repr(options))
        for attempt in wanted:
            fingerprint = digest(given, attempt.digest, attempt.left_behind)
            if records.fingerprint(student.id, attempt, number) != fingerprint:
                work = Submission(
                    student, attempt.digest, attempt.notes, attempt.left_behind, records.work(attempt)
                )
                yield GradingJob(work, number, data, fingerprint, options)


def rules_for(
    assignment: Assignment, seeds: dict[int, int], queue: list[GradingJob], *private: Path
) -> Rules:
    """Marks can be taken in on any machine, since a sandbox is needed only to run something."""
    course, settings = assignment.course, assignment.settings
    if assignment.trusted or not queue:
        return Rules(assignment.pack, seeds, settings.timeout, Unconfined())
    variants = [course.folder, course.folder.parent / STUDENTS] if course else []
    sandbox = choose_sandbox(settings.sandbox, settings.image, _languages(queue))
    hidden = hidden_folders(assignment.pack, *variants, *private)
    return Rules(assignment.pack, seeds, settings.timeout, sandbox, hidden)


def _languages(queue: list[GradingJob]) -> Iterator[Language]:
    """Of the files to be run. They are read only if a container's image has to be built."""
    names: set[str] = set()
    for folder in {job.submission.folder for job in queue}:
        for path in folder.rglob("*"):
            if path.suffix.lower() in CODE_SUFFIXES and path.is_file():
                with contextlib.suppress(UnreadableSource):
                    names |= read_document(path).languages
    yield from (language for name, language in LANGUAGES.items() if name in names)


def own_files() -> list[Path]:
    """Heldout's own source and templates."""
    return [path for package in OWN_PACKAGES for path in files_in(ROOT / package)]


def files_in(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return sorted(
        path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def judged_with(assignment: Assignment) -> dict[str, str]:
    installed = {library.name for entry in sys.path for library in Path(entry).glob("*.dist-info")}
    settings, folder = assignment.settings, assignment.pack.folder
    scripts = [language.script_suffix for language in LANGUAGES.values()]
    content = [
        path
        for path in files_in(folder)
        if path.suffix in scripts or path.parent in (folder, folder / "data")
    ]
    return {
        "Heldout": _contents(own_files()),
        "the libraries": digest(sys.version, sorted(installed)),
        "the exercises": _contents(content),
        "the variants": digest(bool(assignment.course)),
        "the time limit": digest(settings.timeout),
        "the confinement": digest(assignment.trusted, settings.sandbox, settings.image),
    }


def _contents(paths: Iterable[Path]) -> str:
    return digest([checksum(path.read_bytes()) for path in paths])
