"""Count the work that edited code does, and do not repeat the fits that an edit leaves as they were.

Work is counted in rough microseconds, from what is called and never from a clock, so it is the same on every run.
"""

import ast
import copy
import functools
import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

T = TypeVar("T")
LIBRARY_COSTS = {"numpy": 10, "pandas": 170, "scipy": 200, "sklearn": 600, "statsmodels": 400, "patsy": 3000}
CALL_COSTS = {"from_formula": 3500, "predict": 1500, "corrwith": 5000, "cross_val_predict": 8000}
CALL_COSTS |= {"cross_val_score": 10_000, "cross_validate": 10_000, "fillna": 600}
TURN_COST, LOOKUP_COST = 3, 170
TAKES_FORMULA = ("from_formula", "dmatrices", "dmatrix")
MAX_REMEMBERED = 3000

remembered: dict[object, Any] = {}
kept: set[int] = set()  # The remembered models and fits. They stay alive, so their ids stay theirs.


class OutOfWork(BaseException):
    """Not an Exception, so that the student's `except Exception` does not keep a loop going."""


class Meter:
    def __init__(self, allowance: int, draw: int) -> None:
        self.allowance, self.spent, self.draw = allowance, 0, draw

    def generator(self, seed: Any = None) -> np.random.Generator:
        return np.random.default_rng([self.draw, self.spent] if seed is None else seed)

    def spend(self, cost: int) -> None:
        self.spent += cost
        if self.spent > self.allowance:
            raise OutOfWork

    def turn(self, condition: T) -> T:
        self.spend(TURN_COST)
        return condition

    def each(self, items: Iterable[T]) -> Iterator[T]:
        return map(self.turn, items)

    def indexed(self, owner: T) -> T:
        self.spend(LIBRARY_COSTS["pandas"] if type(owner).__module__.startswith("pandas") else 1)
        return owner

    def called(self, function: Any) -> Any:
        """The function itself where possible, since a formula finds its names in the frame of the caller."""
        library = str(getattr(function, "__module__", "")).partition(".")[0]
        name = getattr(function, "__name__", "")
        cost = CALL_COSTS.get(name, LIBRARY_COSTS[library]) if library in LIBRARY_COSTS else TURN_COST
        takes_formula = name in TAKES_FORMULA and library in ("statsmodels", "patsy")
        if takes_formula or (name in ("fit", "predict") and id(getattr(function, "__self__", None)) in kept):
            return functools.partial(self.recall, function, cost)
        self.spend(cost)
        return self.generator if function is np.random.default_rng else function

    def recall(self, function: Callable[..., Any], cost: int, /, *given: Any, **options: Any) -> Any:
        self.spend(LOOKUP_COST)
        name, key = function.__name__, None
        if name not in TAKES_FORMULA or _needs_only_its_data([*given, *options.values()]):
            contents = [_contents(argument) for argument in (*given, *options.values())]
            key = (id(getattr(function, "__self__", function)), name, *options, pickle.dumps(contents))
        if key in remembered:
            result = remembered[key]
        else:
            self.spend(cost)
            if name in TAKES_FORMULA:
                options.setdefault("eval_env", 1)  # The student's frame is one further up.
            result = function(*given, **options)
            if key is None or len(remembered) >= MAX_REMEMBERED:
                return result
            remembered[key] = result
            kept.add(id(result))
        return _copied(result)


def _needs_only_its_data(arguments: list[Any]) -> bool:
    words = {
        word for text in arguments if isinstance(text, str) for word in re.findall(r"[^\W\d][\w.]*", text)
    }
    columns = {name for table in arguments if isinstance(table, pd.DataFrame) for name in table}
    return all(word.startswith("np.") for word in words - columns - {"I", "C", "dataframe"})


def _contents(argument: Any) -> Any:
    if isinstance(argument, pd.DataFrame):
        return argument.to_numpy().tolist(), argument.index.tolist(), argument.columns.tolist()
    return argument


def _copied(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_copied, result))
    if not isinstance(result, np.ndarray | pd.Series | pd.DataFrame):
        return result
    duplicate = copy.copy(result) if isinstance(result, np.ndarray) else result.copy()
    if hasattr(type(result), "design_info") or "design_info" in getattr(result, "__dict__", {}):
        vars(duplicate)["design_info"] = cast(Any, result).design_info
    return duplicate


class Metered(ast.NodeTransformer):
    """Passes every call, subscript and turn of a loop through a Meter called `_meter`."""

    def through(self, method: str, value: ast.expr) -> ast.expr:
        meter = ast.copy_location(ast.Name("_meter", ast.Load()), value)
        function = ast.copy_location(ast.Attribute(meter, method, ast.Load()), value)
        return ast.copy_location(ast.Call(function, [value], []), value)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id="_watch"))):
                pass
            case ast.Call():
                node.func = self.through("called", node.func)
            case ast.Subscript(
                ctx=ast.Load()
            ):  # A wrapped target would hide a chained assignment from pandas.
                node.value = self.through("indexed", node.value)
            case ast.For() | ast.comprehension():
                node.iter = self.through("each", node.iter)
            case ast.While():
                node.test = self.through("turn", node.test)
        return node
