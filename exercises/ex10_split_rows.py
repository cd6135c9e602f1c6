"""Hold some rows back

A model cannot be trusted to mark its own work. The simplest cure is a *train/test split*: set some rows
aside at random, fit to the rest, and score the fit on the rows that it never saw.

Write `split_rows(data, test_fraction, seed)`. Return two tables, `train` and then `test`, so that:

- every row of `data` is in exactly one of the two;
- `test` has the share `test_fraction` of the rows, give or take one row;
- the rows are chosen at random. The same `seed` gives the same split, and another seed another one.

In Python, `data` is a DataFrame, and `np.random.default_rng(seed)` makes a random generator from a seed.
Return the pair `(train, test)` of DataFrames. You may keep the rows' index or reset it, but do not count
on its being 0, 1, 2, ...
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import Array, Attempt, Case, Exercise, Frame, Frames, ordinal, require
from exercises.kit import dealing, misconceptions, plots
from exercises.kit.drawing import COURSE_SEED, Draw
from exercises.kit.fits import coefficients, matrices, rmse
from simulations.datasets import SMALL_MODEL, studyhabits

HINTS = [
    "Shuffle the row positions once, and cut the shuffled list in two. Then no row can be in both parts.",
    "`order = np.random.default_rng(seed).permutation(len(data))` is a shuffled list of positions, and "
    "`data.iloc[positions]` picks rows by position.",
    "With `size = round(len(data) * test_fraction)`, the test rows are `order[:size]` and the training rows are "
    "`order[size:]`. Return the training part first.",
]
MANY, FEW = "240 rows, seed 0", "8 rows"

exercise = Exercise(returns=Frames("train", "test"), study="one-split")


@exercise.starter
def split_rows(data: Frame, test_fraction: float, seed: int) -> Any:
    """Return the pair (train, test) of DataFrames."""


@exercise.reference
def shuffles_and_cuts(data: Frame, test_fraction: float, seed: int) -> tuple[Frame, Frame]:
    order = np.random.default_rng(seed).permutation(len(data))
    size = round(len(data) * test_fraction)
    return data.iloc[order[size:]], data.iloc[order[:size]]


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    yield Case("study habits", data=studyhabits(), test_fraction=0.2, seed=COURSE_SEED)
    yield Case(FEW, data=draw.table(8, 1)[0], test_fraction=0.5, seed=draw.seed())
    yield Case("13 rows", data=draw.table(13, 1)[0], test_fraction=0.3, seed=draw.seed())
    yield Case(MANY, data=draw.table(240, 1, text=True)[0], test_fraction=0.35, seed=0)
    yield Case(
        "shuffled rows", data=draw.table(97, 2, scrambled=True)[0], test_fraction=0.125, seed=draw.seed()
    )
    yield Case(
        "mostly test", data=draw.table(331, 1, scrambled=True)[0], test_fraction=0.625, seed=draw.seed()
    )


def positions(attempt: Attempt, part: str) -> list[int]:
    """Where each row of a part stood in `data`, going by its values. -1 is a row that was never there."""
    data, rows = attempt.case.data, attempt.answer[part]
    if not set(data.columns) <= set(rows.columns):
        return [-1] * len(rows)
    known = {row: place for place, row in enumerate(data.itertuples(index=False, name=None))}
    return [
        known.get(row, -1) if all(map(np.isscalar, row)) else -1
        for row in rows[data.columns].itertuples(index=False, name=None)
    ]


def in_test(attempt: Attempt) -> "pd.Series[Any]":
    return pd.Series(np.isin(np.arange(len(attempt.case.data)), positions(attempt, "test")))


@exercise.check("The rows come back as they were, each once", weight=0.5)
def keeps_rows_intact(attempt: Attempt) -> str | None:
    for part in ("train", "test"):
        counts = Counter(positions(attempt, part))
        if counts[-1]:
            return f"{counts[-1]} rows of `{part}` are not rows of `data`: columns are missing, or values changed."
        if repeats := sum(counts.values()) - len(counts):
            return f"{repeats} rows of `{part}` are repeats. Draw without replacement."
    return None


@exercise.check("No row is in both parts")
def keeps_parts_apart(attempt: Attempt) -> str | None:
    shared = set(positions(attempt, "train")) & set(positions(attempt, "test")) - {-1}
    return (
        f"{len(shared)} of your {len(attempt.answer['test'])} test rows are also in `train`."
        if shared
        else None
    )


@exercise.check("Every row is in one of the parts")
def loses_none(attempt: Attempt) -> str | None:
    found, n = {*positions(attempt, "train"), *positions(attempt, "test")}, len(attempt.case.data)
    return (
        f"{n - len(found)} of the {n} rows are in neither part."
        if len(found) < n and -1 not in found
        else None
    )


@exercise.check("The test part has the right size")
def sizes_the_test(attempt: Attempt) -> str | None:
    size, fraction, n = len(attempt.answer["test"]), attempt.case.test_fraction, len(attempt.case.data)
    return (
        None
        if abs(size - fraction * n) <= 1 + 1e-9
        else f"`test` has {size} row{'s' * (size != 1)}, where {fraction} of {n} is {fraction * n:g}."
    )


@exercise.check("The same seed gives the same split", on=MANY, weight=0.5)
def repeats_itself(attempt: Attempt) -> str | None:
    return dealing.irreproducible(attempt, in_test, "rows")


@exercise.check("Another seed shuffles the rows anew", on=MANY)
def shuffles(attempt: Attempt) -> str | None:
    return None if keeps_rows_intact(attempt) else dealing.unshuffled(attempt, in_test, "rows")


@exercise.check("Any row can land in either part", on=FEW, weight=0.25)
def gives_every_row_a_chance(attempt: Attempt) -> str | None:
    """A fair split fails this about once in a hundred million checks."""
    seen: set[tuple[int, bool]] = set()
    for seed in range(45):
        seen |= set(enumerate(in_test(attempt.again(seed=seed))))
        if len(seen) == 2 * len(attempt.case.data):
            return None
    row, held_out = next(pair for pair in sorted(seen) if (pair[0], not pair[1]) not in seen)
    return f"the {ordinal(row + 1)} row is {'always' if held_out else 'never'} held out, over 45 seeds."


@exercise.check("Early and late rows are held out alike", on=MANY, weight=0.25)
def favours_no_end(attempt: Attempt) -> str | None:
    chosen = np.array([in_test(attempt.again(seed=seed)) for seed in range(8)])
    early, late = (half.mean() for half in np.array_split(chosen, 2, axis=1))
    if abs(early - late) < 6.5 / np.sqrt(chosen.size):
        return None
    return f"{early:.0%} of the first half of the rows is held out, and {late:.0%} of the second half."


def cut(data: Frame, test_fraction: float, seed: int) -> tuple[Frame, Frame]:
    order, size = Draw(seed).sample(len(data)) - 1, round(len(data) * test_fraction)
    return data.iloc[order[size:]], data.iloc[order[:size]]


@exercise.mistake("overlap", deep=True, shown_by=keeps_parts_apart, by_one_row=[True, False])
def samples_twice(data: Frame, test_fraction: float, seed: int, by_one_row: bool) -> Any:
    """Some rows are in both parts

    The model will be scored on rows that it was fitted to, so the test error will flatter it. Two separate
    samples overlap, and so do two ranges of rows that share an end.

    Choose the test rows once, and let the training rows be all the others.
    """
    train, test = cut(data, test_fraction, seed)
    return (pd.concat([test[:1], train[1:]]) if by_one_row else cut(data, test_fraction, seed + 1)[0]), test


@exercise.mistake("rows-lost", shown_by=loses_none, lost=[(1, 0), (0, 2)])
def skips_rows(data: Frame, test_fraction: float, seed: int, lost: tuple[int, int]) -> Any:
    """Some rows are in neither part

    They help neither to fit the model nor to test it. That can come from rounding both sizes down, or from
    starting the second part one place late.

    Work out one size, and cut there: `order[:size]` and `order[size:]` leave nothing out.
    """
    train, test = cut(data, test_fraction, seed)
    return train[lost[0] :], test[lost[1] :]


def has_the_other_size(attempt: Attempt) -> bool:
    """Each part has the other's size, give or take a row that another mistake may have lost."""
    n, share = len(attempt.case.data), attempt.case.test_fraction
    train, test = len(attempt.answer["train"]), len(attempt.answer["test"])
    return bool(abs(train - share * n) <= 2 and abs(test - (1 - share) * n) <= 2)


