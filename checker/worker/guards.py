"""Surroundings in which careless code does no harm: no waiting, no flood, no borrowed answers."""

import builtins
import contextlib
import getpass
import io
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NoReturn

OUTPUT_BYTES = 4_000


class AskedForInput(BaseException):
    """Not an Exception, so that a loop which asks again after `except Exception` ends too."""


class OffLimits(ImportError):
    """The module holds answers."""


class CheckerCall(BaseException):
    """A line that runs the checker or loads a case, which means nothing while being checked."""


class _OutputStart(io.RawIOBase):
    """Passes on the first few thousand bytes and swallows the rest."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self.send = send
        self.room = OUTPUT_BYTES

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        if self.room > 0:
            self.send(bytes(data[: self.room]).decode(errors="replace"))
            self.room -= len(data)
        return len(data)


def capture_output(send: Callable[[str], None]) -> None:
    stream: Any = _OutputStart(send)
    sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", "replace", newline="\n", write_through=True)


def never_wait_for_a_person() -> None:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise AskedForInput

    def do_nothing(*_: object, **__: object) -> None:
        pass

    builtins.input = getpass.getpass = refuse
    vars(builtins).update(display=print)  # Notebooks have it built in.
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(pyplot).update(show=do_nothing, pause=do_nothing)
        vars(sys.modules["matplotlib"]).update(use=do_nothing)


def cap_memory(limit: int) -> None:
    """Turn a runaway allocation into a MemoryError. Elsewhere the checker watches from outside."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))


class _Gate:
    def __init__(self, barred: Sequence[str], allowed: Sequence[str]) -> None:
        self.barred, self.allowed = barred, allowed

    def find_spec(self, name: str, *_: object) -> None:
        def within(packages: Sequence[str]) -> bool:
            return any(f"{name}.".startswith(f"{package}.") for package in packages)

        on_the_way = any(package.startswith(f"{name}.") for package in self.allowed)
        if within(self.barred) and not within(self.allowed) and not on_the_way:
            raise OffLimits(name)


def bar_imports(barred: Sequence[str], allowed: Sequence[str]) -> None:
    def checker_call(*_: object, **__: object) -> NoReturn:
        raise CheckerCall

    sys.meta_path.insert(0, _Gate(barred, allowed))
    for name in [name for name in sys.modules if name.startswith("checker.")]:
        del sys.modules[name]
    sys.modules["checker"] = stand_in = ModuleType("checker")
    vars(stand_in).update(check=checker_call, load_case=checker_call, __path__=[])
