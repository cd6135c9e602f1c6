"""Predicting each fold from its training rows."""

from dataclasses import dataclass

import numpy as np

from simulations.errors import StatisticsError
from simulations.formulas import Design
from simulations.formulas.learning import Floats
from simulations.validation.downdating import downdated
from simulations.validation.fitting import Fit, LeastSquares
from simulations.validation.folds import Folds

MOST_ROWS_REFITTED = 200_000_000


@dataclass
class HeldOut:
    predictions: Floats  # NaN where a row is never held out.
    undetermined_rows: int = 0
    separated_folds: int = 0


def cross_validate(design: Design, fit: Fit, folds: Folds) -> HeldOut:
    """`fit` is the design's fit to all rows."""
    refuse_unseen_levels(design, folds)
    return held_out(design.X, fit, folds, design if design.formula.learns else None)


def held_out(X: Floats, fit: Fit, folds: Folds, learning: Design | None = None) -> HeldOut:
    """If the columns depend on the training rows, `learning` is the design that makes them anew."""
    if not isinstance(fit, LeastSquares):
        refuse_hours_of_fitting(len(folds), len(X))
    is_one_model = learning is None or learning.keeps_span
    result = HeldOut(downdated(fit, folds) if is_one_model else np.full(len(X), np.nan))
    pending = np.flatnonzero(np.bincount(folds.labels[np.isnan(result.predictions) & folds.held_out]))
    refuse_hours_of_fitting(len(pending), len(X))
    for fold in pending.tolist():
        # With the training rows on top, each part is a slice and needs no copy.
        rows = np.concatenate([folds.train(fold), folds.tests[fold]])
        train, test = slice(-folds.sizes[fold]), slice(-folds.sizes[fold], None)
        if learning:
            learnt = learning.subset(rows, train)
            columns, y, offset = learnt.X, learnt.y, learnt.offset
        else:
            columns, y, offset = X[rows], fit.y[rows], np.broadcast_to(fit.offset, len(X))[rows]
        refit = type(fit)(columns[train], y[train], offset[train])
        result.predictions[rows[test]] = refit.predict(columns[test], offset[test])
        result.undetermined_rows += int(refit.undetermined(columns[test]).sum())
        result.separated_folds += refit.separated
    return result


def refuse_hours_of_fitting(fits: int, rows: int) -> None:
    if fits * rows > MOST_ROWS_REFITTED:
        raise StatisticsError(
            f"This needs {fits:,} separate fits to {rows:,} rows, which would take too long. Use fewer folds."
        )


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
