"""Exercise 3 as an instructor would test it in another autograder. Every peer runs these.

They are as cheap as honest tests can be: one dataset, three calls of the solution, and a key in NumPy.
A message begins with "Wrong", which tells a verdict from a crash.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import patsy

HERE = Path(__file__).parent
DATA = pd.read_csv(HERE / "quizzes.csv")
ARGUMENTS = json.loads((HERE / "arguments.json").read_text(encoding="utf-8"))
SUBJECT = DATA[ARGUMENTS["group"]]


def require(holds, message):
    if not holds:
        raise AssertionError(": ".join(["Wrong", message]))  # A traceback of this line is no verdict.


def call(grouped_cv, **changes):
    return grouped_cv(DATA.copy(), **ARGUMENTS | changes)


answer = cache(call)


def subjects_stay_together(grouped_cv):
    require(answer(grouped_cv)["fold"].groupby(SUBJECT).nunique().max() == 1, "a subject is in two folds")


def folds_are_even(grouped_cv):
    sizes = SUBJECT.groupby(answer(grouped_cv)["fold"]).nunique()
    require(len(sizes) == ARGUMENTS["k"] and sizes.max() - sizes.min() <= 1, "there are not k even folds")


def predictions_are_held_out(grouped_cv):
    y, X = map(np.asarray, patsy.dmatrices(ARGUMENTS["formula"], DATA))
    result = answer(grouped_cv)
    for label in result["fold"].unique():
        test = (result["fold"] == label).to_numpy()
        expected = X[test] @ np.linalg.lstsq(X[~test], y[~test, 0], rcond=None)[0]
        require(np.allclose(result["prediction"][test], expected), "these are not held-out predictions")


def seed_decides_folds(grouped_cv):
    fold = answer(grouped_cv)["fold"]
    require(call(grouped_cv)["fold"].equals(fold), "the same seed gives other folds")
    require(not call(grouped_cv, seed=1)["fold"].equals(fold), "another seed gives the same folds")
