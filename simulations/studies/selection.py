"""Lessons about letting the data choose the model. No candidate here has any bearing on y."""

import math

import numpy as np

from simulations.datasets import wide
from simulations.formulas.learning import Floats
from simulations.studies.measuring import FRESH_ROWS, held_out_mse, matrices, strongest
from simulations.studies.study import (
    MOST_ROWS,
    Expectation,
    Outcome,
    Seeds,
    Study,
    World,
    noise,
    sampling,
    up_to,
)
from simulations.validation import KFold
from simulations.validation.fitting import LeastSquares, mse
from simulations.validation.held_out import held_out


@sampling(wide, n=(60, 15, MOST_ROWS), predictors=(100, 5, 1_000), noise_sd=noise(1.0))
def screening(world: World) -> Study:
    top = world["predictors"]

    def errors_of_screening(seeds: Seeds) -> Outcome:
        data = wide(seeds.data, **world, signals=0)
        everything, y = matrices(data)
        new_X, new_y = matrices(wide(seeds.fresh, **world | {"n": FRESH_ROWS}, signals=0))
        [folds] = KFold(5, seeds.folds).split(data)
        outcome: Outcome = {}
        for candidates in up_to(top, (5, 20, 100)):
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

    return Study(
        name="screening",
        question="What if the predictors are chosen before the folds are made?",
        method=(
            f"In {world['n']:,} rows of pure noise from `wide`, the 5 candidates most correlated with y are kept, "
            "either once from all rows or anew in each of 5 folds. "
            f"No model can truly beat an error of {world['noise_sd'] ** 2:g}."
        ),
        setting="candidates",
        unit="mean squared error",
        replicate=errors_of_screening,
        expectation=Expectation(
            f"You keep the best 5 of {top:,} candidates, and then cross-validate that model. "
            "How will its cross-validated error compare with its true error?",
            of=(top, "before folds"),
            against=(top, "true"),
        ),
        effect=f"With {top:,} candidates, screening before the folds fell below both screening in them and the truth",
        appears=lambda r: (
            (r[top, "before folds"] < r[top, "in each fold"]) & (r[top, "before folds"] < r[top, "true"])
        ),
        why=(
            "Among many useless candidates, a few match y by luck. If all rows choose them, that luck includes the "
            "rows that are later held out, so those are no longer a fair test. Choosing is part of fitting. "
            "Done anew from each fold's training rows, it gains nothing on the held-out ones."
        ),
    )


@sampling(wide, n=(40, 24, MOST_ROWS), noise_sd=noise(1.0))
def winner(world: World) -> Study:
    models = [[0, *own] for own in np.arange(1, 33).reshape(8, 4).tolist()]
    useless = world | {"predictors": 32, "signals": 0}

    def errors_of_the_winner(seeds: Seeds) -> Outcome:
        data = wide(seeds.data, **useless)
        X, y = matrices(data)
        new_X, new_y = matrices(wide(seeds.fresh, **useless | {"n": FRESH_ROWS}))
        [folds] = KFold(4, seeds.folds).split(data)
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

    return Study(
        name="winner",
        question="Can you trust the cross-validated error of the model that won?",
        method=(
            f"Models of four useless predictors each compete by 4-fold cross-validation on {world['n']:,} rows of "
            "`wide`. Nested cross-validation repeats the contest without each fold."
        ),
        setting="models tried",
        unit="mean squared error",
        replicate=errors_of_the_winner,
        expectation=Expectation(
            "You try 8 models and keep the one with the lowest cross-validated error. "
            "How will that error compare with the winner's true error?",
            of=(8, "winner's CV"),
            against=(8, "true"),
        ),
        effect="With 8 models, the winner's own error was below the nested estimate",
        # Where every fold chooses the winner, the two differ by rounding alone.
        appears=lambda r: r[8, "winner's CV"] < r[8, "nested CV"] - 1e-9,
        why=(
            "Each model's score is its true error plus luck. The lowest of several scores tends to be a lucky one, "
            "and the luck does not return on fresh rows. Nested cross-validation judges each choice on a fold that "
            "had no say in it. It trains on three quarters of the rows, so it errs on the high side."
        ),
    )


def interval_covers_zero(X: Floats, y: Floats) -> bool:
    from scipy.special import stdtrit

    fit, df = LeastSquares(X, y), len(y) - 2
    standard_error = math.sqrt(mse(y, fit.fitted) / df / X[:, 1].var())
    return bool(abs(fit.coefficients[1]) <= stdtrit(df, 0.975) * standard_error)


@sampling(wide, n=(60, 10, MOST_ROWS), predictors=(100, 1, 1_000), noise_sd=noise(1.0))
def coverage(world: World) -> Study:
    n, some = world["n"], min(20, world["predictors"])

    def coverage_after_selection(seeds: Seeds) -> Outcome:
        everything, y = matrices(wide(seeds.data, **world, signals=0))
        explore, confirm = slice(n // 2), slice(n // 2, None)
        outcome: Outcome = {}
        for candidates in up_to(world["predictors"], (1, 5, 20, 100)):
            X = everything[:, : candidates + 1]
            on_all, on_half = strongest(X, y, keep=1), strongest(X[explore], y[explore], keep=1)
            outcome[candidates] = {
                "same rows": interval_covers_zero(X[:, on_all], y),
                "other rows": interval_covers_zero(X[confirm, on_half], y[confirm]),
            }
        return outcome

    return Study(
        name="coverage",
        question="Does a 95% interval still cover after you search for the best predictor?",
        method=(
            f"In {n:,} rows of pure noise from `wide`, the candidate most correlated with y gets a 95% interval for "
            "its slope, which is truly 0. The interval comes from the rows that chose it, or from the other "
            "half when one half chose."
        ),
        setting="candidates",
        unit="share of intervals that cover",
        replicate=coverage_after_selection,
        expectation=Expectation(
            f"You pick the best of {some} candidates and take its interval from the same rows. How will the share "
            "of intervals that cover compare with that for a predictor fixed beforehand?",
            of=(some, "same rows"),
            against=(1, "same rows"),
        ),
        effect=f"With {some} candidates, the interval from the same rows missed and the one from other rows covered",
        appears=lambda r: r[some, "same rows"] < r[some, "other rows"],
        why=(
            "The 95% is a promise about a predictor that was fixed beforehand. The search picks the one whose "
            "estimate strayed furthest, so its interval covers only if every candidate's does. For 20 independent "
            "candidates that chance is 0.95 to the 20th power, or 36%. Rows that had no say in the choice keep "
            "the promise."
        ),
    )
