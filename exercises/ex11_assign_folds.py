"""Deal the rows into folds

One train/test split scores only a few rows, and its result depends on which. *k-fold cross-validation*
deals the rows into `k` groups, called folds, and holds out each in its turn. Every row is then tested
once, and used for training the other `k - 1` times. It all starts with the deal.

Write `assign_folds(n, k, seed)`. Return `n` labels, one for each row, so that:

- there are `k` different labels (numbers or text);
- the folds' sizes differ by at most one;
- the deal is random. The same `seed` gives the same deal, and another seed another one.

In Python, `np.random.default_rng(seed)` makes a random generator from a seed. Return a list or an array.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import Array, Attempt, Case, Exercise, Label, Values, require
from exercises.kit import dealing, misconceptions, plots
from exercises.kit.drawing import COURSE_SEED, Draw
from exercises.kit.fits import held_out, matrices, rmse
from simulations.datasets import SMALL_MODEL, studyhabits

HINTS = [
    "Do it in two steps: first make a list with the right number of each label, and then shuffle it.",
    "`np.arange(n) % k` counts 0, 1, ..., k - 1, 0, 1, ... and stops after `n` labels.",
    "`np.random.default_rng(seed).permutation(labels)` returns the labels in a shuffled order.",
]
MANY = "243 rows, seed 0"

exercise = Exercise(returns=Values("fold", Label()), study="one-split")


@exercise.starter
def assign_folds(n: int, k: int, seed: int) -> Any:
    """Return n fold labels, k different ones, in a random order."""


@exercise.reference
def deals_then_shuffles(n: int, k: int, seed: int) -> Array:
    labels = np.arange(n) % k
    return np.random.default_rng(seed).permutation(labels)


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    yield Case("200 rows in 10 folds", n=200, k=10, seed=COURSE_SEED)
    for n, k in [(11, 3), (draw.one_of([22, 27, 32]), 5), (draw.one_of([31, 45]), 2), (7, 7), (155, 12)]:
        yield Case(f"{n} rows in {k} folds", n=n, k=k, seed=draw.seed())
    yield Case(MANY, n=243, k=5, seed=0)


def labels(attempt: Attempt) -> "pd.Series[Any]":
    return pd.Series(attempt.answer["fold"])


def count(attempt: Attempt) -> str:
    return f"`n` is {attempt.case.n} and you returned {len(attempt.answer['fold'])} labels."


@exercise.check("Every row has a label", weight=0.5)
def labels_every_row(attempt: Attempt) -> str | None:
    return count(attempt) if len(attempt.answer["fold"]) < attempt.case.n else None


@exercise.check("There are no labels to spare", weight=0.5)
def has_none_over(attempt: Attempt) -> str | None:
    return count(attempt) if len(attempt.answer["fold"]) > attempt.case.n else None


@exercise.check("There are `k` folds")
def makes_k_folds(attempt: Attempt) -> str | None:
    return dealing.wrong_count(attempt.answer["fold"], attempt.case.k)


@exercise.check("The folds are even")
def deals_evenly(attempt: Attempt) -> str | None:
    return dealing.imbalance(attempt.answer["fold"], attempt.case.k, "rows")


@exercise.check("The same seed gives the same folds", on=MANY)
def repeats_itself(attempt: Attempt) -> str | None:
    return dealing.irreproducible(attempt, labels, "rows")


@exercise.check("Another seed shuffles the rows anew", on=MANY)
def shuffles(attempt: Attempt) -> str | None:
    return dealing.unshuffled(attempt, labels, "rows")


@exercise.mistake("rows-lost", shown_by=labels_every_row)
def drops_the_remainder(n: int, k: int, seed: int) -> Any:
    """Some rows get no fold

    A row with no label is never tested. The usual cause is to give every fold the same number of rows, which
    leaves a few over when `k` does not divide `n`.

    Let some folds have one row more. `np.arange(n) % k` does that by itself.
    """
    return Draw(seed).folds(n - n % k, k)


@exercise.mistake(misconceptions.WRONG_FOLD_COUNT, shown_by=makes_k_folds, extra=[-1, 1])
def miscounts(n: int, k: int, seed: int, extra: int) -> Any:
    return Draw(seed).folds(n, k + extra)


@exercise.mistake(misconceptions.UNBALANCED_FOLDS, shown_by=deals_evenly)
def draws_each_label(n: int, k: int, seed: int) -> Any:
    return Draw(seed).sample(k, n, replace=True)


@exercise.mistake(misconceptions.NOT_REPRODUCIBLE, shown_by=repeats_itself)
def unseeded(n: int, k: int, seed: int) -> Any:
    return Draw(dealing.fresh_seed()).folds(n, k)


def has_no_shuffle(attempt: Attempt) -> bool:
    return attempt.case.name != MANY or dealing.ignores_seed(attempt, labels)


@exercise.mistake(
    misconceptions.IGNORES_SEED, shown_by=shuffles, fits=has_no_shuffle, in_blocks=[False, True]
)
def only_rotates(n: int, k: int, seed: int, in_blocks: bool) -> Any:
    dealt = np.arange(n) % k
    return np.roll(np.sort(dealt) if in_blocks else dealt, seed)


@exercise.also_wrong()
def rounds_up(n: int, k: int, seed: int) -> Any:
    return Draw(seed).folds(n + -n % k, k)


def errors_by_deal(attempt: Attempt) -> tuple[float, Array]:
    """The small model's cross-validated RMSE on the student's folds, and on fifty other deals."""
    X, y = matrices(SMALL_MODEL, studyhabits())
    theirs, draw = pd.factorize(attempt.answer["fold"])[0], Draw(COURSE_SEED)
    errors = [
        rmse(y - held_out(X, y, fold)) for fold in [theirs, *(draw.folds(len(y), 10) for _ in range(50))]
    ]
    return errors[0], np.array(errors[1:])


@exercise.lesson
def many_folds_are_steady(attempt: Attempt) -> str:
    theirs, others = errors_by_deal(attempt)
    require(np.ptp(others) < 0.5, "deals agree")
    return (
        f"With your ten folds of the study habits data, `{SMALL_MODEL}` has a cross-validated RMSE of {theirs:.2f} "
        f"points. Fifty other deals give {others.min():.2f} to {others.max():.2f}. Since every row is tested once, "
        "the luck of the deal matters far less than it does for a single split."
    )


@exercise.plot("Your fold for each of 200 rows. A real shuffle shows no pattern.")
def the_deal(axes: plots.Axes, attempt: Attempt) -> None:
    fold = pd.factorize(attempt.answer["fold"][:1000], sort=True)[0] + 1
    plots.points(axes, np.arange(len(fold)), fold)
    axes.set(xlabel="Row", ylabel="Fold")


@exercise.plot("A model's cross-validated error on your deal, and on fifty others.")
def luck_of_the_deal(axes: plots.Axes, attempt: Attempt) -> None:
    plots.among_others(axes, "Cross-validated RMSE (points)", *errors_by_deal(attempt), "deal")
