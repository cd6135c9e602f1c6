"""Which model predicts better?

"Mine has the higher R²" settles nothing, because R² rewards every added term. Adjusted R², AIC and BIC
charge for each term, but are still worked out from the training rows. To learn which model predicts
better, let each one predict rows that it has not seen. Prefer the simpler unless the larger does better.

Write `better_predictor(data, formulas, fold)`. `formulas` holds each model's formula under the model's
name, and `fold` holds each row's fold label. Cross-validate every model on those same folds, and return
the *name* of the one with the lowest RMSE, or the lowest mean squared error (MSE).

A real report gives more than the winner: the loss, how the rows were split, whom the predictions are for,
how large the difference is, and where the worst misses lie. One comparison on one sample is no ranking
for all time. `check validate` prints such a report for any table.

In Python, `formulas` is a dict, and `fold` is a NumPy array whose labels need not start at 0. Return one
of the dict's keys. To use your `optimism` from exercise 5, put `from exercise_05 import optimism` at the
top of your file.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from checker.authoring import (
    Array,
    Attempt,
    Case,
    Exercise,
    Frame,
    Name,
    Option,
    Single,
    require,
    until_sound,
)
from exercises.kit import choosing, contests, fits, misconceptions, plots
from exercises.kit.choosing import Score
from exercises.kit.course import KITCHEN_SINK_IN_THE_NOTES
from exercises.kit.drawing import Draw, course_folds
from simulations.datasets import KITCHEN_SINK, SMALL_MODEL, studyhabits

HINTS = [
    "Work out one cross-validated error for each model, as in exercise 5, and keep them in a dict by name.",
    "Start the predictions afresh for each model, so that one model's errors do not spill into the next one's.",
    "With the errors in a dict called `scores`, `min(scores, key=scores.get)` is the name with the lowest.",
]

exercise = Exercise(returns=Single("choice", Name()), practice_seed=3, study="winner")


@exercise.starter
def better_predictor(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """Return the name of the model with the lowest cross-validated error."""


@exercise.reference
def lowest_validated_error(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    import statsmodels.formula.api as smf

    cv_mse = {}
    for name, formula in formulas.items():
        prediction = np.zeros(len(data))
        for j in np.unique(fold):
            prediction[fold == j] = smf.ols(formula, data[fold != j]).fit().predict(data[fold == j])
        cv_mse[name] = np.mean((data[formula.split("~")[0].strip()] - prediction) ** 2)
    return min(cv_mse, key=lambda name: cv_mse[name])


def scored(score: Score, data: Frame, formulas: dict[str, str], fold: Array) -> dict[str, float]:
    return {name: score(trial) for name, trial in contests.trials(data, formulas, fold).items()}


@exercise.key()
def winner(
    data: Frame,
    formulas: dict[str, str],
    fold: Array,
    score: Score = choosing.cross_validated,
    pick: Callable[..., str] = min,
) -> str:
    return pick(formulas, key=scored(score, data, formulas, fold).get)


@exercise.example("studyhabits", studyhabits)
def study_habits(data: Frame) -> Case:
    formulas, fold = {"small": SMALL_MODEL, "kitchen_sink": KITCHEN_SINK}, course_folds(len(data), 5)
    fits.require_well_scaled(KITCHEN_SINK, data, fold)
    contests.clear_winner(contests.trials(data, formulas, fold))
    return Case("study habits", data=data, formulas=formulas, fold=fold)


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    yield until_sound(lambda: contests.misleading_curve(draw, banded=False))
    yield until_sound(lambda: contests.misleading_curve(draw, banded=True))
    yield from contests.telling_contests(draw)


@exercise.mistake("picks-training-fit", deep=True, score=choosing.TRAINING_FIT)
def best_fit(data: Frame, formulas: dict[str, str], fold: Array, score: Score) -> str:
    """You judge the models by their training fit

    Your choices go by R², or by the error on the rows that each model was fitted to. That contest favours the
    largest model, however badly it predicts.

    Score each model on held-out rows only: fit to `data[fold != j]` and predict `data[fold == j]`.
    """
    return winner(data, formulas, fold, score)


@exercise.mistake(misconceptions.PICKS_LARGEST_ERROR)
def worst(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    return winner(data, formulas, fold, pick=max)


@exercise.mistake("picks-adjusted-r2", deep=True)
def best_adjusted_fit(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    """You judge the models by adjusted R²

    It charges for each term, but so little that it keeps a column of pure noise about one time in three. It
    never sees a prediction for a new row.

    Use `fold` to hold rows out, and compare the errors on those.
    """
    return winner(data, formulas, fold, choosing.adjusted_r_squared)


@exercise.mistake("picks-aic", deep=True)
def lowest_aic(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    """You judge the models by AIC

    AIC estimates how well a model will predict by counting its coefficients, and often agrees with
    cross-validation. It cannot see a fit that swings on one row, or one that must reach beyond its data.

    Use `fold` to hold rows out, and compare the errors on those.
    """
    return winner(data, formulas, fold, choosing.aic)


@exercise.also_wrong()
def leaves_one_out(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    return winner(data, formulas, np.arange(len(data)))


@exercise.also_wrong(score=choosing.CARELESS)
def scores_carelessly(data: Frame, formulas: dict[str, str], fold: Array, score: Score) -> str:
    return winner(data, formulas, fold, score)


@exercise.clue
def is_not_a_name(attempt: Attempt) -> str | None:
    known = attempt.answer["choice"] in attempt.case.formulas
    return None if known else "A clue: return the model's name, just as it stands in `formulas`."


def cv_rmses(case: Case) -> dict[str, float]:
    return scored(choosing.cross_validated, **case.arguments)


@exercise.stakes
def all_the_errors(attempt: Attempt) -> str:
    errors = ", ".join(f"`{name}` {error:.2f}" for name, error in cv_rmses(attempt.case).items())
    return f"With the held-out errors pooled, the RMSEs are {errors}."


@exercise.lesson
def more_than_a_winner(attempt: Attempt) -> str:
    r2 = scored(lambda trial: fits.r_squared(trial.X, trial.y), **attempt.case.arguments)
    cv = cv_rmses(attempt.case)
    require(attempt.answer["choice"] == "small", "the higher R² loses")
    return (
        f"The kitchen sink has the higher R² ({r2['kitchen_sink']:.2f} against {r2['small']:.2f}), and loses. In "
        "full: by RMSE pooled over five random folds, for new students of this course, the small model misses by "
        f"{cv['small']:.2f} points and the kitchen sink by {cv['kitchen_sink']:.2f}.\n\n"
        f"{KITCHEN_SINK_IN_THE_NOTES}"
    )


@exercise.plot(
    "The two models' pooled errors on the study habits data. Your choice, if it is one of them, is marked."
)
def errors(axes: plots.Axes, attempt: Attempt) -> None:
    case, marked = attempt.case, {attempt.answer["choice"]: "\n(your choice)"}
    series = {
        "training": scored(choosing.training_error, **case.arguments),
        "cross-validated": cv_rmses(case),
    }
    plots.side_by_side(axes, "RMSE (points)", series)
    axes.set_xticklabels([name + marked.get(name, "") for name in case.formulas])


exercise.question(
    "A classmate says that their model has the higher R², and so must be the better predictor. What would you "
    "ask to see?",
    Option(
        "The training RMSE of both models, which is in the outcome's units.",
        "On the same rows, the training RMSE ranks models exactly as R² does.",
    ),
    Option(
        "The p-values, to check that every term they added is significant.",
        "Among many terms some look significant by chance, and a p-value does not measure prediction.",
    ),
    Option(
        "The held-out error of both models, found on the very same folds.",
        "Yes. Only rows that a model has not seen can show how it predicts.",
        right=True,
    ),
    Option(
        "Their model's error on the fold where it did best of all the folds.",
        "The best fold is the luckiest one. A fair score uses every fold, and both models.",
    ),
)


@exercise.explanation(
    "On the study habits data the kitchen sink has the higher R². Which number would you ask for before calling "
    "it the better predictor, and why? Report the comparison, and not just its winner.",
    rubric=[
        "Asks for the cross-validated error of both models, on the same folds",
        "Says that R² rises with every added term",
        "States the loss, the splitting rule, whom it predicts and the size of the difference",
    ],
)
def model_answer(attempt: Attempt) -> str:
    cv = cv_rmses(attempt.case)
    return (
        "I would ask for the cross-validated error, because R² goes up with any added term, useful or not. Over "
        f"the same five random folds the pooled RMSE is {cv['small']:.2f} points for the small model and "
        f"{cv['kitchen_sink']:.2f} for the kitchen sink. For new students of this course I would use the small "
        "one, though another sample would give a somewhat different margin."
    )
