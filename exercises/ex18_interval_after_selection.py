"""An interval after a search

A 95% interval keeps its promise for a model that was chosen beforehand. Search many columns for the
strongest, and you have picked the one whose noise ran furthest your way, so its usual interval is far
too often clear of zero. Cross-validating the predictions does not mend that. Splitting the rows does:
explore with some, and estimate with the others.

Write `interval_after_selection(data, outcome, explore)`. `outcome` names a column, and every other column
is a numeric candidate. `explore` says of each row whether it is for exploring.

1. On the `explore` rows, choose the column with the largest absolute correlation with the outcome.
2. On the *other* rows, regress the outcome on that one column, with an intercept.

Return, by name, `chosen` (the column's name), and `ci_low` and `ci_high`: the 95% t interval of its
slope.

In Python, `data` is a DataFrame, and `explore` is a NumPy array of `True` and `False`. `fit.conf_int()`
has a fit's intervals. Return a dict.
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
    Name,
    Number,
    Option,
    Record,
    require,
    until_sound,
)
from exercises.kit import fits, misconceptions, plots, ranking
from exercises.kit.drawing import Draw, rearranged
from exercises.kit.fits import correlations, with_intercept
from simulations.datasets import wide

HINTS = [
    "`data[explore]` is for choosing and `data[~explore]` for estimating. No row does both jobs.",
    "`part.drop(columns=outcome).corrwith(part[outcome]).abs().idxmax()` is the name of the strongest column.",
    'Fit `f"{outcome} ~ {chosen}"` to `data[~explore]`, and take `low, high = fit.conf_int().loc[chosen]`.',
]

exercise = Exercise(
    returns=Record(chosen=Name(), ci_low=Number(), ci_high=Number()), practice_seed=12, study="coverage"
)


@exercise.starter
def interval_after_selection(data: Frame, outcome: str, explore: Array) -> Any:
    """Return a dict with the `chosen` column, and `ci_low` and `ci_high` for its slope."""


@exercise.reference
def explores_then_estimates(data: Frame, outcome: str, explore: Array) -> Any:
    import statsmodels.formula.api as smf

    first, second = data[explore], data[~explore]
    chosen = first.drop(columns=outcome).corrwith(first[outcome]).abs().idxmax()
    low, high = smf.ols(f"{outcome} ~ {chosen}", second).fit().conf_int().loc[chosen]
    return {"chosen": chosen, "ci_low": low, "ci_high": high}


@exercise.key()
def interval(
    data: Frame,
    outcome: str,
    explore: Array,
    choose_on: str = "explore",
    estimate_on: str = "others",
    strength: ranking.Strength = ranking.absolute_r,
    multiplier: float | None = None,
) -> dict[str, Any]:
    candidates, y = data.drop(columns=outcome), data[outcome].to_numpy()
    X, rows = candidates.to_numpy(), {"explore": explore, "others": ~explore, "all": explore | ~explore}
    first, second = rows[choose_on], rows[estimate_on]
    best = int(np.argmax(strength(X[first], y[first])))
    slope, se = fits.slope_and_se(with_intercept(X[second, best]), y[second], 1)
    margin = se * (multiplier or fits.t_quantile(second.sum() - 2))
    return {"chosen": candidates.columns[best], "ci_low": slope - margin, "ci_high": slope + margin}


def covers_zero(answer: dict[str, Any]) -> bool:
    return bool(answer["ci_low"] < 0 < answer["ci_high"])


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)

    def clear_case(name: str, data: Frame, outcome: str, explore: Array) -> Case:
        X, y = data.drop(columns=outcome).to_numpy(), data[outcome].to_numpy()
        second, first = np.sort(ranking.absolute_r(X[explore], y[explore]))[-2:]
        require(first > second + 0.01, "one column is clearly the strongest")
        return Case(name, data=data, outcome=outcome, explore=explore)

    def pure_noise() -> Case:
        data = wide(seed=draw.seed(), n=60, predictors=40, signals=0, noise_sd=4)
        case = clear_case("pure noise", data, "y", draw.sample(np.arange(60) < 30))
        right, reused = interval(**case.arguments), both_on_all(**case.arguments)
        require(covers_zero(right) and not covers_zero(reused), "only reusing the rows finds an effect")
        by_ranks = ranks_otherwise(**case.arguments, strength=ranking.rank_correlation)
        rivals = {answer["chosen"] for answer in (reused, by_ranks, chooses_on_the_others(**case.arguments))}
        require(len(rivals - {right["chosen"]}) == 3, "each way of choosing finds another column")
        signed = {
            interval(**case.arguments, choose_on=rows, strength=correlations)["chosen"]
            for rows in ["explore", "all"]
        }
        require(len(signed) == 2, "the rows matter to a choice by r too")
        return case

    def made_up(name: str, n: int, count: int, exploring: int, scrambled: bool) -> Case:
        data, (y, *_) = draw.table(n, count, scrambled=scrambled)
        explore = draw.sample(np.arange(n) < exploring)
        case = clear_case(name, rearranged(data, y, explore, strongest_first=scrambled), y, explore)
        is_positive = interval(**case.arguments) == ranks_by_r(**case.arguments)
        require(is_positive == scrambled, "the strongest is negative in one case, and positive in another")
        return case

    yield until_sound(pure_noise)
    yield until_sound(lambda: made_up("16 rows", 16, 2, 9, scrambled=False))
    yield until_sound(lambda: made_up("shuffled rows", 50, 7, 20, scrambled=True))


@exercise.mistake("same-rows", deep=True)
def both_on_all(data: Frame, outcome: str, explore: Array) -> Any:
    """All the rows are used for both steps

    The luck that made this column win is also in its estimate, so the interval sits too far from zero. With
    enough candidates, one of them looks significant even in pure noise.

    Choose on `data[explore]`, and fit to `data[~explore]`.
    """
    return interval(data, outcome, explore, choose_on="all", estimate_on="all")


@exercise.mistake("estimates-on-explore", deep=True)
def reuses_the_first_part(data: Frame, outcome: str, explore: Array) -> Any:
    """The interval comes from the rows that made the choice

    The column won on these rows because its slope looked large on them. Measuring it there again only repeats
    that luck.

    Fit to the other rows, `data[~explore]`.
    """
    return interval(data, outcome, explore, estimate_on="explore")


@exercise.mistake("estimates-on-all", deep=True)
def estimates_on_everything(data: Frame, outcome: str, explore: Array) -> Any:
    """The interval uses the exploring rows too

    The rows that made the choice are let back in, and bring their luck with them. The interval is narrower,
    and off centre.

    Fit to `data[~explore]` only.
    """
    return interval(data, outcome, explore, estimate_on="all")


@exercise.mistake("selects-on-all", deep=True)
def chooses_on_everything(data: Frame, outcome: str, explore: Array) -> Any:
    """The choice looks at all the rows

    The rows kept for estimating have helped to choose the column, so they are no longer a fresh test of it.

    Work out the correlations from `data[explore]` only.
    """
    return interval(data, outcome, explore, choose_on="all")


@exercise.mistake(misconceptions.SIGNED_CORRELATION)
def ranks_by_r(data: Frame, outcome: str, explore: Array) -> Any:
    return interval(data, outcome, explore, strength=correlations)


@exercise.mistake(misconceptions.NORMAL_QUANTILE)
def uses_z(data: Frame, outcome: str, explore: Array) -> Any:
    return interval(data, outcome, explore, multiplier=1.96)


@exercise.also_wrong(strength=ranking.CARELESS)
def ranks_otherwise(data: Frame, outcome: str, explore: Array, strength: ranking.Strength) -> Any:
    return interval(data, outcome, explore, strength=strength)


@exercise.also_wrong()
def chooses_on_the_others(data: Frame, outcome: str, explore: Array) -> Any:
    return interval(data, outcome, explore, choose_on="others")


def span(answer: dict[str, Any]) -> tuple[float, float]:
    return answer["ci_low"], answer["ci_high"]


@exercise.lesson
def a_search_finds_something(attempt: Attempt) -> str:
    reused = both_on_all(**attempt.case.arguments)
    require(covers_zero(attempt.answer) and not covers_zero(reused), "only reusing the rows finds an effect")
    return (
        "The first case is 40 columns of pure noise, so every true slope is zero. Choosing and estimating on the "
        "same rows gives {:.2f} to {:.2f}, a false discovery. Your interval, {:.2f} to {:.2f}, holds the truth."
    ).format(*span(reused), *span(attempt.answer))


@exercise.plot("Intervals for the strongest of 40 columns of noise. The true slope is the dashed line.")
def two_intervals(axes: plots.Axes, attempt: Attempt) -> None:
    reused = both_on_all(**attempt.case.arguments)
    plots.intervals(axes, "Slope", {"same rows for both steps": span(reused), "yours": span(attempt.answer)})


exercise.question(
    "You chose the strongest of 40 columns of pure noise on half of the rows, and your 95% interval from the "
    "other half includes zero. Choosing and estimating on all the rows gives an interval that excludes zero. "
    "Why trust yours?",
    Option(
        "I should not: the other has twice the rows, so it is more reliable.",
        "More rows make it narrower, but it sits around a slope that was picked for being large. Every true "
        "slope here is zero.",
    ),
    Option(
        "I should not: any 95% interval is right 95 times in a hundred.",
        "That promise is for a model that was chosen beforehand. The strongest of 40 noise columns excludes "
        "zero most of the time.",
    ),
    Option(
        "An interval that includes zero proves that the true slope is zero.",
        "It shows only that zero is among the slopes that these rows allow. Here we know the truth because "
        "the data are simulated.",
    ),
    Option(
        "My rows for estimating had no say in which column was chosen.",
        "Yes. To those rows the model was chosen beforehand, so the interval keeps its promise.",
        right=True,
    ),
)
