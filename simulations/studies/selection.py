"""Lessons about letting the data choose the model. No candidate here has any bearing on y."""

import math

import numpy as np

from simulations.datasets import wide
from simulations.formulas.learning import Floats
from simulations.studies.measuring import FRESH_ROWS, held_out_mse, matrices, strongest
from simulations.studies.study import Outcome, Seeds, Study
from simulations.validation import KFold
from simulations.validation.fitting import LeastSquares, mse
from simulations.validation.held_out import held_out


def errors_of_screening(seeds: Seeds) -> Outcome:
    data = wide(seeds.data, signals=0)
    everything, y = matrices(data)
    new_X, new_y = matrices(wide(seeds.fresh, n=FRESH_ROWS, signals=0))
    [folds] = KFold(5, seeds.folds).split(data)
    outcome: Outcome = {}
    for candidates in (5, 20, 100):
        X = everything[:, : candidates + 1]
        kept = strongest(X, y, keep=5)
        fit = LeastSquares(X[:, kept], y)
        honest = np.empty(len(y))
        for train, test in folds:
            columns = X[:, strongest(X[train], y[train], keep=5)]
            honest[test] = LeastSquares(columns[train], y[train]).predict(columns[test])
        outcome[candidates] = {
            "before folds": held_out_mse(X[:, kept], fit, folds),
            "in each fold": mse(y, honest),
            "true": mse(new_y, fit.predict(new_X[:, kept])),
        }
    return outcome


screening = Study(
    name="screening",
    question="What if the predictors are chosen before the folds are made?",
    method=(
        "In 60 rows of pure noise from `wide`, the 5 candidates most correlated with y are kept, either once "
        "from all rows or anew in each of 5 folds. No model can truly beat an error of 1."
    ),
    setting="candidates",
    unit="mean squared error",
    replicate=errors_of_screening,
    effect="With 100 candidates, screening before the folds fell below both screening in them and the truth",
    appears=lambda r: (
        (r[100, "before folds"] < r[100, "in each fold"]) & (r[100, "before folds"] < r[100, "true"])
    ),
)


def errors_of_the_winner(seeds: Seeds) -> Outcome:
    data = wide(seeds.data, n=40, predictors=32, signals=0)
    X, y = matrices(data)
    new_X, new_y = matrices(wide(seeds.fresh, n=FRESH_ROWS, predictors=32, signals=0))
    [folds] = KFold(4, seeds.folds).split(data)
    models = [[0, *own] for own in np.arange(1, 33).reshape(8, 4).tolist()]
    fits = [LeastSquares(X[:, model], y) for model in models]
    predictions = np.array(
        [held_out(X[:, m], f, folds).predictions for m, f in zip(models, fits, strict=True)]
    )
    errors = ((y - predictions) ** 2).mean(axis=1)
    inner_errors = np.empty((len(folds), len(models)))
    for fold, (train, _) in enumerate(folds):
        inner, designs = folds.within(fold), (X[train][:, model] for model in models)
        inner_errors[fold] = [held_out_mse(part, LeastSquares(part, y[train]), inner) for part in designs]

    outcome: Outcome = {}
    for tried in (1, 3, 8):
        best = int(errors[:tried].argmin())
        chosen = inner_errors[:, :tried].argmin(axis=1)[folds.labels]
        outcome[tried] = {
            "winner's CV": float(errors[best]),
            "nested CV": mse(y, np.choose(chosen, predictions)),
            "true": mse(new_y, fits[best].predict(new_X[:, models[best]])),
        }
    return outcome


winner = Study(
    name="winner",
    question="Can you trust the cross-validated error of the model that won?",
    method=(
        "Models of four useless predictors each compete by 4-fold cross-validation on 40 rows of `wide`. "
        "Nested cross-validation repeats the contest without each fold. It trains on 30 rows, so it errs "
        "on the high side of the winner's true error."
    ),
    setting="models tried",
    unit="mean squared error",
    replicate=errors_of_the_winner,
    effect="With 8 models, the winner's own error was below the nested estimate",
    # Where every fold chooses the winner, the two differ by rounding alone.
    appears=lambda r: r[8, "winner's CV"] < r[8, "nested CV"] - 1e-9,
)


def interval_covers_zero(X: Floats, y: Floats) -> bool:
    from scipy.special import stdtrit

    fit, df = LeastSquares(X, y), len(y) - 2
    standard_error = math.sqrt(mse(y, fit.fitted) / df / X[:, 1].var())
    return bool(abs(fit.coefficients[1]) <= stdtrit(df, 0.975) * standard_error)


def coverage_after_selection(seeds: Seeds) -> Outcome:
    everything, y = matrices(wide(seeds.data, signals=0))
    explore, confirm = slice(30), slice(30, None)
    outcome: Outcome = {}
    for candidates in (1, 5, 20, 100):
        X = everything[:, : candidates + 1]
        on_all, on_half = strongest(X, y, keep=1), strongest(X[explore], y[explore], keep=1)
        outcome[candidates] = {
            "same rows": interval_covers_zero(X[:, on_all], y),
            "other rows": interval_covers_zero(X[confirm, on_half], y[confirm]),
        }
    return outcome


coverage = Study(
    name="coverage",
    question="Does a 95% interval still cover after you search for the best predictor?",
    method=(
        "In 60 rows of pure noise from `wide`, the candidate most correlated with y gets a 95% interval for "
        "its slope, which is truly 0. The interval comes from the rows that chose it, or from the other "
        "half when one half chose."
    ),
    setting="candidates",
    unit="share of intervals that cover",
    replicate=coverage_after_selection,
    effect="With 20 candidates, the interval from the same rows missed and the one from other rows covered",
    appears=lambda r: r[20, "same rows"] < r[20, "other rows"],
)
