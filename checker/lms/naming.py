"""What the name of a file or folder says about who sent it, and when."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from checker.lms.directory import Directory
from checker.lms.roster import Student

BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)?")
CANVAS = re.compile(
    r"(?P<name>[\w-]+?)(?P<late>_LATE|_late)?_(?P<user>\d+)_(?:(?P<upload>\d{3,})_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.+)_(?P<user>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# What a browser or a file manager adds to a second copy, and what Canvas adds to a second upload.
COPY = re.compile(r"(?P<stem>.+?) ?\((?P<copy>\d{1,2})\)")
REUPLOAD = re.compile(
    r"(?!(?:exercise|ex|hw|q|question|problem|part)-\d+$)(?P<stem>.+)-(?P<copy>\d\d?)", re.I
)
EXERCISE = re.compile(r"(?<![a-z])(?:exercise|ex)[ _-]?(?P<number>\d{1,3})(?!\d)", re.IGNORECASE)
EXTENSION = re.compile(
    r"\.(py\.txt|tar\.gz|py|ipynb|zip|txt|pdf|docx?|html?|r|rmd|md|csv|xlsx|rar|7z|tgz|png|jpg)$", re.I
)


@dataclass(frozen=True)
class Label:
    """`fits` holds everyone whom the name could mean, and `file` is the name that the student gave."""

    fits: Collection[Student]
    file: str
    attempt: str = ""
    account: str = ""
    canvas_upload: int = 0
    note: str = ""
    is_receipt: bool = False


def is_from_lms(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (BLACKBOARD, MOODLE, CANVAS))


def original(stem: str, *, reuploads: bool = True) -> tuple[str, int]:
    """A name without the number of its copy, and that number: 0 for an original."""
    copy = COPY.fullmatch(stem) or (REUPLOAD.fullmatch(stem) if reuploads else None)
    return (original(copy["stem"], reuploads=reuploads)[0], int(copy["copy"])) if copy else (stem, 0)


class Labeller:
    """Reads the names in one download. Without a roster, the names themselves make the students."""

    def __init__(self, names: Collection[str], roster: Collection[Student] | None) -> None:
        self.directory = None if roster is None else Directory(roster)
        heads = sorted({match["head"] for name in names if (match := BLACKBOARD.fullmatch(name))})
        # Both a title and a username may hold underscores. The title is what all the names share.
        self.title_length = os.path.commonprefix(heads).rfind("_") + 1  # noqa: RUF071

    def label(self, name: str) -> Label:
        if match := BLACKBOARD.fullmatch(name):
            return self._blackboard(match)
        if match := MOODLE.fullmatch(name):
            return self._moodle(match)
        if match := CANVAS.fullmatch(name):
            label = self._canvas(match)
            return label if label.fits else self._plain(name)
        return self._plain(name)

    def _blackboard(self, match: re.Match[str]) -> Label:
        head = match["head"]
        starts = [underscore.end() for underscore in re.finditer("_", head)]
        fits: Collection[Student] = ()
        if self.directory is None:
            username = head[self.title_length or starts[-1] :]
            fits = [Student(username, username=username)]
        else:
            tails = (head[start:] for start in starts if start <= (self.title_length or len(head)))
            fits = next(filter(None, map(self.directory.called, tails)), ())
        is_receipt = match[0].endswith(f"{match['time']}.txt")
        return Label(fits, match["file"] or "", attempt=match["time"], is_receipt=is_receipt)

    def _canvas(self, match: re.Match[str]) -> Label:
        user, name = match["user"], match["name"]
        fits: Collection[Student] = [Student(user, name, canvas_id=user)]
        if self.directory:
            others = self.directory.named(name) or self.directory.having(user, "id")
            fits = self.directory.having(user, "canvas_id") or [one for one in others if not one.canvas_id]
        note = "Canvas marked it late." if match["late"] else ""
        return Label(fits, match["file"] or "text.html", "", user, int(match["upload"] or 0), note)

    def _moodle(self, match: re.Match[str]) -> Label:
        user, name = match["user"], match["name"]
        fits: Collection[Student] = [Student(user, name, moodle_id=user)]
        if self.directory:
            # Some sites put the username or the student number before or after the name.
            words = re.split(r"[_ ]+", name)
            ids = [word for word in (words[0], words[-1]) if len(word) > 3 and not word.isalpha()]
            fits = (
                self.directory.having(user, "moodle_id")
                or self.directory.named(name)
                or {student for word in ids for student in self.directory.called(word)}
            )
        return Label(fits, match["file"] or "", account=user)

    def _plain(self, name: str) -> Label:
        whole = EXTENSION.sub("", name)
        if self.directory and (fits := self.directory.called(name) or self.directory.called(whole)):
            return Label(fits, name)
        stem, copy = original(whole, reuploads=self.directory is not None)
        person = EXERCISE.sub("", stem).strip(" _-")
        if person == stem:
            label = Label((), name, attempt=f"copy {copy:2}" if copy else "")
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
