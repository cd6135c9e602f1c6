"""Confine a submission on Linux: Landlock decides which files it may open, seccomp what else it may do.

Every guarantee rests on the first version of Landlock, so older kernels give the same ones as newer.
"""

import mimetypes
import os
import platform
import stat
import struct
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.worker.linux import system_calls
from checker.worker.linux.system_calls import call_libc

MAX_FILE_BYTES = 64 * 2**20

SYSTEM_PATHS = [
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share", "/usr/local/share/fonts"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/matplotlibrc", *mimetypes.knownfiles),
    *("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/dev/urandom"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup/cpu", "/sys/fs/cgroup/cpu.max"),
]

# From linux/landlock.h, linux/prctl.h and linux/capability.h; the same on x86_64 and aarch64.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = PATH_BENEATH = 1
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE, MOVE_BETWEEN_DIRS = 1 << 7, 1 << 8, 1 << 13
VERSION_1_RIGHTS = (1 << 13) - 1
SET_NO_NEW_PRIVS = 38
CAPABILITY_VERSION_3 = 0x20080522


def unavailable_reason() -> str | None:
    """Why this machine cannot confine a submission, or None. Asking before a fork speeds up `confine`."""
    if platform.system() != "Linux":
        return "confinement needs Linux (on Windows, WSL2 will do)"
    if platform.machine() not in ("x86_64", "aarch64") or sys.maxsize < 2**32:
        return "confinement needs a 64-bit Python on x86_64 or aarch64"
    try:
        _landlock_version()
    except OSError as error:
        return f"confinement needs Linux 5.13 or later with Landlock switched on ({error.strerror})"
    return system_calls.unavailable_reason()


def confine(scratch: Path, hidden: Sequence[Path], readable: Sequence[Path] = ()) -> None:
    """Leave this process, for good, able to compute, to read its libraries and `readable`, and to write in `scratch`.

    Files under `hidden` are unreadable even among the libraries, and open descriptors keep working.
    If this raises, the process may be only partly confined and must not run the submission.
    """
    if reason := unavailable_reason():
        raise RuntimeError(reason)
    if len(list(Path("/proc/self/task").iterdir())) > 1:
        raise RuntimeError("cannot confine a process that has started threads: they would stay free")
    scratch, hidden = scratch.resolve(strict=True), [path.resolve() for path in hidden]
    if any(path.is_relative_to(scratch) for path in hidden):
        raise ValueError(f"cannot hide a path inside the scratch folder {scratch}")
    # A relative entry means the working directory, which is no library.
    entries = [Path(entry).resolve() for entry in sys.path if Path(entry).is_absolute()]
    import_path = [entry for entry in entries if os.access(entry, os.R_OK) and entry not in hidden]

    _limit_files()
    call_libc("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    granted = _restrict_files(scratch, import_path, hidden, readable)
    call_libc("capset", struct.pack("Ii", CAPABILITY_VERSION_3, 0), bytes(24))
    system_calls.restrict()
    # Some network file systems lose Landlock's grants. Fail here, not in a student's import.
    for path in granted.intersection([scratch, *import_path]):
        os.close(os.open(path, os.O_RDONLY))


def _limit_files() -> None:
    if sys.platform != "linux":
        raise NotImplementedError
    import resource

    # A core limit of 1, unlike 0, also stops the dumps that are piped to a crash reporter.
    for kind, most in (resource.RLIMIT_FSIZE, MAX_FILE_BYTES), (resource.RLIMIT_CORE, 1):
        ceiling = resource.getrlimit(kind)[1]
        limit = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(kind, (limit, limit))


def _landlock_version() -> int:
    return call_libc("syscall", CREATE_RULESET, 0, 0, ASK_VERSION)


def _restrict_files(
    scratch: Path, import_path: list[Path], hidden: list[Path], more: Sequence[Path]
) -> set[Path]:
    """Apply Landlock, and return the paths that were granted anything."""
    # Version 1 refuses every move between folders, and has no right that would permit one.
    move = MOVE_BETWEEN_DIRS if _landlock_version() > 1 else 0
    read = READ_FILE | READ_DIR
    grants = [
        (scratch, read | WRITE_FILE | MAKE_FILE | MAKE_DIR | REMOVE_FILE | REMOVE_DIR | move),
        (Path(os.devnull), READ_FILE | WRITE_FILE),
        *((path, read) for path in _readable(import_path, hidden, more)),
        # Python lists a folder to import from it.
        *((entry, READ_DIR) for entry in import_path if _is_library(entry) or not _within(entry, hidden)),
    ]
    ruleset = call_libc("syscall", CREATE_RULESET, struct.pack("Q", VERSION_1_RIGHTS | move), 8, 0)
    try:
        granted = {path for path, rights in grants if _grant(ruleset, path, rights)}
        call_libc("syscall", RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)
    return granted


def _grant(ruleset: int, path: Path, rights: int) -> bool:
    if sys.platform != "linux":
        raise NotImplementedError
    try:
        # With O_NOFOLLOW, a link among the libraries grants nothing on its target.
        target = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return False
    try:
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            rights &= READ_FILE | WRITE_FILE
        if rights:
            call_libc("syscall", ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", rights, target), 0)
    finally:
        os.close(target)
    return bool(rights)


def _readable(import_path: list[Path], hidden: list[Path], more: Sequence[Path]) -> Iterator[Path]:
    """Installed libraries, even in an environment inside a hidden folder, and other importable code."""
    installation = [Path(root, part) for root in (sys.prefix, sys.base_prefix) for part in ("lib", "share")]
    libraries = {Path(path).resolve() for path in (*SYSTEM_PATHS, *installation, *more)}
    for entry in import_path:
        if _is_library(entry):
            libraries.add(entry)
        elif not _within(entry, hidden):
            # A checkout also holds tests and history, and so the solutions.
            packages = [marker.parent for marker in entry.glob("*/__init__.py")]
            for code in (*packages, *entry.glob("*.py")):
                yield from _without(code, hidden)
    for library in libraries:
        yield from _without(library, hidden)


def _is_library(entry: Path) -> bool:
    installed = _within(entry, [Path(sys.prefix, "lib").resolve(), Path(sys.base_prefix, "lib").resolve()])
    return installed or not entry.is_dir() or any(entry.glob("*.dist-info"))


def _within(path: Path, folders: list[Path]) -> bool:
    return any(path.parts[: len(folder.parts)] == folder.parts for folder in folders)


def _without(tree: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock can only grant, so a tree with something hidden in it is granted piece by piece."""
    depth = len(tree.parts)
    inside = [path for path in hidden if path.parts[:depth] == tree.parts]
    if not inside:
        yield tree
    elif tree not in inside and tree.is_dir():
        for child in tree.iterdir():
            yield from _without(child, inside)
