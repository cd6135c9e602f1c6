"""Put two AICs on one scale

AIC is `-2 * log-likelihood + 2 * (number of parameters)`: a reward for fit and a charge for size, with
lower better. It is neither a test nor the size of an effect. Like BIC and Mallows's Cp, which charge
differently, it can compare only models of the *same response* on the same rows.

A model for `log(y)` has a likelihood for `log(y)`, so its printed AIC cannot be set beside that of a
model for `y`. To turn a density for `log(y)` into one for `y`, multiply it by `1 / y`, the derivative of
the logarithm. Over all the rows, the log-likelihood therefore falls by `sum(log(y))`.

Write `comparable_aic(data, outcome, predictors)`. `outcome` names a positive column, and `predictors`
names one or more others. Both models have an intercept. Return, by name:

- `raw`: the AIC of the linear model for the outcome.
- `log`: the AIC of the linear model for its natural logarithm, as a likelihood for the outcome itself.

Use the full Gaussian likelihood, constants and all. Some software counts the variance as one more
parameter, and so prints 2 more. Either count is right, if you use it for both.

In Python, `data` is a DataFrame and `predictors` is a list. A statsmodels fit has the full Gaussian AIC
as `fit.aic`. Return a dict.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.authoring import Attempt, Case, Exercise, Frame, Number, Option, Record, require
from exercises.kit import plots
from exercises.kit.drawing import Draw
from exercises.kit.fits import aic, with_intercept
from simulations.datasets import skewed

HINTS = [
    'A formula can take the logarithm for you: `f"np.log({outcome}) ~ ..."`. The raw model\'s `.aic` needs no change.',
    "The log-likelihood of the second model falls by `np.log(data[outcome]).sum()`. What does that do to "
    "`-2 * log-likelihood`?",
    "Add `2 * np.log(data[outcome]).sum()` to the second fit's `.aic`.",
]


@dataclass(frozen=True)
class Count:
    note: str
    extra: int


COUNTS = [
    Count(
        "You count parameters without the variance. With it, as some software has it, both AICs are 2 higher.",
        0,
    ),
    Count(
        "You count the variance as a parameter. Without it, as some software has it, both AICs are 2 lower.",
        2,
    ),
]

# An MSE rounded to four decimals moves an AIC by a few hundredths.
exercise = Exercise(returns=Record(raw=Number(0.06, 0), log=Number(0.06, 0)))


@exercise.starter
def comparable_aic(data: Frame, outcome: str, predictors: list[str]) -> Any:
    """Return a dict with the AICs `raw` and `log`, both on the scale of the outcome."""


@exercise.reference
def changes_the_variable(data: Frame, outcome: str, predictors: list[str]) -> Any:
    import statsmodels.formula.api as smf

    terms = " + ".join(predictors)
    raw = smf.ols(f"{outcome} ~ {terms}", data).fit()
    logged = smf.ols(f"np.log({outcome}) ~ {terms}", data).fit()
    return {"raw": raw.aic, "log": logged.aic + 2 * np.log(data[outcome]).sum()}


@exercise.key(count=COUNTS)
def both(
    data: Frame, outcome: str, predictors: list[str], count: Count, sign: int = 1, times: int = 2
) -> Any:
    X, y = with_intercept(data[predictors].to_numpy()), data[outcome].to_numpy()
    return {
        "raw": aic(X, y) + count.extra,
        "log": aic(X, np.log(y)) + count.extra + sign * times * np.log(y).sum(),
    }


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    yield Case("rents", data=skewed(), outcome="rent", predictors=["area", "distance"])

    data, (y, x) = draw.table(15, 1)
    data[y] = np.exp(0.5 * (data[x] - data[x].mean()) + draw.rnorm(15, mean=-0.7)).round(4)
    yield Case("15 rows, most outcomes below 1", data=data, outcome=y, predictors=[x])

    data, (y, *predictors) = draw.table(34, 3, scrambled=True)
    data[y] += 60
    yield Case("three predictors, shuffled rows", data=data, outcome=y, predictors=predictors)


@exercise.mistake("no-jacobian", deep=True, count=COUNTS)
def takes_it_as_printed(data: Frame, outcome: str, predictors: list[str], count: Count) -> Any:
    """The second AIC is still on the scale of log(y)

    You give it as the software prints it. It then differs from the first mostly because logarithms have other
    units: measure the outcome in cents, and the gap would change.

    The log-likelihood falls by `sum(log(y))`, so add twice that to the AIC.
    """
    return both(data, outcome, predictors, count, times=0)


@exercise.mistake("jacobian-sign", count=COUNTS)
def subtracts(data: Frame, outcome: str, predictors: list[str], count: Count) -> Any:
    """The correction has the wrong sign

    It is the log-likelihood that falls by `sum(log(y))`. AIC holds the log-likelihood times *minus* two, so it
    moves the other way.

    Add `2 * sum(log(y))` to the AIC.
    """
    return both(data, outcome, predictors, count, sign=-1)


@exercise.mistake("jacobian-half", count=COUNTS)
def forgets_the_two(data: Frame, outcome: str, predictors: list[str], count: Count) -> Any:
    """The correction is half of what it should be

    `sum(log(y))` is the change in the log-likelihood, and AIC counts the log-likelihood twice.

    Add `2 * sum(log(y))` to the AIC.
    """
    return both(data, outcome, predictors, count, times=1)


@exercise.mistake("mixed-conventions", as_in_r=["raw", "log"])
def counts_two_ways(data: Frame, outcome: str, predictors: list[str], as_in_r: str) -> Any:
    """The two models have their parameters counted differently

    One of your AICs counts the variance as a parameter and the other does not. Either way is fine, but mixing
    them hands one model 2 points for nothing.

    Work both out the same way: both from `fit.aic`, or both from your own formula.
    """
    return {as_in_r: both(data, outcome, predictors, COUNTS[1])[as_in_r]}


@exercise.stakes
def the_gap(attempt: Attempt) -> str:
    theirs, right = (answer["raw"] - answer["log"] for answer in (attempt.answer, attempt.expected))
    return f"What counts is `raw` minus `log`: yours is {theirs:.2f}, and should be {right:.2f}."


def as_printed(attempt: Attempt) -> float:
    """The log model's AIC before the correction, in the student's own count."""
    return float(attempt.expected["log"] - 2 * np.log(attempt.case.data[attempt.case.outcome]).sum())


@exercise.lesson
def units_are_not_evidence(attempt: Attempt) -> str:
    raw, logged = attempt.answer["raw"], attempt.answer["log"]
    require(0 < raw - logged < (raw - as_printed(attempt)) / 10, "most of the printed gap is only units")
    return (
        f"For the rents, the printed AICs are {raw:.0f} and {as_printed(attempt):.0f}, a gap of "
        f"{raw - as_printed(attempt):.0f}. On one scale the log model still wins, but by {raw - logged:.1f}. All the "
        "rest was a change of units."
    )


@exercise.plot("AICs for the rents. Two AICs can be compared only if both are on the scale of rent.")
def three_aics(axes: plots.Axes, attempt: Attempt) -> None:
    values = {
        "your raw": attempt.answer["raw"],
        "your log": attempt.answer["log"],
        "log, as printed": as_printed(attempt),
    }
    plots.side_by_side(axes, "AIC", {"": values})


exercise.question(
    "As printed, the AIC of a model for log(rent) is far below that of a model for rent. After your "
    "correction the log model still has the lower AIC, but by much less. What can you conclude?",
    Option(
        "The log model is favoured, and the corrected gap is the evidence.",
        "Yes. Only likelihoods for the same response can be compared. The rest of the printed gap was a "
        "change of units.",
        right=True,
    ),
    Option(
        "The log model is favoured, and the printed gap says by how much.",
        "Measure the rents in cents, and the printed gap changes while the models stay the same. So it cannot "
        "be evidence.",
    ),
    Option(
        "The log model is significantly better, since its AIC is the lower.",
        "AIC ranks models by fit and size. It is not a test, and has no significance level.",
    ),
    Option(
        "The predictors have a larger effect on log(rent) than on the rent.",
        "AIC says nothing of the size of an effect. For that, look at the coefficients and their intervals.",
    ),
)
