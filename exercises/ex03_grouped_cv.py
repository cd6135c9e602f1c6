"""Keep each subject in one fold

Cross-validation deals the data into groups, called *folds*, and predicts each from a fit to the others.
When each person is measured several times, their rows are alike. Deal the *rows* into folds, and the
model meets every person in training before it is asked to predict them. The error then tells you
about people it knows, and the question is usually about new ones.

Write `grouped_cv(data, formula, group, k, seed)`. The column named by `group` says which subject each row
belongs to. Subjects have unequal numbers of rows, which need not lie together.

1. Deal the *subjects* at random into `k` folds, whose numbers of subjects differ by at most one.
   The same `seed` must give the same folds, and another seed other folds.
2. For each fold, fit `formula` by least squares to the other folds and predict the fold's rows.

Return a table with a row for each row of `data`, in the same order, and the columns `fold` (any `k`
labels) and `prediction`.

In Python, `data` and the result are DataFrames. The table's index may be shuffled or have gaps.
`smf.ols(formula, train).fit().predict(test)` fits and predicts. Your `assign_folds` from exercise 11 can
deal the subjects: put `from exercise_11 import assign_folds` at the top of your file.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import (
    Array,
    Attempt,
    Case,
    Exercise,
    Frame,
    Label,
    Number,
    Option,
    PerRowTable,
    require,
)
from exercises.kit import dealing, misconceptions, plots, probes, subjects
from exercises.kit.drawing import COURSE_SEED, Draw
from exercises.kit.fits import cv_errors, held_out, matrices, observed, outcome_of, rmse, stacked
from exercises.kit.subjects import MANY, deal
from simulations.datasets import GROUPED_MODEL, grouped

HINTS = [
    "Shuffle the list of subjects, not the rows. `data[group].unique()` lists each subject once.",
    "After `rng.permutation`, give the subject at place `i` the fold `i % k`. Keep that in a dict, and "
    "`data[group].map(that_dict)` gives every row its subject's fold.",
    "Start with `prediction = np.zeros(len(data))`. For each `j` in `range(k)`, fit to `data[fold != j]` and "
    "set `prediction[fold == j]` to that fit's predictions for `data[fold == j]`.",
    """Here is the outline. Put something in place of each `___`.

```python
def grouped_cv(data, formula, group, k, seed):
    rng = np.random.default_rng(___)
    shuffled = rng.permutation(___.unique().tolist())
    fold_of = {subject: ___ for place, subject in enumerate(shuffled)}
    fold = data[group].map(fold_of).to_numpy()
    prediction = np.zeros(len(data))
    for j in range(k):
        fit = smf.ols(formula, ___).fit()
        prediction[fold == j] = fit.predict(___)
    return pd.DataFrame({"fold": fold, "prediction": prediction}, index=data.index)
```""",
]

exercise = Exercise(returns=PerRowTable(fold=Label(), prediction=Number()), study="grouped-folds")


@exercise.starter
def grouped_cv(data: Frame, formula: str, group: str, k: int, seed: int) -> Any:
    """Return a DataFrame with each row's `fold` and its held-out `prediction`."""


@exercise.reference
def deals_subjects(data: Frame, formula: str, group: str, k: int, seed: int) -> Frame:
    import statsmodels.formula.api as smf

    rng = np.random.default_rng(seed)
    shuffled = rng.permutation(data[group].unique().tolist())
    fold_of = {subject: place % k for place, subject in enumerate(shuffled)}
    fold = data[group].map(fold_of).to_numpy()

    prediction = np.zeros(len(data))
    for j in range(k):
        fit = smf.ols(formula, data[fold != j]).fit()
        prediction[fold == j] = fit.predict(data[fold == j])
    return pd.DataFrame({"fold": fold, "prediction": prediction}, index=data.index)


@exercise.key()
def on_their_folds(
    data: Frame, formula: str, group: str, k: int, seed: int, fold: Array | None, fit_to: str = "other folds"
) -> Any:
    fold = deal(data[group], k, seed) if fold is None else fold
    return {"fold": fold, "prediction": held_out(*matrices(formula, data), fold, fit_to)}


