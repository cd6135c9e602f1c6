"""The quick statistics under the answer keys, against statsmodels, and the tests of a fair shuffle."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.outliers_influence import variance_inflation_factor

from exercises.kit import dealing, fits


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.integers(12, 60), st.integers(2, 4))
def test_fits_agree_with_statsmodels(seed, n, p):
    rng = np.random.default_rng(seed)
    X, y = sm.add_constant(rng.normal(3, 2, (n, p))), rng.normal(size=n)
    fit = sm.OLS(y, X).fit()
    slope, se = fits.slope_and_se(X, y, 1)
    ours = [fits.r_squared(X, y), fits.adjusted_r_squared(X, y), fits.aic(X, y), fits.residual_sd(X, y)]
    ours += [
        slope + fits.t_quantile(n - p - 1) * se,
        fits.vif(X[:, 1], X[:, 2:]),
        fits.correlations(X[:, 1:], y)[0],
    ]
    theirs = [fit.rsquared, fit.rsquared_adj, fit.aic, np.sqrt(fit.scale)]
    theirs += [fit.conf_int()[1, 1], variance_inflation_factor(X, 1), np.corrcoef(X[:, 1], y)[0, 1]]
    assert ours == pytest.approx(theirs)
    assert y - fits.held_out(X, y, np.arange(n)) == pytest.approx(fit.get_influence().resid_press)


def test_the_three_rules_on_a_worked_example():
    errors, fold = np.array([3.0, 4.0, 4.0, 4.0]), np.array([5, 6, 6, 6])
    assert [rule.rmse(errors, fold) for rule in fits.RMSE_RULES] == pytest.approx(
        [57**0.5 / 2, 3.5, 12.5**0.5]
    )


def complaint(deal, seed=0):
    def attempt(seed):
        return SimpleNamespace(case=SimpleNamespace(seed=seed), again=attempt)

    return dealing.unshuffled(attempt(seed), lambda tried: pd.Series(deal(tried.case.seed)), "rows")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, 10**9), st.sampled_from([np.arange(90) % 4, np.arange(243) % 5, np.arange(240) < 84]))
def test_a_fair_shuffle_is_never_doubted(salt, labels):
    assert complaint(lambda seed: np.random.default_rng([seed, salt]).permutation(labels)) is None


@pytest.mark.parametrize(
    "reduced", [lambda s: s % 3, lambda s: s % 10, lambda s: s // 1000, bool, lambda s: min(s, 9)]
)
def test_a_seed_that_is_boiled_down_is_caught(reduced):
    assert complaint(lambda seed: np.random.default_rng(int(reduced(seed))).permutation(90) % 4)


@given(st.integers(0, 2**31 - 1), st.lists(st.integers(0, 4), min_size=1))
@settings(derandomize=True, max_examples=50, deadline=None)
def test_other_seeds_are_ones_that_r_takes(seed, deal):
    assert all(0 <= other < 2**31 and other != seed for other in dealing.other_seeds(seed, pd.Series(deal)))


@pytest.mark.parametrize(
    "deal",
    [
        lambda rng: np.roll(np.arange(240) // 60, rng.integers(240)),
        lambda rng: rng.permutation(4)[np.arange(240) % 4],
        lambda rng: np.repeat(rng.permutation(np.arange(120) % 4), 2),
        lambda rng: np.concatenate([np.arange(200) % 4, rng.permutation(np.arange(40) % 4)]),
    ],
    ids=["rotated blocks", "shuffled labels", "shuffled pairs", "shuffled tail"],
)
def test_a_sham_shuffle_is_caught(deal):
    assert complaint(lambda seed: deal(np.random.default_rng(seed)))
