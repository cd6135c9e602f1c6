"""Quick least squares for answer keys and mistakes. The audit holds these to the statsmodels references."""

import copy
import functools
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from checker.authoring import Array, Frame, require
from simulations.formulas import design

F = TypeVar("F", bound=Callable[..., Any])


def remembered(function: F) -> F:
    """The mistakes repeat most of one another's fits, on copies of the same data."""

    @functools.lru_cache(maxsize=256)
    def once(arguments: bytes) -> Any:
        args, options = pickle.loads(arguments)
        return function(*args, **options)

    @functools.wraps(function)
    def by_content(*args: Any, **options: Any) -> Any:
        return copy.deepcopy(once(pickle.dumps((args, options))))

    return cast(F, by_content)


@remembered
def matrices(formula: str, data: Frame) -> tuple[Array, Array]:
    """The design matrix, with its intercept, and the response."""
    built = design(formula, data)
    return built.X, built.y


def outcome_of(formula: str) -> str:
    return formula.partition("~")[0].strip()


def observed(formula: str, data: Frame) -> Array:
    return data[outcome_of(formula)].to_numpy()


def with_intercept(*columns: Array) -> Array:
    return np.column_stack([np.ones(len(columns[0])), *columns])


def coefficients(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, y, rcond=None)[0]


def fitted(X: Array, y: Array) -> Array:
    return np.asarray(X @ coefficients(X, y))


@remembered
def held_out(X: Array, y: Array, fold: Array, fit_to: str = "other folds") -> Array:
    """Predict each fold. Only the default is right: "all rows" and "the fold" are the classic mistakes."""
    predictions = np.empty(len(y))
    for label in np.unique(fold):
        test = fold == label
        train = {"other folds": ~test, "the fold": test, "all rows": test | ~test}[fit_to]
        predictions[test] = X[test] @ coefficients(X[train], y[train])
    return predictions


def cv_errors(formula: str, data: Frame, fold: Array, fit_to: str = "other folds") -> Array:
    X, y = matrices(formula, data)
    return np.asarray(y - held_out(X, y, fold, fit_to))


def residuals(formula: str, data: Frame) -> Array:
    X, y = matrices(formula, data)
    return np.asarray(y - fitted(X, y))


def rmse(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def r_squared(X: Array, y: Array) -> float:
    return float(1 - np.mean((y - fitted(X, y)) ** 2) / np.var(y))


def adjusted_r_squared(X: Array, y: Array) -> float:
    return float(1 - (1 - r_squared(X, y)) * (len(y) - 1) / (len(y) - X.shape[1]))


def residual_sd(X: Array, y: Array) -> float:
    """What summaries call the residual standard error: it divides by n - p."""
    return float(np.sqrt(np.sum((y - fitted(X, y)) ** 2) / (len(y) - X.shape[1])))


def aic(X: Array, y: Array) -> float:
    """As statsmodels counts it, which is 2 less than R."""
    return float(len(y) * (np.log(2 * np.pi * np.mean((y - fitted(X, y)) ** 2)) + 1) + 2 * X.shape[1])


def vif(column: Array, others: Array, through_origin: str | None = None) -> float:
    """`through_origin` makes the mistake of dropping the intercept, with a "centred" or "uncentred" R²."""
    unexplained = column - fitted(others if through_origin else with_intercept(others), column)
    total = column if through_origin == "uncentred" else column - column.mean()
    return float(np.sum(total**2) / np.sum(unexplained**2))


def slope_and_se(X: Array, y: Array, column: int) -> tuple[float, float]:
    spread = np.sqrt(np.linalg.inv(X.T @ X)[column, column])
    return float(coefficients(X, y)[column]), float(residual_sd(X, y) * spread)


def t_quantile(degrees_of_freedom: int) -> float:
    """The multiplier of a 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 0.975))


def correlations(X: Array, y: Array) -> Array:
    X, y = X - X.mean(axis=0), y - y.mean()
    return np.asarray(X.T @ y / np.sqrt((X**2).sum(axis=0) * (y**2).sum()))


def stacked(values: Array, fold: Array) -> Array:
    """The values as they come out of a loop over the folds, when nobody puts them back in order."""
    return values[np.argsort(fold, kind="stable")]


def require_well_scaled(formula: str, data: Frame, fold: Array | None = None) -> None:
    """scikit-learn drops any direction a million times weaker than the strongest."""
    X, _ = matrices(formula, data)
    parts = [X] if fold is None else [X[fold != label] for label in np.unique(fold)]
    require(max(map(np.linalg.cond, parts)) < 900_000, "every library fits each training part alike")


def clear_winner(scores: Mapping[str, float], margin: float = 0.01) -> str:
    """The name with the lowest score. Neither it nor the worst may be in a near tie."""
    ranked = sorted(scores.values())
    require(ranked[1] > (1 + margin) * ranked[0] and ranked[-1] > (1 + margin) * ranked[-2], "no near ties")
    return min(scores, key=scores.__getitem__)


@dataclass(frozen=True)
class Rule:
    """One accepted way to combine the folds into a single error."""

    note: str
    pools: bool
    roots_each_fold: bool = False

    def __repr__(self) -> str:
        return "pooled" if self.pools else "mean of roots" if self.roots_each_fold else "mean of folds"

    def mean(self, losses: Array, fold: Array) -> float:
        return float(np.mean(losses if self.pools else fold_means(losses, fold)))

    def rmse(self, errors: Array, fold: Array) -> float:
        if self.roots_each_fold:
            return float(np.mean(np.sqrt(fold_means(errors**2, fold))))
        return float(np.sqrt(self.mean(errors**2, fold)))


def fold_means(losses: Array, fold: Array) -> Array:
    position = np.unique(fold, return_inverse=True)[1]
    return np.asarray(np.bincount(position, losses) / np.bincount(position))


POOLED = Rule(
    "You pool all the held-out errors, as the chapter does. Averaging the folds' scores is right too.", True
)
AVERAGED = Rule("You average the folds' mean losses. Pooling all the held-out errors is right too.", False)
AVERAGED_ROOTS = Rule(
    "You average the folds' RMSEs, as the notes do. Pooling the errors is right too.", False, True
)
MEAN_RULES = [POOLED, AVERAGED]
RMSE_RULES = [POOLED, AVERAGED_ROOTS, AVERAGED]
