"""Held-out predictions of least squares from one fit, by taking each fold's rows out of its sums."""

import numpy as np

from simulations.formulas.learning import Floats
from simulations.validation.fitting import LeastSquares
from simulations.validation.folds import Folds

# If the training rows hold less than this share of some direction, subtraction loses too many digits.
LEAST_SHARE = 1e-5


def downdated(fit: LeastSquares, folds: Folds) -> Floats:
    """NaN marks the rows that are never held out, and those whose fold needs a real refit."""
    residuals = fit.y - fit.fitted
    if len(folds) == len(residuals):
        return leave_one_out(fit, residuals)
    # Regress the residuals on the training rows: that fit is how far the predictions move.
    gram, moment = fit.gram, residuals @ fit.Q
    if folds.forward:
        warmup = ~folds.held_out
        gram, moment = fit.Q[warmup].T @ fit.Q[warmup], residuals[warmup] @ fit.Q[warmup]
    predictions = np.full(len(residuals), np.nan)
    for test in folds.tests:
        Q = fit.Q.take(test, axis=0)
        own_gram, own_moment = Q.T @ Q, residuals[test] @ Q
        if folds.forward:
            predictions[test] = fit.fitted[test] + Q @ solve_if_safe(gram, moment)
            gram, moment = gram + own_gram, moment + own_moment
        else:
            predictions[test] = fit.fitted[test] + Q @ solve_if_safe(gram - own_gram, moment - own_moment)
    return predictions


def leave_one_out(fit: LeastSquares, residuals: Floats) -> Floats:
    share = 1 - np.einsum("ij,ij->i", fit.Q @ np.linalg.inv(fit.gram), fit.Q)
    return fit.y - residuals / np.where(share > LEAST_SHARE, share, np.nan)


def solve_if_safe(gram: Floats, moment: Floats) -> Floats:
    try:
        inverse = np.linalg.inv(gram)
    except np.linalg.LinAlgError:
        return moment * np.nan
    return inverse @ moment if np.abs(inverse).max(initial=0) < 1 / LEAST_SHARE else moment * np.nan
