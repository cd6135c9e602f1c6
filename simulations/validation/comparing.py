"""Comparing models on the same rows and the same folds."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulations.errors import StatisticsError, listing, unknown
from simulations.formulas import Design, Formula, parse
from simulations.formulas.expressions import Expression, Table, find_column
from simulations.formulas.factors import factor
from simulations.formulas.functions import ROW_BY_ROW, plain
from simulations.formulas.learning import ALL, Floats
from simulations.formulas.matrix import column_names, values_of
from simulations.validation.assessing import Contest, assess
from simulations.validation.fitting import Fit, LeastSquares, Logistic
from simulations.validation.leaks import leaks
from simulations.validation.results import Comparison
from simulations.validation.scales import common_response
from simulations.validation.schemes import KFold, Scheme
from simulations.validation.selection import nested_selection
from simulations.validation.subjects import repeated_subjects

FAMILIES: dict[str, type[Fit]] = {"linear": LeastSquares, "logistic": Logistic}
FEWEST_ROWS = 3


def compare(
    data: pd.DataFrame,
    formulas: Mapping[str, str] | str,
    scheme: Scheme | None = None,
    *,
    family: str | None = None,
    nested: bool = False,
) -> Comparison:
    """Score each named formula on its training rows and on held-out ones, by default in 10 random folds.

    `family` is "linear" or "logistic"; by default it is logistic if the response is 0/1 or two labels.
    `nested` also estimates the error of picking the best of these models.
    """
    scheme = scheme or KFold()
    formulas = {formulas: formulas} if isinstance(formulas, str) else formulas
    designs, complete, missing = designs_on_complete_rows(data, formulas, scheme)
    response, observed = common_response(list(designs.values()))
    family = family_for(response, observed, family, list(designs.values()))
    contest = Contest(response, observed, FAMILIES[family], scheme.split(complete))
    models = {}
    for name, design in designs.items():
        with naming(name, formulas):
            models[name] = assess(design, contest)
    return Comparison(
        models=models,
        response=response,
        family=family,
        observed=observed,
        index=complete.index,
        folds=contest.folds,
        rows_dropped=len(data) - len(complete),
        missing=missing,
        notes=notes_on_response(contest, list(designs.values())),
        selection=nested_selection(contest, designs, models) if nested else None,
        scrutinise=lambda: leaks(designs) + repeated_subjects(complete, designs, contest, scheme),
    )


def parse_all(
    columns: Collection[str], formulas: Mapping[str, str], scheme: Scheme
) -> tuple[dict[str, Formula], list[str]]:
    """Also returns the columns that make the folds."""
    if not formulas:
        raise StatisticsError("Give at least one formula.")
    reserved = [find_column(name, columns) for name in scheme.columns]
    parsed = {}
    for name, text in formulas.items():
        with naming(name, formulas):
            parsed[name] = parse(text, columns, reserved)
    return parsed, reserved


def columns_used(columns: Collection[str], formulas: Mapping[str, str], scheme: Scheme) -> dict[str, bool]:
    """Each with whether it is used only as labels: inside `factor()`, or to make the folds."""
    parsed, reserved = parse_all(dict.fromkeys(columns), formulas, scheme)
    used = dict.fromkeys(reserved, True)
    for part in (part for formula in parsed.values() for part in formula.parts):
        as_labels = bool(part.column) and ROW_BY_ROW.get(part.function) is factor
        used |= {column: as_labels and used.get(column, True) for column in part.columns}
    return used


def designs_on_complete_rows(
    data: pd.DataFrame, formulas: Mapping[str, str], scheme: Scheme
) -> tuple[dict[str, Design], pd.DataFrame, dict[str, int]]:
    """Also returns the rows that are complete for every model, and each column's count of gaps."""
    parsed, reserved = parse_all(column_names(data), formulas, scheme)
    used = dict.fromkeys(column for formula in parsed.values() for column in formula.columns)
    data = scheme.prepared(data, used)
    table = {column: values_of(data[column]) for column in used}
    table |= {column: np.asarray(data[column].array) for column in reserved if column not in used}
    gaps = gaps_in(table, [part for formula in parsed.values() for part in formula.parts], reserved)
    missing = {name: int(gap.sum()) for name, gap in gaps.items()}
    if missing:
        keep = ~np.any(list(gaps.values()), axis=0)
        data, table = data[keep], {column: values[keep] for column, values in table.items()}
    if len(data) < FEWEST_ROWS:
        cause = f" Values are missing from {listing(missing)}." if missing else ""
        raise StatisticsError(
            f"Validation needs {FEWEST_ROWS} complete rows, and there are {len(data)}.{cause}"
        )

    designs = {}
    for name, formula in parsed.items():
        with naming(name, formulas):
            designs[name] = Design(formula, {column: table[column] for column in formula.columns}, data.index)
    return designs, data, missing


def gaps_in(table: Table, parts: list[Expression], reserved: list[str]) -> dict[str, NDArray[np.bool_]]:
    """Where each column lacks a value, and each part that makes gaps of its own, as `cut` can."""
    needed = [column for part in parts for column in part.columns if column not in part.gaps_handled]
    gaps = {column: pd.isna(table[column]) for column in dict.fromkeys(needed + reserved)}
    for part in parts:
        if part.makes_gaps:
            complete = ~np.any(
                [gaps.get(column, False) & pd.isna(table[column]) for column in part.columns], 0
            )
            if complete.any():
                absent = pd.isna(plain(part.evaluate({c: table[c][complete] for c in part.columns}, ALL)))
                if absent.shape == (complete.sum(),):  # The design refuses other shapes.
                    gaps[part.name] = np.zeros_like(complete)
                    gaps[part.name][complete] = absent
    return {name: gap for name, gap in gaps.items() if gap.any()}


def family_for(response: str, observed: Floats, wanted: str | None, designs: list[Design]) -> str:
    if observed.min() == observed.max():
        raise StatisticsError(f"{response} is the same in every row, so there is nothing to predict.")
    binary = all(((design.y == 0) | (design.y == 1)).all() for design in designs)
    if wanted == "logistic" and not binary:
        raise StatisticsError(f"Logistic regression needs a response of 0 and 1, which {response} is not.")
    if wanted and wanted not in FAMILIES:
        raise unknown("family", wanted, FAMILIES)
    return wanted or ("logistic" if binary else "linear")


def notes_on_response(contest: Contest, designs: list[Design]) -> list[str]:
    if event := designs[0].event:
        return [f"Predictions are the chance that {contest.response} is {event!r}."]
    if transformed := {d.formula.response.name: None for d in designs if contest.rescales(d)}:
        return [
            f"All scores are on the scale of {contest.response}. Predictions of {listing(transformed)} are "
            "transformed straight back, and AIC and BIC include the Jacobian."
        ]
    return []


@contextmanager
def naming(model: str, formulas: Mapping[str, str]) -> Iterator[None]:
    """Says which of several models an error is about."""
    try:
        yield
    except StatisticsError as error:
        if len(formulas) == 1:
            raise
        raise StatisticsError(f"Model {model!r}: {error}") from None
