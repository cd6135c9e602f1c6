"""What came of loading a student's file and of calling its function, in any language."""

from dataclasses import dataclass
from typing import Any

from checker.report import Place

MEMORY_BYTES = 2 * 1024**3
SCRATCH_BYTES = 256 * 2**20
# After these the worker is gone. Every other kind of failure is the name of an exception.
TIMEOUT, CRASH, EXIT, GARBLED, MEMORY = "timeout", "crash", "exit", "garbled", "MemoryError"
DISK = "disk"


@dataclass(frozen=True)
class Failure:
    kind: str
    message: str = ""
    places: tuple[Place, ...] = ()  # The student's own frames, innermost last.
    fatal: bool = False


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    failure: Failure | None = None
    changed_input: bool = False


@dataclass(frozen=True)
class Skipped:
    place: Place
    failure: Failure
    binds: tuple[str, ...] = ()  # The names that it would have defined.


@dataclass(frozen=True)
class Signature:
    parameters: list[str]
    fits: bool
    place: Place | None


@dataclass(frozen=True)
class Loaded:
    skipped: list[Skipped]
    empty: bool
    functions: list[str]
    signature: Signature | None
