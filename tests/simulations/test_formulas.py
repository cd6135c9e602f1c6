import re

import numpy as np
import pandas as pd
import patsy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulations.datasets import KITCHEN_SINK, studyhabits, wide
from simulations.errors import StatisticsError
from simulations.formulas import design
from simulations.validation import KFold, compare

STUDENTS = studyhabits().assign(shift=lambda data: np.where(data["works"], "night", "day"))
PARTS = st.sampled_from(["study", "attend", "format", "shift", "I(prior_gpa**2)"])
# Where a margin is left out, patsy and R may differ. R's answers to such formulas are tested.
TERMS = st.lists(PARTS, min_size=1, max_size=3).map("*".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(TERMS, min_size=1, max_size=3), st.sampled_from(["", " - 1"]))
def test_columns_span_what_patsys_span_and_are_independent(terms, ending):
    formula = f"final ~ {' + '.join(terms)}{ending}"
    ours, theirs = design(formula, STUDENTS).X, patsy.dmatrices(formula, STUDENTS)[1]
    assert ours.shape == theirs.shape
    assert np.linalg.matrix_rank(ours) == np.linalg.matrix_rank(np.hstack([ours, theirs])) == ours.shape[1]


def test_the_kitchen_sink_has_patsys_columns_under_patsys_names():
    ours = design(KITCHEN_SINK, STUDENTS)
    y, X = patsy.dmatrices(KITCHEN_SINK, STUDENTS, return_type="dataframe")
    np.testing.assert_allclose(ours.X, X[ours.columns])
    np.testing.assert_array_equal(ours.y, y["final"])


def test_a_caret_is_a_power_even_for_whole_numbers():
    data = pd.DataFrame({"y": [1, 2, 3], "x": [2, 3, 10**6]})
    assert design("y ~ I(x^4)", data).X[:, 1].tolist() == pytest.approx([16, 81, 1e24])


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Sepal.Length", "Sepal.Length"),
        ("hours (a week)", "`hours (a week)`"),
        ("it's ~ 2^x", "`it's ~ 2^x`"),
        ("a b", "Q('a b')"),
        ("class", "class"),
        ("größe_µ", "größe_µ"),
        ("log", "log"),
        ("T", "T"),
        ("Study", "study"),
        ("2020", "`2020`"),
    ],
)
def test_any_column_name_can_be_used(name, typed):
    data = pd.DataFrame({"y": [1.0, 2, 4], name: [1.0, 2, 3]})
    for formula in (f"y ~ {typed} + I({typed}^2)", f"y ~ . + I({typed} * {typed})"):
        built = design(formula, data)
        assert built.columns[:2] == ["Intercept", name]
        assert built.X[2].tolist() == [1, 3, 9]


def test_a_dot_takes_a_thousand_columns():
    assert design("y ~ . - x7", wide(n=5, predictors=1_000)).X.shape == (5, 1_000)


def test_a_formula_that_multiplies_out_too_far_is_refused():
    with pytest.raises(StatisticsError, match="more than 20,000 terms"):
        design("y ~ .^7", wide())


def test_names_can_be_typed_as_r_reads_them():
    data = pd.DataFrame({"y": [1.0, 2, 4], "2020 sales": [1.0, 2, 3]})
    assert design("shops$y ~ X2020.sales", data).columns == ["Intercept", "2020 sales"]


def test_every_kind_of_pandas_column_is_understood():
    data = pd.DataFrame(
        {
            "y": pd.array([1, 2, 3], dtype="Int64"),
            "boxed": pd.Series([0.5, 1, 2], dtype=object),
            "kind": pd.Categorical(["b", "a", "b"], categories=["a", "b", "unused"]),
            "flag": [True, False, False],
            "day": pd.to_datetime(["1970-01-11", "1970-01-02", "1970-01-03"]),
        }
    )
    assert design("y ~ .", data).X[0].tolist() == [1, 0.5, 1, 1, 10]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("final ~ stdy", "There is no column 'stdy'. Did you mean 'study'?"),
        ("final ~ . - wrks", "Did you mean 'works'?"),
        ("final ~ study + study^2", "Write I(study^2)"),
        ("final ~ study**2", "Write I(study^2)"),
        ("final ~ I(study - study.mean())", "Write mean(study)"),
        ("final ~ pol(study, 2)", "Did you mean 'poly'?"),
        ("final ~ log(study)", "study is 0.0"),
        ("final ~ log(format)", "'format' holds text"),
        ("final ~ sqrt(study, attend)", "check its arguments"),
        ("final ~ poly(works, 2)", "distinct values"),
        ("final ~ bs(works, 8)", "too many equal values"),
        ("final ~ poly(study, 0)", "whole number from 1"),
        ("final ~ mean(study)", "one value for each row"),
        ("final ~ I(poly(study, 2) > 0)", "one value for each row"),
        ("final ~ study attend", "Is a + or a bracket missing?"),
        ("final ~ (study", "Unmatched"),
        ("final = study", "is not a formula"),
        ("final ~ study ~ attend", "one ~"),
        ("final ~ study + final", "also among the predictors"),
        ("scale(final) ~ study", "from fold to fold"),
        ("poly(final, 2) ~ study", "from fold to fold"),
        ("format ~ study", "numbers or two labels"),
        ("final ~ study + (1 | format)", "use --group"),
        ("final ~ relevel(format, 'onlin')", "not one of the levels 'hybrid'"),
        ("final ~ cut(study, c(1, 1, 5))", "breaks are the same"),
        ("final ~ cut(study, 3, c('a', 'b'))", "2 labels for 3 levels"),
        ("final ~ ns(study, nots = 3)", "no argument 'nots'"),
        ("final ~ as.numeric(format)", "'format' holds text"),
        ("cbind(passed, works) ~ study", "must be one column"),
        ("final ~ factor(study) * factor(attend)", "more than 2,000 columns"),
        ("final ~ hours a week", "between backticks"),
        ("final ~ typo", "also 'absent'"),
        ("final ~ " + " + ".join(["study"] * 3_000), "too long"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_formula_names_its_cause(formula, cause):
    data = STUDENTS.assign(**{"hours a week": 1, "typo": ["absent", *map(str, range(199))]})
    with pytest.raises(StatisticsError, match=re.escape(cause)):
        design(formula, data)


WORDS = (
    "study format works . 0 1 2 2.5 + + - * : / ^ ( ) ) , = == > & ! ` ' [ ] I( log( poly( ns( factor( Q( ~ "
    "c( cut( bs( offset( %in% relevel( interaction( ifelse( NA is.na( seq( scale( quantile( cbind("
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=7))
def test_any_text_gives_a_finite_error_or_a_refusal(words):
    try:
        result = compare(STUDENTS.head(40), {"typed": "final ~ " + " ".join(words)}, KFold(3))
    except StatisticsError:
        return
    assert np.isfinite(result.models["typed"].cv_mse)
