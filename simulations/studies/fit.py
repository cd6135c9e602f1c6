"""Lessons about one model's fit: optimism, the luck of a split, and collinearity."""

import math

from simulations.datasets import collinear, studyhabits, wide
from simulations.errors import StatisticsError
from simulations.studies.measuring import FRESH_ROWS, held_out_mse, matrices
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
from simulations.validation import Holdout, KFold
from simulations.validation.fitting import LeastSquares, mse

# With fewer training rows than this to spare, an error has no steady mean.
SPARE_ROWS = 8


@sampling(
    wide, "slope", n=(60, 15, MOST_ROWS), predictors=(30, 2, 200), signals=(3, 0, 199), noise_sd=noise(1.0)
)
def optimism(world: World) -> Study:
    n, real = world["n"], world["signals"]
    training_rows = n - math.ceil(n / 10)
    top = min(world["predictors"], training_rows - SPARE_ROWS)
    if real >= top:
        raise StatisticsError(f"signals must be below the size of the largest model, which here is {top}.")

    def errors_by_model_size(seeds: Seeds) -> Outcome:
        data = wide(seeds.data, **world)
        X, y = matrices(data)
        new_X, new_y = matrices(wide(seeds.fresh, **world | {"n": FRESH_ROWS}))
        [folds] = KFold(10, seeds.folds).split(data)
        outcome: Outcome = {}
        for size in up_to(top, (0, 1, real, top // 3, 2 * top // 3)):
            used = slice(size + 1)
            fit = LeastSquares(X[:, used], y)
            outcome[size] = {
                "training": mse(y, fit.fitted),
                "10-fold": held_out_mse(X[:, used], fit, folds),
                "true": mse(new_y, fit.predict(new_X[:, used])),
            }
        return outcome

    return Study(
        name="optimism",
        question="Why can a model that fits better predict worse?",
        method=(
            f"Ever larger models, of up to {top} predictors, are fitted to {n:,} rows of `wide`, where only the "
            f"first {real} matter. The true error is that of the same fit on fresh rows."
        ),
        setting="predictors",
        unit="mean squared error",
        replicate=errors_by_model_size,
        expectation=Expectation(
            f"The model with {top} predictors fits its own rows better than the one with {real}. "
            "How will its error on fresh rows compare?",
            of=(top, "true"),
            against=(real, "true"),
        ),
        effect=f"With {top} predictors the training error was lower than with {real}, and the true error higher",
        appears=lambda r: (r[top, "training"] < r[real, "training"]) & (r[top, "true"] > r[real, "true"]),
        why=(
            "Least squares uses every added column to follow the rows in hand, so the training error can only "
            "fall. A column that has no bearing on y can follow only their noise. Fresh rows have other noise, "
            "so there its coefficient just adds error, the more so the fewer rows there are for each coefficient. "
            f"Cross-validation sees this, and somewhat overstates it, because it trains on {training_rows:,} rows "
            f"and not {n:,}."
        ),
    )


@sampling(
    studyhabits, "study_slope", "gpa_slope", "correlation", n=(200, 40, MOST_ROWS), noise_sd=noise(8.95)
)
def one_split(world: World) -> Study:
    top, columns = world["n"], ["final", "study", "prior_gpa"]

    def errors_of_split_and_folds(seeds: Seeds) -> Outcome:
        students = studyhabits(seeds.data, **world)[columns]
        new_X, new_y = matrices(studyhabits(seeds.fresh, **world | {"n": 4 * FRESH_ROWS})[columns])
        outcome: Outcome = {}
        for n in (top // 4, top // 2, top):
            data = students.head(n)
            X, y = matrices(data)
            fit = LeastSquares(X, y)
            outcome[n] = {
                "one split": held_out_mse(X, fit, *Holdout(0.2, seeds.folds).split(data)),
                "10-fold": held_out_mse(X, fit, *KFold(10, seeds.folds).split(data)),
                "true": mse(new_y, fit.predict(new_X)),
            }
        return outcome

    return Study(
        name="one-split",
        question="How much luck is there in a single train/test split?",
        method=(
            "The error of `final ~ study + prior_gpa` on `studyhabits` is estimated from one 80/20 split and "
            "from 10 folds, and measured on fresh students."
        ),
        setting="rows",
        unit="mean squared error",
        replicate=errors_of_split_and_folds,
        expectation=Expectation(
            f"Both estimates change from one sample of {top:,} rows to the next. How will the spread (SD) of "
            "the single split's compare with that of 10 folds?",
            of=(top, "one split"),
            against=(top, "10-fold"),
            statistic="sd",
        ),
        effect=f"With {top:,} rows, the single split was further from the true error than 10 folds were",
        appears=lambda r: abs(r[top, "one split"] - r[top, "true"]) > abs(r[top, "10-fold"] - r[top, "true"]),
        why=(
            "Both are about right on average, so look at the bars and not the means. One split scores a fifth of "
            "the rows, and depends on whether those happen to be easy or hard. Ten folds score every row once. "
            "An average of five times as many errors has less than half the spread."
        ),
    )


@sampling(
    collinear,
    "exposure_slope",
    "confounder_slope",
    n=(100, 10, MOST_ROWS),
    correlation=(0.99, 0.01, 0.9999),
    noise_sd=noise(3.0),
)
def collinearity(world: World) -> Study:
    top, truth = world["correlation"], list(collinear.truth(**world).coefficients.values())

    def errors_of_slope_and_prediction(seeds: Seeds) -> Outcome:
        outcome: Outcome = {}
        for correlation in up_to(top, (0, 0.8, 0.95)):
            own = world | {"correlation": correlation}
            fit = LeastSquares(*matrices(collinear(seeds.data, **own)))
            new_X, _ = matrices(collinear(seeds.fresh, **own | {"n": FRESH_ROWS}))
            outcome[correlation] = {
                "slope": abs(fit.coefficients[1] - truth[1]),
                "predicted mean": math.sqrt(mse(new_X @ truth, fit.predict(new_X))),
            }
        return outcome

    return Study(
        name="collinearity",
        question="Can coefficients be unstable while predictions are not?",
        method=(
            f"The true model is fitted to {world['n']:,} rows of `collinear` as the exposure and the confounder "
            "grow more alike. The exposure's slope is compared with the true slope, and the predictions for fresh "
            "rows with their true means (root mean square). Each correlation reuses the same random draws."
        ),
        setting="correlation",
        unit="distance from the truth",
        replicate=errors_of_slope_and_prediction,
        expectation=Expectation(
            f"When two predictors have a correlation of {top:g}, how will the error of the predictions compare "
            "with that at a correlation of 0?",
            of=(top, "predicted mean"),
            against=(0, "predicted mean"),
        ),
        effect=(
            f"From correlation 0 to {top:g}, the slope's error at least doubled and the predictions' held steady"
        ),
        appears=lambda r: (
            (r[top, "slope"] > 2 * r[0, "slope"]) & (r[top, "predicted mean"] < 1.1 * r[0, "predicted mean"])
        ),
        why=(
            "When two predictors move together, the data show their joint effect well, but not how to divide it. "
            "If one slope comes out too high, the other comes out too low, and in a prediction the two errors "
            "cancel. That holds only for new rows in which the two still move together."
        ),
    )
