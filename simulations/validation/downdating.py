"""Held-out predictions from the one fit to all rows, by taking each fold's rows out of its sums.

NaN marks the rows that are never held out, and those whose fold needs a real refit.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from simulations.formulas.learning import Floats
from simulations.validation.fitting import Fit, LeastSquares, Logistic, probability
from simulations.validation.folds import Folds, Positions

# If the training rows hold less than this share of some direction, subtraction loses too many digits.
LEAST_SHARE = 1e-5
CELLS_IN_CACHE = 60_000
MOST_STEPS = 12
# The curvature of a likelihood is worked out anew once a row's log odds may have moved this far.
STALE = 0.1
TOLERANCE = 1e-10


def downdated(fit: Fit, folds: Folds) -> Floats:
    if isinstance(fit, LeastSquares) and len(folds) == len(fit.y):
        share = 1 - leverages(fit)
        return fit.y - (fit.y - fit.fitted) / np.where(share > LEAST_SHARE, share, np.nan)
    predictions = np.full(len(fit.y), np.nan)
    if fit.separated or not fit.rank:
        return predictions
    for batch, inverses, steps in first_steps(fit, folds):
        if isinstance(fit, Logistic):
            steps = converged(fit, folds.trains(batch), inverses, steps)
        for fold, step in zip(batch.tolist(), steps, strict=True):
            test = folds.tests[fold]
            predictions[test] = fit.mean(fit.linear[test] + step @ fit.Q.T.take(test, axis=1))
    return predictions


def leverages(fit: LeastSquares) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", fit.Q @ np.linalg.inv(fit.gram), fit.Q))


def first_steps(fit: Fit, folds: Folds) -> Iterator[tuple[Positions, Floats, Floats]]:
    """For a few folds at a time, the inverse curvature of their training rows, and Newton's step.

    For least squares that one step is exact: it regresses the residuals on the training rows.
    """
    residuals = fit.y - fit.fitted

    def sums(rows: Positions) -> tuple[Floats, Floats]:
        Q = fit.Q.T.take(rows, axis=1).T
        return fit.curvature(Q, fit.fitted[rows]), residuals[rows] @ Q

    gram, moment = sums(np.flatnonzero(~folds.held_out)) if folds.forward else (fit.gram, residuals @ fit.Q)
    size = max(1, CELLS_IN_CACHE // max(len(fit.y), fit.rank**2))
    for start in range(0, len(folds), size):
        batch = np.arange(start, min(start + size, len(folds)))
        grams, moments = np.empty((len(batch), *gram.shape)), np.empty((len(batch), *moment.shape))
        for place, test in enumerate(folds.tests[start : start + size]):
            own_gram, own_moment = sums(test)
            if folds.forward:
                grams[place], moments[place] = gram, moment
                gram, moment = gram + own_gram, moment + own_moment
            else:
                grams[place], moments[place] = gram - own_gram, moment - own_moment
        inverses = inverses_if_safe(grams)
        yield batch, inverses, times(inverses, moments)


def converged(fit: Logistic, trains: NDArray[np.bool_], inverses: Floats, steps: Floats) -> Floats:
    """Carry Newton's method on, for several folds at once. `trains` marks each fold's training rows."""
    moves, drift = steps.copy(), fit.reach(steps)
    going = np.flatnonzero(np.isfinite(drift))
    for _ in range(MOST_STEPS):
        if not len(going):
            break
        own = trains if len(going) == len(trains) else trains[going]
        chance = moves[going] @ fit.Q.T
        chance += fit.linear
        chance = probability(chance)
        if (stale := drift[going] > STALE).any():
            # A row outside the training rows is given no chance, and so no weight.
            grams = fit.curvature(fit.Q, chance[stale] * own[stale])
            inverses[going[stale]], drift[going[stale]] = inverses_if_safe(grams), 0
        residuals = np.subtract(fit.y, chance, out=chance)
        residuals *= own
        steps = times(inverses[going], residuals @ fit.Q)
        sizes = fit.reach(steps)
        moves[going] += steps
        drift[going] += sizes
        # The next step would be this one times the curvature's relative error, which is the drift at most.
        going = going[sizes * drift[going] > TOLERANCE]
    moves[going] = np.nan
    return moves


def inverses_if_safe(grams: Floats) -> Floats:
    try:
        inverses = np.linalg.inv(grams)
    except np.linalg.LinAlgError:
        return grams * np.nan if len(grams) == 1 else np.vstack([inverses_if_safe(g[None]) for g in grams])
    inverses[~(np.abs(inverses).max(axis=(1, 2)) < 1 / LEAST_SHARE)] = np.nan
    return np.asarray(inverses, dtype=np.float64)


def times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray((matrices @ vectors[:, :, None])[:, :, 0], dtype=np.float64)
