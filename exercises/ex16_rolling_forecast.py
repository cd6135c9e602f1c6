"""Forecast from the past alone

Folds should copy the way the model will be used. A forecaster has only the past, but random folds hand
the model rows from after the ones it predicts. When things drift, that makes the error look far too
small, and no number of rows makes up for it. So test on *later* periods.

Write `rolling_forecast(data, formula, time, warmup)`. The column named by `time` holds each row's period,
a whole number. A period has several rows, the numbers may have gaps, and the rows may be in any order.

- Rows of the `warmup` earliest periods get a missing value, for there is too little to learn from yet.
- Each later period is predicted from a new fit of `formula` to all the strictly earlier periods.

Return one value for each row of `data`, in the same order.

In Python, `data` is a DataFrame. `smf.ols(formula, train).fit().predict(test)` fits and predicts. Return
an array, a list or a Series, with `np.nan` for the rows of the warm-up.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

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
from exercises.kit.fits import coefficients, cv_errors, matrices, observed, outcome_of, rmse, stacked
from simulations.datasets import timeseries

HINTS = [
    "List the periods in order with `np.unique(data[time])`, which sorts them. `data[time].unique()` does not.",
    "Start from `np.full(len(data), np.nan)`, and loop over the sorted periods from place `warmup` on.",
    "With `period = data[time].to_numpy()`, fit to `data[period < now]` and store the predictions for "
    "`data[period == now]` in `prediction[period == now]`.",
    """Here is the outline. Put something in place of each `___`.

```python
def rolling_forecast(data, formula, time, warmup):
    period = data[time].to_numpy()
    prediction = np.full(len(data), ___)
    for now in np.unique(period)[___:]:
        fit = smf.ols(formula, data[___]).fit()
        prediction[period == now] = fit.predict(data[___])
    return prediction
```""",
]

exercise = Exercise(returns=PerRow("prediction", Number()), study="forward-folds")


@exercise.starter
def rolling_forecast(data: Frame, formula: str, time: str, warmup: int) -> Any:
    """Return each row's forecast from the earlier periods, or NaN during the warm-up."""


@exercise.reference
def refits_each_period(data: Frame, formula: str, time: str, warmup: int) -> Array:
    import statsmodels.formula.api as smf

    period = data[time].to_numpy()
    prediction = np.full(len(data), np.nan)
    for now in np.unique(period)[warmup:]:
        fit = smf.ols(formula, data[period < now]).fit()
        prediction[period == now] = fit.predict(data[period == now])
    return prediction


@exercise.key()
def rolling(
    data: Frame,
    formula: str,
    time: str,
    warmup: int,
    train: Callable[..., Array] = np.less,
    sorts: str = "both",
) -> Array:
    """Each period is predicted from the rows for which `train(period, now)` is true.

    `sorts` says where the periods go by their values, and not as they come: "both", "training" or "neither".
    """
    X, y = matrices(formula, data)
    period = pd.factorize(data[time], sort=sorts != "neither")[0]
    prediction = np.full(len(y), np.nan)
    for now in (np.unique(period) if sorts == "both" else pd.unique(period))[warmup:]:
        rows = train(period, now)
        prediction[period == now] = X[period == now] @ coefficients(X[rows], y[rows])
    return prediction


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    sales = timeseries(n=96, periods=16, drift=2)
    yield Case("weekly sales", data=sales, formula="sales ~ price + adverts", time="period", warmup=4)

    def unsorted(name: str, time: str, periods: list[int], count: int, warmup: int, scrambled: bool) -> Case:
        period = draw.sample(np.repeat(periods, count + 2 + draw.sample(3, len(periods), replace=True)))
        # The earliest period leads, so that even code which trusts the row order has something to fit.
        period = np.roll(period, -int(period.argmin()))
        data, (y, *predictors) = draw.table(len(period), count, scrambled=scrambled)
        data[time] = period
        data[y] += 2 * np.searchsorted(periods, period)
        require(set(pd.unique(period)[:warmup]) != set(periods[:warmup]), "the row order misleads")
        return Case(name, data=data, formula=f"{y} ~ {' + '.join(predictors)}", time=time, warmup=warmup)

    yield until_sound(lambda: unsorted("rows out of order", "day", [3, 8, 9, 12, 20], 1, 2, scrambled=False))
    years = [1998, 2000, 2001, 2005, 2006, 2010, 2011]
    yield until_sound(lambda: unsorted("years with gaps, shuffled rows", "year", years, 2, 3, scrambled=True))


@exercise.mistake("uses-future", deep=True, warms_up=[True, False])
def leaves_one_period_out(data: Frame, formula: str, time: str, warmup: int, warms_up: bool) -> Any:
    """The fits learn from the future

    Each period is predicted from all the other periods, later ones included. Filling in between a known past
    and a known future is much easier than forecasting.

    Train on `data[time] < now`, where you have `!=`.
    """
    return rolling(data, formula, time, warmup * warms_up, np.not_equal)


