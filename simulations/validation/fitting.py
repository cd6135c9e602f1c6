"""Least squares and logistic regression that stay right on badly scaled and redundant columns."""

from abc import ABC, abstractmethod
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from simulations.errors import StatisticsError
from simulations.formulas.learning import Floats

# With the columns on one scale, a direction this much shorter than the longest is rounding error.
NEGLIGIBLE = 1e-13
OUTSIDE_SPAN = 1e-7
# Up to this ratio of the longest direction to the shortest, X'X itself is precise enough.
MILD_CONDITION = 300
ROWS_IN_CACHE = 4_096
NEWTON_STEPS = 25
LARGEST_LOG_ODDS = 36.0


class Fit(ABC):
    """Works in `Q = X @ to_basis`, whose columns span those of X and are orthonormal up to rounding."""

    separated = False

    def __init__(self, X: Floats, y: Floats, offset: Floats | float = 0) -> None:
        self.triangle = triangular_factor(X)
        self.scale = np.abs(self.triangle).max(axis=0, initial=0)
        if not np.isfinite(self.scale).all():
            raise StatisticsError("A term is too large to compute with. Rescale its columns.")
        self.scale[self.scale == 0] = 1
        _, lengths, directions = np.linalg.svd(self.triangle / self.scale)
        self.rank = int((lengths > NEGLIGIBLE * lengths.max(initial=0)).sum())
        self.to_basis = directions[: self.rank].T / lengths[: self.rank] / self.scale[:, None]
        self.redundant = directions[self.rank :].T
        self.X, self.y, self.offset = X, y, offset
        self.is_well_conditioned = self.rank == X.shape[1] > 0 and lengths[-1] > lengths[0] / MILD_CONDITION
        self._coordinates = self._solve()
        self.coefficients = self.to_basis @ self._coordinates

    @cached_property
    def Q(self) -> Floats:
        return np.asarray(self.to_basis.T @ self.X.T).T

    @cached_property
    def linear(self) -> Floats:
        return self.Q @ self._coordinates + self.offset

    @cached_property
    def fitted(self) -> Floats:
        return self.mean(self.linear)

    def predict(self, X: Floats, offset: Floats | float = 0) -> Floats:
        linear = X @ self.coefficients + offset
        if self.redundant.size:
            # Of the equally good coefficients take the shortest, as statsmodels does, where it matters.
            free = np.linalg.qr(self.redundant / self.scale[:, None])[0]
            linear -= np.where(self.undetermined(X), X @ free @ (self.coefficients @ free), 0)
        return self.mean(linear)

    def undetermined(self, X: Floats) -> NDArray[np.bool_]:
        """Which rows equally good fits would predict differently."""
        if not self.redundant.size:
            return np.zeros(len(X), dtype=bool)
        scaled = X / self.scale
        outside: Floats = np.linalg.norm(scaled @ self.redundant, axis=1)
        return np.asarray(outside > OUTSIDE_SPAN * np.linalg.norm(scaled, axis=1))

    @cached_property
    @abstractmethod
    def gram(self) -> Floats:
        """The curvature of all rows."""

    @abstractmethod
    def curvature(self, Q: Floats, fitted: Floats) -> Floats:
        """Of the loss, summed over some rows of Q."""

    @abstractmethod
    def mean(self, linear: Floats) -> Floats: ...

    @abstractmethod
    def likelihood(self) -> tuple[float, int]:
        """The log-likelihood, and the number of parameters as R counts them."""

    @abstractmethod
    def _solve(self) -> Floats: ...


