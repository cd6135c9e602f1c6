import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulations.datasets import grouped, timeseries
from simulations.errors import StatisticsError
from simulations.validation import Forward, GivenFolds, Grouped, Holdout, KFold, LeaveOneOut

DATA = grouped().assign(period=timeseries(n=150)["period"]).sample(frac=1, random_state=0)
SEEDS = st.integers(0, 2**32 - 1)
quick = settings(derandomize=True, max_examples=30, deadline=None)
SCHEMES = st.one_of(
    st.builds(KFold, st.integers(2, 150), SEEDS, st.integers(1, 3)),
    st.builds(Grouped, st.just("subject"), st.integers(2, 24), SEEDS),
    st.builds(Holdout, st.floats(0.05, 0.95), SEEDS),
    st.builds(Forward, st.just("period"), st.integers(1, 10), st.integers(1, 30)),
    st.sampled_from([LeaveOneOut(), GivenFolds("subject")]),
)


@quick
@given(SCHEMES)
def test_no_row_is_held_out_twice_or_trains_its_own_fold(scheme):
    for folds, again in zip(scheme.split(DATA), scheme.split(DATA), strict=True):
        assert folds.labels.tolist() == again.labels.tolist()
        assert all(len(train) and len(test) and not set(train) & set(test) for train, test in folds)
        assert sorted(np.concatenate(folds.tests)) == np.flatnonzero(folds.held_out).tolist()
        assert folds.held_out.all() == (not isinstance(scheme, Holdout | Forward))


@quick
@given(st.integers(2, 24), SEEDS)
def test_subjects_stay_together_in_balanced_folds(k, seed):
    [folds] = Grouped("subject", k, seed).split(DATA)
    counts = [DATA["subject"].iloc[test].nunique() for _, test in folds]
    assert (len(counts), sum(counts)) == (k, 24)
    assert max(counts) - min(counts) <= 1


@pytest.mark.parametrize("k", [None, 3])
@pytest.mark.parametrize("as_text", [False, True])
def test_forward_folds_train_on_exactly_the_past(k, as_text):
    period = DATA["period"].to_numpy()
    dates = (pd.Timestamp("2025-12-01") + pd.to_timedelta(period, "D")).strftime("%Y-%m-%d")
    [folds] = Forward("when", k, warmup=10).split(DATA.assign(when=dates if as_text else period**2))
    assert len(folds) == (k or 30)
    assert folds.held_out.tolist() == (period > 10).tolist()
    for train, test in folds:
        assert train.tolist() == np.flatnonzero(period < period[test].min()).tolist()


def test_repeats_and_seeds_deal_differently():
    deals = [*KFold(5, seed=1, repeats=3).split(DATA), *KFold(5, seed=2).split(DATA)]
    assert len({folds.labels.tobytes() for folds in deals}) == 4


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        (Grouped("subject", 25), "24 groups in subject"),
        (KFold(151), "150 rows"),
        (KFold(1), "from 2"),
        (KFold(repeats=0), "repeats"),
        (Holdout(1.0), "empty"),
        (Holdout(float("nan")), "empty"),
        (Forward("period", warmup=40), "40 periods"),
        (Forward("period", k=21), "20 periods follow"),
        (GivenFolds("same"), "two that differ"),
        (GivenFolds("subjct"), "Did you mean 'subject'"),
    ],
)
def test_impossible_folds_are_refused(scheme, cause):
    with pytest.raises(StatisticsError, match=cause):
        scheme.split(DATA.assign(same=1))
