"""What the workspaces in a submission say of themselves. A student can edit it, so it never decides a grade."""

import contextlib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from checker.lms.archives import PROGRESS, File

SETTINGS_FILE = "heldout.toml"
MOST_RECORDS = 20


class _Entry(msgspec.Struct):
    saw_solution_first: bool = False


class _Progress(msgspec.Struct):
    exercises: dict[int, _Entry]


@dataclass
class Traces:
    owners: set[str] = field(default_factory=set)
    saw_solution: set[int] = field(default_factory=set)

    def add(self, files: Iterable[File]) -> None:
        records = [file for file in files if file.parts[-2:] == PROGRESS or file.parts[-1] == SETTINGS_FILE]
        for file in records[:MOST_RECORDS]:
            with contextlib.suppress(ValueError, KeyError, RecursionError, msgspec.DecodeError):
                if file.parts[-2:] == PROGRESS:
                    entries = msgspec.json.decode(file.text(), type=_Progress).exercises
                    self.saw_solution |= {number for number, one in entries.items() if one.saw_solution_first}
                else:
                    self.owners.add(str(tomllib.loads(file.text())["student"])[:100])