@exercise.mistake("sizes-swapped", shown_by=sizes_the_test, fits=has_the_other_size)
def swaps(data: Frame, test_fraction: float, seed: int) -> Any:
    """The two parts have changed places

    Your training part has the size that was meant for the test. With a usual fraction, the model would learn
    from the few rows and be scored on the many.

    `test_fraction` is the share to hold out. Return `(train, test)`, in that order.
    """
    return cut(data, test_fraction, seed)[::-1]


@exercise.mistake(misconceptions.NOT_REPRODUCIBLE, shown_by=repeats_itself)
def unseeded(data: Frame, test_fraction: float, seed: int) -> Any:
    return cut(data, test_fraction, dealing.fresh_seed())


def has_no_shuffle(attempt: Attempt) -> bool:
    return attempt.case.name != MANY or dealing.ignores_seed(attempt, in_test)


@exercise.mistake(misconceptions.IGNORES_SEED, shown_by=shuffles, fits=has_no_shuffle, rotates=[False, True])
def takes_a_block(data: Frame, test_fraction: float, seed: int, rotates: bool) -> Any:
    order, size = np.roll(np.arange(len(data)), seed * rotates), round(len(data) * test_fraction)
    return data.iloc[order[size:]], data.iloc[order[:size]]


@exercise.also_wrong()
def tosses_a_coin_for_each_row(data: Frame, test_fraction: float, seed: int) -> Any:
    chosen = Draw(seed).runif(len(data)) < test_fraction
    return data[~chosen], data[chosen]


