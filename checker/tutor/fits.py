"""The fits in a trace: which rows of the case each was made from, and which it was asked to predict."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from checker.authoring.cases import Array, Case
from checker.languages.syntax import Node
from checker.tutor.trace import Event, Trace, made_from
from checker.tutor.values import Value

MAX_PAIRS = 250_000  # Of rows. In larger cases they are not told apart.
MAX_COMPARED = 6  # Columns. A few are enough to tell the rows apart.


class Data:
    """The numeric columns of a case's tables, one under another. Rows are known again by their numbers."""

    def __init__(self, case: Case) -> None:
        tables = [frame.select_dtypes("number") for frame in case.frames.values()]
        table = pd.concat(tables) if tables else pd.DataFrame()
        self.names, self.cells = [str(name) for name in table], table.to_numpy(float).round(7)
        self.found: dict[Value, frozenset[int] | None] = {}
        self.columns_with: dict[float, set[int]] = {}
        for at, column in enumerate(self.cells.T):
            for number in column.tolist():
                self.columns_with.setdefault(number, set()).add(at)

    def __len__(self) -> int:
        return len(self.cells)

    def column_of(self, numbers: Array) -> int | None:
        """The column that at least half of these come from."""
        holders = [at for number in numbers.round(7).tolist() for at in self.columns_with.get(number, ())]
        counts = np.bincount(holders, minlength=1)
        return int(counts.argmax()) if 2 * counts.max() >= max(len(numbers), 1) else None

    def columns_in(self, matrix: Array) -> set[str]:
        return {self.names[at] for at in map(self.column_of, matrix.T) if at is not None}

    def rows_of(self, matrix: Array) -> frozenset[int] | None:
        if len(matrix) * len(self) > MAX_PAIRS:
            return None
        agreement, compared = np.zeros((len(matrix), len(self))), 0
        for numbers in matrix.T:
            is_dummy = set(numbers.tolist()) <= {0, 1}
            if compared < MAX_COMPARED and not is_dummy and (at := self.column_of(numbers)) is not None:
                agreement += numbers.round(7)[:, None] == self.cells[:, at]
                compared += 1
        if not compared:
            return None
        rows = []
        for scores in agreement:
            rows.append(row := int(scores.argmax()))
            agreement[:, row] -= 0.01  # Among rows that look alike, one that is still free comes first.
        return frozenset(rows)

    def rows_in(self, value: Value) -> frozenset[int] | None:
        if value not in self.found:
            self.found[value] = None if value.matrix is None else self.rows_of(value.matrix)
        return self.found[value]


@dataclass(eq=False)
class Fit:
    event: Event
    response: Array
    design: Array
    rows: frozenset[int] | None
    is_known: bool  # A pipeline works on its design out of sight.
    predictions: dict[Event, frozenset[int]] = field(default_factory=dict)

    @property
    def predicted(self) -> frozenset[int]:
        return frozenset().union(*self.predictions.values())

    @cached_property
    def has_intercept(self) -> bool:
        ones = np.ones(len(self.design))
        return bool(np.allclose(self.design @ np.linalg.lstsq(self.design, ones, rcond=None)[0], ones))

    @cached_property
    def rank(self) -> int:
        return int(np.linalg.matrix_rank(self.design))

    @cached_property
    def coefficients(self) -> Array:
        return np.linalg.lstsq(self.design, self.response, rcond=None)[0]

    @cached_property
    def residuals(self) -> Array:
        return np.asarray(self.response - self.design @ self.coefficients)

    @cached_property
    def fingerprint(self) -> tuple[int, str]:
        """The same for the same rows, response and model, however the model's columns are arranged."""
        return len(self.response), f"{self.residuals @ self.residuals:.6g}"


def fits_in(trace: Trace, data: Data) -> list[Fit]:
    fits: dict[Event, Fit] = {}
    for event in trace.events:
        if event.stores or event.node.kind not in ("call", "binary"):
            continue
        if (cells := _fitted_to(event, trace)) is not None:
            is_known = bool(np.isfinite(cells).all()) and event.value.texts[:1] != ("Pipeline",)
            finite = np.where(np.isfinite(cells), cells, 0)
            fits[event] = Fit(event, finite[:, 0], finite[:, 1:], data.rows_of(cells), is_known)
        elif _step(event).name in trace.code.syntax.vocabulary.predictions:
            tables = [part.value for part in event.inputs if part.value.kind in ("table", "number")]
            rows = next(filter(None, map(data.rows_in, tables)), None)
            if fit := _fit_behind(event, fits):
                if rows and event.value.shape[:1] == (len(fit.response),) != (len(rows),):
                    rows = fit.rows  # The new rows were ignored, and the fit's own came back.
                fit.predictions |= {event: rows} if rows else {}
    return list(fits.values())


def _step(event: Event) -> Node:
    """The call at the end of a pipe, or else the node itself."""
    node = event.node
    return node.children[1] if node.kind == "binary" and node.name.endswith((">", ">%")) else node


def _fitted_to(event: Event, trace: Trace) -> Array | None:
    """The response and design, if a fit was made here and not just passed along."""
    if event.value.kind == "fit":
        is_passed_on = any(part.value is event.value or part.value.kind == "list" for part in event.inputs)
        is_new = trace.having[event.value][0] is event
        return event.value.matrix if is_new or not is_passed_on else None
    positions = trace.code.syntax.vocabulary.fits.get(event.node.name)
    given = {part.node: part.value.matrix for part in event.inputs}
    arguments = [given.get(argument) for argument in event.node.arguments[:2]]
    if not positions or len(arguments) < 2:
        return None
    design, response = (arguments[at] for at in positions)
    if design is None or response is None or len(design) != len(response) or response.shape[1] > 1:
        return None
    # Solvers take the design as it is. Whatever gives back a model adds an intercept to it.
    is_solver = event.node.name in ("lstsq", "lm.fit", ".lm.fit", "qr.solve")
    return np.column_stack([response, design] if is_solver else [response, np.ones(len(design)), design])


def _fit_behind(event: Event, fits: dict[Event, Fit]) -> Fit | None:
    models = [part for part in event.inputs if part.value.kind != "table"]
    values = {part.value for part in models if part.value.kind == "fit"}
    behind = set(fits) if values else made_from(models, controls=False)
    found = [fit for made, fit in fits.items() if made in behind and (not values or made.value in values)]
    return found[-1] if found else None
