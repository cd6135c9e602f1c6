"""Run a student's file one statement at a time, so that a broken scratch line costs nothing."""

import __future__

import ast
import inspect
import linecache
import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import Any

from checker.worker.guards import CheckerCall

MAX_FRAMES = 100
MAX_SKIPPED = 50


def describe(error: BaseException) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__, limit=MAX_FRAMES)
    places = [[frame.filename, frame.lineno or 0, frame.line or ""] for frame in frames]
    if isinstance(error, SyntaxError):
        places.append([error.filename or "", error.lineno or 0, (error.text or "").strip()])
    # This survives an exception whose __str__ raises.
    text = (
        error.msg
        if isinstance(error, SyntaxError)
        else traceback.TracebackException.from_exception(error, limit=0)
    )
    return {"kind": type(error).__name__, "message": str(text)[:2000], "places": places}


class Loader:
    def __init__(self, file: str, function: str, may_run: Callable[[str, int], bool]) -> None:
        self.function = function
        self.may_run = may_run
        self.module = sys.modules["submission"] = ModuleType("submission")
        self.module.__file__ = file
        self.skipped: list[dict[str, Any]] = []
        self.statements = 0
        self.future_flags = 0
        self.called_checker = False

    def run_cell(self, name: str, text: str) -> None:
        linecache.cache[name] = (len(text), None, [f"{line}\n" for line in text.split("\n")], name)
        try:
            statements = ast.parse(text, name).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.statements += 1
            self.skip(error, name, getattr(error, "lineno", None) or 1, f"def {self.function}" in text)
            return
        for statement in statements:
            self.statements += not (
                isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            )
            if self.may_run(name, statement.lineno):
                self.run_statement(name, statement)

    def run_statement(self, cell: str, statement: ast.stmt) -> None:
        try:
            code = compile(ast.Module([statement], []), cell, "exec", self.future_flags, dont_inherit=True)
            self.future_flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, vars(self.module))
        except CheckerCall:
            self.called_checker = True
        except BaseException as error:
            # Lines that use a loaded case are scratch work too, and need no note.
            if not (self.called_checker and isinstance(error, NameError) and not self.defines(statement)):
                self.skip(error, cell, statement.lineno, self.defines(statement))

    def defines(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                return name == self.function
            case ast.ImportFrom(names=names):
                return any((alias.asname or alias.name) in (self.function, "*") for alias in names)
        return False

    def skip(self, error: BaseException, cell: str, line: int, defines: bool) -> None:
        if defines or len(self.skipped) < MAX_SKIPPED:
            self.skipped.append({"cell": cell, "line": line, "defines": defines, "error": describe(error)})

    def summary(self, arguments: int) -> dict[str, Any]:
        own_names = [name for name, value in vars(self.module).items() if inspect.isfunction(value)]
        found = vars(self.module).get(self.function)
        return {
            "skipped": self.skipped,
            "empty": self.statements == 0,
            "functions": own_names[:200],
            "function": _signature(found, arguments) if callable(found) else None,
        }


def _signature(function: Callable[..., object], arguments: int) -> dict[str, Any]:
    signature = inspect.signature(function)
    try:
        signature.bind(*range(arguments))
        fits = True
    except TypeError:
        fits = False
    code = getattr(inspect.unwrap(function), "__code__", None)
    place = [code.co_filename, code.co_firstlineno, ""] if code else ["", 0, ""]
    return {"parameters": list(signature.parameters), "fits": fits, "place": place}
