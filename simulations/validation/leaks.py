"""Predictors that were made from the response, so that no one could know them before it.

A strong predictor is no leak. Each test asks for a relation more exact than measurements ever show.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulations.errors import listing
from simulations.formulas import Design
from simulations.formulas.learning import Floats
from simulations.validation.fitting import LeastSquares, mse
from simulations.validation.results import Suspicion

MOST_ROWS = 20_000
CHANCE = 1e-4
# What rounding may leave of a sum or a ratio, as a share of the response's variance.
UNEXPLAINED = 1e-4
SPARE_ROWS = 15
NEIGHBOURS = 8
FIRST_LOOK = 100  # So few rows rule out nearly every column, which spares a sort of them all.


def leaks(designs: dict[str, Design]) -> list[Suspicion]:
    found: dict[tuple[tuple[str, ...], str], list[str]] = {}
    for model, design in designs.items():
        for columns, reason in derived_columns(design):
            found.setdefault((columns, reason), []).append(model)
    return [
        Suspicion(
            "leak",
            list(columns),
            models,
            f"{listing(columns)} {'looks' if len(columns) == 1 else 'look'} like a leak: {reason}. "
            f"The scores of {listing(map(repr, models))} hold only if you would know that before the response. "
            f"If not, leave {'it' if len(columns) == 1 else 'the one made from it'} out.",
        )
        for (columns, reason), models in found.items()
    ]


def derived_columns(design: Design) -> Iterator[tuple[tuple[str, ...], str]]:
    response = design.formula.response
    rows = slice(None, None, math.ceil(len(design.y) / MOST_ROWS))
    name, y = response.name, design.y[rows]
    if len(set(response.columns)) == 1 and design.table[response.columns[0]].dtype.kind == "f":
        name, y = response.columns[0], design.table[response.columns[0]][rows]
    candidates = {
        column: values[rows]
        for column, values in design.table.items()
        if column not in response.columns and not pd.isna(values).any()
    }
    for column, values in list(candidates.items()):
        if is_cut_from(values, y):
            yield (column,), f"its value follows from {name} in every row"
        elif values.dtype.kind == "f" and is_cut_from(y, values):
            yield (column,), f"{name} follows from its value in every row"
        else:
            continue
        del candidates[column]
    numeric = {column: values for column, values in candidates.items() if values.dtype.kind == "f"}
    if columns := exact_ingredients(y, numeric):
        yield columns, f"{name} can be worked out from {'it' if len(columns) == 1 else 'them'} almost exactly"


def is_cut_from(z: NDArray[Any], y: Floats) -> bool:
    """Whether z is a copy of y, a curve of it that keeps its order, or a set of bands cut from it."""
    if not all(has_stretches(z[:rows], y[:rows]) for rows in (FIRST_LOOK, None)):
        return False
    order = np.argsort(y, kind="stable")
    codes, levels = pd.factorize(z[order])
    ordered, starts = y[order], np.flatnonzero(np.diff(codes)) + 1
    sizes, distinct = np.bincount(codes), len(np.unique(y))
    log_chance = sum(map(math.lgamma, (sizes + 1).tolist())) - math.lgamma(len(y) + 1) + math.log(2)
    if z.dtype.kind != "f":
        log_chance += math.lgamma(len(levels) + 1)
    elif len(set(np.sign(np.diff(levels)))) > 1:
        return False
    if log_chance > math.log(CHANCE):
        return False
    # Down the rows of a growing series, time and all else that grows keep step with the response.
    is_series = len(levels) > 2 and not ((np.diff(y) < 0).any() and (np.diff(y) > 0).any())
    if 3 * len(levels) > distinct:
        return not is_series and (len(levels) > 2 * SPARE_ROWS or len(levels) == distinct <= len(y) / 3)
    if is_series and len(levels) > 3 and len(set(sizes[1:-1].tolist())) == 1:
        return False
    return bool(np.mean([is_seamless(ordered, start) for start in starts[:100].tolist()]) > 0.5)


def has_stretches(z: NDArray[Any], y: Floats) -> bool:
    """Whether each level of z is one unbroken stretch of y, and equal values of y share a level."""
    order = np.argsort(y)
    codes = pd.factorize(z[order])[0]
    changes = np.diff(codes) != 0
    return bool(changes.sum() == codes.max() and np.diff(y[order])[changes].all())


def is_seamless(ordered: Floats, start: int) -> bool:
    """A cut-off falls between neighbouring values, whereas two species lie apart."""
    sides = [side for side in (ordered[:start][::-1], ordered[start:]) if side[0] != side[-1]]
    nearby = min((abs(side[:NEIGHBOURS][-1] - side[0]) for side in sides), default=0)
    usual = np.median(np.diff(np.unique(ordered)))
    return bool(ordered[start] - ordered[start - 1] <= max(nearby, 2 * usual))


def exact_ingredients(y: Floats, columns: dict[str, Floats]) -> tuple[str, ...]:
    """The columns of which y is a sum, such as a total, or a product, such as a price from a rate."""
    logs = {name: np.log(values) for name, values in columns.items() if values.min() > 0}
    for target in [y, np.log(y)] if y.min() > 0 else [y]:
        for parts in (columns, logs):
            if not parts or len(y) < len(parts) + SPARE_ROWS or not target.var():
                continue
            X = np.column_stack([np.ones(len(y)), *parts.values()])
            fit = LeastSquares(X, target)
            if mse(target, fit.fitted) < UNEXPLAINED * target.var():
                shares = (fit.coefficients * X.std(axis=0))[1:] ** 2 / target.var()
                return tuple(name for name, share in zip(parts, shares, strict=True) if share > UNEXPLAINED)
    return ()
