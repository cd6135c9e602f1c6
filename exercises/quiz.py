"""Calculations for an LMS's quiz: each exercise's idea on a table small enough to work out by hand.

Most use the simplest model, which predicts the mean of the rows that it was fitted to.
"""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats

from checker.authoring import Array, Calculation, require

MEAN_MODEL = "A model has no predictors: it predicts the mean of y over the rows that it was fitted to."
FOLDS = np.array([1, 1, 2, 2, 3, 3])


def rmse(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def scores(rng: Generator, count: int) -> Array:
    return rng.integers(2, 30, count)


def error_on_test_rows(rng: Generator) -> Calculation:
    y = scores(rng, 7)
    train, test = y[:4], y[4:]
    answer = rmse(test - train.mean())
    return Calculation(
        MEAN_MODEL,
        pd.DataFrame({"part": ["training"] * 4 + ["test"] * 3, "y": y}),
        "What is its test RMSE?",
        answer,
        {
            "refit-on-test": rmse(test - test.mean()),
            "no-holdout": rmse(test - y.mean()),
            "no-square-root": answer**2,
        },
    )


def variance_inflation(rng: Generator) -> Calculation:
    right, with_outcome, through_origin = np.sort(rng.integers(35, 97, 3)) / 100
    table = pd.DataFrame(
        {
            "regression": ["dose on age", "dose on age and recovery", "dose on age, through the origin"],
            "R²": [right, with_outcome, through_origin],
        }
    )
    return Calculation(
        "Recovery is regressed on dose and age. Some other regressions were fitted to the same rows.",
        table.iloc[rng.permutation(3)],
        "What is the VIF of dose in the model for recovery?",
        1 / (1 - right),
        {
            "tolerance-not-vif": 1 - right,
            "vif-includes-outcome": 1 / (1 - with_outcome),
            "vif-no-intercept": 1 / (1 - through_origin),
        },
    )


def interval_end(rng: Generator) -> Calculation:
    n, (slope, other), error = (
        int(rng.integers(7, 13)),
        rng.integers(10, 60, 2) / 10,
        rng.integers(5, 16) / 10,
    )
    t = round(stats.t.ppf(0.975, n - 3), 3)
    return Calculation(
        f"Final scores of {n} students are regressed on hours of study and prior GPA. With {n - 3} degrees of "
        f"freedom the 97.5% point of t is {t}, and that of the normal distribution is 1.96.",
        pd.DataFrame(
            {"term": ["study", "prior GPA"], "estimate": [slope, other], "standard error": [error, other / 2]}
        ),
        "What is the upper end of the 95% confidence interval for the slope of study?",
        slope + t * error,
        {"normal-quantile": slope + 1.96 * error, "one-standard-error": slope + error},
    )


def cross_validated_rmse(rng: Generator) -> Calculation:
    y = scores(rng, 6)
    errors = y - np.array([y[fold != FOLDS].mean() for fold in FOLDS])
    require(
        all(abs(rmse(errors[fold == FOLDS]) - rmse(errors)) > 0.1 for fold in FOLDS), "no one fold passes"
    )
    return Calculation(
        MEAN_MODEL,
        pd.DataFrame({"fold": FOLDS, "y": y}),
        "Cross-validate it on these folds. What is the RMSE of all six held-out errors together?",
        rmse(errors),
        {
            "no-holdout": rmse(y - y.mean()),
            "trains-on-fold": rmse(y - np.array([y[fold == FOLDS].mean() for fold in FOLDS])),
            "no-square-root": rmse(errors) ** 2,
            "residual-df": float(y.std(ddof=1)),
            "last-fold-only": rmse(errors[FOLDS == 3]),
            "mean-absolute-error": float(np.abs(errors).mean()),
        },
    )


def optimism_gap(rng: Generator) -> Calculation:
    large_train, small_train, small_cv, large_cv = np.sort(rng.choice(np.arange(30, 140), 4, replace=False))
    gap = np.sqrt(large_cv) - np.sqrt(large_train)
    return Calculation(
        "Two models were fitted to the same rows, and cross-validated on the same folds.",
        pd.DataFrame(
            {
                "model": ["small", "large"],
                "training MSE": [small_train, large_train],
                "cross-validated MSE": [small_cv, large_cv],
            }
        ),
        "By how much does the large model's cross-validated RMSE exceed its training RMSE?",
        gap,
        {"gap-reversed": -gap, "no-square-root": float(large_cv - large_train)},
    )


def memorizer_error(rng: Generator) -> Calculation:
    x, y = rng.choice(np.arange(1, 30), 7, replace=False), scores(rng, 7)
    distances = np.abs(x[4:, None] - x[:4])
    require((np.diff(np.sort(distances))[:, 0] > 0).all(), "each test row has one nearest training row")
    answer = rmse(y[4:] - y[distances.argmin(axis=1)])
    return Calculation(
        "A memorizer predicts the y of the training row whose x is nearest.",
        pd.DataFrame({"part": ["training"] * 4 + ["test"] * 3, "x": x, "y": y}),
        "What is its test RMSE?",
        answer,
        {"memorizer-sees-test": 0, "no-square-root": answer**2},
    )


def change_over_deals(rng: Generator) -> Calculation:
    smaller = np.append(rng.integers(780, 820), rng.integers(860, 900, 3))
    larger = smaller + np.append(-rng.integers(5, 30), rng.integers(-20, 21, 3))
    changes = (larger - smaller) / 100
    scored = ["on the training rows", *(f"cross-validated, deal {deal}" for deal in (1, 2, 3))]
    return Calculation(
        "A model is scored with and without one more term. The rows were dealt into folds three times.",
        pd.DataFrame({"RMSE": scored, "without the term": smaller / 100, "with the term": larger / 100}),
        "On average, by how much does adding the term change the RMSE on new rows? A fall is negative.",
        changes[1:].mean(),
        {"sign-reversed": -changes[1:].mean(), "first-repeat-only": changes[1], "no-holdout": changes[0]},
        decimals=3,
    )


def held_out_prediction(rng: Generator) -> Calculation:
    y, fold, row = scores(rng, 6), rng.permutation(FOLDS), int(rng.integers(6))
    return Calculation(
        MEAN_MODEL,
        pd.DataFrame({"row": range(1, 7), "fold": fold, "y": y}),
        f"In cross-validation on these folds, what is the prediction for row {row + 1}?",
        y[fold != fold[row]].mean(),
        {"no-holdout": y.mean(), "trains-on-fold": y[fold == fold[row]].mean()},
    )


def filled_gap(rng: Generator) -> Calculation:
    hours, fold, row = (
        scores(rng, 9).astype(float),
        rng.permutation(np.arange(9) % 3 + 1),
        int(rng.integers(9)),
    )
    hours[row] = np.nan
    return Calculation(
        "A model is cross-validated on these folds. Gaps in its predictor, hours, are filled with a mean.",
        pd.DataFrame({"row": range(1, 10), "fold": fold, "hours": hours}),
        f"When row {row + 1} is held out, what value should fill its gap?",
        hours[fold != fold[row]].mean(),
        {
            "imputes-before-split": float(np.nanmean(hours)),
            "imputes-from-test": float(np.nanmean(hours[fold == fold[row]])),
            "fills-zero": 0,
        },
    )


def forecast(rng: Generator) -> Calculation:
    week, y = rng.permutation(np.arange(8) % 4 + 1), scores(rng, 8)
    listed = list(dict.fromkeys(week))
    require(listed[0] != 3, "some week is listed above the third")
    return Calculation(
        f"{MEAN_MODEL} From week 2 on, it is fitted afresh to all that is known when the week begins.",
        pd.DataFrame({"week": week, "y": y}),
        "What is its forecast for week 3?",
        y[week < 3].mean(),
        {
            "uses-future": y[week != 3].mean(),
            "includes-current": y[week <= 3].mean(),
            "never-refits": y[week == 1].mean(),
            "no-holdout": y.mean(),
            "row-order-as-time": y[np.isin(week, listed[: listed.index(3)])].mean(),
        },
    )


def aic_on_one_scale(rng: Generator) -> Calculation:
    y, aic = rng.integers(5, 90, 6), rng.integers(20, 150) / 10
    total = np.log(y).sum()
    return Calculation(
        f"A model for the natural logarithm of y was fitted to these rows. The software gives its AIC as {aic}.",
        pd.DataFrame({"row": range(1, 7), "y": y}),
        "What AIC should be compared with that of a model for y itself?",
        aic + 2 * total,
        {"no-jacobian": aic, "jacobian-sign": aic - 2 * total, "jacobian-half": aic + total},
        decimals=1,
    )


def brier_score(rng: Generator) -> Calculation:
    y = rng.permutation([0, 0, 1, 1, 1])
    miss = rng.choice([1, 2, 3, 4, 6, 7], 5) / 10
    held_out, fitted = np.abs(y - miss).round(1), np.abs(y - miss + rng.choice([0.05, 0.08], 5)).round(2)
    return Calculation(
        "A logistic regression gives each row a probability that y is 1.",
        pd.DataFrame({"y": y, "from a fit to all rows": fitted, "from a fit to the other folds": held_out}),
        "What is its cross-validated Brier score, the mean squared error of the probabilities?",
        np.mean((y - held_out) ** 2),
        {
            "no-holdout": np.mean((y - fitted) ** 2),
            "hard-labels": np.mean(y != (held_out > 0.5)),
            "flipped-class": np.mean((y - (1 - held_out)) ** 2),
        },
        decimals=3,
    )


CALCULATIONS = {
    1: error_on_test_rows,
    2: variance_inflation,
    4: interval_end,
    5: cross_validated_rmse,
    6: optimism_gap,
    8: memorizer_error,
    9: change_over_deals,
    12: held_out_prediction,
    13: filled_gap,
    16: forecast,
    17: aic_on_one_scale,
    20: brier_score,
}
