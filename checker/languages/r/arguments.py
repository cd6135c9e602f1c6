"""A case's arguments as an R user expects them: data frames, formulas, vectors, and labels from 1."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring.cases import Case
from checker.languages.r.literals import MAX_INTEGER, Code, literal, vector

LABELS = ("fold", "folds")
KINDS = {"boolean": "logical", "integer": "integer", "floating": "double", "mixed-integer-float": "double"}
# A statsmodels formula in R's spelling. In text that is no formula, only a term such as I(x**2) is changed.
SPELLINGS = {
    r"\*\*": "^",
    r"\b(?:np|numpy)\.(?=\w+\()": "",
    r"\bC\(": "factor(",
    r"\bstandardize\(": "scale(",
    r"\bbs\(": "splines::bs(",
    r"""\bQ\((["'])(.+?)\1\)""": r"`\2`",
    r"\bTrue\b": "TRUE",
    r"\bFalse\b": "FALSE",
}
FORMULA = re.compile(r"""\s*([\w.()*/+ -]|Q\(["'][^"']*["']\))+~[^~\n]*\S\s*""")
TERM = re.compile(r"[^~\n]*\b(I|C|Q|np\.\w+)\(.*\)[^~\n]*")


def adapted(name: str, value: Any) -> Any:
    """The argument, still in Python, less what cannot be in R. Adapting it again changes nothing."""
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.reset_index(drop=True)
    if name in LABELS and isinstance(value, list):
        return [adapted(name, labels) for labels in value]
    if name in LABELS and isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.size:
        return value + max(0, 1 - value.min())
    if name == "seed" and isinstance(value, int):
        return value & MAX_INTEGER
    return value


def adapted_case(case: Case) -> Case:
    """It is kept with the case, so that the answers worked out for it are too."""
    kept = vars(case)
    if "in_r" not in kept:
        kept["in_r"] = case.but(**{name: adapted(name, value) for name, value in case.arguments.items()})
    found: Case = kept["in_r"]
    return found


def in_r(named: Mapping[str, object]) -> dict[str, Code]:
    return {name: _source(adapted(name, value)) for name, value in named.items()}


def is_formula(value: object) -> bool:
    return isinstance(value, str) and bool(FORMULA.fullmatch(value))


def respelled(text: str) -> str:
    if is_formula(text) or TERM.fullmatch(text):
        for python, r in SPELLINGS.items():
            text = re.sub(python, r, text)
    return text


def is_vector(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(np.isscalar(item) and not is_formula(item) for item in value)
    return isinstance(value, np.ndarray | pd.Series)


def _source(value: Any) -> Code:
    if isinstance(value, pd.DataFrame):
        columns = {name: _vector(column) for name, column in value.items()}
        return Code(f"list2DF({literal(columns)},{len(value)}L)")
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return Code(f"array({_vector(value.ravel(order='F'))},{vector(value.shape, 'integer')})")
    if isinstance(value, list | tuple) and is_vector(value):
        return _vector([respelled(item) if isinstance(item, str) else item for item in value])
    if is_vector(value):
        return _vector(value)
    if isinstance(value, Mapping):
        return Code(literal({name: _source(item) for name, item in value.items()}))
    if isinstance(value, list | tuple):
        return Code(literal([_source(item) for item in value]))
    if is_formula(value):  # It may only look like one.
        formula = f"stats::as.formula({literal(respelled(value))},globalenv())"
        return Code(f"tryCatch({formula},error=function(error){literal(value)})")
    value = value.item() if isinstance(value, np.generic) else value
    return Code(literal(respelled(value) if isinstance(value, str) else value))


def _vector(values: Any) -> Code:
    column = pd.Series(values)
    kind = KINDS.get(pd.api.types.infer_dtype(column), "character")
    if kind == "integer" and (column.abs() > MAX_INTEGER).any():
        kind = "double"
    convert = {"logical": bool, "integer": int, "double": float, "character": str}[kind]
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return vector((None if gap else convert(cell) for cell, gap in cells), kind)
