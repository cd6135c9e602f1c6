"""Comparing models on the same rows and the same folds."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import pandas as pd

from simulations.errors import StatisticsError, listing, unknown
from simulations.formulas import Design, parse
from simulations.formulas.learning import Floats
from simulations.formulas.matrix import column_names, values_of
from simulations.formulas.parsing import find_column
from simulations.validation.assessing import ChoicePrompt, assess
from simulations.validation.fitting import Fit, LeastSquares, Logistic
from simulations.validation.results import Comparison
from simulations.validation.scales import common_response
from simulations.validation.schemes import KFold, Scheme
from simulations.validation.selection import nested_selection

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
    question = ChoicePrompt(response, observed, FAMILIES[family], scheme.split(complete))
    models = {}
    for name, design in designs.items():
        with naming(name, formulas):
            models[name] = assess(design, question)
    return Comparison(
        models=models,
        response=response,
        family=family,
        observed=observed,
        index=complete.index,
        folds=question.folds,
        rows_dropped=len(data) - len(complete),
        missing=missing,
        notes=notes_on_response(question, list(designs.values())),
        selection=nested_selection(question, designs, models) if nested else None,
    )


def designs_on_complete_rows(
    data: pd.DataFrame, formulas: Mapping[str, str], scheme: Scheme
) -> tuple[dict[str, Design], pd.DataFrame, dict[str, int]]:
    """Also returns the rows that are complete for every model, and each column's count of gaps."""
    if not formulas:
        raise StatisticsError("Give at least one formula.")
    columns = column_names(data)
    reserved = [find_column(name, columns) for name in scheme.columns]
    parsed = {}
    for name, text in formulas.items():
        with naming(name, formulas):
            parsed[name] = parse(text, columns, reserved)

    used = [column for formula in parsed.values() for column in formula.columns] + reserved
    table = {column: values_of(data[column]) for column in dict.fromkeys(used)}
    gaps = {column: pd.isna(values) for column, values in table.items()}
    missing = {column: int(gap.sum()) for column, gap in gaps.items() if gap.any()}
    if missing:
        keep = ~np.any([gaps[column] for column in missing], axis=0)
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


def family_for(response: str, observed: Floats, wanted: str | None, designs: list[Design]) -> str:
    if observed.min() == observed.max():
        raise StatisticsError(f"{response} is the same in every row, so there is nothing to predict.")
    binary = all(((design.y == 0) | (design.y == 1)).all() for design in designs)
    if wanted == "logistic" and not binary:
        raise StatisticsError(f"Logistic regression needs a response of 0 and 1, which {response} is not.")
    if wanted and wanted not in FAMILIES:
        raise unknown("family", wanted, FAMILIES)
    return wanted or ("logistic" if binary else "linear")


def notes_on_response(question: ChoicePrompt, designs: list[Design]) -> list[str]:
    if event := designs[0].event:
        return [f"Predictions are the chance that {question.response} is {event!r}."]
    if transformed := {d.formula.response.name: None for d in designs if question.rescales(d)}:
        return [
            f"All scores are on the scale of {question.response}. Predictions of {listing(transformed)} are "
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
