"""A folder that `check variants` made, as grading sees it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from checker.authoring import Option
from checker.errors import InputError
from checker.lms.roster import load_roster
from checker.lms.student import Student, id_key
from checker.packs.pack import BUILT_IN, Task
from checker.storage import checksum, load_record
from checker.variants.manifest import MANIFEST_FILE, Manifest, load_draws
from checker.variants.questions import (
    FIRST_RELEASE,
    Asked,
    as_marked_now,
    asked_at_first,
    asked_now,
    read_first_key,
)
from checker.variants.secret import SECRET_FILE, Secret, read_secret

INSTRUCTOR, STUDENTS, VARIANTS = "instructor", "students", "variants"
KEY_PAGE, KEY_TABLE = "answer_key.html", "answer_key.csv"


@dataclass(frozen=True)
class Course:
    """`folder` is the instructor's own, DIR/instructor."""

    folder: Path
    manifest: Manifest
    secret: Secret
    students: list[Student]

    @property
    def pack(self) -> str:
        return self.manifest.pack

    @property
    def exercises(self) -> list[int]:
        return self.manifest.exercises

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {id_key(student.id): student.id for student in self.students}

    @cached_property
    def _first_key(self) -> dict[int, set[str]] | None:
        return FIRST_RELEASE if self.pack == BUILT_IN else read_first_key(self.folder / KEY_TABLE)

    def asked(self, task: Task) -> Asked:
        """An exercise that was never set is as a student would begin it by themselves."""
        if task.number in self.manifest.asked:
            return self.manifest.asked[task.number]
        return (
            asked_at_first(task, self._first_key)
            if task.number in self.exercises
            else asked_now(task, shuffled=False)
        )

    def asks(self, task: Task) -> tuple[bool, bool]:
        """Whether the exercise was handed out with a choice, and with an explanation, that it still has."""
        asked = self.asked(task)
        return bool(asked.options) and task.has_choice, asked.has_explanation and task.has_explanation

    def options(self, student_id: str, task: Task) -> tuple[Option, ...]:
        """What the letters a, b, ... mean in this student's file."""
        return as_marked_now(self.asked(task).in_order(self.secret, student_id, task.number), task)

    def data_files(self, student_id: str) -> list[Path]:
        """The instructor's copies of a student's datasets, checked against their checksums."""
        if id_key(student_id) not in self._ids:
            raise InputError(
                f"{self.folder} has no variant for {student_id!r}. Add them with `check variants`."
            )
        folder = self.folder / VARIANTS / self._ids[id_key(student_id)]
        wanted = {folder / f"{name}.csv": draw.sha256 for name, draw in sorted(load_draws(folder).items())}
        if not wanted:
            raise InputError(f"The variant for {student_id!r} is unfinished. Run `check variants` again.")
        for path, sha256 in wanted.items():
            if not path.is_file() or checksum(path.read_bytes()) != sha256:
                raise InputError(f"{path} is missing or changed. Run `check variants` again to restore it.")
        return list(wanted)


def open_course(folder: Path) -> Course:
    """`folder` is the one given to `check variants --out`, or the instructor's folder inside it."""
    found = [place for place in (folder / INSTRUCTOR, folder) if (place / MANIFEST_FILE).is_file()]
    if not found:
        raise InputError(
            f"{folder} was not made by `check variants`: it has no {INSTRUCTOR}/{MANIFEST_FILE}."
        )
    folder = found[0].absolute()
    manifest, secret = load_record(folder / MANIFEST_FILE, Manifest), read_secret(folder)
    if secret.fingerprint != manifest.secret_fingerprint:
        raise InputError(
            f"{folder / SECRET_FILE} is another class's secret. Restore this one's from your backup."
        )
    return Course(folder, manifest, secret, load_roster(folder) or [])
