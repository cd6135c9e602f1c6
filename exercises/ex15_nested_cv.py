"""The winner's error is too good

Cross-validate several models and pick the best, and the winning score is optimistic: the winner was
partly just lucky on those folds. To say how well *picking and then fitting* predicts, you need rows that
had no say in the pick. An untouched test set will do, and so will *nested* cross-validation.

Write `nested_cv(data, formulas, fold)`. `formulas` is a dict from a model's name to its formula, and
`fold` is an array with each row's fold label. For each *outer* fold:

1. Set its rows aside.
2. On the remaining rows, cross-validate every model, using their own labels as the *inner* folds.
3. Choose the model with the lowest MSE, pooled or averaged over the inner folds. Fit it to all the
   remaining rows, and predict the outer fold.

Return a DataFrame with a row for each row of `data`, in the same order, and the columns `chosen` (the
name of the model that predicted it) and `prediction`.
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
    PerRowTable,
    require,
    until_sound,
)
from exercises.kit import fits, misconceptions, plots, probes
from exercises.kit.drawing import Draw
from exercises.kit.fits import (
    MEAN_RULES,
    POOLED,
    RMSE_RULES,
    Rule,
    fitted,
    held_out,
    matrices,
    outcome_of,
    rmse,
    stacked,
)

HINTS = [
    "Write a helper, `cv_mse(data, formula, fold)`, for plain cross-validation. The inner loop is then one call of it.",
    "For outer fold `j`, give the helper `data[fold != j]` and `fold[fold != j]`, so that it never sees fold `j`.",
    "Keep the scores in a dict, and take `best = min(scores, key=scores.get)`. Fit `formulas[best]` to "
    "`data[fold != j]`, and fill `chosen[fold == j]` and `prediction[fold == j]`.",
]

exercise = Exercise(returns=PerRowTable(chosen=Name(), prediction=Number()), practice_seed=7)
exercise.clue(probes.fold_labels)

# Scores a model, given its design, the response, the fold labels and which rows are the outer fold.
Score = Callable[[Array, Array, Array, Array], float]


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


def choosing_by(score: Score, data: Frame, formulas: dict[str, str], fold: Array, margin: float = 0) -> Any:
    models = {name: matrices(formula, data) for name, formula in formulas.items()}
    chosen, prediction = np.empty(len(data), dtype=object), np.zeros(len(data))
    for label in np.unique(fold):
        outer = fold == label
        scores = {name: score(X, y, fold, outer) for name, (X, y) in models.items()}
        chosen[outer] = best = (
            fits.clear_winner(scores, margin) if margin else min(scores, key=scores.__getitem__)
        )
        X, y = models[best]
        prediction[outer] = X[outer] @ fits.coefficients(X[~outer], y[~outer])
    return {"chosen": chosen, "prediction": prediction}


def inner_error(rule: Rule, sign: int = 1) -> Score:
    def score(X: Array, y: Array, fold: Array, outer: Array) -> float:
        return sign * rule.rmse(y[~outer] - held_out(X[~outer], y[~outer], fold[~outer]), fold[~outer])

    return score


@exercise.key()
def nested(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return choosing_by(inner_error(POOLED), data, formulas, fold)


def winners_and_nested_rmse(case: Case, prediction: Array) -> tuple[float, float]:
    plain = min(rmse(fits.cv_errors(formula, case.data, case.fold)) for formula in case.formulas.values())
    return plain, rmse(fits.observed(next(iter(case.formulas.values())), case.data) - prediction)


def agreed(case: Case) -> Case:
    choices = [
        choosing_by(inner_error(rule), **case.arguments, margin=0.005)["chosen"] for rule in RMSE_RULES
    ]
    require(len(set(map(tuple, choices))) == 1, "every way of combining the folds agrees")
    return case


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)

    def contest(
        name: str, fold: Array, models: int, rivals: list[Callable[..., Any]], scrambled: bool = False
    ) -> Case:
        """Models with little between them, on which each of the `rivals` chooses differently somewhere."""
        n, (y, a, b, c) = len(fold), draw.names(4)
        X = draw.predictors(n, 3)
        outcome = 20 + X @ [0.8, 0.8, 0.4] + draw.rnorm(n, sd=2)
        data = draw.frame({y: outcome.round(3), a: X[:, 0], b: X[:, 1], c: X[:, 2]}, scrambled=scrambled)
        choices = draw.sample([f"{y} ~ {a}", f"{y} ~ {c} + {b} + {a}", f"{y} ~ {b} + {c}"][:models]).tolist()
        names = draw.sample(["ash", "birch", "chestnut", "fir", "sycamore"], models).tolist()
        case = Case(name, data=data, formulas=dict(zip(names, choices, strict=True)), fold=fold)

        right = choosing_by(inner_error(POOLED), **case.arguments, margin=0.005)
        require(len(set(right["chosen"])) > 1, "the choice differs between outer folds")
        plain, honest = winners_and_nested_rmse(case, right["prediction"])
        require(plain < 0.98 * honest, "the winner's error is optimistic")
        for rival in rivals:
            require((rival(**case.arguments)["chosen"] != right["chosen"]).any(), "a rival chooses otherwise")
        return agreed(case)

    def banded() -> Case:
        """The given folds prefer the line, any other folds the curve, and the training fit the clutter."""
        y, x, *noise = draw.names(8)
        values = draw.runif(54, 0, 6).round(3)
        columns = {y: (20 + 6 * np.tanh(values - 2.2) + draw.rnorm(54, sd=0.7)).round(3), x: values}
        data = draw.frame(columns | dict(zip(noise, draw.predictors(54, 6).T, strict=True)))
        curve = f"{y} ~ {x} + I({x}**2)"
        formulas = {"curve": curve, "clutter": " + ".join([curve, *noise]), "line": f"{y} ~ {x}"}
        return agreed(Case(probes.BANDS, data=data, formulas=formulas, fold=values.argsort().argsort() // 18))

    yield until_sound(
        lambda: contest("three close models", draw.folds(48, 4, first=1), 3, [leaks_inward, one_inner_fold])
    )
    yield until_sound(lambda: contest("two models, 21 rows", draw.folds(21, 3), 2, [peeks, trusts_the_fit]))
    uneven = draw.folds(45, 3, first=2, uneven=True)
    yield until_sound(
        lambda: contest(
            "uneven folds, shuffled index", uneven, 3, [absolute_errors, averages_r2], scrambled=True
        )
    )
    yield until_sound(banded)


@exercise.mistake("selects-on-all", rule=MEAN_RULES)
def chooses_once(data: Frame, formulas: dict[str, str], fold: Array, rule: Rule) -> Any:
    """One model is chosen, using every fold

    This is plain cross-validation of the winner. Each outer fold helped to pick the model that predicts it, so
    the winner's luck is still in the result.

    Choose inside the outer loop, from `data[fold != j]` alone. The choice may differ from fold to fold.
    """
    return choosing_by(lambda X, y, fold, _: rule.rmse(y - held_out(X, y, fold), fold), data, formulas, fold)


@exercise.mistake("selects-on-outer-fold")
def peeks(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """The outer fold chooses its own model

    You try every model on the outer fold and keep the one that did best there. That takes knowing the answers,
    which nobody does for a new case, so the result is better than any real procedure could be.

    Score the models by an inner cross-validation of the training rows. Use the outer fold once, at the end.
    """
    return choosing_by(
        lambda X, y, fold, outer: rmse((y - held_out(X, y, fold))[outer]), data, formulas, fold
    )


@exercise.mistake("selects-on-training-fit")
def trusts_the_fit(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """The choice goes by the training fit

    The outer fold is rightly set aside, but the models are then compared on the rows they were fitted to, and
    that contest favours the largest.

    Add the inner loop: hold out each remaining fold in turn, and compare the errors on those.
    """
    return choosing_by(
        lambda X, y, _, outer: rmse(y[~outer] - fitted(X[~outer], y[~outer])), data, formulas, fold
    )


@exercise.mistake(misconceptions.PICKS_LARGEST_ERROR, rule=RMSE_RULES)
def worst(data: Frame, formulas: dict[str, str], fold: Array, rule: Rule) -> Any:
    return choosing_by(inner_error(rule, sign=-1), data, formulas, fold)


@exercise.mistake(misconceptions.ROW_ORDER, fits=misconceptions.same_values_reordered)
def stacks_folds(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return {name: stacked(values, fold) for name, values in nested(data, formulas, fold).items()}


@exercise.also_wrong()
def leaks_inward(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """The inner fits are trained on the outer fold as well."""
    return choosing_by(
        lambda X, y, fold, outer: rmse((y - held_out(X, y, fold))[~outer]), data, formulas, fold
    )


@exercise.also_wrong()
def one_inner_fold(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    def score(X: Array, y: Array, fold: Array, outer: Array) -> float:
        errors = y[~outer] - held_out(X[~outer], y[~outer], fold[~outer])
        return float(fits.fold_means(errors**2, fold[~outer])[-1])

    return choosing_by(score, data, formulas, fold)


@exercise.also_wrong()
def absolute_errors(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    def score(X: Array, y: Array, fold: Array, outer: Array) -> float:
        return float(abs(y[~outer] - held_out(X[~outer], y[~outer], fold[~outer])).mean())

    return choosing_by(score, data, formulas, fold)


@exercise.also_wrong()
def averages_r2(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """What scikit-learn's cross_val_score does when it is given no `scoring`."""

    def score(X: Array, y: Array, fold: Array, outer: Array) -> float:
        X, y, fold = X[~outer], y[~outer], fold[~outer]
        spreads = [y[fold == label].var() for label in np.unique(fold)]
        return float(np.mean(fits.fold_means((y - held_out(X, y, fold)) ** 2, fold) / spreads))

    return choosing_by(score, data, formulas, fold)


