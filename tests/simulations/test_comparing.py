import json
from pathlib import Path

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from sklearn import metrics
from statsmodels.stats.outliers_influence import variance_inflation_factor

from simulations.datasets import KITCHEN_SINK, SMALL_MODEL, collinear, curvature, skewed, studyhabits
from simulations.errors import StatisticsError
from simulations.validation import Forward, GivenFolds, Holdout, KFold, LeaveOneOut, compare
from simulations.validation.fitting import LeastSquares
from simulations.validation.selection import leave_two_out_bounds

R = json.loads(Path(__file__).with_name("r-answers.json").read_bytes())
STUDENTS = studyhabits()
CURVES = {"linear": "y ~ x", "quadratic": "y ~ x + I(x**2)"}


def only(*arguments, **options):
    [model] = compare(*arguments, **options).models.values()
    return model


def by_statsmodels(data, formula):
    """Held-out predictions for the folds in the `fold` column."""
    parts = [
        smf.ols(formula, data[data["fold"] != k]).fit().predict(test) for k, test in data.groupby("fold")
    ]
    return pd.concat(parts).loc[data.index]


@pytest.mark.parametrize("formula", [key for key in R if "~" in key])
def test_a_formula_typed_as_in_r_gets_rs_answers(formula):
    model = only(STUDENTS, formula)
    assert [model.cv_mse, model.aic, model.bic] == pytest.approx(R[formula], rel=1e-8)


def test_a_holdout_is_the_split_that_r_makes():
    assert [only(STUDENTS, "final ~ study", Holdout(0.2)).cv_mse] == pytest.approx(R["holdout"])


def test_training_scores_match_statsmodels():
    model, fit = only(STUDENTS, KITCHEN_SINK), smf.ols(KITCHEN_SINK, STUDENTS).fit()
    assert (model.train_r2, model.train_mse, model.aic) == pytest.approx(
        (fit.rsquared, fit.ssr / 200, fit.aic + 2)
    )
    assert model.gap == pytest.approx(np.sqrt(R[KITCHEN_SINK][0]) - np.sqrt(fit.ssr / 200))


def test_logistic_scores_match_scikit_learn_for_numbers_and_for_labels():
    result = compare(STUDENTS.assign(passed=np.where(STUDENTS["passed"], "yes", "no")), "passed ~ study")
    chance, [scores] = result.predictions()["predicted"], result.table().to_dict("records")
    assert scores["cv_brier"] == pytest.approx(metrics.brier_score_loss(STUDENTS["passed"], chance))
    assert scores["cv_log_loss"] == pytest.approx(metrics.log_loss(STUDENTS["passed"], chance))
    assert scores["cv_mse"] == only(STUDENTS, "passed ~ study").cv_mse
    assert result.notes == ["Predictions are the chance that passed is 'yes'."]
    assert only(STUDENTS, "passed ~ study", family="linear").cv_log_loss is None


@pytest.mark.parametrize("term", ["I(x > median(x))", "I((x - mean(x))^2 / sd(x))", "bs(x, 5)", "ns(x, 3)"])
def test_held_out_rows_teach_a_term_nothing(term):
    data = curvature()
    kept, *moved = data.index[data["fold"] == 1]
    changed = data.copy()
    changed.loc[moved, ["x", "y"]] += 50
    before, after = (only(rows, f"y ~ {term}", GivenFolds("fold")).predictions[0] for rows in (data, changed))
    assert after[kept] == pytest.approx(before[kept], abs=1e-10)


def test_vif_matches_statsmodels():
    data = collinear()
    X = np.column_stack([np.ones(len(data)), data.iloc[:, 1:]])
    expected = {name: variance_inflation_factor(X, j) for j, name in enumerate(data) if j}
    assert only(data, "y ~ .").vif == pytest.approx(expected)


def test_generalised_vif_is_a_ratio_of_determinants():
    X = patsy.dmatrix("format * study + attend", STUDENTS)
    correlation, det = np.corrcoef(np.asarray(X)[:, 1:].T), np.linalg.det
    for term, vif in only(STUDENTS, "final ~ format * study + attend").vif.items():
        own = np.isin(np.arange(1, X.shape[1]), np.arange(X.shape[1])[X.design_info.slice(term)])
        assert vif == pytest.approx(
            det(correlation[own][:, own]) * det(correlation[~own][:, ~own]) / det(correlation)
        )


def test_both_forms_of_the_generalised_vif_match_car():
    model = only(STUDENTS, "final ~ poly(study, 2) + format + prior_gpa")
    assert [*model.vif.values(), *model.vif_adjusted.values()] == pytest.approx(R["generalised VIF"])


