"""What a function returns. A shape reads any reasonable container into one dict of fields.

A field holds a single value, an array with a value for each row, or a dict with a value for each name.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from checker.authoring.cases import Answer, Array, Case
from checker.authoring.quantities import Number, Quantity, Rows
from checker.authoring.words import Misfit, listing
from checker.report import code

RESULT = "The result"


class _Declared:
    """Its repr is the call that made it, which a student's copy of a private pack repeats."""

    _call: str

    def __new__(cls, /, *arguments: Any, **fields: Any) -> Self:
        declared = super().__new__(cls)
        vars(declared)["_call"] = f"{cls.__name__}(*{arguments!r}, **{fields!r})"
        return declared

    def __repr__(self) -> str:
        return self._call


class Shape(_Declared, ABC):
    @abstractmethod
    def fields(self, case: Case) -> dict[str, Quantity]: ...

    @abstractmethod
    def read(self, value: Any, case: Case, *, partial: bool = False) -> Answer:
        """Raise Misfit if the value does not fit. A `partial` value, from a mistake, may leave fields out."""


@dataclass(frozen=True)
class Single(Shape):
    """One value, which messages call `name`."""

    name: str
    quantity: Quantity

    def fields(self, case: Case) -> dict[str, Quantity]:
        return {self.name: self.quantity}

    def read(self, value: Any, case: Case, *, partial: bool = False) -> Answer:
        return {self.name: self.quantity.read(value, RESULT)}


class Values(Single):
    """Any number of values, read by position."""

    def read(self, value: Any, case: Case, *, partial: bool = False) -> Answer:
        return {self.name: self.quantity.read_each(_column(value, RESULT).to_numpy(), "the result")}


class PerRow(Single):
    """One value for each row of the first DataFrame among the arguments."""

    def read(self, value: Any, case: Case, *, partial: bool = False) -> Answer:
        return {self.name: self.quantity.read_each(_per_row(value, case, RESULT), "the result")}


class ByName(_Declared):
    """A field of a Record with one value for each of the names that these arguments hold."""

    def __init__(self, quantity: Quantity, *arguments: str) -> None:
        self.quantity, self.arguments = quantity, arguments

    def read(self, value: Any, case: Case, field: str) -> dict[str, Any]:
        given = [case.arguments[argument] for argument in self.arguments]
        names = [name for item in given for name in ([item] if isinstance(item, str) else item)]
        found = _pick(_record(value), names, value, code(field), "{words.by_name}")
        return {
            name: self.quantity.read(item, f"{code(field)} for {code(name)}") for name, item in found.items()
        }


class _Fields(Shape):
    def __init__(self, **fields: Any) -> None:
        self.declared = fields

    def fields(self, case: Case) -> dict[str, Quantity]:
        return {
            name: kind.quantity if isinstance(kind, ByName) else kind for name, kind in self.declared.items()
        }


class Record(_Fields):
    """Named fields: a dict, Series, named tuple, dataclass or one-row DataFrame."""

    def read(self, value: Any, case: Case, *, partial: bool = False) -> Answer:
        found = _pick(_record(value), self.declared, value, RESULT, "{words.record}", partial)
        return {
            name: kind.read(found[name], case, name)
            if isinstance(kind, ByName)
            else kind.read(found[name], code(name))
            for name, kind in self.declared.items()
            if name in found
        }


class Table(_Fields):
    """A record for each name. `rows` lists the names, or is the argument that holds them."""

    def __init__(self, rows: str | list[str], /, **columns: Quantity) -> None:
        super().__init__(**columns)
        self.rows = rows

    def read(self, value: Any, case: Case, *, partial: bool = False) -> Answer:
        names = list(case.arguments[self.rows] if isinstance(self.rows, str) else self.rows)
        rows = _table_rows(value, names)
        if rows is None:
            raise Misfit(
                lambda words: (
                    f"The result should be a table with one row for each of {listing(names)}, named in "
                    f"{words.row_names} or in a `model` column, and the columns {listing(self.declared)}. "
                    f"It is {words.describe(value)}."
                )
            )
        answer: Answer = {}
        for name in names:
            found = _pick(rows[name], self.declared, value, RESULT, "a table with the columns", partial)
            for column, cell in found.items():
                what = f"{code(column)} for {code(name)}"
                answer.setdefault(column, {})[name] = self.declared[column].read(cell, what)
        return answer


