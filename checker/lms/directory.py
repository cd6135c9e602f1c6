"""Looking students up by whatever a file name or a gradebook calls them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from checker.lms.student import IDENTIFIERS, Student, id_key


class Directory:
    """Each look-up returns everyone who fits, so that the caller never takes one of two namesakes."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._index: dict[tuple[str, str], set[Student]] = defaultdict(set)
        for student in students:
            for field in IDENTIFIERS:
                if identifier := getattr(student, field):
                    self._index[field, id_key(identifier)].add(student)
            for address in (student.email, student.username, student.id):
                if "@" in address:
                    self._index["mailbox", id_key(address.partition("@")[0])].add(student)
            # "Last, First" and "First Last" are rotations of the same words.
            words = _words(student.name)
            for turn in range(len(words)):
                self._index["name", "".join(words[turn:] + words[:turn])].add(student)

    def having(self, identifier: str, *fields: str) -> set[Student]:
        """Those with this identifier in the first of `fields` where anyone has it."""
        found = (self._index.get((field, id_key(identifier))) for field in fields)
        return next(filter(None, found), set())

    def called(self, identifier: str) -> set[Student]:
        """Those whom a person could mean by this id, username, student number or email address."""
        return self.having(identifier, "id", "username", "number", "email", "mailbox")

    def named(self, name: str) -> set[Student]:
        return self._index.get(("name", "".join(_words(name))), set())


def _words(name: str) -> list[str]:
    """Without accents and punctuation, which an LMS drops from file names."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", letters.casefold())
