"""Choose predictors inside the fold

Among many candidates, some will be correlated with the outcome by chance. Pick those using all the rows,
and cross-validation will praise them, because the held-out rows helped to pick them. The search is part
of the fitting, so it has to be done afresh in every fold, on the training part alone.

Write `cv_with_screening(data, outcome, keep, fold)`. `outcome` names a column. Every other column is a
numeric candidate, and there may be more columns than rows. `keep` is how many of them to use, and `fold`
holds each row's fold label. For each fold:

1. In the training part, find the `keep` columns with the largest *absolute* correlation with the outcome.
2. Fit least squares, with an intercept, on those columns, and predict the held-out part.

Return the held-out predictions: one for each row of `data`, in the same order.

In Python, `data` is a DataFrame, and `fold` is a NumPy array whose labels need not start at 0. Return an
array, a list or a Series.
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
from exercises.kit import misconceptions, plots, probes, ranking
from exercises.kit.drawing import Draw, rearranged
from exercises.kit.fits import coefficients, correlations, rmse, stacked, with_intercept
from simulations.datasets import wide

HINTS = [
    "Everything that looks at the outcome goes inside the loop, and sees only `train = data[fold != j]`.",
    "`train.drop(columns=outcome).corrwith(train[outcome])` gives every candidate's correlation at once.",
    '`chosen = correlations.abs().nlargest(keep).index`. Then fit `f"{outcome} ~ " + " + ".join(chosen)` to '
    "`train`, and store its predictions in `prediction[fold == j]`.",
    """Here is the outline. Put something in place of each `___`.

```python
def cv_with_screening(data, outcome, keep, fold):
    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        train = ___
        correlations = ___.drop(columns=outcome).corrwith(___[outcome])
        chosen = ___.nlargest(keep).index
        fit = smf.ols(outcome + " ~ " + " + ".join(chosen), ___).fit()
        prediction[fold == j] = fit.predict(___)
    return prediction
```""",
]

exercise = Exercise(returns=PerRow("prediction", Number()), study="screening")
exercise.clue(probes.fold_labels)


@exercise.starter
def cv_with_screening(data: Frame, outcome: str, keep: int, fold: Array) -> Any:
    """Return each row's held-out prediction."""


@exercise.reference
def screens_in_each_fold(data: Frame, outcome: str, keep: int, fold: Array) -> Array:
    import statsmodels.formula.api as smf

    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        train, test = data[fold != j], data[fold == j]
        strength = train.drop(columns=outcome).corrwith(train[outcome]).abs()
        chosen = strength.nlargest(keep).index
        fit = smf.ols(f"{outcome} ~ {' + '.join(chosen)}", train).fit()
        prediction[fold == j] = fit.predict(test)
    return prediction


@exercise.key()
def screened_cv(
    data: Frame,
    outcome: str,
    keep: int,
    fold: Array,
    screen_on: str = "train",
    fit_to: str = "train",
    strength: ranking.Strength = ranking.absolute_r,
) -> Array:
    X, y = data.drop(columns=outcome).to_numpy(), data[outcome].to_numpy()
    prediction = np.zeros(len(y))
    for label in np.unique(fold):
        test = fold == label
        rows = {"train": ~test, "all": test | ~test}
        best = np.argsort(-strength(X[rows[screen_on]], y[rows[screen_on]]))[:keep]
        chosen = with_intercept(X[:, best])
        prediction[test] = chosen[test] @ coefficients(chosen[rows[fit_to]], y[rows[fit_to]])
    return prediction


def clear_case(name: str, data: Frame, outcome: str, keep: int, fold: Array) -> Case:
    X, y = data.drop(columns=outcome).to_numpy(), data[outcome].to_numpy()
    for label in np.unique(fold):
        strength = np.sort(abs(correlations(X[fold != label], y[fold != label])))
        require(strength[-keep] > strength[-keep - 1] + 0.002, "no near ties")
    return Case(name, data=data, outcome=outcome, keep=keep, fold=fold)


