"""Experiments on a wrong answer: call the student's function again, with one thing changed."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from checker.authoring import Array, Attempt, Frame, require
from exercises.kit.drawing import Draw
from exercises.kit.fits import cv_errors, matrices, residuals, rmse

BANDS = "folds that are bands of one predictor"


def leak(attempt: Attempt, outcome: str, rows: Array, field: str = "prediction") -> str | None:
    """Changing the outcome of held-out rows must not move their own predictions."""
    data = attempt.case.data
    changed = attempt.again(data=data.assign(**{outcome: data[outcome] + 50 * rows}))
    if attempt.same(field, changed.answer[field][rows], attempt.answer[field][rows]):
        return None
    return (
        f"A clue: adding 50 to `{outcome}` in some held-out rows moves their own predictions. Either their "
        "outcomes reach the fit that predicts them, or the predictions are not on their own rows."
    )


def fold_labels(attempt: Attempt) -> str | None:
    """The same folds under other labels must give the same answer."""
    from_zero = attempt.case.fold - attempt.case.fold.min()
    first = 0 if attempt.case.fold.min() else 1
    relabelled = attempt.again(fold=from_zero + first)
    if not all(
        attempt.same(name, relabelled.answer[name], right) for name, right in attempt.expected.items()
    ):
        return None
    return (
        f"A clue: your answer is right once the same folds are labelled from {first}. Labels can start anywhere, "
        "so loop over `np.unique(fold)`."
    )


def banded_case(draw: Draw) -> tuple[Frame, dict[str, str], Array]:
    """Data, formulas and folds for which any random folds give a far smaller error than the given ones."""
    outcome, x, other = draw.names(3)
    X = draw.predictors(60, 2, correlation=0)
    X[:, 0] = draw.runif(60, 0, 6).round(3)
    y = 10 + 1.5 * (X[:, 0] - 3) ** 2 + X[:, 1] + draw.rnorm(60)
    data = draw.frame({outcome: y.round(3), x: X[:, 0], other: X[:, 1]})
    fold = np.argsort(np.argsort(X[:, 0])) // 20
    formulas = {"two": f"{outcome} ~ {other} + {x}", "one": f"{outcome} ~ {x}"}
    for formula in formulas.values():
        require(rmse(cv_errors(formula, data, fold)) > 2 * rmse(residuals(formula, data)), "the bands matter")
    return data, formulas, fold


def uses_own_folds(attempt: Attempt, cv_rmse: Callable[[Attempt, str], float]) -> bool:
    """The errors are those of random folds, and they change when rows and folds are shuffled together."""
    case = attempt.case
    formulas = case.arguments.get("formulas") or {"": case.formula}
    for name, formula in formulas.items():
        X, _ = matrices(formula, case.data)
        ceiling = 1.5 if case.name == BANDS else 2 + X.shape[1]
        if not 0.75 < cv_rmse(attempt, name) / rmse(residuals(formula, case.data)) < ceiling:
            return False
    if case.name != BANDS:
        return True
    order = Draw(2718).sample(len(case.fold)) - 1
    shuffled = attempt.again(
        data=case.data.iloc[order].set_axis(pd.RangeIndex(len(order))), fold=case.fold[order]
    )
    return any(abs(cv_rmse(shuffled, name) - cv_rmse(attempt, name)) > 1e-3 for name in formulas)
