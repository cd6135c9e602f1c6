import contextlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from simulations.datasets import wide
from simulations.errors import StatisticsError
from simulations.studies import STUDIES, Seeds, run
from simulations.validation import KFold, compare

STORED = Path(__file__).parents[2] / "checker" / "render" / "studies"
# At this setting, the means must rise in this order.
LESSONS = {
    "optimism": (20, ["training", "true"]),
    "grouped-folds": (0.9, ["row-wise", "true"]),
    "forward-folds": (2.5, ["random", "forward"]),
    "screening": (100, ["before folds", "true", "in each fold"]),
    "winner": (8, ["winner's CV", "true", "nested CV"]),
    "coverage": (20, ["same rows", "other rows"]),
    "collinearity": (0.99, ["predicted mean", "slope"]),
    "one-split": (200, ["true", "10-fold", "one split"]),
}


@pytest.mark.parametrize("name", STUDIES)
def test_each_study_shows_its_lesson(name):
    findings = run(STUDIES[name], replications=50, workers=1)
    setting, rising = LESSONS[name]
    summary = findings.summary().loc[setting, "sd" if name == "one-split" else "mean"]
    assert summary[rising].is_monotonic_increasing
    assert findings.appeared().mean() > 0.5
    assert (findings.table.groupby(["setting", "measure"])["value"].count() == 50).all()

    # What ships for the linked pages must be this study's: `check study NAME --json` writes it.
    stored, fresh = json.loads((STORED / f"{name}.json").read_bytes()), findings.record()
    assert all(stored[key] == fresh[key] for key in ("question", "method", "why", "world"))
    assert stored["expectation"]["question"] == fresh["expectation"]["question"]
    for kept, row in zip(stored["summary"], fresh["summary"], strict=True):
        assert abs(kept["mean"] - row["mean"]) <= 4 * kept["sd"] / 50**0.5


@pytest.mark.parametrize("name", STUDIES)
def test_every_parameter_can_be_set_low_or_high(name):
    study = STUDIES[name]
    assert not run(study.in_world(n=50), 4).table.equals(run(study, 4).table)
    for key, parameter in study.parameters.items():
        for value in (parameter.low, min(parameter.high, 300)):
            with contextlib.suppress(StatisticsError):
                record = run(study.in_world(**{key: value}), 2).record()
                assert np.isfinite([row["mean"] for row in record["summary"]]).all()


def test_errors_grow_with_the_square_of_the_noise():
    quiet, loud = (STUDIES["screening"].in_world(noise_sd=sd).replicate(Seeds(1, 2, 3)) for sd in (1, 4))
    assert loud[100] == pytest.approx({name: 16 * value for name, value in quiet[100].items()}, rel=1e-2)


def test_the_answer_to_the_question_follows_the_world():
    worlds = [STUDIES["optimism"].in_world(n=n) for n in (50, 2_000)]
    assert [run(study, 10).expectation()["answer"] for study in worlds] == ["higher", "same"]


def test_results_depend_on_neither_workers_nor_later_replications():
    done = []
    alone = run(STUDIES["coverage"], 30, seed=5, workers=1).table
    shared = run(STUDIES["coverage"], 60, seed=5, workers=2, progress=done.append).table
    pd.testing.assert_frame_equal(shared.head(len(alone)), alone, check_exact=True)
    assert done == [25, 50, 60]


def test_the_monte_carlo_error_is_that_of_a_mean():
    findings = run(STUDIES["collinearity"], 9)
    values = findings.table.query("setting == 0.8 and measure == 'slope'")["value"].to_numpy()
    assert findings.summary().loc[(0.8, "slope"), "mc_error"] == pytest.approx(np.std(values, ddof=1) / 3)


@pytest.mark.parametrize("seed", range(3))
def test_the_winner_study_agrees_with_a_nested_comparison(seed):
    formulas = {str(i): "y ~ " + " + ".join(f"x{4 * i + j}" for j in (1, 2, 3, 4)) for i in range(8)}
    result = compare(wide(seed, n=40, predictors=32, signals=0), formulas, KFold(4, seed=9), nested=True)
    outcome = STUDIES["winner"].replicate(Seeds(seed, 99, 9))[8]
    assert outcome["winner's CV"] == pytest.approx(result.models[result.best].cv_mse)
    assert outcome["nested CV"] == pytest.approx(result.selection.cv_mse)


def test_the_coverage_study_agrees_with_statsmodels():
    ours, theirs = [], []
    for seed in range(30):
        data = wide(seed, signals=0).iloc[:, :21]
        best = data.drop(columns="y").corrwith(data["y"]).abs().idxmax()
        theirs.append(smf.ols(f"y ~ {best}", data).fit().pvalues[best] >= 0.05)
        ours.append(STUDIES["coverage"].replicate(Seeds(seed, 0, 0))[20]["same rows"])
    assert ours == theirs
    assert set(ours) == {True, False}


def test_one_replication_is_refused():
    with pytest.raises(StatisticsError, match="replications"):
        run(STUDIES["optimism"], 1)
