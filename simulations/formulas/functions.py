"""The operators and functions of a formula that learn nothing from a fold's training rows."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from simulations.formulas.factors import Factor, cut, factor, interaction, label, labels_of, relevel
from simulations.formulas.learning import Floats

LONGEST_SEQUENCE = 100_000


def numbers(x: Any) -> Floats:
    if isinstance(x, Factor):
        raise ValueError("a factor has no arithmetic")
    return np.asarray(x, dtype=np.float64)


def plain(x: Any) -> Any:
    return x.labels() if isinstance(x, Factor) else x


def is_text(x: Any) -> bool:
    return isinstance(x, Factor) or np.asarray(x).dtype.kind in "OU"


def as_text(x: Any) -> Any:
    if is_text(x):
        return plain(x)
    return factor(x).labels() if np.ndim(x) else label(x)


def on_numbers(function: Callable[..., Any], count: int = 1) -> Callable[..., Any]:
    def applied(*arguments: Any) -> Any:
        if len(arguments) != count:  # NumPy would overwrite one more with the result.
            raise TypeError
        return function(*map(numbers, arguments))

    return applied


def compared(relation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """As in R, a number beside text is read as text, and a factor is ordered by its levels."""
    if isinstance(left, Factor) and relation not in (operator.eq, operator.ne):
        return relation(left.codes, left.position(right))
    if is_text(left) or is_text(right):
        left, right = as_text(left), as_text(right)
    return relation(left, right)


def among(x: Any, values: Any) -> Any:
    if is_text(x) or is_text(values):
        x, values = as_text(x), labels_of(plain(values))
    return pd.Series(x).isin(np.atleast_1d(values)).to_numpy()


def ifelse(test: Any, yes: Any, no: Any) -> Any:
    """Between text and NA, the NA stays missing."""
    yes, no = plain(yes), plain(no)
    if is_text(yes) or is_text(no):
        yes, no = (np.where(pd.isna(value), np.array(None), as_text(value)) for value in (yes, no))
    return np.where(numbers(test), yes, no)


def as_numeric(x: Any) -> Floats:
    return x.numbers() if isinstance(x, Factor) else numbers(x)


def seq(from_: float, to: float, by: float | None = None, length_out: int | None = None) -> Floats:
    step = by or (1 if to >= from_ else -1)
    count = length_out or int((to - from_) / step + 1e-10) + 1
    if not 0 < count <= LONGEST_SEQUENCE:
        raise ValueError(f"a sequence must have from 1 to {LONGEST_SEQUENCE:,} values")
    return np.linspace(from_, to, count) if length_out else from_ + step * np.arange(count, dtype=np.float64)


RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
OPERATORS: dict[str, Callable[..., Any]] = {
    "(": lambda x: x,
    "+": lambda x, y=0: numbers(x) + numbers(y),
    "-": lambda x, y=None: -numbers(x) if y is None else numbers(x) - numbers(y),
    "*": on_numbers(np.multiply, 2),
    "/": on_numbers(np.divide, 2),
    "^": on_numbers(operator.pow, 2),
    "%%": on_numbers(np.mod, 2),
    "%/%": on_numbers(np.floor_divide, 2),
    "&": on_numbers(np.logical_and, 2),
    "|": on_numbers(np.logical_or, 2),
    "!": on_numbers(np.logical_not),
    ":": lambda a, b: interaction(b, a) if isinstance(a, Factor) else seq(float(a), float(b)),
    "%in%": among,
    **{sign: partial(compared, getattr(operator, name)) for sign, name in RELATIONS.items()},
}
AS_IN_NUMPY = "exp expm1 sqrt square abs sign log2 log10 log1p sin cos tan tanh floor trunc"
RENAMED = {"ceiling": "ceil", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
ROW_BY_ROW: dict[str, Callable[..., Any]] = {
    "I": lambda x: x,
    "offset": numbers,
    **{name: on_numbers(getattr(np, RENAMED.get(name, name))) for name in [*AS_IN_NUMPY.split(), *RENAMED]},
    **dict.fromkeys(["logit", "qlogis"], on_numbers(lambda p: np.log(p / (1 - p)))),
    "round": lambda x, digits=0: np.round(numbers(x), int(digits)),
    "log": lambda x, base=np.e: np.log(numbers(x)) / np.log(base),
    "ifelse": ifelse,
    "pmin": lambda *values: reduce(np.minimum, map(numbers, values)),
    "pmax": lambda *values: reduce(np.maximum, map(numbers, values)),
    "is.na": lambda x: pd.isna(plain(x)),
    **dict.fromkeys(["as.numeric", "as.double"], as_numeric),
    "as.integer": lambda x: np.trunc(as_numeric(x)),
    "as.logical": lambda x: numbers(x) != 0,
    "as.character": as_text,
    **dict.fromkeys(["factor", "as.factor", "ordered", "as.ordered", "droplevels", "C"], factor),
    "relevel": relevel,
    "interaction": interaction,
    "cut": cut,
    "c": lambda *values: np.concatenate([np.atleast_1d(plain(value)) for value in values]),
    "seq": seq,
    "cbind": lambda *columns: np.column_stack([*map(as_numeric, columns)]),
}
