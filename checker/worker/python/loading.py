"""Run a student's files one statement at a time, so that a broken scratch line costs nothing."""

import __future__

import ast
import contextlib
import importlib.abc
import inspect
import itertools
import linecache
import re
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from checker.worker.python.guards import CheckerCall

MAX_FRAMES = 100
MAX_MESSAGE = 340
MAX_SKIPPED = 50
LOOPS = (ast.For, ast.While, ast.comprehension)


def describe(error: BaseException) -> dict[str, Any]:
    frames = list(traceback.walk_tb(error.__traceback__))[:MAX_FRAMES]
    places = [_place(frame.f_code.co_filename, line or 0) for frame, line in frames]
    message = "(its message cannot be shown)"
    with contextlib.suppress(Exception):
        message = str(error)
        if isinstance(error, SyntaxError):
            message = str(error.msg)
            places.append(_place(str(error.filename), int(error.lineno or 0)))
    if len(message) > MAX_MESSAGE:  # The point often comes last, after a long array.
        message = f"{message[: MAX_MESSAGE // 2]} ... {message[-MAX_MESSAGE // 2 :]}"
    return {"kind": type(error).__name__, "message": message, "places": places}


def _place(file: str, line: int) -> list[Any]:
    """Only files that have been read already are quoted, which spares reading the libraries'."""
    return [file, line, linecache.getline(file, line).strip()[:200] if file in linecache.cache else ""]


def names_bound_by(text: str) -> list[str]:
    """What code would have defined. It goes by the look of the lines, since they may not parse."""
    names = re.findall(r"(?m)^(?:[ \t]*def |class |(?=\w+ *=[^=]))(\w+)", text)
    for imported in re.findall(r"(?m)^(?:from \S+ )?import (.*)", text):
        names += re.findall(r"(?:^|, *)(?:[\w.]+ as )?(\w+|\*)", imported)
    return names[:200]


class Loader:
    def __init__(self, job: dict[str, Any], announce: Callable[[list[Any]], None]) -> None:
        self.name = job["function"]
        self.left_out = job["skip"]
        self.helpers, self.cuts = job["helpers"], job["cuts"]
        self.hurry = job["hurry"]
        self.announce = announce
        self.module = sys.modules["submission"] = ModuleType("submission")
        self.module.__file__ = job["file"]
        self.function: Callable[..., object] | None = None
        self.skipped: list[dict[str, Any]] = []
        self.empty = True
        self.future_flags = 0
        self.called_checker = False

    def find_helpers_in(self, folder: str) -> None:
        """Let the student's other files be imported, with the same patience for their slips and scratch lines."""
        sys.path.append(folder)  # Last, so that a random.py or pandas.py there replaces nothing.
        helpers, run_cell = self.helpers, self.run_cell
        others = FileFinder(folder, (SourceFileLoader, [".py"]))

        class Helpers(importlib.abc.Loader):
            def find_spec(self, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
                return ModuleSpec(name, self) if name in helpers else others.find_spec(name)

            def exec_module(self, module: ModuleType) -> None:
                module.__file__ = str(Path(folder, f"{module.__name__}.py"))
                for name, text in helpers[module.__name__]:
                    run_cell(name, text, module)

        sys.path_importer_cache[folder] = Helpers()

    def run_cell(self, name: str, text: str, module: ModuleType | None = None) -> None:
        lines = text.split("\n")
        linecache.cache[name] = (len(text), None, [f"{line}\n" for line in lines], name)
        for start, end in itertools.pairwise([0, *self.cuts.get(name, []), len(lines)]):
            piece = "\n" * start + "\n".join(lines[start:end])
            try:
                self.run(name, piece, module or self.module)
            except (SyntaxError, ValueError, RecursionError) as error:
                self.empty = False
                self.skip(error, _place(name, getattr(error, "lineno", None) or start + 1), piece)

    def run(self, file: str, text: str, module: ModuleType) -> None:
        statements = ast.parse(text, file).body
        if any(isinstance(statement, ast.Return) for statement in statements):
            # A function that has lost its end to the margin is not run without it.
            compile(text, file, "exec")
        for statement in statements:
            self.empty &= isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            place = _place(file, statement.lineno)
            if [Path(file).name, statement.lineno] in self.left_out:
                continue
            if self.hurry and _is_experiment(statement, module):
                continue
            self.announce(place)
            try:
                exec(self.compile(statement, file), vars(module))
            except CheckerCall:
                self.called_checker = True
            except MemoryError:
                raise
            except BaseException as error:
                # Lines that use a loaded case are scratch work too, and need no note.
                uses_case = self.called_checker and isinstance(error, NameError)
                if not uses_case or isinstance(statement, ast.FunctionDef):
                    self.skip(error, place, ast.unparse(statement))
            self.remember_function()

    def compile(self, statement: ast.stmt, file: str) -> CodeType:
        code: CodeType = compile(
            ast.Module([statement], []), file, "exec", self.future_flags, dont_inherit=True
        )
        self.future_flags |= code.co_flags & __future__.annotations.compiler_flag
        return code

    def remember_function(self) -> None:
        """The last definition wins, even if scratch work then reuses its name for a result."""
        found = vars(self.module).get(self.name)
        if callable(found) and found is not self.function:
            self.function = found
            for skipped in self.skipped:
                skipped["binds"] = [name for name in skipped["binds"] if name != self.name]

    def skip(self, error: BaseException, place: list[Any], text: str) -> None:
        binds = names_bound_by(text)
        if self.name in binds or len(self.skipped) < MAX_SKIPPED:
            self.skipped.append({"place": place, "binds": binds, "error": describe(error)})

    def summary(self, arguments: int) -> dict[str, Any]:
        own = [name for name, value in vars(self.module).items() if _is_own_function(value, self.module)]
        return {
            "skipped": self.skipped,
            "empty": self.empty,
            "functions": own[:200],
            "function": None if self.function is None else _signature(self.function, arguments),
        }


def _is_own_function(value: object, module: ModuleType) -> bool:
    return inspect.isfunction(value) and value.__module__ == module.__name__


def _is_experiment(statement: ast.stmt, module: ModuleType) -> bool:
    """Does this statement loop, or call one of the student's functions?"""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return False
    nodes = list(ast.walk(statement))
    names = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    return any(isinstance(node, LOOPS) for node in nodes) or any(
        _is_own_function(vars(module).get(name), module) for name in names
    )


def _signature(function: Callable[..., object], arguments: int) -> dict[str, Any]:
    parameters, fits = [], False
    with contextlib.suppress(TypeError, ValueError):
        signature = inspect.signature(function)
        parameters = list(signature.parameters)
        signature.bind(*range(arguments))
        fits = True
    code = getattr(inspect.unwrap(function), "__code__", None)
    place = _place(code.co_filename, code.co_firstlineno) if code else ["", 0, ""]
    return {"parameters": parameters, "fits": fits, "place": place}
