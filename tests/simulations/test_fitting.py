"""The fast held-out predictions against plain refitting."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

from simulations.validation import Forward, Holdout, KFold, LeaveOneOut, compare
from simulations.validation.fitting import LeastSquares, Logistic
from simulations.validation.held_out import held_out

SEEDS = st.integers(0, 2**32 - 1)
SCHEMES = st.sampled_from([KFold(2), KFold(5), LeaveOneOut(), Holdout(0.3), Forward("time", warmup=2)])


def folds_of(scheme, n):
    return scheme.split(pd.DataFrame({"time": np.arange(n) % 6}))[0]


def refitted(X, y, folds):
    predictions = np.full(len(y), np.nan)
    for train, test in folds:
        predictions[test] = X[test] @ np.linalg.lstsq(X[train], y[train], rcond=1e-11)[0]
    return predictions


@settings(derandomize=True, max_examples=200, deadline=None)
@given(SEEDS, SCHEMES, st.integers(6, 40), st.integers(1, 12), st.sets(st.integers(0, 4)))
def test_least_squares_matches_refitting_whatever_the_rank(seed, scheme, n, p, extras):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(n), rng.normal(size=(n, p))])
    first, early = np.arange(n) == 0, np.arange(n) < 2
    awkward = [3 * X[:, 1] - 2, np.zeros(n), 7.0 * first, 1.0 * early, X[:, 1] * ~early]
    X, y = np.column_stack([X, *(awkward[i] for i in extras)]), rng.normal(size=n)
    folds = folds_of(scheme, n)
    predictions = held_out(X, LeastSquares(X, y), folds).predictions
    np.testing.assert_allclose(predictions, refitted(X, y, folds), rtol=1e-7, atol=1e-8)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(SEEDS, SCHEMES, st.sampled_from([(1990, 2025, 4), (1e5, 9e5, 7), (1e-6, 3e-6, 6), (1e9, 1.01e9, 3)]))
def test_raw_polynomials_match_refitting_on_a_well_scaled_basis(seed, scheme, case):
    low, high, degree = case
    rng = np.random.default_rng(seed)
    z = rng.uniform(-1, 1, 120)
    x, y = low + (high - low) * (z + 1) / 2, np.sin(3 * z) + rng.normal(size=120)
    X, folds = np.vander(x, degree + 1, increasing=True), folds_of(scheme, 120)
    expected = refitted(np.polynomial.legendre.legvander(z, degree), y, folds)
    np.testing.assert_allclose(held_out(X, LeastSquares(X, y), folds).predictions, expected, 1e-3, 1e-3)


def test_a_far_outlier_is_predicted_without_itself():
    rng = np.random.default_rng(0)
    X, y = np.column_stack([np.ones(30), [1e9, *rng.normal(size=29)]]), rng.normal(size=30)
    folds = folds_of(LeaveOneOut(), 30)
    np.testing.assert_allclose(
        held_out(X, LeastSquares(X, y), folds).predictions, refitted(X, y, folds), 1e-5
    )


@pytest.mark.parametrize("blur", [0, 1e-5, 1e-2, 1])
def test_a_table_taller_than_one_slice(blur):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(4_096 * 2 + 1, 3)), rng.normal(size=4_096 * 2 + 1)
    X, folds = (
        np.column_stack([X, X[:, 0] + X[:, 1] + blur * rng.normal(size=len(y))]),
        folds_of(KFold(3), len(y)),
    )
    fit = LeastSquares(X, y)
    assert fit.rank == 3 + bool(blur)
    np.testing.assert_allclose(held_out(X, fit, folds).predictions, refitted(X, y, folds), atol=1e-10)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(SEEDS, st.sampled_from([KFold(4), KFold(30), Holdout(), Forward("time")]))
def test_logistic_regression_matches_statsmodels(seed, scheme):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(150), rng.normal(size=(150, 2))])
    y, folds = 1.0 * (X[:, 1] + rng.logistic(size=150) > 0), folds_of(scheme, 150)
    stretched = X * [1, 1e6, 1e-6]
    result = held_out(stretched, Logistic(stretched, y), folds)
    assert result.separated_folds == 0
    for train, test in folds:
        expected = sm.Logit(y[train], X[train]).fit(disp=False).predict(X[test])
        assert result.predictions[test] == pytest.approx(expected, abs=1e-8)


def test_separation_is_reported_and_lets_nothing_leak():
    data = pd.DataFrame({"x": np.arange(12.0), "y": [1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1]})
    flipped = data.assign(y=[0, *data["y"][1:]])
    one, other = (compare(rows, "y ~ x", LeaveOneOut()).models["y ~ x"] for rows in (data, flipped))
    assert one.predictions[0, 0] == other.predictions[0, 0] < 1e-6
    assert "In 1 of its fits the predictors separate" in one.notes[0]
    assert np.isfinite(one.cv_log_loss)
