"""Predicting each fold from its training rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simulations.errors import StatisticsError
from simulations.formulas import Design
from simulations.formulas.learning import Floats
from simulations.validation.downdating import downdated
from simulations.validation.fitting import Fit, LeastSquares
from simulations.validation.folds import Folds, Positions

MOST_ROWS_REFITTED = 200_000_000


@dataclass
class HeldOut:
    predictions: Floats  # NaN where a row is never held out.
    undetermined_rows: int = 0
    separated_folds: int = 0


def cross_validate(design: Design, fit: Fit, folds: Folds) -> HeldOut:
    """`fit` is the design's fit to all rows."""
    refuse_unseen_levels(design, folds)
    if design.formula.learns:
        return held_out(design.X, fit, folds, relearn=lambda train: design.learnt_from(train).X)
    return held_out(design.X, fit, folds)


def held_out(
    X: Floats, fit: Fit, folds: Folds, relearn: Callable[[Positions], Floats] | None = None
) -> HeldOut:
    """If the columns depend on the training rows, `relearn` makes them, for all rows, in each fold."""
    result = HeldOut(np.full(len(X), np.nan))
    if isinstance(fit, LeastSquares) and relearn is None:
        result.predictions = downdated(fit, folds)
    pending = np.unique(folds.labels[np.isnan(result.predictions) & folds.held_out]).tolist()
    if len(pending) * len(X) > MOST_ROWS_REFITTED:
        raise StatisticsError(
            f"This needs {len(pending):,} separate fits to {len(X):,} rows, which would take too long. "
            "Use fewer folds."
        )
    for fold in pending:
        train, test = folds.train(fold), folds.tests[fold]
        columns = relearn(train) if relearn else X
        refit = type(fit)(columns[train], fit.y[train], like=None if relearn else fit)
        result.predictions[test] = refit.predict(columns[test])
        result.undetermined_rows += int(refit.undetermined(columns[test]).sum())
        result.separated_folds += refit.separated
    return result


def refuse_unseen_levels(design: Design, folds: Folds) -> None:
    for part, factor in design.factors.items():
        if not part.learns and (unseen := folds.unseen(factor.codes)):
            level, fold = unseen
            names_rows = len(factor.levels) > len(factor.codes) / 2
            advice = (
                f"Its {len(factor.levels):,} levels look like names of rows: leave it out of the formula."
                if names_rows
                else "Merge that level with another, leave the term out or choose other folds."
            )
            raise StatisticsError(
                f"{part.name} is {factor.levels[level]!r} in {folds.name(fold)} but in none of the rows "
                f"that predict that fold. {advice}"
            )
