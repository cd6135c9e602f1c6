"""What Heldout needs to know of a learning management system."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass

from checker.lms.directory import Directory
from checker.lms.student import Student
from checker.tables import Table
from checker.tables.sheet import Row


@dataclass(frozen=True)
class Label:
    """What a name in a download says. `fits` holds everyone whom it could mean, and `file` is the student's name."""

    fits: Collection[Student]
    file: str
    attempt: str = ""
    account: str = ""
    upload: int = 0  # Counts up, where all of a student's uploads come as one attempt.
    note: str = ""
    is_receipt: bool = False


class Lms(ABC):
    """Instructors trim their tables, so each system is asked about each one, and speaks only of its own marks."""

    upload_name: re.Pattern[str]  # Of a file or folder in its download.
    decoration: str  # A pattern for what its gradebook adds to an assignment's name.

    @abstractmethod
    def label(self, name: re.Match[str], names: frozenset[str], roster: Directory | None) -> Label | None:
        """Read one of a download's `names`. Without a roster, the name itself makes the student."""

    def identifiers(self, found: dict[str, str], table: Table) -> dict[str, str]:
        """Put right what a row seems to say, by the fields of `Student`."""
        return found

    def is_made_up(self, student: Student) -> bool:
        """Whether a row is the system's own, such as an account for previewing the course."""
        return False

    def takes_points(self, table: Table, column: int) -> bool:
        return True

    @abstractmethod
    def points_possible(self, table: Table, column: int) -> str:
        """As the gradebook writes them, or "" if it does not."""

    def why_kept(self, table: Table, row: Row, column: int) -> str:
        """Why a cell must stay as it is, if it must."""
        return ""
