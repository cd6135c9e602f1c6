"""The arguments of a failing case, much as R would print them."""

import math
from typing import Any

import numpy as np
import pandas as pd

from checker.languages.r.arguments import is_formula, is_vector, respelled

MAX_VALUES = 40


def preview(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        table = value.set_axis(range(1, len(value) + 1))
        flags = {str(name): _cell for name, column in table.items() if column.dtype == bool}
        text = table.to_string(
            max_rows=30, min_rows=8, max_cols=7, float_format="{:.2f}".format, na_rep="NA", formatters=flags
        )
        return f"{text}\n\n[{len(table)} rows, {table.shape[1]} columns]"
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return preview(pd.DataFrame(value, columns=[f"[,{at + 1}]" for at in range(value.shape[1])]))
    if is_vector(value):
        cells = [_cell(cell) for cell in np.ravel(value).tolist()]
        return f"c({', '.join(cells if len(cells) <= MAX_VALUES else [*cells[:6], '...', *cells[-6:]])})"
    if isinstance(value, dict):
        return _list([f"{_name(name)} = {preview(item)}" for name, item in value.items()])
    if isinstance(value, list | tuple):
        return _list([preview(item) for item in value])
    return respelled(value) if is_formula(value) else _cell(value)


def _list(items: list[str]) -> str:
    return "list(\n  " + ",\n  ".join(items) + "\n)" if len(items) > 1 else f"list({''.join(items)})"


def _name(name: object) -> str:
    return str(name) if str(name).isidentifier() else f"`{name}`"


def _cell(value: Any) -> str:
    match value:
        case None:
            return "NULL"
        case bool() | np.bool_():
            return str(value).upper()
        case float():
            return "NA" if math.isnan(value) else f"{value:.7g}"
        case str():
            return f'"{respelled(value)}"'
    return str(value)
