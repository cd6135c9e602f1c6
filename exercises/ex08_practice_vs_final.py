"""Memorizing the practice test

One student learns last year's answers by heart, and another learns the subject. The first gets full
marks on last year's paper, and the second does better in the exam. Here you build both of them.

- The `memorizer` answers with the outcome of the nearest row of `train`. Nearest means by Euclidean
  distance on the predictors as they are, unscaled. There are no ties.
- The `learner` is a least squares fit to `train`, with an intercept.

Write `practice_vs_final(train, test, outcome, predictors)`. `outcome` names a column, and `predictors`
names one or more. Let each of the two answer every row of `train` (the practice test) and every row of
`test` (the final). Return a table with the rows `memorizer` and `learner`, and the columns `train_rmse`
and `test_rmse`.

In Python, `train` and `test` are DataFrames, and `predictors` is a list. Return a DataFrame that is
indexed by the two names.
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
    Number,
    Option,
    Table,
    require,
    until_sound,
)
from exercises.kit import misconceptions, plots
from exercises.kit.drawing import Draw
from exercises.kit.fits import coefficients, rmse, with_intercept
from simulations.datasets import studyhabits

HINTS = [
    "Both may look only at `train`. The nearest row to a training row is that row itself.",
    "With `known = train[predictors].to_numpy()`, the squared distances from one `row` are "
    "`((known - row) ** 2).sum(axis=1)`, and `.argmin()` is the position of the nearest.",
    "Collect those positions in a list, `nearest`. The memorizer's answers are `train[outcome].to_numpy()[nearest]`. "
    "Do this once for the rows of `train` and once for the rows of `test`.",
]

exercise = Exercise(
    returns=Table(["memorizer", "learner"], train_rmse=Number(), test_rmse=Number()), study="optimism"
)


@exercise.starter
def practice_vs_final(train: Frame, test: Frame, outcome: str, predictors: list[str]) -> Any:
    """Return a DataFrame with the rows `memorizer` and `learner`, and `train_rmse` and `test_rmse`."""


@exercise.reference
def sits_both_papers(train: Frame, test: Frame, outcome: str, predictors: list[str]) -> Frame:
    import statsmodels.formula.api as smf

    learner = smf.ols(f"{outcome} ~ {' + '.join(predictors)}", train).fit()
    known = train[predictors].to_numpy()

    table = {}
    for column, paper in [("train_rmse", train), ("test_rmse", test)]:
        nearest = [((known - row) ** 2).sum(axis=1).argmin() for row in paper[predictors].to_numpy()]
        recalled = train[outcome].to_numpy()[nearest]
        table[column] = {
            "memorizer": np.sqrt(np.mean((paper[outcome] - recalled) ** 2)),
            "learner": np.sqrt(np.mean((paper[outcome] - learner.predict(paper)) ** 2)),
        }
    return pd.DataFrame(table)


def distances(rows: Frame, train: Frame, predictors: list[str], power: int = 2) -> Array:
    return np.asarray(
        (abs(rows[predictors].to_numpy()[:, None] - train[predictors].to_numpy()) ** power).sum(axis=2)
    )


@exercise.key()
def scores(
    train: Frame,
    test: Frame,
    outcome: str,
    predictors: list[str],
    skip: tuple[int, int] = (0, 0),
    power: int = 2,
    has_seen: str = "train",
) -> Any:
    """`skip` is how many of the nearest rows the memorizer passes over, on each paper."""
    y = train[outcome].to_numpy()
    slopes = coefficients(with_intercept(train[predictors].to_numpy()), y)
    table = {}
    for column, paper, skipped in zip(["train_rmse", "test_rmse"], [train, test], skip, strict=True):
        memory = (
            pd.concat([train, test]) if has_seen == "both" else paper if has_seen == "the paper" else train
        )
        nearest = np.argsort(distances(paper, memory, predictors, power), axis=1)[:, skipped]
        recalled = memory[outcome].to_numpy()[nearest]
        learnt = with_intercept(paper[predictors].to_numpy()) @ slopes
        truth = paper[outcome].to_numpy()
        table[column] = {"memorizer": rmse(truth - recalled), "learner": rmse(truth - learnt)}
    return table


def without_ties(name: str, train: Frame, test: Frame, outcome: str, predictors: list[str]) -> Case:
    nearest = np.sqrt(np.sort(distances(pd.concat([train, test]), train, predictors), axis=1)[:, :3])
    steps = np.diff(nearest, axis=1)
    require(min(steps[:, 0].min(), steps[: len(train), 1].min()) > 1e-4, "no two rows are equally near")
    return Case(name, train=train, test=test, outcome=outcome, predictors=predictors)


@exercise.example("studyhabits", studyhabits)
def study_habits(data: Frame) -> Case:
    numeric = data.drop(columns="format")
    train, test = numeric[:50], numeric[50:110].reset_index(drop=True)
    return without_ties("study habits", train, test, "final", ["study", "prior_gpa", "attend"])


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)

    def made_up(name: str, n: int, count: int, scrambled: bool) -> Case:
        data, (y, *predictors) = draw.table(n + n // 2, count, scrambled=scrambled)
        test = data[n:] if scrambled else data[n:].reset_index(drop=True)
        return without_ties(name, data[:n], test, y, predictors)

    yield until_sound(lambda: made_up("one predictor, 10 rows", 10, 1, scrambled=False))
    yield until_sound(lambda: made_up("four predictors, shuffled rows", 44, 4, scrambled=True))


@exercise.mistake("memorizer-sees-test", deep=True, seen=["both", "the paper"])
def memorizes_the_final(train: Frame, test: Frame, outcome: str, predictors: list[str], seen: str) -> Any:
    """The memorizer has seen the final

    It looks for the nearest row among the test rows too, where each question has its own answer. That is a
    leaked exam paper, and says nothing about predicting.

    Search for the nearest row in `train` only, whichever table the question comes from.
    """
    return scores(train, test, outcome, predictors, has_seen=seen)


@exercise.mistake("skips-self", skip=[(1, 0), (1, 1)])
def takes_second_nearest(train: Frame, test: Frame, outcome: str, predictors: list[str], skip: Any) -> Any:
    """The memorizer may not look up the row itself

    You take the second nearest row. That is a sound way to validate, but the practice test is meant to be
    unfair: the memorizer has seen those very questions, and should get every one of them right.

    Take the nearest row of `train`, even at a distance of zero.
    """
    return scores(train, test, outcome, predictors, skip)


@exercise.mistake(misconceptions.REFIT_ON_TEST)
def learner_refits(train: Frame, test: Frame, outcome: str, predictors: list[str]) -> Any:
    table = scores(train, test, outcome, predictors)
    table["test_rmse"]["learner"] = scores(test, test, outcome, predictors)["test_rmse"]["learner"]
    return table


@exercise.mistake(misconceptions.NO_SQUARE_ROOT)
def stops_at_the_mean(train: Frame, test: Frame, outcome: str, predictors: list[str]) -> Any:
    return (pd.DataFrame(scores(train, test, outcome, predictors)) ** 2).to_dict()


@exercise.also_wrong()
def walks_city_blocks(train: Frame, test: Frame, outcome: str, predictors: list[str]) -> Any:
    return scores(train, test, outcome, predictors, power=1)


@exercise.lesson
def perfect_practice_poor_final(attempt: Attempt) -> str:
    train, test = attempt.answer["train_rmse"], attempt.answer["test_rmse"]
    require(test["memorizer"] > 1.05 * test["learner"], "the learner wins the final")
    return (
        f"The memorizer is perfect in practice, and misses by {test['memorizer']:.1f} points in the final. The "
        f"learner misses by {train['learner']:.1f} in practice and by {test['learner']:.1f} in the final. A "
        "perfect training score cannot tell understanding from recall."
    )


@exercise.plot("Your errors on the study habits data, in practice and in the final.")
def errors(axes: plots.Axes, attempt: Attempt) -> None:
    answer = attempt.answer
    plots.side_by_side(
        axes, "RMSE (points)", {"practice": answer["train_rmse"], "final": answer["test_rmse"]}
    )


exercise.question(
    "One student memorizes the practice test, gets full marks on it, and then fails the final. Which part of "
    "that story is overfitting?",
    Option(
        "Learning details of the practice paper that do not carry over.",
        "Yes. The practice test is the training set, the final is the test set, and the details are noise.",
        right=True,
    ),
    Option(
        "Getting full marks in practice, however they were come by.",
        "Someone who understood it all could get full marks too. Only the final tells the two apart.",
    ),
    Option(
        "Being given a final that is on other topics than the practice.",
        "That would be a change of population. Overfitting shows even when the topics are the same.",
    ),
    Option(
        "Not working through the practice paper enough times beforehand.",
        "More rounds of the same paper would deepen the recall. The training error is already zero.",
    ),
)


@exercise.explanation(
    "Explain your four numbers for the study habits data to a friend who has never taken statistics. What is the "
    "training set, what is the test set, and what is overfitting?",
    rubric=[
        "Matches the practice test to the training set, and the final to the test set",
        "Describes overfitting as learning particulars that do not come again",
        "Uses the numbers to show that the winner in practice loses the final",
    ],
)
def model_answer(attempt: Attempt) -> str:
    train, test = attempt.answer["train_rmse"], attempt.answer["test_rmse"]
    return (
        "The training set is a practice paper with its answers, and the test set is the real exam. The memorizer "
        f"makes no error in practice, but is {test['memorizer']:.1f} points out on new questions. The learner is "
        f"{train['learner']:.1f} out in practice and {test['learner']:.1f} in the exam. Overfitting is what the "
        "memorizer does: it learns the quirks of one paper, and they are no help on the next."
    )
