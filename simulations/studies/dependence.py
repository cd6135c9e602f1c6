"""Lessons about folds that ignore how the rows are related."""

import numpy as np

from simulations.datasets import grouped, timeseries
from simulations.studies.measuring import FRESH_ROWS, held_out_mse, matrices
from simulations.studies.study import Outcome, Seeds, Study
from simulations.validation import Forward, Grouped, KFold
from simulations.validation.fitting import LeastSquares, mse


def errors_by_row_and_by_subject(seeds: Seeds) -> Outcome:
    outcome: Outcome = {}
    for icc in (0, 0.5, 0.9):
        data = grouped(seeds.data, icc=icc)
        strangers = grouped(seeds.fresh, n=FRESH_ROWS, subjects=FRESH_ROWS, icc=icc)
        X, y = matrices(data.iloc[:, 1:])
        new_X, new_y = matrices(strangers.iloc[:, 1:])
        fit = LeastSquares(X, y)
        outcome[icc] = {
            "row-wise": held_out_mse(X, fit, *KFold(10, seeds.folds).split(data)),
            "grouped": held_out_mse(X, fit, *Grouped("subject", 10, seeds.folds).split(data)),
            "true": mse(new_y, fit.predict(new_X)),
        }
    return outcome


grouped_folds = Study(
    name="grouped-folds",
    question="What goes wrong when a subject's rows fall in different folds?",
    method=(
        "The score in `grouped` (150 rows of 24 subjects) is fitted to the hours and six traits of the "
        "subject. Ten folds are dealt by row and by subject. The true error is measured on new subjects."
    ),
    setting="intraclass correlation",
    unit="mean squared error",
    replicate=errors_by_row_and_by_subject,
    effect="At an intraclass correlation of 0.9, row-wise folds fell below both grouped folds and the truth",
    appears=lambda r: (r[0.9, "row-wise"] < r[0.9, "grouped"]) & (r[0.9, "row-wise"] < r[0.9, "true"]),
)

WEEKS, SHOPS, KNOWN_SHOPS = 41, 50, 5


def errors_of_random_and_forward_folds(seeds: Seeds) -> Outcome:
    outcome: Outcome = {}
    for wander_sd in (0, 1.25, 2.5):
        everything = timeseries(seeds.data, n=WEEKS * SHOPS, periods=WEEKS, wander_sd=wander_sd)
        everything = everything[["sales", "price", "adverts", "period"]]
        future = everything["period"].to_numpy() == WEEKS
        data = everything[~future & (np.arange(WEEKS * SHOPS) % SHOPS < KNOWN_SHOPS)]
        X, y = matrices(data)
        new_X, new_y = matrices(everything[future])
        fit = LeastSquares(X, y)
        outcome[wander_sd] = {
            "random": held_out_mse(X, fit, *KFold(10, seeds.folds).split(data)),
            "forward": held_out_mse(X, fit, *Forward("period").split(data)),
            "true": mse(new_y, fit.predict(new_X)),
        }
    return outcome


forward_folds = Study(
    name="forward-folds",
    question="Do random folds tell you how well you can forecast?",
    method=(
        "A linear trend is fitted to 40 weeks of `timeseries`, whose level also wanders. Random folds fill "
        "in gaps between known weeks. Forward folds predict each of the last 20 weeks from its past. "
        "The true error, on week 41, is higher still, because the level strays ever further from a line."
    ),
    setting="SD of the level's weekly step",
    unit="mean squared error",
    replicate=errors_of_random_and_forward_folds,
    effect="With steps of SD 2.5, random folds gave a lower error than forward folds",
    appears=lambda r: r[2.5, "random"] < r[2.5, "forward"],
)