@exercise.example("grouped", grouped)
def quizzes(data: Frame) -> Case:
    return Case("repeated quizzes", data=data, formula=GROUPED_MODEL, group="subject", k=5, seed=COURSE_SEED)


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    data, (y, x) = draw.table(28, 1)
    data["patient"] = 100 + 7 * subjects.of_rows(draw, 11, 28)
    yield Case("11 patients", data=data, formula=f"{y} ~ {x}", group="patient", k=3, seed=draw.seed())

    data, (y, x, z, kind) = draw.table(200, 2, text=True, scrambled=True)
    data.insert(0, "site_id", [f"site {number:02}" for number in subjects.of_rows(draw, 90, 200)])
    yield Case(MANY, data=data, formula=f"{y} ~ {kind} + {z} + {x} + I({x}**2)", group="site_id", k=4, seed=0)


exercise.check("Each subject stays in one fold")(subjects.split)
exercise.check("There are `k` folds", weight=0.25)(subjects.miscounted)
exercise.check("The folds are even", weight=0.25)(subjects.uneven)
exercise.check("The same seed gives the same folds", on=MANY, weight=0.25)(subjects.irreproducible)
exercise.check("Another seed shuffles the subjects anew", on=MANY, weight=0.25)(subjects.unshuffled)


@exercise.mistake(misconceptions.ROW_ORDER, fits=lambda attempt: subjects.is_stacked(attempt, on_their_folds))
def stacks_both_columns(data: Frame, formula: str, group: str, k: int, seed: int, fold: Array) -> Any:
    right = on_their_folds(data, formula, group, k, seed, fold)
    return {name: stacked(column, fold) for name, column in right.items()}


@exercise.mistake(misconceptions.ROW_ORDER, fits=misconceptions.same_values_reordered)
def stacks_predictions(data: Frame, formula: str, group: str, k: int, seed: int, fold: Array) -> Any:
    return {"prediction": stacked(on_their_folds(data, formula, group, k, seed, fold)["prediction"], fold)}


@exercise.mistake("row-wise-folds", deep=True, shown_by=subjects.split, fits=subjects.deals_rows)
def deals_rows(data: Frame, formula: str, group: str, k: int, seed: int) -> Any:
    """A subject sits in two folds

    When that subject is held out, the model has already learnt from their other rows. It is recognising people,
    and it will not be able to do that for someone new.

    Deal the subjects, `data[group].unique()`, into folds. Then give every row the fold of its subject.
    """
    return {"fold": Draw(seed).folds(len(data), k)}


@exercise.mistake(misconceptions.WRONG_FOLD_COUNT, shown_by=subjects.miscounted, extra=[-1, 1])
def miscounts(data: Frame, formula: str, group: str, k: int, seed: int, extra: int) -> Any:
    return {"fold": deal(data[group], k + extra, seed)}


