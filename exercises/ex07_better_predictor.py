"""Which model predicts better?

"Mine has the higher R²" settles nothing, because R² rewards every added term. Adjusted R², AIC and BIC
charge for each term, but are still worked out from the training rows. To learn which model predicts
better, let each one predict rows that it has not seen. Prefer the simpler unless the larger does better.

Write `better_predictor(data, formulas, fold)`. `formulas` is a dict from a model's name to its formula,
and `fold` is an array with each row's fold label; the labels need not start at 0. Cross-validate every
model on those same folds, and return the *name* of the one with the lowest RMSE, or the lowest
mean squared error (MSE).

A real report gives more than the winner: the loss, how the rows were split, whom the predictions are
for, how large the difference is, and where the worst misses lie. One comparison on one sample is no
ranking for all time. `check validate` prints such a report for any table.
"""

import itertools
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
from exercises.kit import fits, misconceptions, plots, probes
from exercises.kit.drawing import Draw, course_folds
from exercises.kit.fits import RMSE_RULES, Rule, fold_means, held_out, matrices
from simulations.datasets import KITCHEN_SINK, SMALL_MODEL, studyhabits

HINTS = [
    "Work out one cross-validated error for each model, as in exercise 5, and keep them in a dict by name.",
    "Start the predictions afresh for each model, so that one model's errors do not spill into the next one's.",
    "With the errors in a dict called `scores`, `min(scores, key=scores.get)` is the name with the lowest.",
]

exercise = Exercise(returns=Single("choice", Name()))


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


def cv_rmses(
    data: Frame, formulas: dict[str, str], fold: Array, rule: Rule = fits.POOLED
) -> dict[str, float]:
    return {name: rule.rmse(fits.cv_errors(formula, data, fold), fold) for name, formula in formulas.items()}


def lowest(score: Callable[[Array, Array], float], data: Frame, formulas: dict[str, str]) -> str:
    return min(formulas, key=lambda name: score(*matrices(formulas[name], data)))


