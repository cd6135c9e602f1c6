"""Experiments on a wrong answer: call the student's function again, with one thing changed."""

from collections.abc import Callable
from typing import Any

import numpy as np

from checker.authoring import Array, Attempt, Frame, require
from exercises.kit.drawing import Draw
from exercises.kit.fits import RMSE_RULES, cv_errors, held_out, matrices, outcome_of, residuals, rmse

BANDS = "folds that are bands of one predictor"


def leak(attempt: Attempt, outcome: str, rows: Array, field: str = "prediction") -> str | None:
    """Changing the outcome of held-out rows must not move their own predictions."""
    data = attempt.case.data
    changed = attempt.again(data=data.assign(**{outcome: data[outcome] + 50 * rows}))
    if attempt.same(field, changed.answer[field][rows], attempt.answer[field][rows]):
        return None
    return (
        f"A clue: adding 50 to `{outcome}` in some held-out rows moves their own predictions. Either their "
        "outcomes reach the fit that predicts them, or the predictions are not on their own rows."
    )


def fold_labels(attempt: Attempt) -> str | None:
    """The same folds under other labels must give the same answer."""
    fold = attempt.case.fold
    for first in {0, 1} - {fold.min()}:
        relabelled = attempt.again(fold=fold - fold.min() + first).answer
        if all(attempt.same(name, relabelled[name], right) for name, right in attempt.expected.items()):
            return (
                "A clue: your answer is right once the same folds have other labels. Labels can start anywhere, "
                "so loop over those that are really in `fold`."
            )
    return None


def banded_case(draw: Draw) -> tuple[Frame, dict[str, str], Array]:
    """Data, formulas and folds for which any random folds give a far smaller error than the given ones."""
    outcome, x, other = draw.names(3)
    X = draw.predictors(60, 2, correlation=0)
    X[:, 0] = draw.runif(60, 0, 6).round(3)
    y = 10 + 1.5 * (X[:, 0] - 3) ** 2 + X[:, 1] + draw.rnorm(60)
    data = draw.frame({outcome: y.round(3), x: X[:, 0], other: X[:, 1]})
    fold = np.argsort(np.argsort(X[:, 0])) // 20
    formulas = {"two": f"{outcome} ~ {other} + {x}", "one": f"{outcome} ~ {x}"}
    for formula in formulas.values():
        require(rmse(cv_errors(formula, data, fold)) > 2 * rmse(residuals(formula, data)), "the bands matter")
    return data, formulas, fold


def scores_own_folds(attempt: Attempt, right_answer: Callable[..., Any]) -> bool:
    """Is `cv_rmse` an error from some other folds? `right_answer` takes a case's arguments and a `rule`."""
    case, theirs = attempt.case, attempt.answer["cv_rmse"]
    ceiling = 1.5 if case.name == BANDS else 30
    ratios = _each(theirs) / _each(attempt.expected["train_rmse"])
    if not attempt.agrees("train_rmse") or not 0.75 < ratios.min() <= ratios.max() < ceiling:
        return False
    if case.name != BANDS:
        return True

    def moves(**changes: Any) -> bool:
        return not attempt.agrees("cv_rmse", attempt.again(**changes).answer["cv_rmse"])

    # A fit passes through a row that lies far from the rest, so only holding it out makes an error there.
    far = case.data.copy()
    far.iloc[len(far) // 2] = 1000
    outcome = outcome_of(case.arguments.get("formula") or next(iter(case.formulas.values())))
    tried = attempt.again(data=far.assign(**{outcome: 1000.0 * (far[outcome] == 1000)})).answer
    if not (_each(tried["cv_rmse"]) > 5 * _each(tried["train_rmse"])).all():
        return False
    # With the given folds, or with none, the order of the rows would not matter.
    order = Draw(2718).sample(len(case.fold)) - 1
    if not moves(data=case.data.iloc[order].reset_index(drop=True), fold=case.fold[order]):
        return False
    if not moves(fold=case.fold[order]) or moves():
        return True
    # What is left deals the given labels anew. With one row in each fold, that is the right answer.
    one_each = attempt.again(data=case.data[:12], fold=order[order < 12] + 1)
    return any(
        one_each.agrees("cv_rmse", _column(right_answer(**one_each.case.arguments, rule=rule), "cv_rmse"))
        for rule in RMSE_RULES
    )


def _each(field: Any) -> Array:
    """A field's one value, or its value for each model."""
    return np.array(list(field.values()) if isinstance(field, dict) else [field])


def _column(result: dict[str, Any], name: str) -> Any:
    return result[name] if name in result else {model: row[name] for model, row in result.items()}


def predicts_own_folds(attempt: Attempt) -> bool:
    """A huge outcome in one row shows its fold: the rows whose predictions never saw it."""
    case = attempt.case
    first = np.arange(len(case.data)) == 0
    outcome = outcome_of(next(iter(case.formulas.values())))
    spiked = attempt.again(data=case.data.assign(**{outcome: case.data[outcome] + 1e12 * first})).answer
    for name, formula in case.formulas.items():
        its_fold = abs(spiked[name]) < 1e3
        if not its_fold[0] or its_fold.all():
            return False
        if case.name == BANDS and np.array_equal(its_fold, case.fold == case.fold[0]):
            return False
        honest = held_out(*matrices(formula, case.data), its_fold)
        if not attempt.same(name, spiked[name][its_fold], honest[its_fold]):
            return False
    return True