@exercise.also_wrong()
def spares_the_last_row(data: Frame, test_fraction: float, seed: int) -> Any:
    test = data.iloc[Draw(seed).sample(len(data) - 1, round(len(data) * test_fraction)) - 1]
    return data.drop(test.index), test


@exercise.also_wrong()
def holds_nothing_out(data: Frame, test_fraction: float, seed: int) -> Any:
    return cut(data, 0, seed)


@exercise.also_wrong()
def drops_a_column(data: Frame, test_fraction: float, seed: int) -> Any:
    return cut(data.iloc[:, 1:], test_fraction, seed)


def errors_by_split(attempt: Attempt) -> tuple[float, Array]:
    """The small model's test RMSE on the student's split, and on a hundred others."""
    X, y = matrices(SMALL_MODEL, attempt.case.data)
    theirs, draw = in_test(attempt).to_numpy(), Draw(COURSE_SEED)
    splits = [theirs, *(draw.sample(theirs) for _ in range(100))]
    errors = [rmse(y[test] - X[test] @ coefficients(X[~test], y[~test])) for test in splits]
    return errors[0], np.array(errors[1:])


@exercise.lesson
def one_split_is_noisy(attempt: Attempt) -> str:
    theirs, others = errors_by_split(attempt)
    require(np.ptp(others) > 2, "splits disagree")
    return (
        f"On your split of the study habits data, `{SMALL_MODEL}` has a test RMSE of {theirs:.1f} points. A hundred "
        f"other splits give anything from {others.min():.1f} to {others.max():.1f}. One split is honest but noisy, "
        "and that is the reason for cross-validation."
    )


@exercise.plot(
    "A model's error on your test rows, when fitted to all the others, and on a hundred more such splits."
)
def luck_of_the_split(axes: plots.Axes, attempt: Attempt) -> None:
    plots.among_others(axes, "Test RMSE (points)", *errors_by_split(attempt), "split")