@exercise.key()
def winner(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    return lowest(lambda X, y: fits.rmse(y - held_out(X, y, fold)), data, formulas)


def verdicts(data: Frame, formulas: dict[str, str], fold: Array) -> list[str]:
    """The right choice, those of the four named mistakes, then those of other wrong ways to choose."""
    errors, scores = {}, []
    for place, (name, formula) in enumerate(formulas.items()):
        X, y = matrices(formula, data)
        errors[name] = missed = y - held_out(X, y, fold)
        by_fold, aic = fold_means(missed**2, fold), fits.aic(X, y)
        named = [-by_fold.mean(), -fits.r_squared(X, y), -fits.adjusted_r_squared(X, y), aic]
        other_scores = [by_fold[0], by_fold[-1], by_fold[1:].mean(), by_fold[:-1].mean(), by_fold.max()]
        other_scores += [np.median(by_fold), abs(missed).mean()]
        other_scores += [np.mean(by_fold / [y[fold == label].var() for label in np.unique(fold)])]
        running = np.mean([np.mean(earlier**2) for earlier in errors.values()])
        scores.append([by_fold.mean(), *named, *other_scores, running, place, -place, X.shape[1]])
    ranked = [{name: rule.rmse(missed, fold) for name, missed in errors.items()} for rule in RMSE_RULES]
    ends = {(fits.clear_winner(by_rule), max(by_rule, key=by_rule.__getitem__)) for by_rule in ranked}
    require(len(ends) == 1, "every way of combining the folds agrees")
    return [list(formulas)[place] for place in np.argmin(scores, axis=0)]


@exercise.example("studyhabits", studyhabits)
def study_habits(data: Frame) -> Case:
    formulas, fold = {"small": SMALL_MODEL, "kitchen_sink": KITCHEN_SINK}, course_folds(len(data), 5)
    fits.require_well_scaled(KITCHEN_SINK, data, fold)
    verdicts(data, formulas, fold)
    return Case("study habits", data=data, formulas=formulas, fold=fold)


def close_contest(draw: Draw, number: int) -> tuple[Case, list[str]]:
    """Three models with little between them, so that each way of choosing has its own favourite."""
    n, (y, a, b, c, d) = draw.one_of([27, 32, 38]), draw.names(5)
    X = draw.predictors(n, 4)
    outcome = 20 + X @ [1.5, 0.6, 0.3, 0.3] + draw.rnorm(n, sd=2)
    data = draw.frame(
        {y: outcome.round(3), a: X[:, 0], b: X[:, 1], c: X[:, 2], d: X[:, 3]}, scrambled=number % 2 == 0
    )
    models = draw.sample([f"{y} ~ {a}", f"{y} ~ {b} + {a}", f"{y} ~ {a} + {c} + {b} + {d}"]).tolist()
    formulas = dict(
        zip(draw.sample(["alder", "birch", "cedar", "elm", "fir"], 3).tolist(), models, strict=True)
    )
    fold = draw.folds(n, 3 + (number == 1), first=number % 3, uneven=True)
    case = Case(f"close contest {number}", data=data, formulas=formulas, fold=fold)
    return case, verdicts(data, formulas, fold)


def misleading_fit(draw: Draw, banded: bool) -> Case:
    """A curve that every training score prefers, but that goes astray outside the range it was fitted on."""
    n, (y, x) = 45, draw.names(2)
    values = np.sort(draw.runif(n, 0, 6))
    if not banded:
        values[-1] = 16  # One far row upsets any folds; bands upset only the folds that are given.
    outcome = 20 + 6 * np.tanh(values - (2.2 if banded else 1)) + draw.rnorm(n, sd=0.7)
    order = draw.sample(n) - 1
    data = draw.frame({y: outcome.round(3)[order], x: values.round(3)[order]})
    fold = order // 15 if banded else draw.folds(n, 3, first=1)
    formulas = {"bent": f"{y} ~ {x} + I({x}**2)", "straight": f"{y} ~ {x}"}
    right, _, *by_training_scores = verdicts(data, formulas, fold)[:5]
    require(right not in by_training_scores, "training scores mislead")
    require(not banded or winner(data, formulas, draw.folds(n, 5)) != right, "random folds mislead")
    return Case(
        probes.BANDS if banded else "one row far from the rest", data=data, formulas=formulas, fold=fold
    )


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    yield until_sound(lambda: misleading_fit(draw, banded=False))
    yield until_sound(lambda: misleading_fit(draw, banded=True))

    # A name says little, so take contests until each way of choosing has differed from the first five.
    alike = {(i, j) for i in range(5) for j in range(i + 1, 17)}
    for number in itertools.count(1):

        def telling(number: int = number) -> Case:
            case, choices = close_contest(draw, number)
            parted = {(i, j) for i, j in alike if choices[i] != choices[j]}
            require(len(parted) >= len(alike) / 2, "the contest tells ways of choosing apart")
            alike.difference_update(parted)
            return case

        yield until_sound(telling)
        if not alike and number >= 4:
            return


@exercise.mistake("picks-training-fit")
def best_fit(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    """You pick the model that fits best

    Each of your choices has the highest R² and the lowest error on the rows it was fitted to. That contest
    goes to the largest model, however badly it predicts.

    Score each model on held-out rows only: fit to `data[fold != j]` and predict `data[fold == j]`.
    """
    return lowest(lambda X, y: -fits.r_squared(X, y), data, formulas)


@exercise.mistake(misconceptions.PICKS_LARGEST_ERROR)
def worst(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    return lowest(lambda X, y: -fits.rmse(y - held_out(X, y, fold)), data, formulas)


@exercise.mistake("picks-adjusted-r2")
def best_adjusted_fit(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    """You pick by adjusted R²

    It charges for each term, but so little that it keeps a column of pure noise about one time in three. It
    never sees a prediction for a new row.

    Use `fold` to hold rows out, and compare the errors on those.
    """
    return lowest(lambda X, y: -fits.adjusted_r_squared(X, y), data, formulas)


@exercise.mistake("picks-aic")
def lowest_aic(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    """You pick by AIC

    AIC estimates how well a model will predict by counting its coefficients, and often agrees with
    cross-validation. It cannot see a fit that swings on one row, or one that must reach beyond its data.

    Use `fold` to hold rows out, and compare the errors on those.
    """
    return lowest(fits.aic, data, formulas)


@exercise.also_wrong()
def leaves_one_out(data: Frame, formulas: dict[str, str], fold: Array) -> str:
    return winner(data, formulas, np.arange(len(data)))


@exercise.clue
def is_not_a_name(attempt: Attempt) -> str | None:
    known = attempt.answer["choice"] in attempt.case.formulas
    return None if known else "A clue: return the model's name, which is one of the keys of `formulas`."


@exercise.stakes
def all_the_errors(attempt: Attempt) -> str:
    errors = ", ".join(f"`{name}` {error:.2f}" for name, error in cv_rmses(**attempt.case.arguments).items())
    return f"The cross-validated RMSEs are {errors}."


def r_squareds(case: Case) -> dict[str, float]:
    return {name: fits.r_squared(*matrices(formula, case.data)) for name, formula in case.formulas.items()}


@exercise.lesson
def more_than_a_winner(attempt: Attempt) -> str:
    r2, cv = r_squareds(attempt.case), cv_rmses(**attempt.case.arguments)
    require(attempt.answer["choice"] == "small", "the higher R² loses")
    return (
        f"The kitchen sink has the higher R² ({r2['kitchen_sink']:.2f} against {r2['small']:.2f}), and loses. In "
        "full: by RMSE over five random folds, for new students of this course, the small model misses by "
        f"{cv['small']:.2f} points and the kitchen sink by {cv['kitchen_sink']:.2f}."
    )


@exercise.plot("The two models' errors on the study habits data, with your choice marked.")
def errors(axes: plots.Axes, attempt: Attempt) -> None:
    case = attempt.case
    label = {name: name + "\n(your choice)" * (name == attempt.answer["choice"]) for name in case.formulas}
    training = {
        label[name]: fits.rmse(fits.residuals(formula, case.data)) for name, formula in case.formulas.items()
    }
    validated = {label[name]: error for name, error in cv_rmses(**case.arguments).items()}
    plots.side_by_side(axes, "RMSE (points)", {"training": training, "cross-validated": validated})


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
    cv = cv_rmses(**attempt.case.arguments)
    return (
        "I would ask for the cross-validated error, because R² goes up with any added term, useful or not. Over "
        f"the same five random folds the RMSE is {cv['small']:.2f} points for the small model and "
        f"{cv['kitchen_sink']:.2f} for the kitchen sink. For new students of this course I would use the small "
        "one, though another sample would give a somewhat different margin."
    )
