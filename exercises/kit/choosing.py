"""Ways to score a model when choosing among several. Lower is better, and only `cross_validated` is right."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from checker.authoring import Array
from exercises.kit import fits
from exercises.kit.fits import POOLED, RMSE_RULES, Rule, fold_means


@dataclass
class Trial:
    """One model on some rows: its design matrix, the response and the rows' folds."""

    X: Array
    y: Array
    fold: Array

    @cached_property
    def errors(self) -> Array:
        return np.asarray(self.y - fits.held_out(self.X, self.y, self.fold))

    @cached_property
    def fold_mses(self) -> Array:
        return fold_means(self.errors**2, self.fold)

    @cached_property
    def residuals(self) -> Array:
        return np.asarray(self.y - fits.fitted(self.X, self.y))

    def on(self, rows: Array) -> "Trial":
        return Trial(self.X[rows], self.y[rows], self.fold[rows])


Score = Callable[[Trial], float]


def cross_validated(trial: Trial, rule: Rule = POOLED) -> float:
    return rule.rmse(trial.errors, trial.fold)


def by_rule(rule: Rule) -> Score:
    return lambda trial: cross_validated(trial, rule)


def training_error(trial: Trial) -> float:
    return fits.rmse(trial.residuals)


def training_error_by_fold(trial: Trial) -> float:
    return fits.AVERAGED_ROOTS.rmse(trial.residuals, trial.fold)


def training_parts_error(trial: Trial) -> float:
    return float(np.mean([training_error(trial.on(trial.fold != j)) for j in np.unique(trial.fold)]))


def adjusted_r_squared(trial: Trial) -> float:
    return -fits.adjusted_r_squared(trial.X, trial.y)


def aic(trial: Trial) -> float:
    return fits.aic(trial.X, trial.y)


def last_fold(trial: Trial) -> float:
    return float(trial.fold_mses[-1])


def absolute_error(trial: Trial) -> float:
    return float(abs(trial.errors).mean())


def averaged_r_squared(trial: Trial) -> float:
    """What scikit-learn's cross_val_score does when it is given no `scoring`."""
    return float(np.mean(trial.fold_mses / [trial.y[trial.fold == j].var() for j in np.unique(trial.fold)]))


def parts_swapped(trial: Trial) -> float:
    """Each fold is fitted to, and the others are predicted."""
    folds = [trial.fold == j for j in np.unique(trial.fold)]
    errors = [(trial.y - trial.X @ fits.coefficients(trial.X[rows], trial.y[rows]))[~rows] for rows in folds]
    return fits.rmse(np.concatenate(errors))


def in_blocks(k: int) -> Score:
    """Folds of its own, in place of the given ones."""
    return lambda trial: cross_validated(Trial(trial.X, trial.y, np.arange(len(trial.y)) * k // len(trial.y)))


def outer_fold_after_plain_cv(trial: Trial, outer: Array) -> Trial:
    """Those rows alone, but with the errors that fits to all the other rows make there."""
    part = trial.on(outer)
    part.errors = trial.errors[outer]
    return part


def inner_folds_after_plain_cv(trial: Trial, outer: Array) -> Trial:
    return outer_fold_after_plain_cv(trial, ~outer)


CROSS_VALIDATED: list[Score] = [cross_validated, *map(by_rule, RMSE_RULES[1:])]
TRAINING_FIT: list[Score] = [training_error, training_error_by_fold, training_parts_error]
CARELESS: list[Score] = [
    last_fold,
    absolute_error,
    averaged_r_squared,
    parts_swapped,
    lambda trial: trial.fold_mses[0],
    lambda trial: trial.fold_mses[1:].mean(),
    lambda trial: trial.fold_mses[:-1].mean(),
    lambda trial: trial.fold_mses.max(),
    lambda trial: np.mean(trial.errors**4),
    lambda trial: abs(trial.errors.mean()),
    lambda trial: float(np.median(trial.fold_mses)),
]
