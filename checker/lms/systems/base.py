"""What Heldout needs to know of a learning management system."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime

from checker.lms.delivery import Parcel
from checker.lms.directory import Directory
from checker.lms.quiz import Pool
from checker.lms.student import Student
from checker.tables import Table
from checker.tables.sheet import Row


@dataclass(frozen=True)
class Download:
    """The names at the top of a download. Without a roster, the names themselves make the students."""

    names: frozenset[str]
    roster: Directory | None
    rows: dict[str, dict[str, str]]  # Of the roster's table: by id, then by the column's name in lower case.


@dataclass(frozen=True)
class Label:
    """What a name in a download says. `fits` holds everyone whom it could mean."""

    fits: Collection[Student]
    file: str  # As the student named it.
    sent_at: datetime | None = None
    marked_late: bool = False
    copy: int = 0  # Orders the attempts that have no time.
    account: str = ""
    upload: int = 0  # Counts up, where all of a student's uploads come as one attempt.
    note: str = ""
    read_typed: Callable[[str], str] | None = None  # Set if the LMS made this file, of what was typed in.


class Lms(ABC):
    """Instructors trim their tables, so each system is asked about each one, and speaks only of its own marks."""

    title: str
    upload_name: re.Pattern[str]  # Of a file or folder in its download.
    index_name: re.Pattern[str] | None = None  # Of a page that it adds to the download.
    decoration: str  # A pattern for what its gradebook adds to an assignment's name.
    feedback_steps = ""  # How to upload {out}, a zip of files for students, if it takes one.
    quiz_steps = ""  # How to import {out}, a file of questions, if Heldout writes one.
    quiz_suffix = ""

    @property
    def name(self) -> str:
        """As `--lms` takes it."""
        return self.title.lower()

    # Submissions.

    @abstractmethod
    def label(self, name: re.Match[str], download: Download) -> Label | None: ...

    def typed_in_index(self, page: str, students: Directory) -> dict[Student, str]:
        return {}

    # Rosters.

    def identifiers(self, found: dict[str, str], table: Table) -> dict[str, str]:
        """Put right what a row seems to say, by the fields of `Student`."""
        return found

    def is_made_up(self, student: Student) -> bool:
        """Whether a row is the system's own, such as an account for previewing the course."""
        return False

    # Gradebooks.

    @abstractmethod
    def refusal(self, table: Table, column: int) -> str:
        """Why a column takes no points, or ""."""

    @abstractmethod
    def points_possible(self, table: Table, column: int) -> str:
        """As the gradebook writes them, or "" if it does not."""

    def doubts(self, kind: str, graded: Student, listed: Student) -> bool:
        """Whether two who share an identifier of this kind may yet be different people."""
        return False

    def why_kept(self, table: Table, row: Row, column: int) -> str:
        """Why a cell must stay as it is, or ""."""
        return ""

    # Uploads.

    def feedback_name(self, parcel: Parcel) -> str:
        """The path in an uploaded zip at which a file reaches its student, or "" if there is none."""
        return ""

    def quiz(self, pools: list[Pool]) -> bytes:
        raise NotImplementedError
