"""Predict every row from the other folds

This is the heart of cross-validation. For each fold, fit the model to the rows *outside* it and predict
the rows *inside* it. At the end every row has one prediction, made by a fit that never saw that row.
Plotting those against the observed values shows where a model goes wrong, as no single score can.

Write `held_out_predictions(data, formulas, fold)`. `formulas` holds each model's formula under the
model's name, and `fold` holds each row's fold label. Use the same folds for every model. Return a table
with a column for each model and a row for each row of `data`, in the same order.

The first case is the chapter's example, with its very data and folds.

In Python, `data` and the result are DataFrames, `formulas` is a dict, and `fold` is a NumPy array whose
labels need not start at 0. The table's index may be shuffled or have gaps.
`smf.ols(formula, train).fit().predict(test)` fits and predicts.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import Array, Attempt, Case, Exercise, Frame, PerRowForEach, require, until_sound
from exercises.kit import misconceptions, plots, probes
from exercises.kit.drawing import Draw
from exercises.kit.fits import held_out, matrices, observed, outcome_of, rmse, stacked
from simulations.datasets import curvature

HINTS = [
    "You need two loops: one over `formulas.items()`, and inside it one over `np.unique(fold)`.",
    "`fold == j` is True for the rows of fold `j`. So fit to `data[fold != j]`, and predict `data[fold == j]`.",
    "For each model start with a new `prediction = np.zeros(len(data))`, and fill it with "
    "`prediction[fold == j] = fit.predict(data[fold == j])`. Collect those in a dict, and make that a DataFrame.",
]
CHAPTER = "the chapter's example"
PRINTED_MSE = {"linear": 2.908542, "quadratic": 2.567489}

exercise = Exercise(returns=PerRowForEach("formulas"), study="one-split")


@exercise.starter
def held_out_predictions(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """Return a DataFrame of held-out predictions, with a column for each model."""


@exercise.reference
def fills_each_fold(data: Frame, formulas: dict[str, str], fold: Array) -> Frame:
    import statsmodels.formula.api as smf

    columns = {}
    for name, formula in formulas.items():
        prediction = np.zeros(len(data))
        for j in np.unique(fold):
            fit = smf.ols(formula, data[fold != j]).fit()
            prediction[fold == j] = fit.predict(data[fold == j])
        columns[name] = prediction
    return pd.DataFrame(columns, index=data.index)


@exercise.key()
def predictions(data: Frame, formulas: dict[str, str], fold: Array, fit_to: str = "other folds") -> Any:
    return {name: held_out(*matrices(formula, data), fold, fit_to) for name, formula in formulas.items()}


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw, chapter = Draw(seed), curvature()
    formulas = {"linear": "y ~ x", "quadratic": "y ~ x + I(x**2)"}
    yield Case(CHAPTER, data=chapter[["x", "y"]], formulas=formulas, fold=chapter["fold"].to_numpy(copy=True))

    data, (y, x) = draw.table(12, 1)
    yield Case("12 rows", data=data, formulas={"simple": f"{y} ~ {x}"}, fold=draw.folds(12, 3))

    data, (y, x, z, kind) = draw.table(90, 2, text=True, scrambled=True)
    formulas = {"mixed": f"{y} ~ {kind} + {x}", "bare": f"{y} ~ {z}", "crossed": f"{y} ~ {x} * {z}"}
    yield Case(
        "three models, shuffled rows",
        data=data,
        formulas=formulas,
        fold=draw.folds(90, 6, first=2, uneven=True),
    )

    data, formulas, fold = until_sound(lambda: probes.banded_case(draw))
    yield Case(probes.BANDS, data=data, formulas=formulas, fold=fold)


@exercise.mistake(misconceptions.NO_HOLDOUT)
def fits_all_rows(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return predictions(data, formulas, fold, "all rows")


@exercise.mistake(misconceptions.TRAINS_ON_FOLD)
def fits_the_fold(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return predictions(data, formulas, fold, "the fold")


@exercise.mistake(misconceptions.ROW_ORDER, fits=misconceptions.same_values_reordered)
def stacks_folds(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return {name: stacked(values, fold) for name, values in predictions(data, formulas, fold).items()}


def leaves_folds_blank(attempt: Attempt) -> bool:
    """Whole folds are blank and the rest is right. It is the labels that decide which, so others change that."""
    fold, any_blank = attempt.case.fold, False
    for name, values in attempt.answer.items():
        blank = np.isin(fold, [j for j in np.unique(fold) if not np.nan_to_num(values[fold == j]).any()])
        if blank.all() or not attempt.same(name, values[~blank], attempt.expected[name][~blank]):
            return False
        any_blank |= bool(blank.any())
    return not any_blank or not np.nan_to_num(list(attempt.again(fold=fold + 20).answer.values())).any()


@exercise.mistake("skips-a-fold", fits=leaves_folds_blank, first=[0, 1], blank=[np.nan, 0])
def assumes_the_labels(data: Frame, formulas: dict[str, str], fold: Array, first: int, blank: float) -> Any:
    """A fold is never predicted

    That fold's rows still hold the 0 or the missing value that you started with. Your loop assumes what the
    labels are, but they may start anywhere, and there may be any number of them.

    Loop over the labels that are really there: `for j in np.unique(fold)`.
    """
    visited = np.isin(fold, first + np.arange(len(np.unique(fold))))
    return {
        name: np.where(visited, values, blank) for name, values in predictions(data, formulas, fold).items()
    }


@exercise.mistake(misconceptions.OWN_FOLDS, fits=probes.predicts_own_folds)
def deals_again(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return predictions(data, formulas, Draw(1).folds(len(data), 5))


exercise.clue(probes.fold_labels)


@exercise.clue
def leaks(attempt: Attempt) -> str | None:
    name, formula = next(iter(attempt.case.formulas.items()))
    return probes.leak(attempt, outcome_of(formula), attempt.case.fold == attempt.case.fold[0], name)


def their_rmse(attempt: Attempt, name: str) -> float:
    return rmse(observed(attempt.case.formulas[name], attempt.case.data) - attempt.answer[name])


@exercise.stakes
def beside_the_chapter(attempt: Attempt) -> str:
    if attempt.case.name != CHAPTER:
        return ""
    return " ".join(
        f"Your {name} MSE is {their_rmse(attempt, name) ** 2:.6f}; the chapter prints {printed}."
        for name, printed in PRINTED_MSE.items()
    )


@exercise.lesson
def matches_the_chapter(attempt: Attempt) -> str:
    require(their_rmse(attempt, "quadratic") < their_rmse(attempt, "linear"), "the quadratic predicts better")
    return (
        f"{beside_the_chapter(attempt)} The larger model wins here because the curve in these data is real. That is "
        "a finding about these data, and no promise about quadratics."
    )


@exercise.plot("Your predictions against the observed values. On the dashed line they would be exact.")
def against_observed(axes: plots.Axes, attempt: Attempt) -> None:
    plots.against_observed(axes, attempt.case.data["y"].to_numpy(), attempt.answer)


@exercise.plot("Your predictions against x. Held-out ones would wobble a little, with a fit for each fold.")
def against_x(axes: plots.Axes, attempt: Attempt) -> None:
    data = attempt.case.data
    plots.points(axes, data["x"], data["y"], label="observed", marker=".", color="C3")
    for series, (name, values) in enumerate(attempt.answer.items()):
        plots.points(axes, data["x"], values, series, name)
    axes.set(xlabel="x", ylabel="y")
