"""The response and design matrix of a formula, built with NumPy alone because patsy's take far longer."""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulations.errors import StatisticsError, listing
from simulations.formulas.expressions import Expression, Table
from simulations.formulas.factors import MISSING, Factor, factor
from simulations.formulas.learning import ALL, Floats, Rows
from simulations.formulas.parsing import Formula, parse

MOST_COLUMNS = 2_000
MOST_CELLS = 250_000_000

Value = Floats | Factor


def design(formula: str, data: pd.DataFrame) -> "Design":
    """`.y`, `.X` and `.columns` for every row of `data`, which must be complete where the formula looks."""
    parsed = parse(formula, column_names(data))
    return Design(parsed, {column: values_of(data[column]) for column in parsed.columns}, data.index)


class Design:
    """A formula worked out on a table. Terms that learn, such as `poly()`, learn from the `train` rows."""

    def __init__(
        self,
        formula: Formula,
        table: Table,
        index: "pd.Index[Any]",
        train: Rows = ALL,
        known: Mapping[Expression, Value] | None = None,
    ) -> None:
        self.formula, self.table, self.index = formula, table, index
        known = known or {}
        values = {part: known[part] if part in known else self._value(part, train) for part in formula.parts}
        self._unlearnt = {part: value for part, value in values.items() if not part.learns}
        self.y, self.event = self._response(values[formula.response])
        self.factors = {part: v for part in formula.predictors if isinstance(v := values[part], Factor)}
        self.offset = self._offset([values[part] for part in formula.offsets])
        self._blocks = list(self._products())
        widths = [math.prod(width(values[part]) for part in parts) for _, parts in self._blocks]
        self._refuse_if_huge(sum(widths))

        self.X: Floats = np.empty((len(index), sum(widths)), order="F")
        self.columns: list[str] = []
        self.terms: dict[str, list[int]] = {}
        coded = {part: columns_of(part.name, values[part]) for part in formula.predictors}
        for term, parts in self._blocks:
            for pieces in product(*(coded[part] for part in parts)):
                column = self.X[:, len(self.columns)]
                column[:] = pieces[0][1] if pieces else 1
                for _, piece in pieces[1:]:
                    column *= piece
                self.terms.setdefault(term, []).append(len(self.columns))
                self.columns.append(":".join(name for name, _ in pieces) or "Intercept")

    @property
    def keeps_span(self) -> bool:
        """Whether any training rows give the same model, as they do for `poly(x, 3)` beside an intercept."""
        blocks = {frozenset(parts) for _, parts in self._blocks}
        return not any(part.learns for part in self.formula.offsets) and all(
            part.keeps_span and block - {part} in blocks for block in blocks for part in block if part.learns
        )

    def subset(self, rows: Rows, train: Rows = ALL) -> "Design":
        """The design of some rows. `train` counts among those."""
        table = {name: values[rows] for name, values in self.table.items()}
        known = {part: value[rows] for part, value in self._unlearnt.items()}
        return Design(self.formula, table, self.index[rows], train, known)

    def _products(self) -> Iterator[tuple[str, list[Expression]]]:
        """Each term's products. With its baselines left out, x:f needs x too, unless the model has it."""
        present: set[frozenset[Expression]] = set()
        for place, term in enumerate(self.formula.terms):
            in_full = [part for part in term if part in self.factors and not self._has_margin(place, part)]
            for size in range(len(in_full) + 1):
                for chosen in combinations(in_full, size):
                    parts = [part for part in term if part in chosen or part not in in_full]
                    if frozenset(parts) not in present:
                        present.add(frozenset(parts))
                        self._refuse_if_huge(len(present))
                        yield ":".join(part.name for part in term), parts

    def _has_margin(self, place: int, part: Expression) -> bool:
        """R's rule: a factor loses its baseline if an earlier term holds the rest of its term."""
        terms = self.formula.terms
        rest = set(terms[place]) - {part}
        factors = ((at, other) for at, term in enumerate(terms) for other in term if other in self.factors)
        if terms[0] and next(factors) == (place, part):
            return False  # With no intercept, the first factor of all stands in for it.
        return not rest or any(rest.issubset(term) for term in terms[:place])

    def _response(self, value: Value) -> tuple[Floats, str | None]:
        """The response as numbers. Of two labels, the later in the alphabet is the event, and counts as 1."""
        name = self.formula.response.name
        if not isinstance(value, Factor):
            if value.ndim > 1:
                raise StatisticsError(f"The response {name} must be one column, with a row for each case.")
            return value, None
        if len(value.levels) != 2:
            raise StatisticsError(
                f"The response {name} must hold numbers or two labels, "
                f"but holds {listing(map(repr, value.levels), 5)}."
            )
        return value.codes.astype(np.float64), value.levels[1]

    def _offset(self, values: list[Value]) -> Floats:
        offset = np.zeros(len(self.index))
        for value in values:
            if isinstance(value, Factor) or value.ndim > 1:
                raise StatisticsError("An offset must be one column of numbers.")
            offset += value
        return offset

    def _value(self, part: Expression, train: Rows) -> Value:
        value = part.evaluate(self.table, train)
        cells = value.codes if isinstance(value, Factor) else value
        several = cells.ndim == 2 and cells.dtype.kind == "f"
        if cells.shape[: 1 if several else None] != (len(self.index),):
            raise StatisticsError(f"{part.name} must have one value for each row.")
        if not isinstance(value, Factor) and value.dtype.kind in "fiu":
            self._refuse_undefined(part, ~np.isfinite(value))
            return value.astype(np.float64, copy=False)
        coded = factor(value)
        self._refuse_undefined(part, coded.codes == MISSING)
        if cells.dtype == object and not part.function:
            refuse_stray_text(part.name, coded.levels)
        return coded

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


def width(value: Value) -> int:
    return len(value.levels) - 1 if isinstance(value, Factor) else math.prod(value.shape[1:])


def columns_of(name: str, value: Value) -> list[tuple[str, NDArray[Any]]]:
    if isinstance(value, Factor):
        return [(f"{name}[T.{level}]", value.codes == code) for code, level in enumerate(value.levels)][1:]
    if value.ndim == 1:
        return [(name, value)]
    return [(f"{name}[{j}]", column) for j, column in enumerate(value.T)]


def refuse_stray_text(name: str, levels: list[str]) -> None:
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
