"""What is kept from run to run: whole files, versioned records, checksums and locks."""

import contextlib
import hashlib
import json
import math
import os
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import msgspec

from checker.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
PAUSE_SECONDS = (0.01, 0.05, 0.2, 0.5, 1) if sys.platform == "win32" else ()


class Stored(msgspec.Struct):
    """A record that has a file to itself, with the version of its format."""

    VERSION: ClassVar[int] = 1

    @classmethod
    def upgraded(cls, fields: dict[str, Any], version: int) -> dict[str, Any]:
        """The fields of `version + 1`, from those of `version`. A new field with a default needs nothing."""
        return fields


S = TypeVar("S", bound=Stored)
T = TypeVar("T")


class DamagedRecord(InputError):
    """A stored file is not what Heldout wrote."""


def record_text(record: Stored) -> str:
    return json.dumps({"version": record.VERSION, **msgspec.to_builtins(record)}, indent=1) + "\n"


def save_record(path: Path, record: Stored) -> None:
    write_atomically(path, record_text(record))


def load_record(path: Path, kind: type[S], remedy: str = "Restore it from a backup.") -> S:
    """Read a JSON or TOML file of this or any earlier version."""
    parse = tomllib.loads if path.suffix == ".toml" else json.loads
    try:
        fields = parse(patiently(lambda: path.read_text(encoding="utf-8-sig")))
        if (version := int(fields.pop("version"))) > kind.VERSION:
            raise InputError(f"{path} was written by a newer Heldout. Upgrade Heldout to use it.")
        for older in range(max(version, 1), kind.VERSION):
            fields = kind.upgraded(fields, older)
        return msgspec.convert(fields, kind, str_keys=True)
    except (ValueError, TypeError, KeyError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise DamagedRecord(f"{path} is damaged ({cause}). {remedy}") from error


def patiently(action: Callable[[], T]) -> T:
    """Windows refuses a file that is in another's hands, and a virus scanner or browser soon lets go."""
    for seconds in PAUSE_SECONDS:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


def move(draft: Path, path: Path) -> None:
    try:
        patiently(lambda: draft.replace(path))
    except PermissionError as error:
        raise PermissionError(
            error.errno, "It is open in another program, or read-only", str(path)
        ) from error


@contextlib.contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write bit by bit. It replaces `path` in one step, unless the block raises."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        yield draft
        move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, making its folder if need be. Text is saved as UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(path) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


def read_toml(path: Path, example: str) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Write lines like {example}.") from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            f"{path} is nested too deeply, or holds a huge number. Write lines like {example}."
        ) from error


@contextlib.contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix="heldout-", dir=parent, ignore_cleanup_errors=True)
    try:
        yield Path(folder.name).resolve()
    finally:
        with contextlib.suppress(RecursionError):  # A submission may have nested folders without end.
            folder.cleanup()


def decoded(content: bytes) -> str | None:
    """Text as editors save it, or None if it is something else."""
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    return None if best is None else str(best)


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest(*parts: object) -> str:
    return checksum(json.dumps(parts).encode())


@contextlib.contextmanager
def only_one(command: str, folder: Path, lock: Path) -> Iterator[None]:
    """Keep a second run of a command out of the folder."""
    from filelock import FileLock, Timeout  # Slow to import, and students' checks load this module too.

    lock.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(lock, timeout=0):
            yield
    except Timeout as error:
        raise InputError(f"Another `{command}` is at work in {folder}. Wait for it to finish.") from error