def errors(case: Case, prediction: Array) -> dict[str, float]:
    y = case.data[case.outcome].to_numpy()
    leaky = screened_cv(**case.arguments, screen_on="all")
    return {
        "screened\nbeforehand": rmse(y - leaky),
        "always\nthe mean": y.std(),
        "yours": rmse(y - prediction),
    }


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)

    def pure_noise() -> Case:
        data = wide(seed=draw.seed(), n=40, predictors=60, signals=0)
        case = clear_case("pure noise", data, "y", 5, draw.folds(40, 4, first=1))
        leaky, guessing, honest = errors(case, screened_cv(**case.arguments)).values()
        require(leaky < 0.9 * guessing < 0.9 * honest, "the leak finds a pattern in noise")
        return case

    def made_up(name: str, fold: Array, count: int, keep: int, scrambled: bool) -> Case:
        data, (y, *_) = draw.table(len(fold), count, scrambled=scrambled)
        data[y] += 2 * fold * scrambled  # So that a column of fold labels would be chosen, if one were added.
        data = rearranged(data, y, slice(None), strongest_first=scrambled)
        return clear_case(name, data, y, keep, fold)

    yield until_sound(pure_noise)
    yield until_sound(lambda: made_up("15 rows, keep one", draw.folds(15, 3), 3, 1, scrambled=False))
    uneven = draw.folds(70, 6, first=2, uneven=True)
    yield until_sound(lambda: made_up("keep three, shuffled rows", uneven, 11, 3, scrambled=True))


@exercise.mistake("screens-before-split", deep=True)
def screens_once(data: Frame, outcome: str, keep: int, fold: Array) -> Any:
    """The columns are chosen once, from all the rows

    The held-out rows helped to choose, so the chosen columns suit them too, and the error looks smaller than
    it will be on new cases. Refitting the coefficients in each fold does not undo that.

    Move the correlations into the loop, and work them out from `data[fold != j]` only.
    """
    return screened_cv(data, outcome, keep, fold, screen_on="all")


@exercise.mistake(misconceptions.SIGNED_CORRELATION)
def ranks_by_r(data: Frame, outcome: str, keep: int, fold: Array) -> Any:
    return screened_cv(data, outcome, keep, fold, strength=correlations)


@exercise.mistake(misconceptions.NO_HOLDOUT, screen_on=["all", "train"])
def fits_all_rows(data: Frame, outcome: str, keep: int, fold: Array, screen_on: str) -> Any:
    return screened_cv(data, outcome, keep, fold, screen_on, fit_to="all")


@exercise.mistake(misconceptions.ROW_ORDER, fits=misconceptions.same_values_reordered)
def stacks_folds(data: Frame, outcome: str, keep: int, fold: Array) -> Any:
    return stacked(screened_cv(data, outcome, keep, fold), fold)


@exercise.also_wrong(strength=ranking.CARELESS)
def ranks_otherwise(data: Frame, outcome: str, keep: int, fold: Array, strength: ranking.Strength) -> Any:
    return screened_cv(data, outcome, keep, fold, strength=strength)


@exercise.clue
def leaks(attempt: Attempt) -> str | None:
    return probes.leak(attempt, attempt.case.outcome, attempt.case.fold == attempt.case.fold[0])


@exercise.stakes
def their_error(attempt: Attempt) -> str:
    y = attempt.case.data[attempt.case.outcome].to_numpy()
    theirs, honest = (rmse(y - answer["prediction"]) for answer in (attempt.answer, attempt.expected))
    return f"Your predictions have an RMSE of {theirs:.2f}, and the right ones {honest:.2f}."


@exercise.lesson
def noise_cannot_be_predicted(attempt: Attempt) -> str:
    leaky, guessing, theirs = errors(attempt.case, attempt.answer["prediction"]).values()
    require(leaky < guessing < theirs, "only the leak beats guessing")
    return (
        f"The first case is 60 columns of pure noise. Your RMSE, {theirs:.2f}, is worse than the {guessing:.2f} of "
        f"always guessing the mean, as it should be. Screening before the split reports {leaky:.2f}, and so "
        "finds a pattern where there is none."
    )


@exercise.plot("Errors on pure noise. Nothing honest can be expected to beat guessing the mean.")
def three_errors(axes: plots.Axes, attempt: Attempt) -> None:
    plots.side_by_side(axes, "RMSE", {"": errors(attempt.case, attempt.answer["prediction"])})


exercise.question(
    "On 60 columns of pure noise, you chose the best five inside each fold, and your cross-validated RMSE is "
    "worse than that of always guessing the mean. Choosing the five before the split beats guessing. Which "
    "should you report?",
    Option(
        "Mine: the other lets the held-out rows help to choose the columns.",
        "Yes. Noise cannot be predicted, so chance slopes only add error. The smaller figure would not hold "
        "on new rows.",
        right=True,
    ),
    Option(
        "The other: a right method could never do worse than guessing does.",
        "It can. Slopes that are fitted to noise add error of their own, and an honest estimate shows that.",
    ),
    Option(
        "The other: it refits the slopes in every fold, so nothing can leak.",
        "The columns were chosen because they suit all the rows, the held-out ones too. Refitting their "
        "slopes does not undo that.",
    ),
    Option(
        "The other: it uses more rows to find the columns that really matter.",
        "No column matters here. With every row in the search, none is left over to show that the finds are "
        "chance.",
    ),
)
