"""Least squares and logistic regression that stay right on badly scaled and redundant columns."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from simulations.errors import StatisticsError
from simulations.formulas.learning import Floats

# With the columns on one scale, a direction this much shorter than the longest is rounding error.
NEGLIGIBLE = 1e-13
OUTSIDE_SPAN = 1e-7
ROWS_IN_CACHE = 4_096
NEWTON_STEPS = 25
LARGEST_LOG_ODDS = 36.0


class Fit(ABC):
    """Works in `Q = X @ to_basis`, whose columns span those of X and are orthonormal up to rounding."""

    coefficients: Floats
    separated = False

    def __init__(self, X: Floats, y: Floats, like: "Fit | None" = None) -> None:
        """`like` is a fit of the same columns to similar rows. It saves time and changes nothing."""
        self.triangle = triangular_factor(X)
        self.scale = np.abs(self.triangle).max(axis=0, initial=0)
        if not np.isfinite(self.scale).all():
            raise StatisticsError("A term is too large to compute with. Rescale its columns.")
        self.scale[self.scale == 0] = 1
        _, lengths, directions = np.linalg.svd(self.triangle / self.scale)
        self.rank = int((lengths > NEGLIGIBLE * lengths.max(initial=0)).sum())
        self.to_basis = directions[: self.rank].T / lengths[: self.rank] / self.scale[:, None]
        self.redundant = directions[self.rank :].T
        self.Q, self.y = X @ self.to_basis, y
        coordinates = self._solve(None if like is None else X @ like.coefficients)
        self.coefficients = self.to_basis @ coordinates
        self.fitted = self._mean(self.Q @ coordinates)

    def predict(self, X: Floats) -> Floats:
        linear = X @ self.coefficients
        if self.redundant.size:
            # Of the equally good coefficients take the shortest, as statsmodels does, where it matters.
            free = np.linalg.qr(self.redundant / self.scale[:, None])[0]
            linear -= np.where(self.undetermined(X), X @ free @ (self.coefficients @ free), 0)
        return self._mean(linear)

    def undetermined(self, X: Floats) -> NDArray[np.bool_]:
        """Which rows equally good fits would predict differently."""
        scaled = X / self.scale
        outside: Floats = np.linalg.norm(scaled @ self.redundant, axis=1)
        return np.asarray(outside > OUTSIDE_SPAN * np.linalg.norm(scaled, axis=1))

    @abstractmethod
    def _solve(self, guess: Floats | None) -> Floats: ...

    @abstractmethod
    def _mean(self, linear: Floats) -> Floats: ...

    @abstractmethod
    def likelihood(self) -> tuple[float, int]:
        """The log-likelihood, and the number of parameters as R counts them."""


class LeastSquares(Fit):
    def _solve(self, guess: Floats | None) -> Floats:
        self.gram = self.Q.T @ self.Q
        return np.asarray(np.linalg.solve(self.gram, self.y @ self.Q))

    def _mean(self, linear: Floats) -> Floats:
        return linear

    def likelihood(self) -> tuple[float, int]:
        variance = mse(self.y, self.fitted)
        log_variance = np.log(2 * np.pi * variance) if variance else -np.inf
        return float(-len(self.y) / 2 * (log_variance + 1)), self.rank + 1


class Logistic(Fit):
    def _solve(self, guess: Floats | None) -> Floats:
        if guess is not None:
            coordinates = self._newton(guess @ self.Q)
            if not self.separated:
                return coordinates
        # With no maximum, where Newton stops depends on its start, which must then know nothing.
        return self._newton(np.zeros(self.rank))

    def _newton(self, coordinates: Floats) -> Floats:
        Q, y = self.Q, self.y
        p = self._mean(Q @ coordinates)
        loss = log_loss(y, p)
        for _ in range(NEWTON_STEPS):
            step = np.linalg.lstsq(Q.T @ (Q * (p * (1 - p))[:, None]), (y - p) @ Q, rcond=None)[0]
            self.separated = bool(np.abs(Q @ step).max() > 1e-6)
            if not self.separated:
                return np.asarray(coordinates + step)
            while (new_loss := log_loss(y, p := self._mean(Q @ (coordinates + step)))) > loss + 1e-12:
                step /= 2
            coordinates, loss = coordinates + step, new_loss
        return coordinates

    def _mean(self, linear: Floats) -> Floats:
        # As in R, a probability never quite reaches 0 or 1.
        return np.asarray(1 / (1 + np.exp(-np.clip(linear, -LARGEST_LOG_ODDS, LARGEST_LOG_ODDS))))

    def likelihood(self) -> tuple[float, int]:
        return -len(self.y) * log_loss(self.y, self.fitted), self.rank


def triangular_factor(X: Floats) -> Floats:
    """The R of X = QR. A tall X is taken in slices, which is faster and needs no second copy of it."""
    height = max(ROWS_IN_CACHE, 8 * X.shape[1])
    if len(X) > height:
        return triangular_factor(
            np.vstack([triangular_factor(X[i : i + height]) for i in range(0, len(X), height)])
        )
    return np.asarray(np.linalg.qr(X, mode="r"))


def mse(y: Floats, predicted: Floats) -> float:
    """Mean squared error. For probabilities of a 0/1 outcome, this is the Brier score."""
    errors = (y - predicted).ravel()
    return float(errors @ errors / len(errors))


def log_loss(y: Floats, probability: Floats) -> float:
    return float(-np.log(np.abs(1 - y - probability)).mean())
