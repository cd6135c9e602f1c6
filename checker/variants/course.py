"""A folder that `check variants` made, as grading sees it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from checker.errors import InputError
from checker.lms.roster import load_roster
from checker.lms.student import Student, id_key
from checker.storage import checksum, load_record
from checker.variants.manifest import MANIFEST_FILE, Manifest, load_draws
from checker.variants.secret import SECRET_FILE, Secret, read_secret

INSTRUCTOR, STUDENTS, VARIANTS = "instructor", "students", "variants"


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
