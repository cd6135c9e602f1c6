"""Lessons about folds that ignore how the rows are related."""

import numpy as np

from simulations.datasets import grouped, timeseries
from simulations.studies.measuring import FRESH_ROWS, held_out_mse, matrices
from simulations.studies.study import (
    MOST_ROWS,
    Expectation,
    Outcome,
    Seeds,
    Study,
    World,
    noise,
    sampling,
    up_to,
)
from simulations.validation import Forward, Grouped, KFold
from simulations.validation.fitting import LeastSquares, mse

SHOPS = 50


@sampling(grouped, "icc", "slope", n=(150, 20, MOST_ROWS), subjects=(24, 10, MOST_ROWS), noise_sd=noise(10.0))
def grouped_folds(world: World) -> Study:
    top = world["icc"]

    def errors_by_row_and_by_subject(seeds: Seeds) -> Outcome:
        outcome: Outcome = {}
        for icc in up_to(top, (0, 0.5)):
            data = grouped(seeds.data, **world | {"icc": icc})
            strangers = grouped(seeds.fresh, **world | {"icc": icc, "n": FRESH_ROWS, "subjects": FRESH_ROWS})
            X, y = matrices(data.iloc[:, 1:])
            new_X, new_y = matrices(strangers.iloc[:, 1:])
            fit = LeastSquares(X, y)
            outcome[icc] = {
                "row-wise": held_out_mse(X, fit, *KFold(10, seeds.folds).split(data)),
                "grouped": held_out_mse(X, fit, *Grouped("subject", 10, seeds.folds).split(data)),
                "true": mse(new_y, fit.predict(new_X)),
            }
        return outcome

    return Study(
        name="grouped-folds",
        question="What goes wrong when a subject's rows fall in different folds?",
        method=(
            f"The score in `grouped` ({world['n']:,} rows of {world['subjects']:,} subjects) is fitted to the "
            "hours and six traits of the subject. Ten folds are dealt by row and by subject. The true error is "
            "measured on new subjects. The intraclass correlation says how alike one subject's rows are."
        ),
        setting="intraclass correlation",
        unit="mean squared error",
        replicate=errors_by_row_and_by_subject,
        expectation=Expectation(
            f"At an intraclass correlation of {top:g}, how will the error from row-wise folds compare with "
            "the true error on new subjects?",
            of=(top, "row-wise"),
            against=(top, "true"),
        ),
        effect=f"At an intraclass correlation of {top:g}, row-wise folds fell below both grouped folds and the truth",
        appears=lambda r: (r[top, "row-wise"] < r[top, "grouped"]) & (r[top, "row-wise"] < r[top, "true"]),
        why=(
            "With row-wise folds, a held-out row's subject is nearly always among the training rows too. The fit "
            "can recognise subjects by their traits and learn part of each one's own level, which is no help with "
            "a stranger. The more alike a subject's rows, and the fewer the subjects, the more that flatters it. "
            "Grouped folds hold out whole subjects, and so ask the question that new subjects will ask."
        ),
    )


@sampling(
    timeseries,
    "drift",
    n=(200, 20, MOST_ROWS),
    periods=(40, 16, 200),
    wander_sd=(2.5, 0, 50),
    noise_sd=noise(3.0),
)
def forward_folds(world: World) -> Study:
    top, n, weeks = world["wander_sd"], world["n"], world["periods"]
    timeseries.truth(**world)  # Refuses fewer rows than weeks.
    # Many shops are drawn, for the true error. The sample is the first few of each week but the last.
    known = np.bincount(np.arange(n) * weeks // n, minlength=weeks + 1)
    shops = max(SHOPS, int(known.max()))
    is_known = (np.arange(shops) < known[:, None]).ravel()

    def errors_of_random_and_forward_folds(seeds: Seeds) -> Outcome:
        outcome: Outcome = {}
        for wander_sd in up_to(top, (0, top / 2)):
            longer = {"n": len(is_known), "periods": weeks + 1, "wander_sd": wander_sd}
            everything = timeseries(seeds.data, **world | longer)[["sales", "price", "adverts", "period"]]
            data = everything[is_known]
            X, y = matrices(data)
            new_X, new_y = matrices(everything.tail(shops))
            fit = LeastSquares(X, y)
            outcome[wander_sd] = {
                "random": held_out_mse(X, fit, *KFold(10, seeds.folds).split(data)),
                "forward": held_out_mse(X, fit, *Forward("period").split(data)),
                "true": mse(new_y, fit.predict(new_X)),
            }
        return outcome

    return Study(
        name="forward-folds",
        question="Do random folds tell you how well you can forecast?",
        method=(
            f"A linear trend is fitted to {n:,} rows over {weeks} weeks of `timeseries`, whose level also wanders. "
            f"Random folds ignore the order of the weeks. Forward folds predict each of the last "
            f"{weeks - weeks // 2} weeks from its past. The true error is measured on week {weeks + 1}."
        ),
        setting="SD of the level's weekly step",
        unit="mean squared error",
        replicate=errors_of_random_and_forward_folds,
        expectation=Expectation(
            f"With weekly steps of SD {top:g}, how will the error from random folds compare with the true error "
            "of next week's forecast?",
            of=(top, "random"),
            against=(top, "true"),
        ),
        effect=f"With steps of SD {top:g}, random folds gave a lower error than forward folds",
        appears=lambda r: r[top, "random"] < r[top, "forward"],
        why=(
            "Random folds fill in gaps: the fit has seen the weeks on both sides of a held-out row, so it knows "
            "roughly where the level went. A forecast has only the past, and forward folds copy that. Even they "
            "can fall short of the true error, because a wandering level strays ever further from a line. "
            "If the level does not wander, all three agree."
        ),
    )
