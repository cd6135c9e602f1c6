"""The response and design matrix of a formula, built with NumPy alone because patsy's take far longer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulations.errors import StatisticsError, listing
from simulations.formulas.expressions import FACTORS, Expression, Table
from simulations.formulas.learning import Floats, Rows
from simulations.formulas.parsing import Formula, parse

MOST_COLUMNS = 2_000
MOST_CELLS = 250_000_000
ALL = slice(None)


@dataclass(frozen=True)
class Factor:
    """A categorical variable. Its first level is the baseline, and the others get a column each."""

    levels: list[str]
    codes: NDArray[np.intp]


def design(formula: str, data: pd.DataFrame) -> "Design":
    """`.y`, `.X` and `.columns` for every row of `data`, which must be complete where the formula looks."""
    parsed = parse(formula, column_names(data))
    return Design(parsed, {column: values_of(data[column]) for column in parsed.columns}, data.index)


class Design:
    """A formula worked out on a table. Terms that learn, such as `poly()`, learn from the `train` rows."""

    def __init__(self, formula: Formula, table: Table, index: "pd.Index[Any]", train: Rows = ALL) -> None:
        self.formula, self.table, self.index = formula, table, index
        self.y, self.event = self._response()
        values = {part: self._value(part, train) for part in formula.predictors}
        self.factors = {part: value for part, value in values.items() if isinstance(value, Factor)}
        blocks = list(self._blocks())
        widths = [math.prod(width(values[part]) for part in parts) for _, parts in blocks]
        self._refuse_if_huge(sum(widths))

        self.X: Floats = np.ones((len(index), sum(widths)), order="F")
        self.columns: list[str] = []
        self.terms: dict[str, list[int]] = {}
        coded = {part: columns_of(part.name, value) for part, value in values.items()}
        for term, parts in blocks:
            for pieces in product(*(coded[part] for part in parts)):
                column = self.X[:, len(self.columns)]
                for _, piece in pieces:
                    column *= piece
                self.terms.setdefault(term, []).append(len(self.columns))
                self.columns.append(":".join(name for name, _ in pieces) or "Intercept")

    def learnt_from(self, train: Rows) -> "Design":
        return Design(self.formula, self.table, self.index, train) if self.formula.learns else self

    def subset(self, rows: Rows) -> "Design":
        return Design(self.formula, {name: v[rows] for name, v in self.table.items()}, self.index[rows])

    def _blocks(self) -> Iterator[tuple[str, list[Expression]]]:
        """Each term's products. With its baselines left out, x:f needs x too, unless the model has it."""
        present: set[frozenset[Expression]] = set()
        for term in self.formula.terms:
            factors = [part for part in term if part in self.factors]
            for size in range(len(factors) + 1):
                for chosen in combinations(factors, size):
                    parts = [part for part in term if part in chosen or part not in factors]
                    if frozenset(parts) not in present:
                        present.add(frozenset(parts))
                        self._refuse_if_huge(len(present))
                        yield ":".join(part.name for part in term), parts

    def _response(self) -> tuple[Floats, str | None]:
        """The response as numbers. Of two labels, the later in the alphabet is the event, and counts as 1."""
        response = self.formula.response
        value = self._value(response, ALL)
        if not isinstance(value, Factor):
            return value, None
        if len(value.levels) != 2:
            raise StatisticsError(
                f"The response {response.name} must hold numbers or two labels, "
                f"but holds {listing(map(repr, value.levels), 5)}."
            )
        return value.codes.astype(np.float64), value.levels[1]

    def _value(self, part: Expression, train: Rows) -> Floats | Factor:
        value = part.evaluate(self.table, train)
        several = value.ndim == 2 and value.dtype.kind == "f" and part.function not in FACTORS
        if value.shape[: 1 if several else None] != (len(self.index),):
            raise StatisticsError(f"{part.name} must have one value for each row.")
        if value.dtype.kind in "fiu":
            self._refuse_undefined(part, ~np.isfinite(value))
            if part.function not in FACTORS:
                return value.astype(np.float64, copy=False)
        codes, levels = pd.factorize(value, sort=True)
        self._refuse_undefined(part, codes < 0)
        if value.dtype == object and not part.function:
            refuse_stray_text(part.name, levels)
        return Factor(
            [f"{level:.15g}" if isinstance(level, float) else str(level) for level in levels], codes
        )

    def _refuse_undefined(self, part: Expression, undefined: NDArray[np.bool_]) -> None:
        if undefined.any():
            rows = np.unique(undefined.nonzero()[0])
            there = ", ".join(
                f"{name} is {self.table[name][rows[0]]}" for name in dict.fromkeys(part.columns)
            )
            raise StatisticsError(
                f"{part.name} has no finite value in {len(rows):,} of the rows. "
                f"In row {self.index[rows[0]]}, {there}."
            )

    def _refuse_if_huge(self, columns: int) -> None:
        most = min(MOST_COLUMNS, MOST_CELLS // max(len(self.index), 1))
        if columns > most:
            levels = sorted(((len(f.levels), part.name) for part, f in self.factors.items()), reverse=True)
            cause = "".join(f" {name} has {count:,} levels." for count, name in levels[:1])
            raise StatisticsError(
                f"{self.formula.text!r} needs more than {most:,} columns, the limit.{cause}"
            )


def width(value: Floats | Factor) -> int:
    return len(value.levels) - 1 if isinstance(value, Factor) else math.prod(value.shape[1:])


def columns_of(name: str, value: Floats | Factor) -> list[tuple[str, NDArray[Any]]]:
    if isinstance(value, Factor):
        return [(f"{name}[T.{level}]", value.codes == code) for code, level in enumerate(value.levels)][1:]
    if value.ndim == 1:
        return [(name, value)]
    return [(f"{name}[{j}]", column) for j, column in enumerate(value.T)]


def refuse_stray_text(name: str, levels: NDArray[Any]) -> None:
    """One entry such as 'absent' turns a column of numbers into a factor, which nobody means."""
    words = [level for level in levels if not is_number(level)]
    if words and len(levels) > 3 * len(words):
        raise StatisticsError(
            f"{name} holds numbers, but also {listing(map(repr, words), 3)}. "
            f"Correct or empty those cells, or write factor({name}) if its values are labels."
        )


def is_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def column_names(data: pd.DataFrame) -> dict[str, None]:
    """The names in order, in a form that is quick to search."""
    if not data.columns.is_unique:
        raise StatisticsError(
            f"More than one column is named {data.columns[data.columns.duplicated()][0]!r}."
        )
    return dict.fromkeys(name for name in data.columns.tolist() if isinstance(name, str))


def values_of(column: "pd.Series[Any]") -> NDArray[Any]:
    """Numbers as floats, dates as days since 1970 (as in R), and labels as they are."""
    if column.dtype == object:
        column = column.infer_objects()
    if column.dtype.kind == "M":
        column = (column - pd.Timestamp(0, tz=column.dt.tz)) / pd.Timedelta(days=1)
    if column.dtype.kind in "fiu":
        return np.asarray(column.array, dtype=np.float64)
    return np.asarray(column.array, dtype=bool if column.dtype == bool else object)
