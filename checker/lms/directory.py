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
            for kind, name in (("name", student.name), ("ascii", _only_ascii(student.name))):
                words = _words(name)
                for turn in range(len(words)):
                    self._index[kind, "".join(words[turn:] + words[:turn])].add(student)

    def having(self, identifier: str, *fields: str) -> set[Student]:
        """Those with this identifier in the first of `fields` where anyone has it."""
        found = (self._index.get((field, id_key(identifier))) for field in fields)
        return next(filter(None, found), set())

    def called(self, identifier: str) -> set[Student]:
        """Those whom a person could mean by this id, username, student number or email address."""
        return self.having(identifier, "id", "username", "number", "email", "mailbox")

    def named(self, name: str, *, in_ascii: bool = False) -> set[Student]:
        """`in_ascii` is for a name from which all other letters were dropped."""
        return self._index.get(("ascii" if in_ascii else "name", "".join(_words(name))), set())

    def identified_in(self, name: str) -> set[Student]:
        """Some sites put the username or the student number before or after the name."""
        words = re.split(r"[_ ]+", name)
        ids = [word for word in (words[0], words[-1]) if len(word) > 3 and not word.isalpha()]
        return {student for word in ids for student in self.called(word)}


def _only_ascii(name: str) -> str:
    return name.encode("ascii", errors="ignore").decode()


def _words(name: str) -> list[str]:
    """Without accents and punctuation, which an LMS drops from file names. Vowel signs stay."""
    letters = (c for c in unicodedata.normalize("NFKD", name).casefold() if not unicodedata.combining(c))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split()
