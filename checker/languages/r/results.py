"""What an R function returned, read as its author meant it.

`c()` glues names together and turns numbers into text, `data.frame()` puts dots into names, and `which.min()`
gives a position that carries a name. All of that is undone here, before the exercise's shape reads the value.
"""

import contextlib
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring.cases import Answer, Case
from checker.authoring.quantities import Flag, Name, Number, Quantity, Rows
from checker.authoring.shapes import Frames, Shape, Single
from checker.authoring.words import Misfit, Words, listing
from checker.protocol import Opaque
from checker.report import code, counted

FLAGS = {"TRUE": True, "FALSE": False, "1": True, "0": False}


class RWords(Words):
    frame = "data frame"
    record = "a list with the names"
    by_name = "a vector with the names"
    column = "a vector"
    row_names = "its row names"
    flag = "`TRUE` or `FALSE`"

    def frames(self, names: Iterable[str]) -> str:
        return f"a list of data frames, `list({', '.join(f'{name} = ...' for name in names)})`"

    def describe(self, value: Any) -> str:
        match value:
            case pd.DataFrame():
                rows = f"the rows {listing(_names(value.index))}" if len(value) <= 8 else ""
                rows = rows if rows and _names(value.index) else counted(len(value), "row")
                columns = _names(value.columns)
                return f"a table with {rows} and " + (
                    f"the columns {listing(columns)}" if columns else "no column names"
                )
            case pd.Series():
                return f"a vector of {counted(len(value), 'value')} with the names {listing(_names(value.index), 6)}"
            case np.ndarray(shape=(rows, columns)):
                return f"a matrix of {counted(rows, 'row')} and {counted(columns, 'column')}, with no names"
            case np.ndarray():
                return f"a vector of {len(value)} values, with no names" if len(value) else "an empty vector"
            case dict():
                return f"a list with the names {listing(_names(value))}"
            case list():
                return f"a list of {counted(len(value), 'item')}, with no names" if value else "an empty list"
            case Opaque(name):
                return f"an object of class {code(name)}"
            case str():
                return "the text " + code(f'"{value}"', 60)
            case None | bool():
                return code("NULL" if value is None else str(value).upper())
        return "`NA`" if math.isnan(value) else f"the number {value:.7g}".replace("inf", "Inf")


def _names(labels: Iterable[Any]) -> list[str]:
    return [label for label in labels if isinstance(label, str)]


def read_result(value: Any, shape: Shape, case: Case) -> Answer:
    inner = getattr(shape, "shape", shape)  # A handed-out pack may wrap it.
    if not isinstance(inner, Frames):
        fields = inner.fields(case)
        names = [*fields, *_texts([getattr(inner, "rows", []), *case.arguments.values()])]
        value = _Reader(fields, names).meant(value, inner.quantity if isinstance(inner, Single) else None)
    try:
        return shape.read(value, case)
    except Misfit as misfit:
        raise Misfit(misfit.in_words(RWords())) from None


def _texts(values: Iterable[Any]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, list | tuple | dict):
            yield from _texts(value)


def syntactic(name: str) -> str:
    """As R's `make.names` has it."""
    dotted = re.sub(r"[^\w.]", ".", name)
    return dotted if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{dotted}"


class _Reader:
    def __init__(self, fields: dict[str, Quantity], names: list[str]) -> None:
        self.fields, self.names = fields, dict.fromkeys(names)

    def meant(self, value: Any, quantity: Quantity | None) -> Any:
        """`quantity` is what the values in here should be, once a label above them has told."""
        match value:
            case pd.DataFrame() if isinstance(quantity, Rows):
                return value
            case pd.DataFrame(shape=(1, 1)) if quantity:
                # A name that is known stays on, in case values are wanted by name.
                known = [label for label in (*value.index, *value) if label in self.names]
                lone = pd.Series(_objects(value.iloc[0]), known[:1]) if known else value.iloc[0, 0]
                return self.meant(lone, quantity)
            case pd.DataFrame():
                return self.table(value, quantity)
            case pd.Series() if isinstance(quantity, Name) and _are_named_positions(value):
                return list(value.index)
            case pd.Series() | dict():
                return self.record(value, quantity)
            case np.ndarray() if value.dtype == object:
                return _objects(self.meant(cell, quantity) for cell in value.ravel()).reshape(value.shape)
            case list():
                return [self.meant(item, quantity) for item in value]
            case str() if isinstance(quantity, Flag):
                return FLAGS.get(value, value)
            case str() if isinstance(quantity, Number):
                with contextlib.suppress(ValueError):
                    return float(value)
        return value

    def record(self, value: "dict[Any, Any] | pd.Series[Any]", quantity: Quantity | None) -> Any:
        origins = self.origins(list(value.keys()))
        if not origins and isinstance(value, pd.Series) and value.dtype.kind in "fib":
            return value
        pairs: list[tuple[Any, Any]] = []
        glued: dict[str, dict[str, Any]] = {}
        for label, item in value.items():
            name, rest = origins.get(label, (label, ""))
            if rest:
                glued.setdefault(str(name), {})[rest] = item
            else:
                pairs.append((name, item))
        pairs += [(name, pd.Series(_objects(parts.values()), list(parts))) for name, parts in glued.items()]
        labels = [label for label, _ in pairs]
        items = [self.meant(item, self.fields.get(label, quantity)) for label, item in pairs]
        return (
            dict(zip(labels, items, strict=True))
            if isinstance(value, dict)
            else pd.Series(_objects(items), labels)
        )

    def table(self, table: pd.DataFrame, quantity: Quantity | None) -> Any:
        rows, columns = self.renamed(list(table.index)), self.renamed(list(table.columns))
        if len(table) == 1 and self.origins(columns):  # Such as vif.wt beside vif.hp.
            return self.record(dict(table.astype(object).iloc[0]), quantity)
        cells = {}
        for at, (_, column) in enumerate(table.items()):
            own = self.fields.get(columns[at], quantity)
            cells[at] = column.to_numpy()
            if column.dtype.kind == "O":
                pairs = zip(rows, column, strict=True)
                cells[at] = _objects(self.meant(cell, own or self.fields.get(row)) for row, cell in pairs)
        return pd.DataFrame(cells, index=rows).set_axis(columns, axis=1)

    def renamed(self, labels: list[Any]) -> list[Any]:
        origins = {label: name for label, (name, _) in self.origins(labels).items()}
        names = list(origins.values())
        return [origins[label] if names.count(origins.get(label, "")) == 1 else label for label in labels]

    def origins(self, labels: list[Any]) -> dict[Any, tuple[str, str]]:
        """For each label made from a name that is itself absent: that name, and what was glued to it."""
        present = set(labels)
        absent = {
            spelt: name for name in self.names if name not in present for spelt in (name, syntactic(name))
        }
        longest_first = sorted(absent, key=len, reverse=True)
        found = {}
        for label in _names(present - self.names.keys()):
            if start := next((spelt for spelt in longest_first if f"{label}.".startswith(f"{spelt}.")), None):
                found[label] = (absent[start], label[len(start) + 1 :])
        return found


def _are_named_positions(vector: "pd.Series[Any]") -> bool:
    return all(
        isinstance(name, str) and type(position) in (int, float) and position >= 1 and position % 1 == 0
        for name, position in zip(vector.index, vector.tolist(), strict=True)
    )


def _objects(values: Iterable[Any]) -> "np.ndarray[Any, Any]":
    return np.fromiter((value.item() if isinstance(value, np.generic) else value for value in values), object)
