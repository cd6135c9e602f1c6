"""Cross-validation from a formula: Heldout beside a statsmodels loop and scikit-learn.

All three start from the same DataFrame and formula, deal their own folds, and end with the pooled MSE.
Nothing is kept between runs. Pass --quick to stop at 100,000 rows.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import patsy
import statsmodels.formula.api as smf
from rich.console import Console
from rich.table import Column, Table
from sklearn import model_selection
from sklearn.linear_model import LinearRegression
from threadpoolctl import threadpool_limits

from simulations.datasets import KITCHEN_SINK, SMALL_MODEL, studyhabits
from simulations.validation import KFold, LeaveOneOut, compare

MODELS = {"small": SMALL_MODEL, "kitchen sink": KITCHEN_SINK}
# (rows, folds). As many folds as rows is leave-one-out.
WORK = [(200, 10), (200, 200), (5_000, 5_000), (100_000, 10), (1_000_000, 10)]
# Thousands of refits take minutes, so a peer's time is scaled up from this many of its folds.
MOST_FOLDS_TIMED = 200
LARGE = 100_000


def with_heldout(data: pd.DataFrame, formula: str, k: int) -> float:
    return compare(data, formula, LeaveOneOut() if k == len(data) else KFold(k)).models[formula].cv_mse


def with_statsmodels(data: pd.DataFrame, formula: str, k: int) -> float:
    fold = np.random.default_rng(0).permutation(len(data)) % k
    errors = []
    for held_out in range(min(k, MOST_FOLDS_TIMED)):
        train, test = data[fold != held_out], data[fold == held_out]
        errors.append(test["final"] - smf.ols(formula, train).fit().predict(test))
    return float(np.mean(np.concatenate(errors) ** 2))


def with_scikit_learn(data: pd.DataFrame, formula: str, k: int) -> float:
    """At its best: the design is built once, and not in each fold."""
    y, X = map(np.asarray, patsy.dmatrices(formula, data))
    splitter = model_selection.KFold(k, shuffle=True, random_state=0)
    model = LinearRegression(fit_intercept=False)
    if k <= MOST_FOLDS_TIMED:
        return float(np.mean((y - model_selection.cross_val_predict(model, X, y, cv=splitter)) ** 2))
    splits = zip(range(MOST_FOLDS_TIMED), splitter.split(X), strict=False)
    errors = [y[test] - model.fit(X[train], y[train]).predict(X[test]) for _, (train, test) in splits]
    return float(np.mean(np.concatenate(errors) ** 2))


def seconds(run: Callable[[], object]) -> float:
    """The fastest of as many runs as fit in a second."""
    times: list[float] = []
    while sum(times) < 1:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(run: Callable[[], object]) -> float:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(n: int, k: int, formula: str) -> list[str]:
    data = studyhabits(n=n)
    ours, loop, sklearn = (
        partial(way, data, formula, k) for way in (with_heldout, with_statsmodels, with_scikit_learn)
    )
    own, untimed = seconds(ours), max(1, k / MOST_FOLDS_TIMED)
    return [
        f"{own * 1000:,.1f}",
        f"{seconds(loop) * untimed / own:,.0f}x" if n < LARGE else "",
        f"{seconds(sklearn) * untimed / own:,.1f}x",
        f"{peak_megabytes(ours):,.0f} / {peak_megabytes(sklearn):,.0f}" if n >= LARGE else "",
    ]


def main(quick: bool = False) -> None:
    figures = ["Heldout, ms", "statsmodels loop", "scikit-learn", "MB, Heldout / scikit-learn"]
    table = Table(
        "folds",
        Column("rows", justify="right"),
        "model",
        *(Column(heading, justify="right") for heading in figures),
        title="Cross-validation from a formula: each peer's time over Heldout's",
        caption=f"One thread. Past {MOST_FOLDS_TIMED} folds, the peers' times are scaled up from that many.",
    )
    with threadpool_limits(1):
        for n, k in WORK:
            for name, formula in MODELS.items() if n <= LARGE or not quick else ():
                table.add_row("leave one out" if k == n else str(k), f"{n:,}", name, *measure(n, k, formula))
    Console(width=110).print(table)


if __name__ == "__main__":
    main(quick="--quick" in sys.argv)
