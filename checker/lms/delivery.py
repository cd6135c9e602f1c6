"""Getting a file to each student: in a zip that an LMS deals out, or by a mail merge."""

import io
import stat
import time
import zipfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from checker.errors import InputError
from checker.lms.student import Student
from checker.storage import draft_of
from checker.tables import write_csv

MAIL_MERGE = "mail_merge.csv"

Entries = Iterable[tuple[str, str | bytes]]  # A path in a zip, and its content.


@dataclass(frozen=True)
class Parcel:
    """A file for one student, and its name. `source` is what the LMS called the work that they sent."""

    student: Student
    path: Path
    name: str
    source: str = ""
    message: str = ""


def zipped(entries: Entries) -> bytes:
    _fill(content := io.BytesIO(), entries, ())
    return content.getvalue()


def write_zip(out: Path, entries: Entries, programs: Collection[str] = ()) -> None:
    if out.suffix.lower() != ".zip":
        raise InputError(f"{out} should end in .zip.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(out) as draft:
        _fill(draft, entries, programs)


def _fill(target: Path | io.BytesIO, entries: Entries, programs: Collection[str]) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for name, content in entries:
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.create_system = 3  # Unix, so that `programs` can be run even if this is Windows.
            entry.external_attr = (stat.S_IFREG | (0o755 if name in programs else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_upload(out: Path, parcels: Mapping[str, Parcel]) -> None:
    """`parcels` are keyed by their paths in the zip."""
    write_zip(out, ((name, parcel.path.read_bytes()) for name, parcel in parcels.items()))


def address_of(student: Student) -> str:
    return next((text for text in (student.email, student.username, student.id) if "@" in text), "")


def write_mail_merge(out: Path, parcels: Sequence[Parcel], *, beside: bool = False) -> None:
    """The attachments have their full paths, as mail programs need, unless they travel `beside` the sheet."""
    header = ["student", "name", "email", "attachment", "message"][: 4 + any(one.message for one in parcels)]
    rows = (
        [
            one.student.id,
            one.student.name,
            address_of(one.student),
            one.path.name if beside else str(one.path.absolute()),
            one.message,
        ][: len(header)]
        for one in parcels
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    write_csv(out, header, rows)
