"""Fill the gaps inside the fold

Filling a missing value with its column's mean is a small model of its own, because the mean is learnt
from data. Whatever is learnt from data, be it a mean, a scale or a choice of columns, belongs to the
training step. Learn it from the held-out rows too, and they are no longer unseen. That is *leakage*.

Write `cv_with_imputation(data, outcome, predictors, fold)`. `outcome` names a column, and `predictors`
names columns that have missing values. `fold` holds each row's fold label. For each fold:

1. Work out each predictor's mean in the training part.
2. Fill the gaps in *both* parts with those means.
3. Fit least squares, with an intercept, to the training part, and predict the held-out part.

Return the held-out predictions: one for each row of `data`, in the same order.

In Python, `data` is a DataFrame with NaN in its gaps, `predictors` is a list, and `fold` is a NumPy array
whose labels need not start at 0. Return an array, a list or a Series.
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
    PerRow,
    require,
    until_sound,
)
from exercises.kit import misconceptions, plots, probes
from exercises.kit.drawing import Draw, course_folds
from exercises.kit.fits import coefficients, rmse, stacked, with_intercept
from simulations.datasets import studyhabits

HINTS = [
    "Split first and fill afterwards, inside the loop. Leave `data` itself as it is, or the next fold finds no gaps.",
    "`means = train[predictors].mean()` skips the gaps, and `.fillna(means)` returns a filled copy of a table.",
    "Fit to `train.fillna(means)` and predict `test.fillna(means)`, with the same `means`. Store the result in "
    "`prediction[fold == j]`.",
]

exercise = Exercise(returns=PerRow("prediction", Number()), study="screening")
exercise.clue(probes.fold_labels)


@exercise.starter
def cv_with_imputation(data: Frame, outcome: str, predictors: list[str], fold: Array) -> Any:
    """Return each row's held-out prediction."""


@exercise.reference
def learns_means_in_each_fold(data: Frame, outcome: str, predictors: list[str], fold: Array) -> Array:
    import statsmodels.formula.api as smf

    formula = f"{outcome} ~ {' + '.join(predictors)}"
    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        train, test = data[fold != j], data[fold == j]
        means = train[predictors].mean()
        fit = smf.ols(formula, train.fillna(means)).fit()
        prediction[fold == j] = fit.predict(test.fillna(means))
    return prediction


@exercise.key()
def imputed_cv(
    data: Frame,
    outcome: str,
    predictors: list[str],
    fold: Array,
    fills_train: str = "train",
    fills_test: str = "train",
    fit_to: str = "train",
    drops: bool = False,
) -> Array:
    """The options say whose means fill each part, which rows are fitted to, and if only their complete ones."""
    X, y = data[predictors].to_numpy(float), data[outcome].to_numpy()
    gaps, prediction = np.isnan(X), np.zeros(len(y))
    complete = ~gaps.any(axis=1)
    for label in np.unique(fold):
        test = fold == label
        rows = {"train": ~test, "test": test, "all": test | ~test, "complete": ~test & complete}
        known, asked = (
            with_intercept(np.where(gaps, 0 if whose == "zero" else np.nanmean(X[rows[whose]], axis=0), X))
            for whose in (fills_train, fills_test)
        )
        used = rows[fit_to] & (complete | (not drops))
        prediction[test] = asked[test] @ coefficients(known[used], y[used])
    return prediction


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    habits, predictors = studyhabits(missing=0.2), ["study", "prior_gpa", "attend"]
    habits = habits[["final", *predictors]]
    yield Case(
        "study habits with gaps",
        data=habits,
        outcome="final",
        predictors=predictors,
        fold=course_folds(200, 5),
    )

    def with_gaps(name: str, fold: Array, count: int, scrambled: bool) -> Case:
        data, (y, *predictors) = draw.table(len(fold), count, scrambled=scrambled)
        for column in predictors[:3]:
            data[column] = data[column].mask(draw.runif(len(fold)) < 0.2)
        complete = data.notna().all(axis=1).groupby(fold)
        require(
            complete.sum().min() > count and not complete.all().any(), "each fold has whole rows, and gaps"
        )
        return Case(name, data=data, outcome=y, predictors=predictors, fold=fold)

    yield until_sound(lambda: with_gaps("18 rows", draw.folds(18, 3), 2, scrambled=False))
    uneven = draw.folds(90, 4, first=2, uneven=True)
    yield until_sound(lambda: with_gaps("four predictors, shuffled rows", uneven, 4, scrambled=True))


@exercise.mistake("imputes-before-split", deep=True)
def fills_once(data: Frame, outcome: str, predictors: list[str], fold: Array) -> Any:
    """The gaps are filled before the rows are split

    Your means are those of all the rows. The held-out rows helped to make them, and so have had a hand in
    their own predictions.

    Move the filling into the loop, and take the means from `data[fold != j]` only.
    """
    return imputed_cv(data, outcome, predictors, fold, fills_train="all", fills_test="all")


