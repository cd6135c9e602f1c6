"""Handing the pages back, in the form that an LMS takes, or else for a mail merge."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from checker.errors import InputError
from checker.lms.delivery import MAIL_MERGE, Parcel, write_mail_merge, write_upload, write_zip
from checker.lms.systems.base import Lms
from checker.storage import temporary_folder


def upload_for(lms: Lms, parcels: Sequence[Parcel], out: Path) -> list[Parcel]:
    """Write the zip. Returns the parcels that the LMS could not deliver."""
    addressed = {lms.feedback_name(parcel): parcel for parcel in parcels}
    addressed.pop("", None)
    if not addressed:
        raise InputError(
            f"{lms.title} takes feedback only under the names of its own download, and no work here has one. "
            "Grade the assignment's download as it came, or use --lms mail."
        )
    write_upload(out, addressed)
    return [parcel for parcel in parcels if not lms.feedback_name(parcel)]


def mail_merge_for(parcels: Sequence[Parcel], out: Path) -> None:
    """A sheet that points to the pages where they are, or a zip of both."""
    if out.suffix.lower() == ".csv":
        write_mail_merge(out, parcels)
    elif out.suffix.lower() == ".zip":
        with temporary_folder() as folder:
            write_mail_merge(sheet := folder / MAIL_MERGE, parcels, beside=True)
            files = chain([sheet], (parcel.path for parcel in parcels))
            write_zip(out, ((path.name, path.read_bytes()) for path in files))
    else:
        raise InputError(f"{out} should end in .csv, or in .zip to have the pages with the sheet.")
