"""Cross-validation from a formula: Heldout beside a statsmodels loop and scikit-learn.

All three start from the same DataFrame and formula, deal their own folds, and end with the pooled MSE.
Nothing is kept between runs.
"""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import patsy
import statsmodels.formula.api as smf
from sklearn import model_selection
from sklearn.linear_model import LinearRegression
from threadpoolctl import threadpool_limits

from benchmarks.measuring import print_table, target
from simulations.datasets import KITCHEN_SINK, SMALL_MODEL, studyhabits
from simulations.validation import KFold, LeaveOneOut, compare

MODELS = {"small": SMALL_MODEL, "kitchen sink": KITCHEN_SINK}
# (rows, folds): the speeds to reach against the loop and scikit-learn. As many folds as rows is leave-one-out.
TARGETS = {
    (200, 10): (20, 2),
    (200, 200): (100, 20),
    (5_000, 5_000): (100, 20),
    (100_000, 10): (None, 2),
    (1_000_000, 10): (None, 2),
}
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
    """The median of as many runs as fit in a second."""
    times: list[float] = []
    while sum(times) < 1:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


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
    cells = [f"{own * 1000:,.1f}", "", "", ""]
    for at, peer, goal in zip((1, 2), (loop, sklearn), TARGETS[n, k], strict=True):
        if goal:
            speed = seconds(peer) * untimed / own
            cells[at] = f"{speed:,.1f}x ({target(f'{goal}x', speed >= goal)})"
    if n >= LARGE:
        mine, theirs = peak_megabytes(ours), peak_megabytes(sklearn)
        cells[3] = f"{mine:,.0f} / {theirs:,.0f} ({target('less', mine < theirs)})"
    return cells


def main(quick: bool = False) -> None:
    with threadpool_limits(1):
        rows = [
            ["leave one out" if k == n else str(k), f"{n:,}", name, *measure(n, k, formula)]
            for n, k in TARGETS
            for name, formula in MODELS.items()
            if n <= LARGE or not quick
        ]
    speeds = ["speed against a statsmodels loop", "against scikit-learn"]
    print_table(
        "Cross-validation from a formula",
        ["folds", "rows", "model", "Heldout, ms", *speeds, "peak MB, Heldout / scikit-learn"],
        rows,
        "One thread; medians of as many runs as fit in a second, and at least one. "
        f"Past {MOST_FOLDS_TIMED} folds, the peers' times are scaled up from that many.",
    )
