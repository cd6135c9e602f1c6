"""From a folder or an LMS's bulk download to one submission for each student."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from checker.errors import InputError
from checker.lms.archives import File, UnreadableError, files_at, is_clutter, open_zip
from checker.lms.naming import EXERCISE, Labeller, is_from_lms
from checker.lms.student import Student, id_key
from checker.lms.systems.base import Label
from checker.lms.unpacking import CODE, real_name, unpack, with_real_names

MAX_DOWNLOAD_ENTRIES = 1_000_000

# Each name at the top of the download, with a way to list its files when their turn comes.
Listing = dict[str, Callable[[], Iterable[File]]]


@dataclass(frozen=True)
class Submission:
    """`digest` changes only when the name or content of a file does. `notes` are for the instructor."""

    student: Student
    digest: str
    notes: tuple[str, ...]
    left_behind: tuple[str, ...]  # The names of files that only other attempts had.
    _folder: Path

    def copy_to(self, scratch: Path) -> None:
        shutil.copytree(self._folder, scratch, dirs_exist_ok=True, copy_function=shutil.copyfile)


@dataclass(frozen=True)
class Problem:
    """Something that cannot be graded. An unmatched one has its file's name, and no student."""

    kind: Literal["missing", "unmatched", "empty", "unreadable"]
    student: Student | None
    reason: str
    name: str = ""


@dataclass
class Intake:
    """Every student is in exactly one of the two lists."""

    submissions: list[Submission] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class Upload(NamedTuple):
    name: str
    label: Label


@contextmanager
def open_submissions(path: Path, roster: Collection[Student] | None = None) -> Iterator[Intake]:
    """Sort out `path`. Submissions can be copied, by any process, until the block ends."""
    with tempfile.TemporaryDirectory(prefix="heldout-submissions-", ignore_cleanup_errors=True) as store:
        with ExitStack() as stack:
            listing = _unwrapped(_list(path, stack), roster, stack)
            if not listing:
                raise InputError(f"{path} holds no submissions.")
            intake = _sort_out(listing, roster, Path(store))
        yield intake


def _list(path: Path, stack: ExitStack) -> Listing:
    if path.is_dir():
        children = (child for child in path.iterdir() if not is_clutter(child.name))
        return {child.name: partial(files_at, child, (child.name,)) for child in children}
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    try:
        return _by_first_part(open_zip(stack.enter_context(path.open("rb")), path.name, MAX_DOWNLOAD_ENTRIES))
    except UnreadableError as error:
        raise InputError(f"{error}. Give a folder of submissions, or the zip from your LMS.") from error


def _by_first_part(files: Iterable[File]) -> Listing:
    groups = defaultdict(list)
    for file in files:
        if file.parts[0]:
            groups[file.parts[0]].append(file)
    return {name: group.copy for name, group in groups.items()}


def _unwrapped(listing: Listing, roster: Collection[Student] | None, stack: ExitStack) -> Listing:
    """Step into a lone folder or zip that holds the class, rather than one student's work."""
    if len(listing) != 1:
        return listing
    [(name, list_files)] = listing.items()
    if is_from_lms(name) or (roster and Labeller([name], roster).label(name).fits):
        return listing
    files = list(list_files())
    if len(files) == 1 and files[0].parts == (name,) and files[0].suffix == ".zip" and not files[0].fault:
        try:
            inner = _by_first_part(open_zip(stack.enter_context(files[0].open()), name, MAX_DOWNLOAD_ENTRIES))
        except UnreadableError:
            return listing
    else:
        inner = _by_first_part(file.at(*file.parts[1:]) for file in files if len(file.parts) > 1)
    inner = _unwrapped(inner, roster, stack)
    if roster:
        labeller = Labeller(inner, roster)
        is_class = any(labeller.label(name).fits for name in inner)
    else:
        # Ids have digits, which one student's files and folders seldom all have.
        are_ids = all(any(map(str.isdigit, EXERCISE.sub("", name))) for name in inner)
        is_class = any(map(is_from_lms, inner)) or (len(inner) > 1 and are_ids)
    return inner if is_class else listing


