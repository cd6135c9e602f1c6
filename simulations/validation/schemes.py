"""Rules for dividing rows into folds. Random ones deal exactly as R's `sample` would."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulations.errors import StatisticsError
from simulations.formulas.expressions import find_column
from simulations.stream import RStream
from simulations.validation.folds import NEVER_HELD_OUT, Folds, Positions
from simulations.validation.periods import as_times, refuse_recurring

COURSE_SEED = 33003
USUAL_FOLDS = 10
MOST_REPEATS = 1_000


class Scheme(ABC):
    @abstractmethod
    def split(self, data: pd.DataFrame) -> list[Folds]:
        """One division of the rows for each repeat."""

    @property
    def columns(self) -> list[str]:
        return []

    def prepared(self, data: pd.DataFrame, predictors: Collection[str]) -> pd.DataFrame:
        """The table as the formulas should see it."""
        return data


@dataclass(frozen=True)
class ByColumn(Scheme):
    column: str

    @property
    def columns(self) -> list[str]:
        return [self.column]

    def values(self, data: pd.DataFrame) -> "pd.Series[Any]":
        return data[find_column(self.column, data.columns)]


@dataclass(frozen=True)
class KFold(Scheme):
    """R's `sample(rep(1:k, length.out = n))`. By default 10 folds, or one for each row if that is fewer."""

    k: int | None = None
    seed: int = COURSE_SEED
    repeats: int = 1

    def split(self, data: pd.DataFrame) -> list[Folds]:
        deals, rule = deal(len(data), "rows", self.k, self.seed, self.repeats)
        return [Folds(labels, rule) for labels in deals]


@dataclass(frozen=True)
class Grouped(ByColumn):
    """Deals the groups in `column`, so that none is on both sides of a split."""

    k: int | None = None
    seed: int = COURSE_SEED
    repeats: int = 1

    def split(self, data: pd.DataFrame) -> list[Folds]:
        group, names = distinct(self.values(data))
        deals, rule = deal(len(names), f"groups in {self.column}", self.k, self.seed, self.repeats)
        return [Folds(labels[group], rule) for labels in deals]


@dataclass(frozen=True)
class LeaveOneOut(Scheme):
    def split(self, data: pd.DataFrame) -> list[Folds]:
        return [Folds(np.arange(len(data)), "leave one row out", names=data.index.to_numpy())]


@dataclass(frozen=True)
class GivenFolds(ByColumn):
    """Each value of `column` is a fold. With a subject column, this leaves one subject out."""

    def split(self, data: pd.DataFrame) -> list[Folds]:
        labels, names = distinct(self.values(data))
        return [
            Folds(labels, f"one fold for each of the {len(names):,} values of {self.column}", names=names)
        ]


@dataclass(frozen=True)
class Holdout(Scheme):
    """One split, which trains on R's `sample(n, (1 - test_fraction) * n)`."""

    test_fraction: float = 0.2
    seed: int = COURSE_SEED

    def split(self, data: pd.DataFrame) -> list[Folds]:
        n = len(data)
        size = int(round((1 - self.test_fraction) * n, 6)) if 0 < self.test_fraction < 1 else 0
        if not 0 < size < n:
            raise StatisticsError(f"Holding out {self.test_fraction} of {n:,} rows leaves one part empty.")
        labels = np.zeros(n, dtype=np.intp)
        labels[RStream(self.seed).sample(n, size) - 1] = NEVER_HELD_OUT
        rule = f"one random split: {size:,} rows to fit, {n - size:,} held out (seed {self.seed})"
        return [Folds(labels, rule)]


@dataclass(frozen=True)
class Forward(ByColumn):
    """After `warmup` periods (by default half), predicts each period, or `k` blocks, from the past."""

    k: int | None = None
    warmup: int | None = None

    def prepared(self, data: pd.DataFrame, predictors: Collection[str]) -> pd.DataFrame:
        """As a predictor, a date counts in days, and a label such as "2024 Q1" by its place in order."""
        name = find_column(self.column, data.columns)
        if name not in predictors:
            return data
        times = as_times(data[name])
        if isinstance(times.dtype, pd.CategoricalDtype):
            times = (times.cat.codes + 1).where(times.notna())
        return data.assign(**{name: times})

    def split(self, data: pd.DataFrame) -> list[Folds]:
        period, times = distinct(as_times(self.values(data)))
        refuse_recurring(self.values(data), period, data)
        warmup = len(times) // 2 if self.warmup is None else self.warmup
        require("The warm-up", warmup, 1, len(times) - 1, f"{self.column} has {len(times):,} periods")
        later = len(times) - warmup
        k = later if self.k is None else self.k
        require("The number of folds", k, 1, later, f"{later:,} periods follow the warm-up")
        block = np.concatenate([np.full(warmup, NEVER_HELD_OUT), np.arange(later) * k // later])
        rule = (
            f"forward in {self.column}: {k:,} folds, each predicted from all earlier periods, "
            f"after a warm-up of {warmup:,} of the {len(times):,} periods"
        )
        return [Folds(block[period], rule, forward=True, names=times[np.searchsorted(block, np.arange(k))])]


def deal(count: int, units: str, k: int | None, seed: int, repeats: int) -> tuple[list[Positions], str]:
    k = min(USUAL_FOLDS, count) if k is None else k
    require("The number of folds", k, 2, count, f"there are {count:,} {units}")
    require("The number of repeats", repeats, 1, MOST_REPEATS, "more would add nothing")
    stream = RStream(seed)
    again = f", dealt {repeats} times" if repeats > 1 else ""
    deals = [(stream.sample(count) - 1) % k for _ in range(repeats)]
    return deals, f"{k:,} random folds of the {count:,} {units}{again} (seed {seed})"


def require(what: str, value: int, low: int, high: int, reason: str) -> None:
    if not isinstance(value, Integral) or not low <= value <= high:
        raise StatisticsError(f"{what} must be from {low} to {high:,} ({reason}), not {value!r}.")


def distinct(column: "pd.Series[Any]") -> tuple[Positions, NDArray[Any]]:
    codes, values = pd.factorize(column, sort=True)
    if codes.min() < 0 or len(values) < 2:
        raise StatisticsError(
            f"To make folds, {column.name} needs a value in every row, and two that differ."
        )
    return codes, np.asarray(values, dtype=object)
