"""The winner's error is too good

Cross-validate several models and pick the best, and the winning score is optimistic: the winner was
partly just lucky on those folds. To say how well *picking and then fitting* predicts, you need rows that
had no say in the pick. An untouched test set will do, and so will *nested* cross-validation.

Write `nested_cv(data, formulas, fold)`. `formulas` holds each model's formula under the model's name, and
`fold` holds each row's fold label. For each *outer* fold:

1. Set its rows aside.
2. On the remaining rows, cross-validate every model, using their own labels as the *inner* folds.
3. Choose the model with the lowest MSE, pooled or averaged over the inner folds. Fit it to all the
   remaining rows, and predict the outer fold.

Return a table with a row for each row of `data`, in the same order, and the columns `chosen` (the name of
the model that predicted it) and `prediction`.

In Python, `data` and the result are DataFrames, `formulas` is a dict, and `fold` is a NumPy array whose
labels need not start at 0. Your `better_predictor` from exercise 7 can make the inner choice: put
`from exercise_07 import better_predictor` at the top of your file.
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
    Name,
    Number,
    Option,
    PerRowTable,
    require,
    until_sound,
)
from exercises.kit import choosing, contests, fits, misconceptions, plots, probes
from exercises.kit.choosing import Score, Trial
from exercises.kit.drawing import Draw
from exercises.kit.fits import outcome_of, rmse, stacked

HINTS = [
    "Write a helper, `cv_mse(data, formula, fold)`, for plain cross-validation. The inner loop is then one call of it.",
    "For outer fold `j`, give the helper `data[fold != j]` and `fold[fold != j]`, so that it never sees fold `j`.",
    "Keep the scores in a dict, and take `best = min(scores, key=scores.get)`. Fit `formulas[best]` to "
    "`data[fold != j]`, and fill `chosen[fold == j]` and `prediction[fold == j]`.",
    """Here is the outline. Put something in place of each `___`.

```python
def cv_mse(data, formula, fold):
    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        prediction[fold == j] = smf.ols(formula, ___).fit().predict(___)
    errors = data[formula.split("~")[0].strip()] - prediction
    return ___


def nested_cv(data, formulas, fold):
    result = pd.DataFrame({"chosen": "", "prediction": np.nan}, index=data.index)
    for j in np.unique(fold):
        train, test = data[fold != j], data[fold == j]
        scores = {name: cv_mse(___, formula, ___) for name, formula in formulas.items()}
        best = ___(scores, key=scores.get)
        result.loc[fold == j, "chosen"] = best
        result.loc[fold == j, "prediction"] = smf.ols(___, ___).fit().predict(___)
    return result
```""",
]

exercise = Exercise(returns=PerRowTable(chosen=Name(), prediction=Number()), practice_seed=4, study="winner")
exercise.clue(probes.fold_labels)


@exercise.starter
def nested_cv(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """Return a DataFrame with each row's `chosen` model and its `prediction`."""


def cv_mse(data: Frame, formula: str, fold: Array) -> Any:
    import statsmodels.formula.api as smf

    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        prediction[fold == j] = smf.ols(formula, data[fold != j]).fit().predict(data[fold == j])
    return np.mean((data[formula.split("~")[0].strip()] - prediction) ** 2)


@exercise.reference
def chooses_without_the_outer_fold(data: Frame, formulas: dict[str, str], fold: Array) -> Frame:
    import statsmodels.formula.api as smf

    result = pd.DataFrame({"chosen": "", "prediction": np.nan}, index=data.index)
    for j in np.unique(fold):
        train, test = data[fold != j], data[fold == j]
        scores = {name: cv_mse(train, formula, fold[fold != j]) for name, formula in formulas.items()}
        best = min(scores, key=lambda name: scores[name])
        result.loc[fold == j, "chosen"] = best
        result.loc[fold == j, "prediction"] = smf.ols(formulas[best], train).fit().predict(test)
    return result


@exercise.key()
def nested(
    data: Frame,
    formulas: dict[str, str],
    fold: Array,
    score: Score = choosing.cross_validated,
    sees: Callable[[Trial, Array], Trial] = lambda trial, outer: trial.on(~outer),
    pick: Callable[..., str] = min,
) -> Any:
    """Each model gets a `score` on what the choice `sees` of it, given which rows are the outer fold."""
    trials = contests.trials(data, formulas, fold)
    chosen, prediction = np.empty(len(data), dtype=object), np.zeros(len(data))
    for label in np.unique(fold):
        outer = fold == label
        scores = {name: score(sees(trial, outer)) for name, trial in trials.items()}
        chosen[outer] = best = pick(scores, key=scores.get)
        prediction[outer] = (trials[best].y - trials[best].errors)[outer]
    return {"chosen": chosen, "prediction": prediction}


def plain_errors(case: Case) -> dict[str, float]:
    return {name: rmse(trial.errors) for name, trial in contests.trials(**case.arguments).items()}


def nested_error(case: Case, answer: dict[str, Any]) -> float:
    return rmse(fits.observed(next(iter(case.formulas.values())), case.data) - answer["prediction"])