@exercise.mistake("imputes-from-test", deep=True)
def fills_each_part_from_itself(data: Frame, outcome: str, predictors: list[str], fold: Array) -> Any:
    """The held-out gaps are filled with held-out means

    A new case comes alone, with no other new cases to take a mean from. The training means are part of the
    fitted procedure, just as the coefficients are.

    Work out `means` once in each fold, from the training part, and use it for both parts.
    """
    return imputed_cv(data, outcome, predictors, fold, fills_test="test")


@exercise.mistake("drops-incomplete", whose=["train", "complete"])
def fits_whole_rows_only(data: Frame, outcome: str, predictors: list[str], fold: Array, whose: str) -> Any:
    """Training rows with a gap are dropped

    One gap then costs the fit all the other values in that row. A formula fit drops such rows by itself,
    without a word, when it is given a table with gaps.

    Fill the training part too, and fit to the filled table, with no `dropna`.
    """
    return imputed_cv(data, outcome, predictors, fold, fills_test=whose, drops=True)


@exercise.mistake("fills-zero")
def fills_with_zero(data: Frame, outcome: str, predictors: list[str], fold: Array) -> Any:
    """The gaps are filled with zero

    Unknown is not the same as none: a missing GPA is no GPA of 0. Such values lie far from the rest, and drag
    the fitted line towards them.

    Use `.fillna(means)`, with the training part's column means.
    """
    return imputed_cv(data, outcome, predictors, fold, fills_train="zero", fills_test="zero")


@exercise.mistake(misconceptions.NO_HOLDOUT, whose=["train", "all"])
def fits_all_rows(data: Frame, outcome: str, predictors: list[str], fold: Array, whose: str) -> Any:
    return imputed_cv(data, outcome, predictors, fold, fills_train=whose, fills_test=whose, fit_to="all")


@exercise.mistake(misconceptions.ROW_ORDER, fits=misconceptions.same_values_reordered)
def stacks_folds(data: Frame, outcome: str, predictors: list[str], fold: Array) -> Any:
    return stacked(imputed_cv(data, outcome, predictors, fold), fold)


@exercise.clue
def leaks(attempt: Attempt) -> str | None:
    return probes.leak(attempt, attempt.case.outcome, attempt.case.fold == attempt.case.fold[0])


def has_gap(case: Case) -> Array:
    return np.asarray(case.data[case.predictors].isna().any(axis=1))


@exercise.lesson
def gaps_have_a_price(attempt: Attempt) -> str:
    case, gap = attempt.case, has_gap(attempt.case)
    errors = case.data[case.outcome].to_numpy() - attempt.answer["prediction"]
    shift = abs(fills_once(**case.arguments) - attempt.answer["prediction"]).max()
    require(
        rmse(errors[gap]) > rmse(errors[~gap]) and 0.05 < shift < 2,
        "gaps cost accuracy, and the leak is small",
    )
    return (
        f"{gap.sum()} of the {len(gap)} students have a gap. Your RMSE is {rmse(errors[gap]):.1f} points for them and "
        f"{rmse(errors[~gap]):.1f} for the others. Filling before the split would have moved predictions by up to "
        f"{shift:.2f} points: a small leak, since a mean never looks at the outcome. Exercise 14 shows a large one."
    )


@exercise.plot(
    "Your predictions, for whole rows and for rows with a gap. On the dashed line they would be exact."
)
def against_observed(axes: plots.Axes, attempt: Attempt) -> None:
    gap, prediction = has_gap(attempt.case), attempt.answer["prediction"]
    groups = {
        "whole row": np.where(gap, np.nan, prediction),
        "row with a gap": np.where(gap, prediction, np.nan),
    }
    plots.against_observed(axes, attempt.case.data[attempt.case.outcome].to_numpy(), groups)


exercise.question(
    "You cross-validated a model of the study habits data, filling each fold's gaps with its training means. "
    "Filling them once, before the split, would have moved your predictions only a little. What does that "
    "show?",
    Option(
        "Filling first is no leak, since the means never look at the outcome.",
        "The held-out rows still help to make the values that the fit learns from. That the outcome is unused "
        "keeps the leak small, and does not remove it.",
    ),
    Option(
        "Any preparation of the data can safely be done before the split.",
        "A mean barely moves when a fold is left out. A step that uses the outcome, such as choosing columns, "
        "can leak a great deal.",
    ),
    Option(
        "The leak is small here, but filling still belongs inside each fold.",
        "Yes. Whatever is learnt from data is part of the fitting, and only doing it inside the fold tests "
        "the whole procedure.",
        right=True,
    ),
    Option(
        "Each held-out part had better be filled with means of its own rows.",
        "A new case comes alone, with no others to take a mean from. It can be filled only with what the "
        "training rows taught.",
    ),
)