class PerRowTable(_Fields):
    """Named columns with one value for each row: a DataFrame, or a dict of columns."""

    def read(self, value: Any, case: Case, *, partial: bool = False) -> Answer:
        fields = self.fields(case)
        found = _pick(_columns(value), fields, value, RESULT, "a {words.frame} with the columns", partial)
        return {
            name: fields[name].read_each(_per_row(column, case, code(name)), code(name))
            for name, column in found.items()
        }


class PerRowForEach(PerRowTable):
    """A column of numbers for each of the names that an argument holds."""

    def __init__(self, argument: str) -> None:
        self.argument = argument

    def fields(self, case: Case) -> dict[str, Quantity]:
        return dict.fromkeys(case.arguments[self.argument], Number())


class Frames(_Fields):
    """A tuple of DataFrames, of the student's own choosing."""

    def __init__(self, *names: str) -> None:
        super().__init__(**dict.fromkeys(names, Rows()))

    def read(self, value: Any, case: Case, *, partial: bool = False) -> Answer:
        parts = value
        if isinstance(value, dict):
            parts = [
                value[name] for name in (self.declared if value.keys() >= self.declared.keys() else value)
            ]
        if not isinstance(parts, list | tuple) or len(parts) != len(self.declared):
            raise Misfit(
                lambda words: (
                    f"{RESULT} should be {words.frames(self.declared)}, but it is {words.describe(value)}."
                )
            )
        return {name: Rows().read(part, code(name)) for name, part in zip(self.declared, parts, strict=True)}


def _pick(
    found: dict[Any, Any] | None,
    names: Iterable[str],
    value: Any,
    what: str,
    wanted: str,
    partial: bool = False,
) -> dict[str, Any]:
    missing = [name for name in names if name not in (found or {})]
    if found is None or (missing and not partial):
        lack = f", without {listing(missing)}" if found else ""
        raise Misfit(
            lambda words: (
                f"{what} should be {wanted.format(words=words)} {listing(names)}. "
                f"It is {words.describe(value)}{lack}."
            )
        )
    return {name: found[name] for name in names if name in found}


def _unrepeated(items: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """A label that stands twice names nothing, so it is left out."""
    pairs = [(label, item) for label, item in items if isinstance(label, str | int)]
    labels = pd.Index([label for label, _ in pairs], dtype=object)
    return dict(
        pair for pair, repeated in zip(pairs, labels.duplicated(keep=False), strict=True) if not repeated
    )


def _columns(value: Any) -> dict[Any, Any] | None:
    if isinstance(value, pd.DataFrame | pd.Series):
        return _unrepeated(value.items())
    return value if isinstance(value, dict) else None


def _record(value: Any) -> dict[Any, Any] | None:
    if isinstance(value, pd.DataFrame):
        if 1 not in value.shape:
            return None
        value = value.astype(object).iloc[0] if len(value) == 1 else value.iloc[:, 0]
    return _columns(value)


def _table_rows(value: Any, names: list[str]) -> dict[Any, dict[Any, Any]] | None:
    """The record of each name, whichever way round the table lies."""
    outer = dict(enumerate(value)) if isinstance(value, list) else _columns(value) or {}
    lines: dict[Any, dict[Any, Any]] = {
        key: dict(enumerate(line)) if isinstance(line, list | np.ndarray) else _record(line) or {}
        for key, line in outer.items()
    }
    across: dict[Any, dict[Any, Any]] = {}
    for key, line in lines.items():
        for position, cell in line.items():
            across.setdefault(position, {})[key] = cell
    for rows in (lines, across):
        for named in (rows, _unrepeated((row.get("model"), row) for row in rows.values())):
            if named.keys() >= set(names):
                return named
    return None


def _column(value: Any, what: str) -> "pd.Series[Any]":
    if isinstance(value, pd.DataFrame) and value.shape[1] == 1:
        return value.iloc[:, 0]
    if isinstance(value, pd.Series):
        return value
    if isinstance(value, np.ndarray) and value.shape[1:] in ((), (1,)):
        return pd.Series(value.ravel())
    if isinstance(value, list):
        return pd.Series(np.fromiter(value, dtype=object, count=len(value)))
    raise Misfit(lambda words: f"{what} should be {words.column}, but it is {words.describe(value)}.")


def _per_row(value: Any, case: Case, what: str) -> Array:
    column = _column(value, what)
    name, frame = next(iter(case.frames.items()))
    if len(column) != len(frame):
        raise Misfit(
            f"{what} should have one value for each of the {len(frame)} rows of `{name}`, but it has {len(column)}."
        )
    if isinstance(value, pd.Series | pd.DataFrame) and set(column.index) == set(frame.index):
        column = column.loc[frame.index]
    return column.to_numpy()