class LeastSquares(Fit):
    @cached_property
    def gram(self) -> Floats:
        return np.eye(self.rank) if self.is_well_conditioned else self.Q.T @ self.Q

    def curvature(self, Q: Floats, fitted: Floats) -> Floats:
        return Q.T @ Q

    def mean(self, linear: Floats) -> Floats:
        return linear

    def likelihood(self) -> tuple[float, int]:
        variance = mse(self.y, self.fitted)
        log_variance = np.log(2 * np.pi * variance) if variance else -np.inf
        return float(-len(self.y) / 2 * (log_variance + 1)), self.rank + 1

    def _solve(self) -> Floats:
        target = self.y - self.offset
        if self.is_well_conditioned:
            return np.asarray(target @ self.X @ self.to_basis)
        return np.asarray(np.linalg.solve(self.gram, target @ self.Q))


class Logistic(Fit):
    @cached_property
    def gram(self) -> Floats:
        return self.curvature(self.Q, self.fitted)

    def curvature(self, Q: Floats, fitted: Floats) -> Floats:
        """With a row of `fitted` for each of several fits, a matrix for each."""
        return (Q.T * (fitted * (1 - fitted))[..., None, :]) @ Q

    def mean(self, linear: Floats) -> Floats:
        return probability(linear.copy())

    def likelihood(self) -> tuple[float, int]:
        return -len(self.y) * log_loss(self.y, self.fitted), self.rank

    def reach(self, steps: Floats) -> Floats:
        """At most how far each step moves the log odds of a row."""
        return np.asarray(np.sqrt((steps * steps).sum(axis=-1) * self._longest_row))

    @cached_property
    def _longest_row(self) -> float:
        return float(np.einsum("ij,ij->i", self.Q, self.Q).max())

    def _solve(self) -> Floats:
        """Newton's method. With no maximum, where it stops depends on its start, which knows nothing."""
        Q, y, coordinates = self.Q, self.y, np.zeros(self.rank)
        linear = np.zeros(len(y)) + self.offset
        p = self.mean(linear)
        for _ in range(NEWTON_STEPS):
            step = np.linalg.lstsq(self.curvature(Q, p), (y - p) @ Q, rcond=None)[0]
            move = Q @ step
            size = np.abs(move).max()
            self.separated = bool(size > 1e-6)
            if not self.separated:
                return np.asarray(coordinates + step)
            before, p = p, probability(linear + move)
            # A step that moves no log odds by more than 1 is sure to lower the loss.
            while size > 1 and log_loss(y, p) > log_loss(y, before) + 1e-12:
                step, move, size = step / 2, move / 2, size / 2
                p = probability(linear + move)
            coordinates, linear = coordinates + step, linear + move
        return coordinates


def probability(log_odds: Floats) -> Floats:
    """Overwrites its argument. As in R, a probability never quite reaches 0 or 1."""
    np.clip(log_odds, -LARGEST_LOG_ODDS, LARGEST_LOG_ODDS, out=log_odds)
    odds = np.exp(log_odds, out=log_odds)
    odds /= 1 + odds
    return odds


def triangular_factor(X: Floats) -> Floats:
    """The R of X = QR, by the quick way where that is safe."""
    if len(X) > ROWS_IN_CACHE and X.size:
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            triangle = np.linalg.cholesky(X.T @ X).T
            if np.linalg.cond(triangle / np.abs(triangle).max(axis=0)) < MILD_CONDITION:
                return np.asarray(triangle)
    return householder(X)


def householder(X: Floats) -> Floats:
    """A tall X is taken in slices, which is faster and needs no second copy of it."""
    height = max(ROWS_IN_CACHE, 8 * X.shape[1])
    if len(X) > height:
        return householder(np.vstack([householder(X[i : i + height]) for i in range(0, len(X), height)]))
    return np.asarray(np.linalg.qr(X, mode="r"))


def mse(y: Floats, predicted: Floats) -> float:
    """Mean squared error. For probabilities of a 0/1 outcome, this is the Brier score."""
    errors = (y - predicted).ravel()
    return float(errors @ errors / len(errors))


def log_loss(y: Floats, chance: Floats) -> float:
    return float(-np.log(np.abs(1 - y - chance)).mean())
