"""Run a watched or edited copy of the student's functions, for the tutor. The originals stay as they are."""

import __future__

import ast
import contextlib
import copy
import functools
import random
import warnings
from types import CodeType
from typing import Any

import numpy as np

from checker import protocol
from checker.worker.python.metering import Meter, Metered
from checker.worker.python.watching import Watch

FILE = "<trial>"
arguments: list[Any] = []  # Those of the last trial, which most trials use again.


def trial(namespace: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    if request["arguments"] is not None:
        arguments[:] = map(protocol.decode, request["arguments"])
    meter, watch = Meter(request["allowance"], request["draw"]), Watch()
    scope = {**namespace, "_meter": meter, "_watch": watch, "print": _say_nothing}
    _fix_chance(request["draw"])
    reply: dict[str, Any] = {}
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(BaseException):
        exec(_compiled(request["code"]), scope)
        reply["value"] = protocol.encode(scope[request["function"]](*copy.deepcopy(arguments)))
    return reply | {"work": meter.spent, "trace": watch.record()}


@functools.lru_cache(maxsize=4)
def _compiled(code: str) -> CodeType:
    tree = Metered().visit(ast.parse(code))
    compiled: CodeType = compile(tree, FILE, "exec", __future__.annotations.compiler_flag)
    return compiled


def _fix_chance(draw: int) -> None:
    """Code that never sets a seed then gets the same feedback each time, and still differs from call to call."""
    random.seed(draw)
    np.random.seed(draw)


def _say_nothing(*_: object, **__: object) -> None:
    pass
