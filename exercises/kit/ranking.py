"""Ways to rank candidate predictors. Only the first is what the exercises ask for."""

from collections.abc import Callable

import numpy as np

from checker.authoring import Array
from exercises.kit.fits import correlations

Strength = Callable[[Array, Array], Array]


def absolute_r(X: Array, y: Array) -> Array:
    return abs(correlations(X, y))


def most_negative(X: Array, y: Array) -> Array:
    return -correlations(X, y)


def rank_correlation(X: Array, y: Array) -> Array:
    return absolute_r(X.argsort(axis=0).argsort(axis=0), y.argsort().argsort())


def covariance(X: Array, y: Array) -> Array:
    return np.asarray(absolute_r(X, y) * X.std(axis=0))


def slope(X: Array, y: Array) -> Array:
    return np.asarray(absolute_r(X, y) / X.std(axis=0))


def all_but_the_first(X: Array, y: Array) -> Array:
    return np.append(0, absolute_r(X, y)[1:])


def all_but_the_last(X: Array, y: Array) -> Array:
    return np.append(absolute_r(X, y)[:-1], 0)


CARELESS = [most_negative, rank_correlation, covariance, slope, all_but_the_first, all_but_the_last]
