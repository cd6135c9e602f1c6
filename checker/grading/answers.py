"""Which exercise an ANSWER or EXPLANATION belongs to, when a file holds several exercises."""

import contextlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from checker.grading.choosing import code_files, number_in
from checker.judge.written import assigned_text
from checker.languages.documents import UnreadableSource, read_source

NAMES = ("ANSWER", "EXPLANATION")
ASSIGNMENT = re.compile(rf"(?m)^({'|'.join(NAMES)})[ \t]*[:=]")


class UnclearAnswersError(Exception):
    """The layout does not say which exercise the answers are for, so a person must look."""


@dataclass(frozen=True)
class Claim:
    """An exercise, looking for its own answers. `rivals` are the functions of the pack's other exercises."""

    number: int
    function: str
    rivals: Collection[str]
    is_only_one_set: bool

    def answers(self, judged: Path, folder: Path) -> str:
        """The source that holds them: part of the judged file, or else of one named after the exercise."""
        named = [path for path in code_files(folder) if number_in(path) == self.number and path != judged]
        for path in [judged, *named]:
            with contextlib.suppress(UnreadableSource):
                part = self.own_part(read_source(path).text, number_in(path))
                if any(assigned_text(name, part) for name in NAMES):
                    return part
        return ""

    def own_part(self, text: str, named_for: int | None) -> str:
        """A file's lone answers go with its name. Otherwise each goes with the exercise's function above it."""
        if not ASSIGNMENT.search(text):
            return ""
        if named_for is not None and not _repeats(text):
            return text if named_for == self.number else ""
        top, *pieces = re.split(rf"(?m)^def[ \t]+({'|'.join([self.function, *self.rivals])})\b", text)
        parts: dict[str, str] = {}
        for name, piece in zip(pieces[::2], pieces[1::2], strict=True):
            parts[name] = parts.get(name, "") + piece
        if list(parts) == [self.function] or (not parts and (named_for or self.is_only_one_set)):
            return text if named_for in (None, self.number) else ""
        if parts and self.function not in parts:
            return ""
        all_at_the_end = not any(map(ASSIGNMENT.search, list(parts.values())[:-1]))
        if ASSIGNMENT.search(top) or all_at_the_end or any(map(_repeats, parts.values())):
            raise UnclearAnswersError(
                "It is unclear which exercise each ANSWER and EXPLANATION in the file is meant for."
            )
        return parts[self.function]


def _repeats(text: str) -> bool:
    names = ASSIGNMENT.findall(text)
    return len(names) > len(set(names))
