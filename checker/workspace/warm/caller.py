"""The surroundings of whoever asks for a check, which the warm process takes on while it answers."""

import contextlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

# Python, R and the libraries read these as they load, so a process cannot take on other values later.
READ_AT_START = re.compile(
    r"PATH|HOME|USERPROFILE|LANG(UAGE)?|TZ|TMPDIR|TE?MP|(PYTHON|MPL|MATPLOTLIB)\w*"
    r"|(LC|LD|DYLD|R|HELDOUT|NPY|NUMPY|PANDAS|SCIPY|SKLEARN|SM)_\w+|XDG_\w+_HOME"
)


class Caller(NamedTuple):
    folder: str
    environment: dict[str, str]
    inheritance: object  # What else a process is given at its start.
    streams: dict[str, tuple[str, bool]]  # The encoding of each, and whether it is a terminal.
    terminal_sizes: dict[int, os.terminal_size]

    @classmethod
    def this_process(cls) -> Self:
        sizes = {}
        for descriptor in range(3):
            with contextlib.suppress(OSError, ValueError):
                sizes[descriptor] = os.get_terminal_size(descriptor)
        streams = {name: getattr(sys, name) for name in ("stdout", "stderr")}
        described = {name: (stream.encoding, _shows_colour(stream)) for name, stream in streams.items()}
        return cls(os.getcwd(), dict(os.environ), _inheritance(), described, sizes)  # noqa: PTH109

    @property
    def start(self) -> object:
        """Equal for callers that one warm process can serve."""
        return self.inheritance, {
            item for item in self.environment.items() if READ_AT_START.fullmatch(item[0])
        }

    @contextlib.contextmanager
    def taken_on(self, send: Callable[[str, str], None]) -> Iterator[None]:
        os.environ.clear()
        os.environ.update(self.environment)
        os.get_terminal_size = self.terminal_size  # Where rich and click both ask for the width.
        out, err = (_Relay(name, *self.streams[name], send) for name in ("stdout", "stderr"))
        with contextlib.chdir(self.folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            yield

    def terminal_size(self, descriptor: int = 1, /) -> os.terminal_size:
        if descriptor not in self.terminal_sizes:
            raise OSError("not a terminal")
        return self.terminal_sizes[descriptor]


def _inheritance() -> object:
    if sys.platform == "win32":
        return None
    import resource

    os.umask(mask := os.umask(0o077))
    kinds = [resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_STACK, resource.RLIMIT_FSIZE]
    cores = os.sched_getaffinity(0) if sys.platform == "linux" else None
    return mask, os.getgid(), os.getgroups(), os.nice(0), [*map(resource.getrlimit, kinds)], cores


def _shows_colour(stream: Any) -> bool:
    """An old Windows console would print the codes for colours as they are."""
    if sys.platform == "win32" and stream.isatty():
        import ctypes
        import msvcrt

        console, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        kernel, understands_codes = ctypes.windll.kernel32, 4
        is_console = kernel.GetConsoleMode(console, ctypes.byref(mode))
        return bool(is_console and kernel.SetConsoleMode(console, mode.value | understands_codes))
    return bool(stream.isatty())


class _Relay(io.StringIO):
    """Stands in for one of the caller's streams."""

    encoding = ""

    def __init__(self, name: str, encoding: str, is_terminal: bool, send: Callable[[str, str], None]) -> None:
        super().__init__()
        self.name, self.encoding, self.is_terminal, self.send = name, encoding, is_terminal, send

    def isatty(self) -> bool:
        return self.is_terminal

    def write(self, text: str) -> int:
        written = super().write(text)  # It refuses bytes, which is how click tells a text stream.
        self.send(self.name, text)
        return written
