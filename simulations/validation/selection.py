"""Nested cross-validation: what choosing the best model is worth on new rows."""

import numpy as np

from simulations.errors import StatisticsError
from simulations.formulas import Design
from simulations.formulas.learning import Floats
from simulations.validation.assessing import Contest
from simulations.validation.downdating import LEAST_SHARE, leverages
from simulations.validation.fitting import LeastSquares, mse
from simulations.validation.folds import Folds, Positions
from simulations.validation.held_out import MOST_ROWS_REFITTED, cross_validate
from simulations.validation.results import ModelResult, Selection

MOST_FITS = 300**2
ROUNDING = 1e-10
ROWS_TAKEN_EXACTLY = 64


def nested_selection(
    contest: Contest, designs: dict[str, Design], models: dict[str, ModelResult]
) -> Selection:
    """In each fold, choose by cross-validation over the other folds, and take that model's predictions."""
    if contest.folds[0].forward or len(contest.folds[0]) < 3:
        raise StatisticsError("Nested selection needs at least three folds, and not forward ones.")
    names = without_copies(models)
    chosen = dict.fromkeys(designs, 0)
    predictions = np.empty((len(contest.folds), len(contest.observed)))
    for repeat, folds in enumerate(contest.folds):
        best = winners(contest, [designs[name] for name in names], folds)
        for place, name in enumerate(names):
            chosen[name] += int((best == place).sum())
            rows = best[folds.labels] == place
            predictions[repeat, rows] = models[name].predictions[repeat, rows]
    return Selection(mse(contest.observed, predictions), chosen, predictions)


def without_copies(models: dict[str, ModelResult]) -> list[str]:
    """Of models that only rounding separates, the first is always chosen."""
    names: list[str] = []
    for name, model in models.items():
        rounding = ROUNDING * model.cv_rmse
        if not any(
            np.abs(model.predictions - models[other].predictions).max() <= rounding for other in names
        ):
            names.append(name)
    return names


def winners(contest: Contest, designs: list[Design], folds: Folds) -> Positions:
    """Each fold's choice. The inner errors are worked out only where their bounds leave it open."""
    low, high = np.stack([bounds(contest, design, folds) for design in designs], axis=-1)
    contends = low <= high.min(axis=1, keepdims=True) * (1 + ROUNDING)
    best: Positions = contends.argmax(axis=1)
    undecided = np.flatnonzero(contends.sum(axis=1) > 1)
    refits = contest.method is not LeastSquares or not all(design.keeps_span for design in designs)
    fits = len(undecided) * (len(folds) if refits else 1)
    if fits > MOST_FITS or fits * len(folds.labels) > MOST_ROWS_REFITTED:
        raise StatisticsError(f"Nested selection over {len(folds):,} folds would take too long. Use fewer.")
    for fold in undecided.tolist():
        train, inner = folds.train(fold), folds.within(fold)
        errors = np.full(len(designs), np.inf)
        for place in np.flatnonzero(contends[fold]):
            design = designs[place].subset(train)
            held_out = cross_validate(design, contest.fit(design), inner)
            errors[place] = mse(contest.observed[train], contest.on_scale(design, held_out.predictions))
        best[fold] = np.argmax(errors <= errors.min() * (1 + ROUNDING))
    return best


def bounds(contest: Contest, design: Design, folds: Folds) -> Floats:
    """Below and above each fold's inner sum of squared errors."""
    unknown = np.repeat([[0.0], [np.inf]], len(folds), axis=1)
    if len(folds) < len(design.y) or not design.keeps_span or contest.rescales(design):
        return unknown
    fit = contest.fit(design)
    if not isinstance(fit, LeastSquares) or leverages(fit).max() > 1 - LEAST_SHARE:
        return unknown
    return leave_two_out_bounds(fit)[:, np.argsort(folds.labels)]


def leave_two_out_bounds(fit: LeastSquares) -> Floats:
    """For each row i, bounds on the leave-one-out sum of squares of the other rows, in linear time.

    Without rows i and j, row j's error is (d_j + c_ij d_i s_j / s_i) / (1 - c_ij^2). Here d is the
    leave-one-out error, s^2 is 1 / (1 - leverage), and c_ij is h_ij s_i s_j. The numerators' squares add up
    to a quadratic form. The denominators are all but 1, except at the rows of highest leverage.
    """
    leverage = leverages(fit)
    s = (1 - leverage) ** -0.5
    d, odds = (fit.y - fit.fitted) * s**2, leverage * s**2
    U = np.linalg.solve(np.linalg.cholesky(fit.gram), fit.Q.T).T * s[:, None]  # U @ U.T is c.
    order = np.argsort(-leverage)
    highest, rest = order[:ROWS_TAKEN_EXACTLY], order[ROWS_TAKEN_EXACTLY:]
    pull = d / s

    exact, singular = np.zeros(len(d)), np.zeros(len(d), dtype=bool)
    for j in highest.tolist():
        c = U @ U[j]
        c[j] = 0
        singular |= c**2 > 1 - LEAST_SHARE
        squares = ((d[j] + c * pull * s[j]) / np.maximum(1 - c**2, LEAST_SHARE)) ** 2
        squares[j] = 0
        exact += squares

    V = U[rest] * s[rest, None]
    others = d[rest] @ d[rest] + 2 * pull * (U @ (d[rest] @ V)) + pull**2 * ((U @ (V.T @ V)) * U).sum(axis=1)
    others[rest] -= (d[rest] * (1 + odds[rest])) ** 2  # A row is not one of its own others.
    least_denominator = 1 - odds * odds[rest].max(initial=0)
    singular |= least_denominator < LEAST_SHARE
    high = exact + others / np.maximum(least_denominator, LEAST_SHARE) ** 2
    slack = ROUNDING * (d @ d)
    return np.where(singular, [[0.0], [np.inf]], [exact + others - slack, high + slack])