def _sort_out(listing: Listing, roster: Collection[Student] | None, store: Path) -> Intake:
    intake = Intake()
    labeller = Labeller(listing, roster)
    students = {id_key(student.id): student for student in roster or ()}
    uploads: dict[str, list[Upload]] = defaultdict(list)
    doubts: dict[Student, str] = {}
    for name in sorted(listing):
        label = labeller.label(name)
        if len(label.fits) == 1:
            [student] = label.fits
            students.setdefault(id_key(student.id), student)
            uploads[id_key(student.id)].append(Upload(name, label))
            continue
        reason = "Its name fits no student. Rename it after the student's id."
        if label.fits:
            ids = " and ".join(sorted(student.id for student in label.fits))
            reason = f"Its name fits {ids} alike. Rename it after the student's id."
            doubts |= dict.fromkeys(label.fits, f"{name} may be theirs. {reason}")
        intake.problems.append(Problem("unmatched", None, reason, name))

    for number, (key, student) in enumerate(students.items()):
        if key not in uploads:
            intake.problems.append(Problem("missing", student, doubts.get(student, "Nothing was submitted.")))
        elif isinstance(outcome := _take_in(student, uploads[key], listing, store / str(number)), Problem):
            intake.problems.append(outcome)
        else:
            intake.submissions.append(outcome)
    return intake


def _take_in(student: Student, uploads: list[Upload], listing: Listing, store: Path) -> Submission | Problem:
    """Unpack the latest attempt that holds code. A later one may be only a comment or a report."""
    if len({upload.label.account for upload in uploads} - {""}) > 1:
        reason = "Two accounts in the LMS fit this student. Rename the files after their owners' ids."
        return Problem("unreadable", student, reason)
    attempts = sorted({upload.label.attempt for upload in uploads}, reverse=True)
    sent: set[str] = set()
    for age, attempt in enumerate(attempts):
        chosen = [upload for upload in uploads if upload.label.attempt == attempt]
        folder = store / str(age)
        try:
            digest, notes = unpack(_files_of(chosen, listing), folder)
        except Exception as error:  # Whatever is wrong with one submission, the others go on.
            cause = error if isinstance(error, UnreadableError) else f"a file is damaged ({error})"
            return Problem("unreadable", student, f"It cannot be used, as {cause}.")
        files = [path for path in folder.rglob("*") if path.is_file()]
        if any(path.suffix.lower() in CODE and path.read_bytes().strip() for path in files):
            if len(attempts) > 1:
                notes.append(f"Of {len(attempts)} attempts, the latest{' with code' if age else ''} counts.")
            notes += sorted({upload.label.note for upload in chosen} - {""})
            left_behind = {one.label.file for one in uploads} - {one.label.file for one in chosen}
            return Submission(student, digest, tuple(notes), tuple(sorted(left_behind)), folder)
        sent.update(path.name for path in files)
    found = f", only {', '.join(sorted(sent)[:5])}" if sent else ""
    return Problem("empty", student, f"It has no .py file or notebook with anything in it{found}.")


def _files_of(uploads: list[Upload], listing: Listing) -> list[File]:
    """The files of one attempt, without what the LMS added to their names."""
    files: list[File] = []
    from_canvas: list[File] = []
    for name, label in sorted(uploads, key=lambda upload: upload.label.upload):
        for file in () if label.is_receipt else listing[name]():
            renamed = file.at(*([label.file] if label.file else []), *file.parts[1:])
            (from_canvas if label.upload else files).append(renamed if renamed.parts else file)
    # Where Canvas has several uploads of one file, the last also takes the plain name.
    latest = {real_name(file, reuploads=True): file for file in from_canvas}
    kept = {file.parts: file for file in with_real_names(from_canvas, reuploads=True)}
    return files + list((kept | {parts: file.at(*parts) for parts, file in latest.items()}).values())
