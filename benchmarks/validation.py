"""Cross-validation from a formula: Heldout beside a statsmodels loop and scikit-learn.

All three start from the same DataFrame and formula, deal their own folds, and end with the pooled MSE.
Nothing is kept between runs. Alone: `python -m benchmarks.validation`, and `--all` adds a million rows.
"""

import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import patsy
import statsmodels.formula.api as smf
from sklearn import model_selection
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, SplineTransformer, StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.measuring import print_table, target
from simulations.datasets import GROUPED_MODEL, KITCHEN_SINK, SMALL_MODEL, grouped, studyhabits, timeseries
from simulations.formulas import design
from simulations.validation import Forward, GivenFolds, Grouped, KFold, LeaveOneOut, Scheme, compare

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
PATIENCE = 0.4  # Seconds spent on timing each thing.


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
    """The median of as many runs as fit in the time allowed."""
    times: list[float] = []
    while sum(times) < PATIENCE:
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


def from_a_formula(quick: bool) -> None:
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
        f"One thread; medians of as many runs as fit in {PATIENCE} seconds, and at least one. "
        f"Past {MOST_FOLDS_TIMED} folds, the peers' times are scaled up from that many.",
    )


@dataclass(frozen=True)
class Race:
    """Heldout starts from the table and its formulas. The peer is handed its numbers and the folds."""

    work: str
    data: pd.DataFrame
    formulas: list[str]
    scheme: Scheme
    model: Any
    columns: list[str] | None = None  # What a pipeline takes. By default, the last formula's ready design.
    goal: int = 2
    nested: bool = False

    def row(self) -> list[str]:
        formulas = {formula: formula for formula in self.formulas}
        ours = partial(compare, self.data, formulas, self.scheme, nested=self.nested)
        result, ready = ours(), design(self.formulas[-1], self.data)
        X = self.data[self.columns].to_numpy() if self.columns else np.ascontiguousarray(ready.X[:, 1:])
        splits = [split for folds in result.folds for split in islice(folds, MOST_FOLDS_TIMED)]
        predicted = np.empty(0)

        def theirs() -> None:
            nonlocal predicted
            fits = ((clone(self.model).fit(X[train], ready.y[train]), X[test]) for train, test in splits)
            predicted = np.concatenate(
                [
                    fit.predict_proba(new)[:, 1] if is_classifier(fit) else fit.predict(new)
                    for fit, new in fits
                ]
            )

        own, peer = seconds(ours), seconds(theirs) * max(1, len(result.folds[0]) / MOST_FOLDS_TIMED)
        expected = (result.selection or result.models[self.formulas[-1]]).predictions
        tests = [
            row[test]
            for row, f in zip(expected, result.folds, strict=True)
            for test in f.tests[:MOST_FOLDS_TIMED]
        ]
        # scikit-learn stops its logistic fits at a gradient of 1e-4, so they agree less closely.
        if not np.allclose(
            predicted, np.concatenate(tests), atol=0.05 if is_classifier(self.model) else 1e-5
        ):
            sys.exit(f"{self.work}: scikit-learn predicts something else.")
        speed = f"{peer / own:,.1f}x ({target(f'{self.goal}x', peer / own >= self.goal)})"
        return [self.work, f"{len(X):,}", f"{own * 1000:,.1f}", f"{peer * 1000:,.1f}", speed]


def races(n: int) -> list[Race]:
    students, ten, line = studyhabits(n=n), KFold(10), LinearRegression()
    # Without ties, each fold has knots of its own.
    students["study"] += np.random.default_rng(0).uniform(0, 0.1, n)
    logistic = LogisticRegression(C=np.inf, max_iter=1_000)
    splines = SplineTransformer(5, knots="quantile", extrapolation="continue", include_bias=False)
    pipelines = {
        "poly(study, 3)": (PolynomialFeatures(3, include_bias=False), ["study"]),
        "bs(study, df = 6)": (splines, ["study"]),
        "scale(study) + scale(prior_gpa)": (StandardScaler(), ["study", "prior_gpa"]),
    }
    subjects = grouped(n=n, subjects=n // 10)
    nested = GridSearchCV(
        Pipeline([("first", FunctionTransformer(first_columns)), ("fit", line)]),
        {"first__kw_args": [{"count": 1}, {"count": 2}]},
        scoring="neg_mean_squared_error",
        cv=9,
    )
    return [
        Race("logistic, 2 predictors", students, ["passed ~ study + prior_gpa"], ten, logistic, goal=5),
        Race("logistic, 6 columns", students, ["passed ~ . - final"], ten, logistic, goal=5),
        *(
            Race(f"`{terms}`", students, [f"final ~ {terms}"], ten, make_pipeline(step, line), columns)
            for terms, (step, columns) in pipelines.items()
        ),
        Race("grouped", subjects, [GROUPED_MODEL], Grouped("subject"), line),
        Race("forward", timeseries(n=n), ["sales ~ price + adverts + period"], Forward("period"), line),
        Race("repeated 5 times", students, [SMALL_MODEL], KFold(10, repeats=5), line),
        Race("nested, 2 models", students, ["final ~ study", SMALL_MODEL], ten, nested, nested=True),
    ]


def races_leaving_one_out(n: int) -> list[Race]:
    subjects = grouped(n=n, subjects=n // 10)
    return [
        *(
            replace(race, work=f"leave one out: {race.work}", scheme=LeaveOneOut(), goal=2)
            for race in races(n)[:4]
        ),
        Race("leave one subject out", subjects, [GROUPED_MODEL], GivenFolds("subject"), LinearRegression()),
    ]


def first_columns(X: Any, count: int) -> Any:
    return X[:, :count]


def every_kind() -> None:
    print_table(
        "Every kind of cross-validation",
        ["work", "rows", "Heldout, ms", "scikit-learn, ms", "speed"],
        [race.row() for race in [*races(300), *races_leaving_one_out(300), *races(LARGE)]],
        "Ten folds unless stated, on one thread. Heldout's time includes reading the formula, dealing the folds "
        "and the training scores; scikit-learn is handed its array and the same folds, and must predict the same.",
    )


def main(quick: bool = False) -> None:
    with threadpool_limits(1):
        from_a_formula(quick)
        every_kind()


if __name__ == "__main__":
    main(quick="--all" not in sys.argv)
