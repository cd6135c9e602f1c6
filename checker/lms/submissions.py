"""From a folder or an LMS's bulk download to one submission for each student."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from checker.errors import InputError
from checker.lms.archives import File, UnreadableError, files_at, is_clutter, open_zip
from checker.lms.attempts import Problem, Submission, Upload, take_in
from checker.lms.directory import Directory
from checker.lms.naming import Labeller, indexes_in, is_from_lms
from checker.lms.student import Student, id_key
from checker.packs.pack import EXERCISE_NAME
from checker.storage import temporary_folder

MAX_DOWNLOAD_ENTRIES = 1_000_000

# Each name at the top of the download, with a way to list its files when their turn comes.
Listing = dict[str, Callable[[], Iterable[File]]]


@dataclass
class Intake:
    """Every student is in exactly one of the two lists."""

    submissions: list[Submission] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@contextmanager
def open_submissions(
    path: Path, roster: Collection[Student] | None = None, worksheet: Path | None = None
) -> Iterator[Intake]:
    """Sort out `path`. Submissions can be copied, by any process, until the block ends.

    `worksheet` is the roster's own file, which may say when each student submitted.
    """
    with temporary_folder() as store:
        with ExitStack() as stack:
            listing = _unwrapped(_list(path, stack), roster, stack)
            if not listing:
                raise InputError(f"{path} holds no submissions.")
            intake = _sort_out(listing, roster, worksheet, store)
        yield intake


def _list(path: Path, stack: ExitStack) -> Listing:
    if path.is_dir():
        children = defaultdict(list)
        for child in path.iterdir():
            if not is_clutter(child.name):
                children[unicodedata.normalize("NFC", child.name)].append(child)
        return {name: partial(_files_at, paths, name) for name, paths in children.items()}
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    try:
        return _by_first_part(open_zip(stack.enter_context(path.open("rb")), path.name, MAX_DOWNLOAD_ENTRIES))
    except UnreadableError as error:
        raise InputError(f"{error}. Give a folder of submissions, or the zip from your LMS.") from error


def _files_at(paths: list[Path], name: str) -> list[File]:
    return [file for path in paths for file in files_at(path, (name,))]


def _by_first_part(files: Iterable[File]) -> Listing:
    groups = defaultdict(list)
    for file in files:
        if file.parts[0] and not is_clutter(file.parts[0]):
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
        are_ids = all(any(map(str.isdigit, EXERCISE_NAME.sub("", name))) for name in inner)
        is_class = any(map(is_from_lms, inner)) or (len(inner) > 1 and are_ids)
    return inner if is_class else listing


def _sort_out(
    listing: Listing, roster: Collection[Student] | None, worksheet: Path | None, store: Path
) -> Intake:
    intake = Intake()
    labeller, indexes = Labeller(listing, roster, worksheet), indexes_in(listing)
    students = {id_key(student.id): student for student in roster or ()}
    uploads: dict[str, list[Upload]] = defaultdict(list)
    doubts: dict[Student, str] = {}
    for name in sorted(listing.keys() - indexes):
        label = labeller.label(name)
        if len(label.fits) == 1:
            [student] = label.fits
            students.setdefault(id_key(student.id), student)
            uploads[id_key(student.id)].append(Upload(name, label, listing[name]))
            continue
        reason = f"Its name fits no student. Rename it after the student's id. {label.note}".strip()
        if label.fits:
            ids = " and ".join(sorted(student.id for student in label.fits))
            reason = f"Its name fits {ids} alike. Rename it after the student's id."
            doubts |= dict.fromkeys(label.fits, f"{name} may be theirs. {reason}")
        intake.problems.append(Problem("unmatched", None, reason, name))

    comments: dict[Student, str] = {}
    for name, lms in indexes.items():
        for page in listing[name]():
            comments |= lms.typed_in_index(page.text(), Directory(students.values()))
    for number, (key, student) in enumerate(students.items()):
        if key not in uploads:
            intake.problems.append(Problem("missing", student, doubts.get(student, "Nothing was submitted.")))
            continue
        outcome = take_in(student, uploads[key], comments.get(student, ""), store / str(number))
        if isinstance(outcome, Problem):
            intake.problems.append(outcome)
        else:
            intake.submissions.append(outcome)
    return intake
