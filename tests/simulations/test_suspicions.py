"""Leaks and repeated subjects are named, and look-alikes are not."""

import numpy as np
import pandas as pd
import pytest

from simulations.datasets import DATASETS, grouped, studyhabits
from simulations.validation import GivenFolds, Grouped, KFold, LeaveOneOut, compare

STUDENTS = studyhabits(5).drop(columns="passed")
FINAL, NOISE = STUDENTS["final"], np.random.default_rng(0).normal(size=200)


def named(data, formulas, scheme=None):
    return [(s.kind, *s.columns) for s in compare(data, formulas, scheme).suspicions]


def test_only_the_model_with_the_leak_is_named():
    [leak] = compare(studyhabits(5), {"all": "final ~ .", "small": "final ~ study"}).suspicions
    assert (leak.kind, leak.columns, leak.models) == ("leak", ["passed"], ["all"])


@pytest.mark.parametrize("order", [STUDENTS.index, FINAL.argsort()], ids=["as drawn", "sorted"])
@pytest.mark.parametrize(
    "derived",
    [
        pd.cut(FINAL, [0, 60, 70, 80, 100], labels=list("FCBA")).astype(str),
        FINAL < 50,
        (FINAL / 10).round(),
        FINAL / 100,
        np.log(FINAL).round(3),
    ],
    ids=["grade", "flag", "rounded", "share", "log"],
)
def test_a_column_made_from_the_response_is_a_leak(derived, order):
    assert named(STUDENTS.assign(made=derived).iloc[order], "log(final) ~ study + made") == [("leak", "made")]


def test_sums_ratios_and_the_source_of_a_binary_response_are_leaks():
    data = STUDENTS.assign(rest=FINAL - STUDENTS["study"], rate=(FINAL / STUDENTS["prior_gpa"]).round(2))
    assert named(data, "final ~ study + rest + attend") == [("leak", "study", "rest")]
    assert named(data, "final ~ rate + prior_gpa + attend") == [("leak", "rate", "prior_gpa")]
    assert named(studyhabits(), "passed ~ final + study") == [("leak", "final")]


def test_strong_predictors_are_no_leak():
    species = np.arange(200) % 2
    data = STUDENTS.assign(retest=FINAL + NOISE / 2, species=species, size=20 * species + NOISE)
    assert named(data, "final ~ retest") == named(data, "size ~ factor(species)") == []
    months = np.arange(120)
    growing = pd.DataFrame({"prices": np.cumsum(NOISE[:120] ** 2), "t": months, "year": months // 12})
    assert named(growing, "prices ~ t + year") == []


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["collinear", "curvature", "skewed", "studyhabits", "timeseries"])
def test_ordinary_data_raise_no_alarm(name, seed):
    assert named(DATASETS[name](seed), DATASETS[name].truth().formula) == []


@pytest.mark.parametrize("name", ["subject", "who"])
@pytest.mark.parametrize("as_numbers", [False, True])
def test_repeated_subjects_are_named_until_the_folds_respect_them(name, as_numbers):
    data = grouped(5).rename(columns={"subject": name})
    data[name] = data[name].str[1:].astype(int) if as_numbers else data[name]
    assert (
        named(data, "score ~ hours + age")
        == named(data, "score ~ hours", LeaveOneOut())
        == [("subjects", name)]
    )
    assert named(data, "score ~ hours", Grouped(name)) == named(data, "score ~ hours", GivenFolds(name)) == []


def test_many_levels_alone_are_not_subjects():
    rng = np.random.default_rng(1)
    data = STUDENTS.assign(
        major=rng.choice(list("abcdefghijklmno"), 200), siblings=rng.integers(0, 12, 200), id=range(200)
    )
    assert named(data, "final ~ study + format", KFold()) == []