def test_a_formula_may_fill_gaps_itself_from_each_folds_training_rows():
    data = curvature(missing=0.2)
    result = compare(data, {"filled": "y ~ ifelse(is.na(x), mean(x, na.rm = TRUE), x)"}, GivenFolds("fold"))
    for fold, test in data.groupby("fold"):
        filled = data.fillna({"x": data["x"][data["fold"] != fold].mean()})
        expected = by_statsmodels(filled, "y ~ x")[test.index]
        assert result.predictions()["predicted"][test.index].tolist() == pytest.approx(expected.tolist())


def test_rows_outside_the_breaks_of_a_cut_are_counted():
    outside = int((~STUDENTS["study"].between(2, 12, inclusive="right")).sum())
    assert compare(STUDENTS, "final ~ cut(study, c(2, 6, 12))").missing == {
        "cut(study, c(2, 6, 12))": outside
    }


def test_a_repeated_column_has_infinite_vif_and_spares_the_others():
    model = only(STUDENTS, "final ~ study + I(60 * study) + attend")
    attend = only(STUDENTS, "final ~ study + attend").vif["attend"]
    assert model.vif == pytest.approx({"study": np.inf, "I(60 * study)": np.inf, "attend": attend})
    assert model.notes == ["Only 3 of its 4 columns are independent of the others."]


def test_a_logged_response_is_put_on_the_scale_of_the_plain_one():
    data = skewed().assign(fold=np.arange(120) % 4)
    formulas = {name: f"{name}(rent) ~ area" for name in ("log", "log2", "log10")} | {"raw": "rent ~ area"}
    table = compare(data, formulas, GivenFolds("fold")).table().drop("raw")
    fit = smf.ols("np.log(rent) ~ area", data).fit()
    lognormal = stats.lognorm(np.sqrt(fit.ssr / 120), scale=np.exp(fit.fittedvalues))
    errors = data["rent"] - np.exp(by_statsmodels(data, "np.log(rent) ~ area"))
    assert table["aic"].tolist() == pytest.approx([6 - 2 * lognormal.logpdf(data["rent"]).sum()] * 3)
    assert table["cv_mse"].tolist() == pytest.approx([(errors**2).mean()] * 3)
    alone = only(data, "log(rent) ~ area")
    assert (alone.aic, alone.aic_original_scale) == pytest.approx((fit.aic + 2, table["aic"]["log"]))


@pytest.mark.parametrize("name", ["sqrt", "log1p"])
def test_other_transforms_use_their_own_slope(name):
    data, transform = skewed(), getattr(np, name)
    slope = (transform(data["rent"] + 1e-3) - transform(data["rent"] - 1e-3)) / 2e-3
    mixed = compare(data, {"bent": f"{name}(rent) ~ area", "raw": "rent ~ area"}).models["bent"]
    alone = only(data, f"{name}(rent) ~ area")
    assert mixed.aic == pytest.approx(alone.aic - 2 * np.log(slope).sum())
    assert transform(mixed.predictions) == pytest.approx(alone.predictions)


def test_every_model_uses_the_rows_that_are_complete_for_all():
    data = studyhabits(missing=0.05)
    result = compare(data, {"one": "final ~ study", "two": SMALL_MODEL})
    complete = data.dropna(subset=["study", "prior_gpa"])
    assert result.rows_dropped == 200 - len(complete) > 0
    assert result.missing == data[["study", "prior_gpa"]].isna().sum().to_dict()
    assert result.models["one"].cv_mse == only(complete, "final ~ study").cv_mse


def test_differences_and_worst_rows_follow_from_the_predictions():
    data = curvature().sample(frac=1, random_state=0)
    result = compare(data, CURVES, GivenFolds("fold"))
    linear, quadratic = ((data["y"] - by_statsmodels(data, formula)) ** 2 for formula in CURVES.values())
    by_fold, difference = (linear - quadratic).groupby(data["fold"]).mean(), result.difference("linear")
    assert result.best == "quadratic"
    assert (difference.mse, difference.standard_error) == pytest.approx((by_fold.mean(), by_fold.sem()))
    assert (difference.worse_in, difference.out_of) == ((by_fold > 0).sum(), 5)
    assert result.worst_rows().index.tolist() == quadratic.nlargest(5).index.tolist()


def test_one_split_takes_its_spread_from_the_rows():
    result = compare(curvature(), CURVES, Holdout(0.3))
    excess = result.predictions("linear")["error"] ** 2 - result.predictions("quadratic")["error"] ** 2
    assert len(excess) == 30
    assert result.difference("linear", "quadratic").standard_error == pytest.approx(excess.sem())


def test_repeats_pool_their_errors():
    scheme = KFold(5, repeats=3)
    deals = [curvature().assign(fold=folds.labels) for folds in scheme.split(curvature())]
    singles = [only(data, "y ~ x", GivenFolds("fold")).cv_mse for data in deals]
    assert only(curvature(), "y ~ x", scheme).cv_mse == pytest.approx(np.mean(singles))


