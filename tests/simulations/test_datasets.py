import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from simulations.datasets import (
    DATASETS,
    GROUPED_MODEL,
    KITCHEN_SINK,
    SMALL_MODEL,
    collinear,
    curvature,
    grouped,
    skewed,
    studyhabits,
    timeseries,
    wide,
)
from simulations.errors import StatisticsError
from simulations.validation import GivenFolds, Grouped, KFold, compare

# A seed must give the same data in every release. If one of these fails, mend the code and not the sum.
CHECKSUMS = {
    "curvature": "72181ffb87ec9021",
    "studyhabits": "799988ced338b9d6",
    "grouped": "3d3643ae75586d5e",
    "collinear": "54d5ed74857eec41",
    "timeseries": "2ed1b13b1b5b3be8",
    "wide": "c877413bb908e36a",
    "skewed": "c607bd0f9055fc1d",
}


@pytest.mark.parametrize("name", DATASETS)
def test_a_seed_keeps_its_data(name):
    frames = DATASETS[name](), DATASETS[name](seed=7, n=90, missing=0.1)
    text = "".join(frame.to_csv(float_format="%.8f", lineterminator="\n") for frame in frames)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == CHECKSUMS[name]


def test_curvature_is_the_chapters_example():
    from_r = pd.read_csv(Path(__file__).with_name("curvature-8561.csv"))
    pd.testing.assert_frame_equal(curvature(), from_r, rtol=1e-12, check_dtype=False)
    result = compare(curvature(), {"linear": "y ~ x", "quadratic": "y ~ x + I(x^2)"}, GivenFolds("fold"))
    assert result.table()["cv_mse"].round(6).tolist() == [2.908542, 2.567489]


def test_studyhabits_gives_the_figures_that_the_course_prints():
    crude, small = (smf.ols(formula, studyhabits()).fit() for formula in ("final ~ study", SMALL_MODEL))
    assert (round(crude.params["Intercept"]), round(crude.params["study"], 1)) == (52, 2.5)
    assert round(small.params["study"], 1) == 1.8
    assert (round(small.rsquared, 2), round(np.sqrt(small.ssr / 200), 1)) == (0.51, 8.8)


@pytest.mark.parametrize("seed", [33003, *range(10)])
def test_the_kitchen_sink_fits_better_and_predicts_worse(seed):
    small, big = compare(
        studyhabits(), {"s": SMALL_MODEL, "k": KITCHEN_SINK}, KFold(10, seed)
    ).models.values()
    assert big.train_rmse < small.train_rmse
    assert big.cv_rmse > small.cv_rmse + 0.7


def test_studyhabits_stays_in_range():
    data = studyhabits(n=20_000)
    for column, highest in {"final": 100, "study": 25, "prior_gpa": 4, "attend": 1}.items():
        assert data[column].between(0, highest).all()
    assert (data["passed"] == (data["final"] >= 60)).all()


def test_row_wise_folds_flatter_the_grouped_model():
    def rmse(scheme):
        return compare(grouped(), GROUPED_MODEL, scheme).models[GROUPED_MODEL].cv_rmse

    ratios = [rmse(KFold(5, seed)) / rmse(Grouped("subject", 5, seed)) for seed in range(30)]
    assert np.quantile(ratios, 0.9) < 0.8


def test_grouped_has_unequal_subjects_and_the_chosen_intraclass_correlation():
    data = grouped(n=20_000, subjects=4_000, icc=0.4)
    noise = data["score"] - 2 * data["hours"]
    assert 1 - noise.groupby(data["subject"]).var().mean() / noise.var() == pytest.approx(0.4, abs=0.03)
    assert grouped()["subject"].value_counts().nunique() > 5


@pytest.mark.parametrize(
    ("dataset", "parameters"),
    [
        (curvature, {"curvature": -1.2, "noise_sd": 3}),
        (studyhabits, {"mean_final": 55, "study_slope": 1, "gpa_slope": 4}),
        (grouped, {"icc": 0, "slope": 3}),
        (collinear, {"exposure_slope": -1, "correlation": 0.5}),
        (timeseries, {"wander_sd": 0, "drift": -1}),
        (wide, {"predictors": 6, "signals": 4}),
        (skewed, {"noise_sd": 0.2}),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_large_sample_recovers_the_true_model(dataset, parameters):
    truth = dataset.truth(**parameters)
    fit = smf.ols(truth.formula.replace("log", "np.log"), dataset(n=5_000, **parameters)).fit()
    assert ((fit.params - pd.Series(truth.coefficients)).abs() < 4 * fit.bse).all()
    assert np.sqrt(fit.scale) == pytest.approx(truth.noise_sd, rel=0.04)


@pytest.mark.parametrize("dataset", DATASETS.values(), ids=DATASETS)
def test_gaps_blank_predictors_and_change_nothing_else(dataset):
    complete, gappy = dataset(), dataset(missing=0.2)
    holed = gappy.columns[gappy.isna().any()]
    assert gappy[holed].isna().to_numpy().mean() == pytest.approx(0.2, abs=0.08)
    assert not any(f"{column} ~" in dataset.truth().formula.replace(")", "") for column in holed)
    pd.testing.assert_frame_equal(gappy.fillna(complete), complete)
    assert dataset is wide or list(complete) == list(dataset.columns)


@pytest.mark.parametrize(
    ("dataset", "parameters", "cause"),
    [
        (curvature, {"noise": 1}, "Did you mean 'noise_sd'"),
        (curvature, {"n": 10.5}, "whole number"),
        (curvature, {"n": 10**9}, "10,000,000"),
        (curvature, {"slope": float("nan")}, "slope"),
        (curvature, {"slope": "steep"}, "steep"),
        (grouped, {"n": 10}, "too few for 24 subjects"),
        (timeseries, {"n": 10}, "too few for 40 periods"),
        (wide, {"predictors": 2}, "signals"),
        (wide, {"n": 10**7}, "at most"),
    ],
)
def test_bad_parameters_are_named(dataset, parameters, cause):
    with pytest.raises(StatisticsError, match=cause):
        dataset(**parameters)
