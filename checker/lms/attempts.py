"""All that one student sent, sorted into attempts."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from checker.languages import CODE_SUFFIXES
from checker.lms.archives import File, UnreadableError
from checker.lms.student import Student
from checker.lms.systems.base import Label
from checker.lms.unpacking import real_name, unpack, with_real_names
from checker.lms.workspaces import Traces

MOST_TYPED = 20_000  # Characters.


@dataclass(frozen=True)
class Submission:
    """One attempt. `digest` changes only when the name or content of a file does."""

    student: Student
    digest: str
    notes: tuple[str, ...]  # For the instructor.
    left_behind: tuple[str, ...]  # The names of files that only other attempts had.
    folder: Path
    sent_at: datetime | None = None  # As the LMS wrote it, in its own time zone. Never a file's date.
    marked_late: bool = False
    source: str = ""  # What the download calls it. Feedback goes back under that name.
    typed: str = ""  # Text and comments from the LMS's own boxes, in any attempt.
    owners: tuple[str, ...] = ()  # Whose workspaces were sent.
    saw_solution: tuple[int, ...] = ()  # Exercises whose solution was opened before they were passed.
    earlier: tuple["Submission", ...] = ()  # Newest first.

    def copy_to(self, scratch: Path) -> None:
        shutil.copytree(self.folder, scratch, dirs_exist_ok=True, copy_function=shutil.copyfile)


@dataclass(frozen=True)
class Problem:
    """Something that cannot be graded. An unmatched one has its file's name, and no student."""

    kind: Literal["missing", "unmatched", "empty", "unreadable"]
    student: Student | None
    reason: str
    name: str = ""
    sent_at: datetime | None = None
    source: str = ""
    typed: str = ""


class Upload(NamedTuple):
    name: str
    label: Label
    list_files: Callable[[], Iterable[File]]


def take_in(student: Student, uploads: list[Upload], comments: str, store: Path) -> Submission | Problem:
    """The latest attempt with code, or else with a document. A later one may be only a comment or a report."""
    if len({upload.label.account for upload in uploads} - {""}) > 1:
        reason = "Two accounts in the LMS fit this student. Rename the files after their owners' ids."
        return Problem("unreadable", student, reason)
    uploads = sorted(uploads, key=_when, reverse=True)
    typed = "\n\n".join(filter(None, dict.fromkeys([*map(_typed, uploads), comments])))[:MOST_TYPED]
    problem = Problem("empty", student, "", "", uploads[0].label.sent_at, uploads[0].name, typed)
    groups = defaultdict(list)
    for upload in uploads:
        if not upload.label.read_typed:
            groups[_when(upload)].append(upload)

    attempts: list[Submission] = []
    traces, notes = Traces(), []
    for age, group in enumerate(groups.values()):
        try:
            attempts.append(_unpacked(student, group, store / str(age), traces))
        except Exception as error:  # Whatever is wrong with one submission, the others go on.
            cause = error if isinstance(error, UnreadableError) else f"a file is damaged ({error})"
            if not any(map(_has_code, attempts)):
                return replace(problem, kind="unreadable", reason=f"It cannot be used, as {cause}.")
            notes.append(f"An earlier attempt cannot be used, as {cause}.")

    sent = {path.name for attempt in attempts for path in _files_in(attempt)}
    usable = list(filter(_has_code, attempts)) or list(filter(_has_document, attempts))
    if not usable:
        found = f", only {', '.join(sorted(sent)[:5]) or 'typed text'}" if sent or typed else ""
        reason = f"It has no script or notebook with anything in it{found}."
        return replace(problem, reason=reason)
    latest, *earlier = (
        replace(
            attempt,
            left_behind=tuple(sorted(sent - {path.name for path in _files_in(attempt)})),
            typed=typed,
            owners=tuple(sorted(traces.owners)),
            saw_solution=tuple(sorted(traces.saw_solution)),
        )
        for attempt in usable
    )
    return replace(latest, notes=(*latest.notes, *notes), earlier=tuple(earlier))


def _when(upload: Upload) -> tuple[datetime, int]:
    return upload.label.sent_at or datetime.min, upload.label.copy


def _typed(upload: Upload) -> str:
    read = upload.label.read_typed
    try:
        pages = [file for file in upload.list_files() if file.suffix in (".txt", ".html")] if read else []
        return "\n\n".join(read(page.text()) for page in pages if read)
    except Exception:  # A damaged zip raises errors of many kinds.
        return f"({upload.name} is damaged.)"


def _unpacked(student: Student, uploads: list[Upload], folder: Path, traces: Traces) -> Submission:
    digest, notes = unpack(_files_of(uploads), folder, traces)
    notes += sorted({upload.label.note for upload in uploads} - {""})
    name, label, _ = max(uploads, key=lambda upload: upload.label.upload)
    return Submission(student, digest, tuple(notes), (), folder, label.sent_at, label.marked_late, name)


def _files_in(attempt: Submission) -> list[Path]:
    return [path for path in attempt.folder.rglob("*") if path.is_file()]


def _has_code(attempt: Submission) -> bool:
    return any(
        path.suffix.lower() in CODE_SUFFIXES and path.read_bytes().strip() for path in _files_in(attempt)
    )


def _has_document(attempt: Submission) -> bool:
    return any(
        path.suffix.lower() not in CODE_SUFFIXES and path.stat().st_size for path in _files_in(attempt)
    )


def _files_of(uploads: list[Upload]) -> list[File]:
    """The files of one attempt, without what the LMS added to their names."""
    files: list[File] = []
    counted: list[File] = []
    for _, label, list_files in sorted(uploads, key=lambda upload: upload.label.upload):
        for file in list_files():
            renamed = file.at(*([label.file] if label.file else []), *file.parts[1:])
            (counted if label.upload else files).append(renamed if renamed.parts else file)
    # Where there are several uploads of one file, the last also takes the plain name.
    latest = {real_name(file, reuploads=True): file for file in counted}
    kept = {file.parts: file for file in with_real_names(counted, reuploads=True)}
    return files + list((kept | {parts: file.at(*parts) for parts, file in latest.items()}).values())