def test_nested_selection_matches_a_double_loop():
    data, chosen, errors = curvature(seed=1, n=40, curvature=0.3, folds=4), [], []
    for fold, test in data.groupby("fold"):
        train = data[data["fold"] != fold]
        best = min(CURVES, key=lambda name: ((train["y"] - by_statsmodels(train, CURVES[name])) ** 2).sum())
        chosen.append(best)
        errors.extend(test["y"] - smf.ols(CURVES[best], train).fit().predict(test))
    selection = compare(data, CURVES, GivenFolds("fold"), nested=True).selection
    assert len(set(chosen)) == 2
    assert selection.chosen == {name: chosen.count(name) for name in CURVES}
    assert selection.cv_mse == pytest.approx(np.mean(np.square(errors)))


@pytest.mark.parametrize(("seed", "n"), [(1, 12), (2, 40), (3, 90), (4, 150), (5, 150)])
def test_nested_leave_one_out_chooses_as_a_loop_over_hat_matrices_does(seed, n):
    data = curvature(seed, n=n, curvature=0.15).assign(far=np.random.default_rng(seed).standard_cauchy(n))
    formulas = CURVES | {"far": "y ~ x + far", "copy": "y ~ scale(x)"}
    inner = np.empty((n, 3))
    for place, formula in enumerate(list(formulas.values())[:3]):
        X = np.asarray(patsy.dmatrices(formula, data)[1])
        for row in range(n):
            Q, y = np.linalg.qr(np.delete(X, row, axis=0))[0], np.delete(data["y"], row)
            inner[row, place] = (((y - Q @ (y @ Q)) / (1 - (Q**2).sum(axis=1))) ** 2).sum()
        low, high = leave_two_out_bounds(LeastSquares(X, data["y"].to_numpy()))
        assert ((low <= inner[:, place]) & (inner[:, place] <= high)).all()
    result = compare(data, formulas, LeaveOneOut(), nested=True)
    expected = np.choose(inner.argmin(axis=1), [model.predictions[0] for model in result.models.values()])
    assert result.selection.predictions[0] == pytest.approx(expected)
    assert result.selection.chosen["copy"] == 0


def test_nested_leave_one_out_takes_many_rows():
    formulas = CURVES | {"cubic": "y ~ poly(x, 3)"}
    chosen = compare(curvature(n=50_000), formulas, LeaveOneOut(), nested=True).selection.chosen
    assert chosen["quadratic"] + chosen["cubic"] == 50_000


def test_a_dot_leaves_out_the_column_that_makes_the_folds():
    assert list(only(curvature(), "y ~ .", GivenFolds("fold")).vif) == ["x"]


def test_an_empty_cell_of_an_interaction_is_reported():
    data = STUDENTS.assign(works=[1, *((STUDENTS["format"] != "online") * STUDENTS["works"])[1:]])
    assert "leave 1 of its held-out predictions undetermined" in only(data, "final ~ format * works").notes[0]


@pytest.mark.parametrize(
    ("formulas", "options", "cause"),
    [
        ("final ~ rare", {"scheme": GivenFolds("works")}, "rare is 'yes' in fold '1' but in none"),
        ("final ~ late", {"scheme": Forward("week")}, "late is 'after' in fold '15'"),
        ("final ~ id", {}, "look like names of rows"),
        ({"a": "final ~ study", "b": "final ~ stdy"}, {}, "Model 'b': There is no column"),
        ({"a": "final ~ study", "b": "attend ~ study"}, {}, "predict different things"),
        ("final ~ study", {"family": "logistic"}, "response of 0 and 1"),
        ("final ~ study", {"family": "logit"}, "Did you mean 'logistic'"),
        ("final ~ blank", {}, "there are 0. Values are missing from blank"),
        ("same ~ study", {}, "nothing to predict"),
        ("final ~ study", {"scheme": Holdout(), "nested": True}, "at least three folds"),
        ({}, {}, "at least one formula"),
    ],
)
def test_a_comparison_that_cannot_be_made_says_why(formulas, options, cause):
    row = np.arange(200)
    data = STUDENTS.assign(rare=np.where(row, "no", "yes"), id=[f"s{i}" for i in row], blank=np.nan, same=3)
    data = data.assign(week=row // 10, late=np.where(row >= 150, "after", "before"))
    with pytest.raises(StatisticsError, match=cause):
        compare(data, formulas, **options)


def test_hours_of_refitting_are_refused():
    with pytest.raises(StatisticsError, match="20,000 separate fits"):
        compare(curvature(n=20_000), "y ~ ns(x, 2)", LeaveOneOut())
    with pytest.raises(StatisticsError, match="over 301 folds"):
        compare(curvature(n=301), {"line": "y ~ x", "bent": "y ~ ns(x, 2)"}, LeaveOneOut(), nested=True)
