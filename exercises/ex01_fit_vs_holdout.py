"""A better fit is not a better prediction

Least squares picks the coefficients that suit the rows it is given, noise and all. Give it one more
predictor and it can always do at least as well on those rows, so training R² never goes down. Whether
the model learnt anything shows only on rows that it has not seen.

Write `fit_vs_holdout(train, test, formulas)`. `formulas` holds each model's formula under the model's
name. Fit each model to `train` by least squares, and work out:

- `train_r2`: the ordinary R² of that fit.
- `train_rmse`: the root mean squared error on `train`. Square the errors, take their mean, then its root.
- `test_rmse`: the same for that fit's predictions of `test`.

Return a table with a row for each model, and those three columns. The outcome differs from case to case.

In Python, `train` and `test` are DataFrames, and `formulas` is a dict from name to formula.
`smf.ols(formula, train).fit()` fits, and the outcome's name is the part of the formula before the `~`.
Return a DataFrame that is indexed by the models' names.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import Attempt, Case, Exercise, Frame, Number, Option, Table, require
from exercises.kit import fits, misconceptions, plots
from exercises.kit.course import KITCHEN_SINK_IN_THE_NOTES
from exercises.kit.drawing import Draw, course_split
from exercises.kit.fits import coefficients, rmse
from simulations.datasets import KITCHEN_SINK, SMALL_MODEL, studyhabits

HINTS = [
    "Loop with `for name, formula in formulas.items()`, and fit each model once, to `train` only.",
    "A fit has `.rsquared`, `.resid` (the training errors) and `.predict(test)`. The outcome's name is "
    '`formula.split("~")[0].strip()`.',
    'Collect `rows[name] = {"train_r2": ..., "train_rmse": ..., "test_rmse": ...}`, and finish with '
    '`return pd.DataFrame.from_dict(rows, orient="index")`.',
]

exercise = Exercise(
    returns=Table("formulas", train_r2=Number(), train_rmse=Number(), test_rmse=Number()), study="optimism"
)


@exercise.starter
def fit_vs_holdout(train: Frame, test: Frame, formulas: dict[str, str]) -> Any:
    """Return a DataFrame, indexed by model, with `train_r2`, `train_rmse` and `test_rmse`."""


@exercise.reference
def fits_once(train: Frame, test: Frame, formulas: dict[str, str]) -> Frame:
    import statsmodels.formula.api as smf

    rows = {}
    for name, formula in formulas.items():
        outcome = formula.split("~")[0].strip()
        fit = smf.ols(formula, train).fit()
        test_errors = test[outcome] - fit.predict(test)
        rows[name] = {
            "train_r2": fit.rsquared,
            "train_rmse": np.sqrt(np.mean(fit.resid**2)),
            "test_rmse": np.sqrt(np.mean(test_errors**2)),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


@exercise.key()
def scores(train: Frame, test: Frame, formulas: dict[str, str]) -> Any:
    both = pd.concat([train, test])
    table, seen = {}, np.arange(len(both)) < len(train)
    for name, formula in formulas.items():
        X, y = fits.matrices(formula, both)
        errors = y - X @ coefficients(X[seen], y[seen])
        r2 = 1 - np.mean(errors[seen] ** 2) / np.var(y[seen])
        table[name] = {"train_r2": r2, "train_rmse": rmse(errors[seen]), "test_rmse": rmse(errors[~seen])}
    return table


@exercise.example("studyhabits", studyhabits)
def study_habits(data: Frame) -> Case:
    train, test = course_split(data)
    fits.require_well_scaled(KITCHEN_SINK, train)
    return Case(
        "study habits", train=train, test=test, formulas={"small": SMALL_MODEL, "kitchen_sink": KITCHEN_SINK}
    )


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    data, (y, x) = draw.table(20, 1)
    train, test = data[:12], data[12:].reset_index(drop=True)
    yield Case("one line, 12 rows", train=train, test=test, formulas={"simple": f"{y} ~ {x}"})

    data, (y, x, z, kind) = draw.table(90, 2, text=True, scrambled=True)
    formulas = {
        "wide": f"{y} ~ {z} * {kind} + {x}",
        "bare": f"{y} ~ {z}",
        "curved": f"{y} ~ {x} + I({x}**2) + {z}",
    }
    yield Case("three models, shuffled rows", train=data[:55], test=data[55:], formulas=formulas)


@exercise.mistake(misconceptions.REFIT_ON_TEST)
def refits(train: Frame, test: Frame, formulas: dict[str, str]) -> Any:
    return {name: {"test_rmse": row["test_rmse"]} for name, row in scores(test, test, formulas).items()}


@exercise.mistake(misconceptions.NO_HOLDOUT, r2_of_all=[False, True], rmse_of_all=[False, True])
def fits_both(train: Frame, test: Frame, formulas: dict[str, str], r2_of_all: bool, rmse_of_all: bool) -> Any:
    both = pd.concat([train, test])
    table, on_train = scores(both, test, formulas), scores(both, train, formulas)
    for name, formula in formulas.items():
        error = on_train[name]["test_rmse"]
        if not r2_of_all:
            table[name]["train_r2"] = 1 - error**2 / np.var(fits.observed(formula, train))
        if not rmse_of_all:
            table[name]["train_rmse"] = error
    return table


@exercise.mistake(misconceptions.NO_SQUARE_ROOT)
def stops_at_the_mean(train: Frame, test: Frame, formulas: dict[str, str]) -> Any:
    return (pd.DataFrame(scores(train, test, formulas)).drop("train_r2") ** 2).to_dict()


@exercise.mistake(misconceptions.RESIDUAL_DF)
def corrects_for_coefficients(train: Frame, test: Frame, formulas: dict[str, str]) -> Any:
    return {name: {"train_rmse": fits.residual_sd(*fits.matrices(f, train))} for name, f in formulas.items()}


@exercise.mistake("adjusted-r2")
def adjusts(train: Frame, test: Frame, formulas: dict[str, str]) -> Any:
    """This is the adjusted R²

    It takes off a little for each coefficient. The task asks for the ordinary R², the one that can only rise
    as predictors are added, because that is the number which misleads.

    Use `fit.rsquared` in place of `fit.rsquared_adj`.
    """
    return {
        name: {"train_r2": fits.adjusted_r_squared(*fits.matrices(f, train))} for name, f in formulas.items()
    }


@exercise.lesson
def fits_better_predicts_worse(attempt: Attempt) -> str:
    r2, test = attempt.answer["train_r2"], attempt.answer["test_rmse"]
    require(test["kitchen_sink"] > 1.02 * test["small"], "the kitchen sink predicts worse")
    return (
        f"The kitchen sink lifts training R² from {r2['small']:.2f} to {r2['kitchen_sink']:.2f}. On the students "
        f"it has not seen, it misses by {test['kitchen_sink']:.1f} points where the small model misses by "
        f"{test['small']:.1f}. Its better fit did not carry over to new rows.\n\n"
        f"{KITCHEN_SINK_IN_THE_NOTES}"
    )


@exercise.plot("Your training and test errors on the study habits data.")
def errors(axes: plots.Axes, attempt: Attempt) -> None:
    plots.side_by_side(
        axes, "RMSE (points)", {"train": attempt.answer["train_rmse"], "test": attempt.answer["test_rmse"]}
    )


exercise.question(
    "You add a column of pure random numbers to a regression. What should you expect?",
    Option(
        "Training R² stays exactly the same, since the column tells us nothing.",
        "In any one sample, noise lines up with the outcome a little, and least squares uses that.",
    ),
    Option(
        "Training R² rises a little, and the held-out error tends to rise too.",
        "Yes. The fit gains from a chance pattern, and new rows do not repeat it.",
        right=True,
    ),
    Option(
        "Training R² rises a little, so the held-out error must fall as well.",
        "Training fit is measured on the rows that chose the coefficients. It promises nothing about new rows.",
    ),
    Option(
        "Training R² falls, because the useless column disturbs the fit.",
        "The fit could always give the column a zero coefficient, so training R² cannot fall.",
    ),
)


@exercise.explanation(
    "Using your numbers for the small model and the kitchen sink (the one with many terms), explain how "
    "adding predictors can improve the training fit without improving the predictions.",
    rubric=[
        "Quotes the training fit and the test RMSE of both models",
        "Says that more predictors can never make the training fit worse",
        "Says that the extra fit is to noise, which new rows do not share",
    ],
)
def model_answer(attempt: Attempt) -> str:
    train, test = attempt.answer["train_rmse"], attempt.answer["test_rmse"]
    return (
        "The kitchen sink contains the small model, so it must fit the training rows at least as well: its RMSE "
        f"there is {train['kitchen_sink']:.1f}, against {train['small']:.1f}. Its extra coefficients are tuned to "
        "accidents of those rows. The test rows have accidents of their own, and there it misses by "
        f"{test['kitchen_sink']:.1f} points, against {test['small']:.1f}."
    )