@exercise.also_wrong(k=[3, 5, 10])
def own_inner_folds(data: Frame, formulas: dict[str, str], fold: Array, k: int) -> Any:
    def score(X: Array, y: Array, _: Array, outer: Array) -> float:
        X, y = X[~outer], y[~outer]
        return rmse(y - held_out(X, y, np.arange(len(y)) * k // len(y)))

    return choosing_by(score, data, formulas, fold)


@exercise.clue
def leaks(attempt: Attempt) -> str | None:
    case = attempt.case
    return probes.leak(attempt, outcome_of(next(iter(case.formulas.values()))), case.fold == case.fold[0])


@exercise.lesson
def choosing_has_a_cost(attempt: Attempt) -> str:
    plain, theirs = winners_and_nested_rmse(attempt.case, attempt.answer["prediction"])
    require(plain < theirs, "the winner's error is optimistic")
    return (
        f"Among three close models, plain cross-validation gives its winner an RMSE of {plain:.2f}. Your nested "
        f"error is {theirs:.2f}, and your outer folds chose {len(set(attempt.answer['chosen']))} different models. "
        "The winner's score leaves out the risk of choosing wrongly, and yours includes it."
    )


@exercise.plot("Each model's plain cross-validated error, and your nested error for choosing among them.")
def cost_of_choosing(axes: plots.Axes, attempt: Attempt) -> None:
    case = attempt.case
    errors = {
        name: rmse(fits.cv_errors(formula, case.data, case.fold)) for name, formula in case.formulas.items()
    }
    errors["yours"] = winners_and_nested_rmse(case, attempt.answer["prediction"])[1]
    plots.side_by_side(axes, "RMSE", {"": errors})