@exercise.mistake(misconceptions.UNBALANCED_FOLDS, shown_by=subjects.uneven)
def leftovers_go_last(data: Frame, formula: str, group: str, k: int, seed: int) -> Any:
    count = data[group].nunique()
    return {"fold": np.minimum(deal(data[group], count, seed) // (count // k), k - 1)}


@exercise.mistake(misconceptions.NO_HOLDOUT)
def fits_all_rows(data: Frame, formula: str, group: str, k: int, seed: int, fold: Array) -> Any:
    return on_their_folds(data, formula, group, k, seed, fold, "all rows")


@exercise.mistake(misconceptions.TRAINS_ON_FOLD)
def fits_the_fold(data: Frame, formula: str, group: str, k: int, seed: int, fold: Array) -> Any:
    return on_their_folds(data, formula, group, k, seed, fold, "the fold")


@exercise.mistake(misconceptions.NOT_REPRODUCIBLE, shown_by=subjects.irreproducible)
def unseeded(data: Frame, formula: str, group: str, k: int, seed: int) -> Any:
    return {"fold": deal(data[group], k, dealing.fresh_seed())}


@exercise.mistake(
    misconceptions.IGNORES_SEED,
    shown_by=subjects.unshuffled,
    fits=subjects.have_no_shuffle,
    rotates=[False, True],
)
def keeps_blocks(data: Frame, formula: str, group: str, k: int, seed: int, rotates: bool) -> Any:
    codes, count = pd.factorize(data[group])[0], data[group].nunique()
    return {"fold": (codes + seed * rotates) % count * k // count}


@exercise.clue
def leaks(attempt: Attempt) -> str | None:
    fold = attempt.answer["fold"]
    return probes.leak(attempt, outcome_of(attempt.case.formula), fold == fold[0])


def their_rmse(attempt: Attempt) -> float:
    return rmse(observed(attempt.case.formula, attempt.case.data) - attempt.answer["prediction"])


def rmse_when_dealing(units: Any, case: Case) -> float:
    return rmse(cv_errors(case.formula, case.data, deal(units, case.k, case.seed)))


@exercise.stakes
def understatement(attempt: Attempt) -> str:
    case, theirs = attempt.case, their_rmse(attempt)
    if subjects.split(attempt):
        honest = rmse_when_dealing(case.data[case.group], case)
    else:
        honest = rmse(observed(case.formula, case.data) - attempt.expected["prediction"])
    if not theirs < 0.99 * honest:
        return ""
    return (
        f"Your predictions have an RMSE of {theirs:.2f}. With whole subjects held out it is {honest:.2f}, "
        f"so the error looks {1 - theirs / honest:.0%} too small."
    )


@exercise.lesson
def new_subjects_are_harder(attempt: Attempt) -> str:
    by_subject, by_row = (
        their_rmse(attempt),
        rmse_when_dealing(np.arange(len(attempt.case.data)), attempt.case),
    )
    require(by_row < 0.95 * by_subject, "row-wise folds understate the error")
    return (
        f"On the quiz data your folds give an RMSE of {by_subject:.2f} points. Folds dealt row by row give "
        f"{by_row:.2f}, which is {1 - by_row / by_subject:.0%} too small. Traits such as age and sleep act like a "
        "fingerprint: with a subject's other rows in training, the fit recognises the subject."
    )


@exercise.plot("Your fold column, by subject. A cross marks a subject that it shows in more than one fold.")
def subjects_by_fold(axes: plots.Axes, attempt: Attempt) -> None:
    subject = pd.factorize(attempt.case.data[attempt.case.group])[0] + 1
    fold, labels = pd.factorize(attempt.answer["fold"], sort=True)
    split = pd.Series(fold).groupby(subject).transform("nunique").to_numpy() > 1
    plots.points(axes, subject[~split], fold[~split], label="in one fold", markersize=6)
    plots.points(axes, subject[split], fold[split], 1, label="split", marker="x", markersize=6)
    axes.set_yticks(range(len(labels[:12])), [label[:6] for label in labels[:12]])
    axes.set(xlabel="Subject", ylabel="Your fold")


@exercise.plot("Your predictions against the observed scores. On the dashed line they would be exact.")
def against_observed(axes: plots.Axes, attempt: Attempt) -> None:
    plots.against_observed(
        axes, observed(attempt.case.formula, attempt.case.data), {"": attempt.answer["prediction"]}
    )


exercise.question(
    "A clinic has 40 readings from each of 25 patients, and wants to predict readings for new patients. "
    "Why should it deal patients, and not readings, into folds?",
    Option(
        "Folds of whole patients are closer to equal in their numbers of rows.",
        "Dealing readings gives folds that are at least as equal in size. Size is not the reason.",
    ),
    Option(
        "It need not: with 1,000 readings, random rows are a fair test anyway.",
        "More rows from the same 25 people are not more people. Each of them would still be in training.",
    ),
    Option(
        "Otherwise each fit has already met the patients that it is scored on.",
        "Yes. The held-out rows should be as new to the fit as the cases it will be used on.",
        right=True,
    ),
    Option(
        "Keeping patients together makes the model predict with a smaller error.",
        "The folds measure the model and do not improve it. The honest error is usually the larger one.",
    ),
)


@exercise.explanation(
    "What RMSE do your folds give on the quiz data? Why do folds dealt row by row give a smaller one, and "
    "which would you report for a student who has not been seen before?",
    rubric=[
        "Gives the RMSE from folds of whole subjects, in points",
        "Says that row-wise folds put the same subject in both training and test",
        "Chooses the grouped error, because the prediction is for a new subject",
    ],
)
def model_answer(attempt: Attempt) -> str:
    by_row = rmse_when_dealing(np.arange(len(attempt.case.data)), attempt.case)
    return (
        f"On one deal of whole subjects the RMSE is {their_rmse(attempt):.2f} points (it moves with the shuffle), "
        f"against {by_row:.2f} on a deal of rows. Row-wise folds leave some of a subject's quizzes in "
        "training, so the fit has learnt that person's level before it predicts them. A new student gives it no "
        "such help, so I would report the grouped error."
    )