def with_clear_choices(case: Case) -> Case:
    trials = contests.trials(**case.arguments)
    for j in np.unique(case.fold):
        contests.clear_winner({name: trial.on(case.fold != j) for name, trial in trials.items()}, 0.005)
    return case


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)

    def contest(
        name: str, fold: Array, models: int, *rivals: dict[str, Any], scrambled: bool = False
    ) -> Case:
        """Close models, among which the options of each of the `rivals` choose differently somewhere."""
        case = contests.close_models(draw, name, fold, models, scrambled=scrambled)
        right = nested(**case.arguments)
        require(len(set(right["chosen"])) > 1, "the choice differs between outer folds")
        require(min(plain_errors(case).values()) < 0.98 * nested_error(case, right), "the winner is lucky")
        for rival in rivals:
            require(any(nested(**case.arguments, **rival)["chosen"] != right["chosen"]), "a rival differs")
        return with_clear_choices(case)

    even, few, uneven = draw.folds(48, 4, first=1), draw.folds(21, 3), draw.folds(45, 3, first=2, uneven=True)
    leaky = {"sees": choosing.inner_folds_after_plain_cv}, {"score": choosing.parts_swapped}
    hasty = {"sees": choosing.outer_fold_after_plain_cv}, {"score": choosing.training_error}
    other_losses = {"score": choosing.absolute_error}, {"score": choosing.averaged_r_squared}
    yield until_sound(lambda: contest("three close models", even, 3, *leaky))
    yield until_sound(lambda: contest("two models, 21 rows", few, 2, *hasty))
    yield until_sound(
        lambda: contest("uneven folds, shuffled rows", uneven, 3, *other_losses, scrambled=True)
    )
    yield until_sound(lambda: with_clear_choices(contests.line_curve_and_clutter(draw)))


@exercise.mistake("selects-on-all", deep=True, score=choosing.CROSS_VALIDATED)
def chooses_once(data: Frame, formulas: dict[str, str], fold: Array, score: Score) -> Any:
    """One model is chosen, using every fold

    Each outer fold helped to pick the model that predicts it, so the luck of the winner is still in the
    result.

    Choose inside the outer loop, from `data[fold != j]` alone. The choice may differ from fold to fold.
    """
    return nested(data, formulas, fold, score, sees=lambda trial, outer: trial)


@exercise.mistake("selects-on-outer-fold", deep=True)
def peeks(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """The outer fold chooses its own model

    You try every model on the outer fold, and choose by how each did there. That takes knowing the answers,
    which nobody does for a new case, so no real procedure could do the same.

    Score the models by an inner cross-validation of the training rows. Use the outer fold once, at the end.
    """
    return nested(data, formulas, fold, sees=choosing.outer_fold_after_plain_cv)


@exercise.mistake("selects-on-training-fit", deep=True)
def trusts_the_fit(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """The choice goes by the training fit

    The models are compared on the rows that they were fitted to, and that contest favours the largest.

    Add the inner loop: hold out each remaining fold in turn, and compare the errors on those.
    """
    return nested(data, formulas, fold, choosing.training_error)


@exercise.mistake(misconceptions.PICKS_LARGEST_ERROR)
def worst(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return nested(data, formulas, fold, pick=max)


@exercise.mistake(misconceptions.ROW_ORDER, fits=misconceptions.same_values_reordered)
def stacks_folds(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return {name: stacked(values, fold) for name, values in nested(data, formulas, fold).items()}


@exercise.also_wrong()
def trains_inner_fits_on_the_outer_fold(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return nested(data, formulas, fold, sees=choosing.inner_folds_after_plain_cv)


@exercise.also_wrong(score=[*choosing.CARELESS[:4], *map(choosing.in_blocks, [3, 5, 10])])
def scores_carelessly(data: Frame, formulas: dict[str, str], fold: Array, score: Score) -> Any:
    return nested(data, formulas, fold, score)


@exercise.also_wrong(place=[0, -1])
def predicts_with_one_model(data: Frame, formulas: dict[str, str], fold: Array, place: int) -> Any:
    return {"prediction": nested(data, dict([list(formulas.items())[place]]), fold)["prediction"]}


@exercise.clue
def leaks(attempt: Attempt) -> str | None:
    case = attempt.case
    return probes.leak(attempt, outcome_of(next(iter(case.formulas.values()))), case.fold == case.fold[0])


@exercise.lesson
def choosing_has_a_cost(attempt: Attempt) -> str:
    plain, theirs = min(plain_errors(attempt.case).values()), nested_error(attempt.case, attempt.answer)
    require(plain < theirs, "the winner's error is optimistic")
    return (
        f"Among three close models, plain cross-validation gives its winner an RMSE of {plain:.2f}. Your nested "
        f"error is {theirs:.2f}, and your outer folds chose {len(set(attempt.answer['chosen']))} different models. "
        "The winner's score leaves out the risk of choosing wrongly, and yours includes it."
    )


@exercise.plot("Each model's plain cross-validated error, and the error of your predictions.")
def cost_of_choosing(axes: plots.Axes, attempt: Attempt) -> None:
    errors = plain_errors(attempt.case) | {"yours": nested_error(attempt.case, attempt.answer)}
    plots.side_by_side(axes, "RMSE", {"": errors})


exercise.question(
    "Among three close models, your nested cross-validation chose different ones in different outer folds. "
    "Its RMSE is larger than the plain cross-validated RMSE of the best model. What does your RMSE estimate?",
    Option(
        "The error of the one model that most of my outer folds have chosen.",
        "Some rows were predicted by other models. The figure belongs to the rule for choosing, and to no one "
        "formula.",
    ),
    Option(
        "Nothing of use, since my outer folds disagree on the best model.",
        "Close models trade places from sample to sample. That risk is part of choosing, and is just what the "
        "nested error includes.",
    ),
    Option(
        "The winner's error, overstated because each fit has fewer rows.",
        "The outer fits have as many rows as those of plain cross-validation. The winner's own score is the "
        "biased one: it was picked for being low.",
    ),
    Option(
        "The error of choosing by validation and then fitting, on new rows.",
        "Yes. No outer fold had a say in its own choice, so the figure covers the choosing as well as the "
        "fitting.",
        right=True,
    ),
)
