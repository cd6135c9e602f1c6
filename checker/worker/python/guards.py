"""Surroundings in which careless code does no harm: no waiting, no flood, no borrowed answers."""

import builtins
import contextlib
import getpass
import io
import itertools
import os
import sys
import threading
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NoReturn

from checker.protocol import OUTPUT_BYTES

MAX_REFUSALS = 500


class AskedForInput(BaseException):
    """Not an Exception, so that a loop which asks again after `except Exception` ends too."""


class OffLimits(ImportError):
    """The module holds answers."""


class CheckerCall(BaseException):
    """A line that runs the checker or loads a case, which means nothing while being checked."""


class _Attached(io.TextIOWrapper):
    """Still works after the recipes that rebuild `sys.stdout` in another encoding."""

    def detach(self) -> Any:
        return self.buffer


class Output(io.RawIOBase):
    """Passes on the first few thousand bytes that are printed, and swallows the rest."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self.send = send
        self.room = OUTPUT_BYTES
        raw: Any = self
        self.text = _Attached(raw, "utf-8", "replace", newline="\n", write_through=True)
        self.sink = _Attached(raw, "utf-8", "replace")

    def capture(self) -> None:
        sys.stdout = sys.stderr = self.text

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open, so that a later `print` still works."""

    def write(self, data: Any) -> int:
        if self.room > 0:
            self.send(bytes(data[: self.room]).decode(errors="replace"))
            self.room -= len(data)
        elif sys.stdout is self.text:
            sys.stdout = self.sink  # Buffered, so that a flood takes little time.
        return len(data)


def never_wait_for_a_person(give_up: Callable[[], NoReturn]) -> None:
    refusals = itertools.count(1)

    def refuse(*_: object, **__: object) -> NoReturn:
        if next(refusals) > MAX_REFUSALS:  # A bare `except:` keeps asking again.
            give_up()
        raise AskedForInput

    def do_nothing(*_: object, **__: object) -> None:
        pass

    builtins.input = getpass.getpass = refuse
    vars(builtins).update(display=print)  # Notebooks have it built in.
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(pyplot).update(show=do_nothing, pause=do_nothing)
        vars(sys.modules["matplotlib"]).update(use=do_nothing)


def end_with(checker: int) -> None:
    """If the checker is killed and so cannot kill us, end anyway, with all that we started."""
    import psutil

    def wait() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            psutil.Process(checker).wait()
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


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