@exercise.mistake("includes-current", deep=True)
def trains_up_to_now(data: Frame, formula: str, time: str, warmup: int) -> Any:
    """The period being predicted is in the training rows

    When a forecast is made, that period has not happened yet. Its outcomes cannot be among those that the
    model learns from.

    Train on `data[time] < now`, with `<` and not `<=`.
    """
    return rolling(data, formula, time, warmup, np.less_equal)


@exercise.mistake("row-order-as-time", sorts=["neither", "training"])
def trusts_the_row_order(data: Frame, formula: str, time: str, warmup: int, sorts: str) -> Any:
    """Periods are taken in the order of the rows

    You take the periods as they first appear. That works in a table that is sorted by time, but in any other
    you take later periods for earlier ones.

    Sort the periods: `np.unique(data[time])` or `sorted(data[time].unique())`. By itself, `.unique()` does
    not sort.
    """
    return rolling(data, formula, time, warmup, sorts=sorts)


@exercise.mistake("never-refits")
def fits_the_warmup_once(data: Frame, formula: str, time: str, warmup: int) -> Any:
    """The model is fitted once, to the warm-up

    The later forecasts ignore all that has happened since, and so tend to come out worse than those of a
    forecaster who keeps up.

    Move the fit into the loop, so that each period is predicted from everything before it.
    """
    return rolling(data, formula, time, warmup, lambda period, _: period < warmup)


@exercise.mistake(misconceptions.NO_HOLDOUT, warms_up=[True, False])
def fits_all_rows(data: Frame, formula: str, time: str, warmup: int, warms_up: bool) -> Any:
    return rolling(data, formula, time, warmup * warms_up, lambda period, _: np.ones(len(period), dtype=bool))


@exercise.mistake(misconceptions.ROW_ORDER, fits=misconceptions.same_values_reordered)
def stacks_periods(data: Frame, formula: str, time: str, warmup: int) -> Any:
    return stacked(rolling(data, formula, time, warmup), data[time].to_numpy())


@exercise.clue
def misplaces_the_warmup(attempt: Attempt) -> str | None:
    theirs, right = (np.isnan(answer["prediction"]).sum() for answer in (attempt.answer, attempt.expected))
    if theirs == right:
        return None
    return f"A clue: {theirs} of your values are missing, and the warm-up has {right} rows."


@exercise.clue
def leaks(attempt: Attempt) -> str | None:
    period = attempt.case.data[attempt.case.time].to_numpy()
    return probes.leak(attempt, outcome_of(attempt.case.formula), period == period.max())


@exercise.lesson
def the_future_is_harder(attempt: Attempt) -> str:
    case = attempt.case
    errors = observed(case.formula, case.data) - attempt.answer["prediction"]
    later = ~np.isnan(errors)
    shuffled = rmse(cv_errors(case.formula, case.data, course_folds(len(errors)))[later])
    require(shuffled < 0.8 * rmse(errors[later]), "random folds understate the error")
    return (
        f"Your forecasts of weekly sales have an RMSE of {rmse(errors[later]):.1f}. For the same rows, random folds "
        f"report {shuffled:.1f}. Sales drift upwards, and random folds let the model see where they were heading."
    )


@exercise.plot(
    "Weekly sales and your forecasts. When sales drift, a model of the past alone must lag behind."
)
def over_time(axes: plots.Axes, attempt: Attempt) -> None:
    data = attempt.case.data
    plots.points(axes, data["period"], data["sales"], label="observed")
    plots.points(axes, data["period"], attempt.answer["prediction"], 1, "your forecast")
    axes.set(xlabel="Week", ylabel="Sales")


exercise.question(
    "Weekly sales drift upwards. Your forecasts, each from earlier weeks alone, have a much larger RMSE than "
    "random folds give for the same rows. Which figure says how next week's forecast will do?",
    Option(
        "That of random folds, since a shuffle makes any test a fair one.",
        "A shuffle is fair only if new cases are like a random draw from the old. Next week lies beyond all "
        "of them.",
    ),
    Option(
        "That of random folds, since each of their fits has more rows.",
        "Many of those rows come from later weeks, which no forecaster will have. That is what flatters the "
        "error.",
    ),
    Option(
        "Mine, since next week's forecast will have only the past too.",
        "Yes. A validation should copy the way that the model will be used.",
        right=True,
    ),
    Option(
        "Either, since the two would agree with more rows in each week.",
        "More rows in each week do not bring the future any nearer. Random folds would still see where the "
        "sales were heading.",
    ),
)
