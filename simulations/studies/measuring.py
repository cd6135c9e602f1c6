"""The errors that studies compare. They work on plain matrices, as they run many thousands of times."""

import numpy as np
import pandas as pd

from simulations.formulas.learning import Floats
from simulations.validation.fitting import LeastSquares, mse
from simulations.validation.folds import Folds
from simulations.validation.held_out import held_out

FRESH_ROWS = 500


def matrices(data: pd.DataFrame) -> tuple[Floats, Floats]:
    """The first column as y, and the others after a column of ones as X."""
    X = data.to_numpy(dtype=np.float64, copy=True)
    y, X[:, 0] = X[:, 0].copy(), 1
    return X, y


def held_out_mse(X: Floats, fit: LeastSquares, folds: Folds) -> float:
    return mse(fit.y[folds.held_out], held_out(X, fit, folds).predictions[folds.held_out])


def strongest(X: Floats, y: Floats, keep: int) -> list[int]:
    """The intercept's column, and the `keep` columns with the largest absolute correlation with y."""
    centred = X[:, 1:] - X[:, 1:].mean(axis=0)
    strength = np.abs(y @ centred) / np.linalg.norm(centred, axis=0)
    return [0, *(1 + np.argsort(-strength)[:keep]).tolist()]
