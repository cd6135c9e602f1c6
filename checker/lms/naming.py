"""What the name of a file or folder says about who sent it, and when."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from checker.lms.directory import Directory
from checker.lms.roster import rows_by_id
from checker.lms.student import Student
from checker.lms.systems import SYSTEMS
from checker.lms.systems.base import Download, Label, Lms
from checker.packs.pack import EXERCISE_NAME

# What a browser or a file manager adds to a second copy, and what Canvas adds to a second upload.
COPY = re.compile(r"(?P<stem>.+?) ?\((?P<copy>\d{1,2})\)")
REUPLOAD = re.compile(
    r"(?!(?:exercise|ex|hw|q|question|problem|part)-\d+$)(?P<stem>.+)-(?P<copy>\d\d?)", re.I
)
EXTENSION = re.compile(
    r"\.(py\.txt|r\.txt|tar\.gz|py|ipynb|zip|txt|pdf|docx?|html?|r|rmd|qmd|md|csv|xlsx|rar|7z|tgz|png|jpg)$",
    re.I,
)


def is_from_lms(name: str) -> bool:
    return any(lms.upload_name.fullmatch(name) for lms in SYSTEMS)


def indexes_in(names: Collection[str]) -> dict[str, Lms]:
    """The pages that an LMS added to its download."""
    found = {
        name: lms for lms in SYSTEMS for name in names if lms.index_name and lms.index_name.fullmatch(name)
    }
    return {index: lms for index, lms in found.items() if any(map(lms.upload_name.fullmatch, names))}


def original(stem: str, *, reuploads: bool = True) -> tuple[str, int]:
    """A name without the number of its copy, and that number: 0 for an original."""
    copy = COPY.fullmatch(stem) or (REUPLOAD.fullmatch(stem) if reuploads else None)
    return (original(copy["stem"], reuploads=reuploads)[0], int(copy["copy"])) if copy else (stem, 0)


class Labeller:
    """Reads the names in one download. Without a roster, the names themselves make the students."""

    def __init__(
        self, names: Collection[str], roster: Collection[Student] | None, worksheet: Path | None = None
    ) -> None:
        self.directory = None if roster is None else Directory(roster)
        self.download = Download(frozenset(names), self.directory, rows_by_id(worksheet) if worksheet else {})
        # A student's own name for a file may look like another system's, so the download's system goes first.
        self.systems = sorted(
            SYSTEMS, key=lambda lms: -sum(bool(lms.upload_name.fullmatch(name)) for name in names)
        )

    def label(self, name: str) -> Label:
        for lms in self.systems:
            match = lms.upload_name.fullmatch(name)
            if label := match and lms.label(match, self.download):
                return label
        return self._plain(name)

    def _plain(self, name: str) -> Label:
        whole = EXTENSION.sub("", name)
        if self.directory and (fits := self.directory.called(name) or self.directory.called(whole)):
            return Label(fits, name)
        stem, copy = original(whole, reuploads=self.directory is not None)
        person = EXERCISE_NAME.sub("", stem).strip(" _-")
        if person == stem:
            label = Label((), name, copy=copy)
        else:
            label = Label((), name.replace(person, "", 1).lstrip(" _-").replace("_.", "."))
        if self.directory is None:
            return replace(label, fits=[Student(person)] if person else [])
        if fits := self.directory.called(person) or self.directory.named(person):
            return replace(label, fits=fits)
        for gap in reversed(list(re.finditer(r"[_ ]+(?:- )?", whole))):
            if fits := self.directory.called(whole[: gap.start()]):
                return Label(fits, name[gap.end() :], note=f"{name} was matched by the start of its name.")
        return label
