"""Lessons about one model's fit: optimism, the luck of a split, and collinearity."""

import math

from simulations.datasets import collinear, studyhabits, wide
from simulations.studies.measuring import FRESH_ROWS, held_out_mse, matrices
from simulations.studies.study import Outcome, Seeds, Study
from simulations.validation import Holdout, KFold
from simulations.validation.fitting import LeastSquares, mse


def errors_by_model_size(seeds: Seeds) -> Outcome:
    data = wide(seeds.data, n=60, predictors=30)
    X, y = matrices(data)
    new_X, new_y = matrices(wide(seeds.fresh, n=FRESH_ROWS, predictors=30))
    [folds] = KFold(10, seeds.folds).split(data)
    outcome: Outcome = {}
    for size in (0, 1, 3, 10, 20, 30):
        used = slice(size + 1)
        fit = LeastSquares(X[:, used], y)
        outcome[size] = {
            "training": mse(y, fit.fitted),
            "10-fold": held_out_mse(X[:, used], fit, folds),
            "true": mse(new_y, fit.predict(new_X[:, used])),
        }
    return outcome


optimism = Study(
    name="optimism",
    question="Why can a model that fits better predict worse?",
    method=(
        "Ever larger models are fitted to 60 rows of `wide`, where only the first 3 predictors matter. "
        "The true error is that of the same fit on fresh rows. Cross-validation trains on 54 rows, "
        "so it overstates the error of the largest models."
    ),
    setting="predictors",
    unit="mean squared error",
    replicate=errors_by_model_size,
    effect="With 30 predictors the training error was lower than with 3, and the true error higher",
    appears=lambda r: (r[30, "training"] < r[3, "training"]) & (r[30, "true"] > r[3, "true"]),
)


def errors_of_split_and_folds(seeds: Seeds) -> Outcome:
    columns = ["final", "study", "prior_gpa"]
    students = studyhabits(seeds.data, n=200)[columns]
    new_X, new_y = matrices(studyhabits(seeds.fresh, n=4 * FRESH_ROWS)[columns])
    outcome: Outcome = {}
    for n in (50, 100, 200):
        data = students.head(n)
        X, y = matrices(data)
        fit = LeastSquares(X, y)
        outcome[n] = {
            "one split": held_out_mse(X, fit, *Holdout(0.2, seeds.folds).split(data)),
            "10-fold": held_out_mse(X, fit, *KFold(10, seeds.folds).split(data)),
            "true": mse(new_y, fit.predict(new_X)),
        }
    return outcome


one_split = Study(
    name="one-split",
    question="How much luck is there in a single train/test split?",
    method=(
        "The error of `final ~ study + prior_gpa` on `studyhabits` is estimated from one 80/20 split and "
        "from 10 folds, and measured on fresh students. Both estimates are about right on average: "
        "compare their spread."
    ),
    setting="rows",
    unit="mean squared error",
    replicate=errors_of_split_and_folds,
    effect="With 200 rows, the single split was further from the true error than 10 folds were",
    appears=lambda r: abs(r[200, "one split"] - r[200, "true"]) > abs(r[200, "10-fold"] - r[200, "true"]),
)


def errors_of_slope_and_prediction(seeds: Seeds) -> Outcome:
    truth = list(collinear.truth().coefficients.values())
    outcome: Outcome = {}
    for correlation in (0, 0.8, 0.95, 0.99):
        fit = LeastSquares(*matrices(collinear(seeds.data, correlation=correlation)))
        new_X, _ = matrices(collinear(seeds.fresh, n=FRESH_ROWS, correlation=correlation))
        outcome[correlation] = {
            "slope": abs(fit.coefficients[1] - truth[1]),
            "predicted mean": math.sqrt(mse(new_X @ truth, fit.predict(new_X))),
        }
    return outcome


collinearity = Study(
    name="collinearity",
    question="Can coefficients be unstable while predictions are not?",
    method=(
        "The true model is fitted to 100 rows of `collinear` as the exposure and the confounder grow more "
        "alike. The exposure's slope is compared with the true slope, and the predictions for fresh rows "
        "with their true means (root mean square). Each correlation reuses the same random draws."
    ),
    setting="correlation",
    unit="distance from the truth",
    replicate=errors_of_slope_and_prediction,
    effect="From correlation 0 to 0.99, the slope's error at least doubled and the predictions' held steady",
    appears=lambda r: (
        (r[0.99, "slope"] > 2 * r[0, "slope"]) & (r[0.99, "predicted mean"] < 1.1 * r[0, "predicted mean"])
    ),
)
