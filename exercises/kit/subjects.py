"""Rules for folds of whole subjects. Each says what is wrong with an attempt's `fold`, or else nothing."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import Array, Attempt, Label
from exercises.kit import dealing
from exercises.kit.drawing import Draw
from exercises.kit.fits import held_out, matrices, outcome_of

MANY = "90 subjects, shuffled rows"  # The case that is large enough to judge a shuffle by.


def of_rows(draw: Draw, count: int, n: int) -> Array:
    """The subject of each of `n` rows. Every subject has some, and they are scattered."""
    return draw.sample(np.concatenate([np.arange(count), draw.sample(count, n - count, replace=True) - 1]))


def deal(units: Any, k: int, seed: int) -> Array:
    codes, distinct = pd.factorize(units)
    return np.asarray(Draw(seed).folds(len(distinct), k)[codes])


def folds(attempt: Attempt) -> "pd.Series[Any]":
    """Each subject's fold: that of its first row."""
    subjects = attempt.case.data[attempt.case.group].to_numpy()
    first = np.sort(np.unique(subjects, return_index=True)[1])
    return pd.Series(_row_folds(attempt)[first], index=subjects[first])


def split(attempt: Attempt) -> str | None:
    return _split(attempt, attempt.answer["fold"])


def _split(attempt: Attempt, fold: Array) -> str | None:
    subjects = attempt.case.data[attempt.case.group].to_numpy()
    _, first, which = np.unique(subjects, return_index=True, return_inverse=True)
    strays = np.flatnonzero(fold != fold[first][which])
    if not len(strays):
        return None
    one, other = Label().show(fold[first][which][strays[0]]), Label().show(fold[strays[0]])
    return (
        f"subject `{subjects[strays[0]]}` has rows in fold {one} and in fold {other}. "
        f"In all, {len(set(subjects[strays]))} of the {len(first)} subjects are split."
    )


def _dealt(attempt: Attempt) -> tuple[Array, str]:
    """The fold of each thing that the student dealt: subjects or, by mistake, rows."""
    fold = _row_folds(attempt)
    return (fold, "rows") if _split(attempt, fold) else (folds(attempt).to_numpy(), "subjects")


def miscounted(attempt: Attempt) -> str | None:
    return dealing.wrong_count(_dealt(attempt)[0], attempt.case.k)


def uneven(attempt: Attempt) -> str | None:
    labels, units = _dealt(attempt)
    return None if _hides_its_deal(attempt) else dealing.imbalance(labels, attempt.case.k, units)


def irreproducible(attempt: Attempt) -> str | None:
    return dealing.irreproducible(attempt, folds, "subjects")


def unshuffled(attempt: Attempt) -> str | None:
    return None if _hides_its_deal(attempt) else dealing.unshuffled(_quick(attempt), folds, "subjects")


def have_no_shuffle(attempt: Attempt) -> bool:
    return attempt.case.name != MANY or dealing.ignores_seed(_quick(attempt), folds)


def _quick(attempt: Attempt) -> Attempt:
    """Where only the deal is looked at, further calls may as well have a model that is quick to fit."""
    outcome = outcome_of(attempt.case.formula)
    predictor = attempt.case.data.drop(columns=outcome).select_dtypes(float).columns[0]
    quick = attempt.case.but(formula=f"{outcome} ~ {predictor}")
    return attempt if split(attempt) else dataclasses.replace(attempt, case=quick)


def deals_rows(attempt: Attempt) -> bool:
    """Subjects also seem to be split when whole ones are returned in another order."""
    if not _may_be_reordered(attempt):
        return True
    return not _hides_its_deal(attempt) and bool(_split(attempt, _row_folds(attempt)))


def is_stacked(attempt: Attempt, right_answer: Callable[..., Any]) -> bool:
    """Are both columns right once they are put back in the rows' order?"""
    if attempt.agrees("prediction"):
        return True
    if not split(attempt) or not (traced := _traced(attempt)):
        return False
    fold, prediction = (attempt.answer[name][traced["places"]] for name in ("fold", "prediction"))
    return attempt.same(
        "prediction", prediction, right_answer(**attempt.case.arguments, fold=fold)["prediction"]
    )


def _may_be_reordered(attempt: Attempt) -> bool:
    """Right predictions for the folds as they stand would show that the rows are in order."""
    case, fold = attempt.case, attempt.answer["fold"]
    if not split(attempt) or len(set(fold)) > len(fold) / 2:
        return False
    return not attempt.agrees("prediction", held_out(*matrices(case.formula, case.data), fold))


def _hides_its_deal(attempt: Attempt) -> bool:
    """Rows that are dealt one by one mostly make even folds. Uneven ones may be whole subjects out of order."""
    sizes = np.unique(attempt.answer["fold"], return_counts=True)[1]
    return _may_be_reordered(attempt) and bool(np.ptp(sizes) > 1) and not _traced(attempt)


def _row_folds(attempt: Attempt) -> Array:
    """The fold of each row of the data, whatever the order of the result."""
    traced = _may_be_reordered(attempt) and _traced(attempt)
    return np.asarray((traced or attempt.answer)["fold"])


def _traced(attempt: Attempt) -> dict[str, Array]:
    """Where each row of the data stands in the result, and its fold; or nothing, if that cannot be told.

    With a noiseless outcome every fit is exact, so each prediction betrays the row that it is for.
    """
    if _traced not in attempt.known:
        case = attempt.case
        X, _ = matrices(case.formula, case.data)
        exact = X @ Draw(1).runif(X.shape[1], 100, 200)
        result = attempt.again(data=case.data.assign(**{outcome_of(case.formula): exact})).answer
        places = np.argsort(result["prediction"], kind="stable")[np.argsort(np.argsort(exact, kind="stable"))]
        is_exact = attempt.same("prediction", result["prediction"][places], exact)
        attempt.known[_traced] = {"places": places, "fold": result["fold"][places]} if is_exact else {}
    return attempt.known[_traced]
