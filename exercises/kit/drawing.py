"""Made-up tables for cases. Names, column order, index and folds all vary, so nothing hard-coded survives."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import Array, Frame
from simulations.stream import RStream

# Some names lie inside others, to catch code that searches a formula's text.
NAMES = [
    "age", "wage", "dose", "rain", "grain", "income", "height", "weight", "speed", "depth", "price", "demand",
    "output", "load", "payload", "heat", "light", "acidity", "pulse", "stress", "effort", "growth", "volume",
    "mass", "biomass", "slope_pct", "x1", "x10", "x2", "temp_c",
]  # fmt: skip
LEVELS = [["north", "south", "west"], ["low", "mid", "high"], ["clay", "sand"]]
COURSE_SEED = 33003
LARGEST_SEED = 2**31 - 100_000


class Draw(RStream):
    def one_of(self, options: Any) -> Any:
        return options[int(self.sample(len(options), 1)[0]) - 1]

    def names(self, count: int) -> list[str]:
        return [str(name) for name in self.sample(NAMES, count)]

    def seed(self) -> int:
        """One that R's `set.seed` takes, with room for a student to add to it."""
        return int(self.runif(1, 1, LARGEST_SEED)[0])

    def predictors(self, n: int, count: int, correlation: float = 0.3) -> Array:
        """Correlated columns with unlike means and spreads."""
        shared = np.sqrt(correlation) * self.rnorm(n)[:, None]
        z = shared + np.sqrt(1 - correlation) * self.rnorm(n * count).reshape(n, count)
        return np.asarray(self.runif(count, 2, 5) + self.runif(count, 0.8, 1.8) * z).round(3)

    def slopes(self, count: int) -> Array:
        return np.asarray(self.runif(count, 1, 2.5) * self.sample([-1, 1], count, replace=True))

    def levels(self, n: int) -> Array:
        return self.sample(np.resize(self.one_of(LEVELS), n))

    def frame(self, columns: Mapping[str, Array], *, scrambled: bool = False) -> Frame:
        """The columns in a random order. A scrambled index is shuffled and has gaps, as after filtering."""
        n = len(next(iter(columns.values())))
        ordered = {str(name): columns[name] for name in self.sample(list(columns))}
        return pd.DataFrame(ordered, index=self.sample(3 * n, n) if scrambled else None)

    def table(
        self, n: int, count: int, *, text: bool = False, scrambled: bool = False
    ) -> tuple[Frame, list[str]]:
        """A table, and its names: the outcome, `count` numeric predictors, then the text one if asked for.

        The outcome is curved in the first predictor and straight in the second. One more column goes unused.
        """
        outcome, kind, *names = self.names(count + 3)
        X = self.predictors(n, count + 1)
        first, second = X[:, 0] - X[:, 0].mean(), X[:, 1]
        y = 20 + self.slopes(3) @ [first, 0.4 * first**2, second] + self.rnorm(n, sd=2.5)
        columns = dict(zip(names, X.T, strict=True))
        if text:
            columns[kind] = self.levels(n)
            y += 3 * (columns[kind] == columns[kind][0])
        data = self.frame({outcome: y.round(3), **columns}, scrambled=scrambled)
        return data, [outcome, *names[:count], *[kind] * text]

    def folds(self, n: int, k: int, *, first: int = 0, uneven: bool = False) -> Array:
        """Labels from `first` up. Uneven folds differ enough to tell the ways of averaging them apart."""
        shares = np.linspace(1, 1.8 if uneven else 1, k)
        labels = np.searchsorted(np.cumsum(shares) / shares.sum(), (np.arange(n) + 0.5) / n)
        return np.asarray(first + self.sample(labels), dtype=np.int64)


def rearranged(data: Frame, outcome: str, rows: Any, *, strongest_first: bool) -> Frame:
    """Put the strongest candidate at one end and change two weak ones' units, which no correlation notices."""
    strongest, *others = data[rows].corr()[outcome].drop(outcome).abs().sort_values(ascending=False).index
    data = data.assign(**{others[-1]: data[others[-1]] / 40, others[-2]: data[others[-2]] * 40})
    rest = [name for name in data.columns if name != strongest]
    return data[[strongest, *rest] if strongest_first else [*rest, strongest]]


def course_folds(n: int, k: int = 10, repeat: int = 0) -> Array:
    """The folds that R deals after `set.seed(33003)`, as in the notes."""
    return RStream(COURSE_SEED + repeat).sample(np.arange(n) % k + 1)


def course_split(data: Frame) -> tuple[Frame, Frame]:
    """The notes' split: 80% of the rows to train on, and the rest to test."""
    train = np.zeros(len(data), dtype=bool)
    train[RStream(COURSE_SEED).sample(len(data), int(0.8 * len(data))) - 1] = True
    return data[train].reset_index(drop=True), data[~train].reset_index(drop=True)
