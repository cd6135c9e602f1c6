"""A zip of each student's workspace, with the sheet and the uploads that get it to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from checker.errors import InputError
from checker.languages import LANGUAGES
from checker.lms.archives import is_clutter
from checker.lms.delivery import MAIL_MERGE, Parcel, write_mail_merge, write_upload, write_zip
from checker.lms.student import Student
from checker.lms.systems import SYSTEMS
from checker.lms.systems.base import Lms
from checker.variants.course import STUDENTS, Course
from checker.workspace.settings import SETTINGS_FILE

HIDDEN_PARTS = (".heldout/data/", ".heldout/pack/")


@dataclass(frozen=True)
class Handout:
    parcels: list[Parcel]
    uploads: dict[Path, Lms]


def write_handout(course: Course, out: Path) -> Handout:
    workspaces = course.folder.parent / STUDENTS
    if any(out.resolve().is_relative_to(folder.resolve()) for folder in (workspaces, course.folder)):
        raise InputError(f"Put --out outside {workspaces.name}/ and {course.folder.name}/.")
    for student in course.students:
        _require_whole(workspaces / student.id, course, student)
    parcels = [Parcel(student, out / f"{student.id}.zip", f"{student.id}.zip") for student in course.students]
    own_files = {
        name
        for language in LANGUAGES.values()
        for name in language.workspace_files(workspaces)
        if "/" not in name
    }
    for parcel in parcels:
        write_zip(parcel.path, _entries(workspaces / parcel.student.id, own_files))
    write_mail_merge(out / MAIL_MERGE, parcels)
    uploads = {}
    for lms in SYSTEMS:
        if addressed := {name: parcel for parcel in parcels if (name := lms.feedback_name(parcel))}:
            write_upload(path := out / lms.name / "upload.zip", addressed)
            uploads[path] = lms
    return Handout(parcels, uploads)


def _require_whole(workspace: Path, course: Course, student: Student) -> None:
    for original in course.data_files(student.id):
        given = workspace / HIDDEN_PARTS[0] / original.name
        if not (workspace / SETTINGS_FILE).is_file() or not given.is_file():
            raise InputError(
                f"{workspace} is missing or incomplete. Run `check variants` again to restore it."
            )
        if given.read_bytes() != original.read_bytes():
            raise InputError(f"{given} has changed. Delete it, and run `check variants` again.")


def _entries(workspace: Path, own_files: set[str]) -> Iterator[tuple[str, bytes]]:
    """In one folder, so that the hidden files stay with the rest. What a trial check left is not handed out."""
    for path in sorted(workspace.rglob("*")):
        name = path.relative_to(workspace).as_posix()
        shown = next((name.removeprefix(part) for part in HIDDEN_PARTS if name.startswith(part)), name)
        is_left_over = name.startswith("feedback/") or any(map(is_clutter, shown.split("/")))
        if path.is_file() and not path.is_symlink() and (name in own_files or not is_left_over):
            yield f"{workspace.name}/{name}", path.read_bytes()
