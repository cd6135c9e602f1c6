"""Training error flatters

A model is tuned to its training rows, so its error on them tends to be smaller than on new ones.
*Cross-validation* takes that advantage away: each fold of rows in turn is held out and predicted from a
fit to the other folds, until every row has been predicted by a model that never saw it.

Write `optimism(data, formula, fold)`. `fold` holds each row's fold label. Return, by name:

- `train_rmse`: the RMSE of one fit to all the rows, on those same rows.
- `cv_rmse`: the cross-validated RMSE. Pool all the held-out errors, or average the folds' RMSEs, or take
  the root of their average MSE: any of the three is right.

For an RMSE, square the errors (observed minus predicted), take their mean, and then its root. It is the
size of a typical miss, in the outcome's units.

In Python, `data` is a DataFrame, and `fold` is a NumPy array whose labels need not start at 0. The
table's index may be shuffled or have gaps. `smf.ols(formula, train).fit().predict(test)` fits and
predicts, and the outcome's name is the part of the formula before the `~`. Return a dict.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.authoring import (
    Array,
    Attempt,
    Case,
    Exercise,
    Frame,
    Number,
    Option,
    Record,
    require,
    until_sound,
)
from exercises.kit import fits, misconceptions, plots, probes
from exercises.kit.drawing import Draw, course_folds
from exercises.kit.fits import MEAN_RULES, RMSE_RULES, Rule, cv_errors, residuals, rmse
from simulations.datasets import SMALL_MODEL, studyhabits

HINTS = [
    "You need one fit for `train_rmse`, and then one more for each label in `np.unique(fold)`.",
    "`data[fold != j]` is the training part and `data[fold == j]` the held-out part. The outcome's name is "
    '`formula.split("~")[0].strip()`.',
    "Fill `prediction = np.zeros(len(data))` with `prediction[fold == j] = fit.predict(data[fold == j])`. After "
    "the loop, `cv_rmse` is `np.sqrt(np.mean((data[outcome] - prediction) ** 2))`.",
]

exercise = Exercise(returns=Record(train_rmse=Number(), cv_rmse=Number()), study="optimism")
exercise.clue(probes.fold_labels)


@exercise.starter
def optimism(data: Frame, formula: str, fold: Array) -> Any:
    """Return a dict with `train_rmse` and `cv_rmse`."""


@exercise.reference
def scores_twice(data: Frame, formula: str, fold: Array) -> Any:
    import statsmodels.formula.api as smf

    training_errors = smf.ols(formula, data).fit().resid

    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        fit = smf.ols(formula, data[fold != j]).fit()
        prediction[fold == j] = fit.predict(data[fold == j])
    held_out_errors = data[formula.split("~")[0].strip()] - prediction

    return {
        "train_rmse": np.sqrt(np.mean(training_errors**2)),
        "cv_rmse": np.sqrt(np.mean(held_out_errors**2)),
    }


@exercise.key(rule=RMSE_RULES)
def both_errors(
    data: Frame,
    formula: str,
    fold: Array,
    rule: Rule,
    fit_to: str = "other folds",
    only: int | None = None,
    absolute: bool = False,
) -> Any:
    """`only` scores the fold of that label alone."""
    scored = fold == (fold if only is None else only)
    training, held_out = residuals(formula, data), cv_errors(formula, data, fold, fit_to)[scored]
    if absolute:
        return {"train_rmse": np.mean(abs(training)), "cv_rmse": rule.mean(abs(held_out), fold[scored])}
    return {"train_rmse": rmse(training), "cv_rmse": rule.rmse(held_out, fold[scored])}


@exercise.example("studyhabits", studyhabits)
def study_habits(data: Frame) -> Case:
    return Case(
        "study habits", data=data, formula=f"{SMALL_MODEL} * format + attend", fold=course_folds(len(data))
    )


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    data, (y, x) = draw.table(20, 1)
    yield Case("20 rows", data=data, formula=f"{y} ~ {x}", fold=draw.folds(20, 4))

    data, (y, x, z, kind) = draw.table(83, 2, text=True, scrambled=True)
    formula, fold = f"{y} ~ {kind} + {x} + I({x}**2) + {z}", draw.folds(83, 5, first=2, uneven=True)
    yield Case("uneven folds, shuffled rows", data=data, formula=formula, fold=fold)

    data, formulas, fold = until_sound(lambda: probes.banded_case(draw))
    yield Case(probes.BANDS, data=data, formula=formulas["two"], fold=fold)


@exercise.mistake(misconceptions.NO_HOLDOUT, rule=RMSE_RULES)
def scores_the_full_fit(data: Frame, formula: str, fold: Array, rule: Rule) -> Any:
    return both_errors(data, formula, fold, rule, fit_to="all rows")


@exercise.mistake(misconceptions.TRAINS_ON_FOLD, rule=RMSE_RULES)
def fits_the_fold(data: Frame, formula: str, fold: Array, rule: Rule) -> Any:
    return both_errors(data, formula, fold, rule, fit_to="the fold")


@exercise.mistake(misconceptions.NO_SQUARE_ROOT, rule=MEAN_RULES)
def stops_at_the_mean(data: Frame, formula: str, fold: Array, rule: Rule) -> Any:
    return {name: error**2 for name, error in both_errors(data, formula, fold, rule).items()}


@exercise.mistake(misconceptions.RESIDUAL_DF)
def corrects_for_coefficients(data: Frame, formula: str, fold: Array) -> Any:
    return {"train_rmse": fits.residual_sd(*fits.matrices(formula, data))}


def fold_scores(data: Frame, formula: str, fold: Array) -> Iterator[float]:
    return (both_errors(data, formula, fold, fits.POOLED, only=j)["cv_rmse"] for j in np.unique(fold))


def is_one_folds_score(attempt: Attempt) -> bool:
    scores = fold_scores(**attempt.case.arguments)
    return attempt.agrees("train_rmse") and any(attempt.agrees("cv_rmse", score) for score in scores)


@exercise.mistake("last-fold-only", fits=is_one_folds_score, which=[-1, 0])
def keeps_one_score(data: Frame, formula: str, fold: Array, which: int) -> Any:
    """This is the score of a single fold

    One fold is just one train/test split, with all the luck of which rows fell into it. Cross-validation is
    steadier because every row gets a turn.

    Collect something from each fold inside the loop, and combine it after the loop. Check that `return` is not
    indented into the loop.
    """
    return both_errors(data, formula, fold, fits.POOLED, only=np.unique(fold)[which])


@exercise.mistake("mean-absolute-error", averaging=MEAN_RULES)
def averages_sizes(data: Frame, formula: str, fold: Array, averaging: Rule) -> Any:
    """This is the mean absolute error

    It is a fair loss too, but another one: the RMSE counts large misses more heavily, and is never the
    smaller. Taking the root of each squared error before the mean has the same effect as taking absolute
    values.

    Square, then take the mean, then take the root: `np.sqrt(np.mean(errors**2))`.
    """
    return both_errors(data, formula, fold, averaging, absolute=True)


@exercise.mistake(
    misconceptions.OWN_FOLDS, fits=lambda attempt: probes.scores_own_folds(attempt, both_errors)
)
def deals_again(data: Frame, formula: str, fold: Array) -> Any:
    return both_errors(data, formula, Draw(1).sample(fold), fits.POOLED)


@exercise.lesson
def training_error_is_smaller(attempt: Attempt) -> str:
    train, held_out = attempt.answer["train_rmse"], attempt.answer["cv_rmse"]
    require(held_out > 1.01 * train, "the training error is the smaller")
    return (
        f"This model misses the students it was fitted to by {train:.2f} points, and students it has not seen by "
        f"{held_out:.2f}. The second is the one to report."
    )


@exercise.plot(
    "Each fold's true held-out RMSE, beside your two numbers. One fold alone would be a noisy guide."
)
def by_fold(axes: plots.Axes, attempt: Attempt) -> None:
    plots.points(
        axes, np.unique(attempt.case.fold), list(fold_scores(**attempt.case.arguments)), label="one fold"
    )
    axes.axhline(attempt.answer["cv_rmse"], color="C1", label="your CV")
    axes.axhline(attempt.answer["train_rmse"], color="C3", linestyle="--", label="your training")
    axes.set(xlabel="Fold", ylabel="RMSE (points)")


exercise.question(
    "Why is a model's training RMSE almost always below its cross-validated RMSE?",
    Option(
        "The training RMSE is averaged over more rows, which makes it smaller.",
        "Both average over every row once, and a mean does not shrink as rows are added.",
    ),
    Option(
        "The rows that are held out happen to be the harder ones to predict.",
        "Every row is held out in its turn, so both errors are about the very same rows.",
    ),
    Option(
        "The formula must be wrong: for the true model the two are equal.",
        "Even the true formula has estimated coefficients, and those lean towards the sample's noise.",
    ),
    Option(
        "The coefficients were chosen to suit those very rows, noise and all.",
        "Yes. Least squares makes the training error as small as it can be, and new rows get no such favour.",
        right=True,
    ),
)


@exercise.explanation(
    "Give your two RMSEs for the study habits data. Why is the training one smaller, and which would you report "
    "to someone who will use the model on a new student?",
    rubric=[
        "Gives both RMSEs, in points",
        "Says that the fit was tuned to the rows on which the training error is measured",
        "Reports the cross-validated RMSE, because it comes from unseen rows",
    ],
)
def model_answer(attempt: Attempt) -> str:
    return (
        f"The training RMSE is {attempt.answer['train_rmse']:.2f} points and the cross-validated one is "
        f"{attempt.answer['cv_rmse']:.2f}. The coefficients were picked to make the first as small as possible, "
        "partly by following noise. A new student had no say in the fit, just like a held-out row, so I would "
        "report the second."
    )
