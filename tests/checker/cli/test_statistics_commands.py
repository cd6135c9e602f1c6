import io
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

from checker.cli import run
from simulations.datasets import DATASETS, curvature, grouped, studyhabits, timeseries
from simulations.validation import Forward, GivenFolds, Grouped, Holdout, KFold, LeaveOneOut, compare

CURVES = '-m "linear=y ~ x" -m "quadratic=y ~ x + I(x^2)"'


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds curve.csv. Gives its output, or its errors if it must fail."""
    monkeypatch.chdir(tmp_path)
    curvature().to_csv("curve.csv", index=False)

    def check(command, status=0):
        assert run(shlex.split(command)) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return check


def flat(text):
    return " ".join(text.split())


def test_simulate_writes_every_digit_to_the_screen_or_a_file(check):
    command = "simulate Curvature --seed 3 --n 12 --set slope=-2 --set missing=0.3"
    text = check(command)
    printed = pd.read_csv(io.StringIO(text))
    pd.testing.assert_frame_equal(printed, curvature(3, n=12, slope=-2, missing=0.3), rtol=1e-14, atol=0)
    assert check(f"{command} --out new/data.csv") == ""
    assert Path("new/data.csv").read_text("utf-8") == text


def test_simulate_lists_and_describes(check):
    assert all(name in check("simulate") for name in DATASETS)
    described = flat(check("simulate grouped --describe --set slope=4"))
    assert "icc=0.9 intraclass correlation" in described
    assert "True model, score ~ hours: Intercept 55 hours 4" in described


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("plain.csv", lambda data, name: data.to_csv(name, index=False)),
        (
            "european.csv",
            lambda data, name: data.rename(columns=str.upper).to_csv(name, sep=";", decimal=","),
        ),
        ("tabs.tsv", lambda data, name: data.to_csv(name, sep="\t", index=False, encoding="utf-16")),
        ("book.xlsx", lambda data, name: data.to_excel(name, index=False, startrow=2)),
    ],
)
def test_validate_gets_the_chapters_figures_from_any_kind_of_file(check, name, save):
    save(curvature(), name)
    models = json.loads(check(f"validate {name} {CURVES} --fold-column fold --json"))["models"]
    assert [round(model["cv_mse"], 6) for model in models.values()] == [2.908542, 2.567489]
    assert {"train_rmse", "train_r2", "cv_rmse", "aic", "vif"} <= models["linear"].keys()


@pytest.mark.parametrize(
    ("options", "scheme"),
    [
        ("", KFold(10, 33003)),
        ("--folds 4 --seed 2 --repeats 3", KFold(4, 2, 3)),
        ("--folds LOO --seed 1", LeaveOneOut()),
        ("--holdout 0.3 --seed 0", Holdout(0.3, 0)),
        ("--group subject --folds 3 --seed 8", Grouped("subject", 3, 8)),
        ("--group subject --folds loo", GivenFolds("subject")),
        ("--time period --warmup 5 --folds 7", Forward("period", 7, 5)),
    ],
)
def test_options_choose_the_scheme(check, options, scheme):
    data = grouped().assign(period=timeseries(n=150)["period"])
    data.to_csv("data.csv", index=False)
    record = json.loads(check(f'validate data.csv -m "score ~ I(hours >= 2) + age" {options} --json'))
    [expected] = compare(data, "score ~ I(hours >= 2) + age", scheme).models.values()
    assert record["models"]["model 1"]["cv_mse"] == pytest.approx(expected.cv_mse)


def test_the_screen_and_the_page_report_more_than_a_winner(check, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    curvature().reindex(range(102)).assign(fold=[*curvature()["fold"], 1, 2]).to_csv("gaps.csv", index=False)
    screen = flat(check(f"validate gaps.csv {CURVES} --fold-column fold --nested --out page.html"))
    page = Path("page.html").read_text(encoding="utf-8")
    for words in [
        "Split: one fold for each of the 5 values of fold.",
        "Dropped 2 rows from every model, for missing values in y (2), x (2).",
        "quadratic has the lowest held-out mean squared error.",
        "linear is higher by 0.3411 (standard error 0.2713), and worse in 4 of 5 folds.",
        "it may be chance",
        "It also fits the training rows worse (2.767 against 2.351)",
        "Folds that chose each: linear in 0, quadratic in 5.",
    ]:
        assert words in screen
        assert words in page
    assert "2.909 391.6 399.4" in screen
    assert "87 6.605 2.870 3.736" in screen
    assert page.count("<svg") == 2


def test_the_winner_is_explained_and_doubted(check):
    studyhabits(5).to_csv("students.csv", index=False)
    small = 'validate students.csv -m "small=final ~ study + prior_gpa"'
    screen = flat(check(f'{small} -m "big=final ~ (. - passed)^3" -m "mean=final ~ 1"'))
    assert "coefficients against 3, but here the extra ones cost more" in screen
    assert "That is more than noise. It also fits the training rows worse" in screen
    assert "generalised VIF, df 2; GVIF^(1/(2 df))" in screen
    assert "leak" not in screen
    assert "passed looks like a leak" in flat(check(f'{small} -m "all=final ~ ."'))
    grouped(5).to_csv("quizzes.csv", index=False)
    assert "add --group subject" in flat(check('validate quizzes.csv -m "score ~ hours"'))
    assert "--group" not in check('validate quizzes.csv -m "score ~ hours" --group subject')


@pytest.mark.parametrize(
    "text",
    [
        "y,x,z\n1,1,5\n3,2,?\n2,3,7\n5,4,oops\n4,5,9",
        'y\tx name\n1 1 "a b"\n3 2. "c"\n2 3 "d"\n5 4 "e"\n4 5 "f"',
    ],
)
def test_real_tables_get_rs_answers(check, text):
    Path("real.txt").write_text(text, "utf-8")
    [model] = json.loads(check('validate real.txt -m "y ~ x" --folds loo --json'))["models"].values()
    assert (model["cv_mse"], model["aic"]) == pytest.approx((1.811479592, 18.546864997))


@pytest.mark.parametrize(
    "months",
    ["10.2024 11.2024 12.2024 01.2025 02.2025 03.2025", "2024.1 2024.2 2024.8 2024.9 2024.10 2025.1"],
)
def test_months_that_look_like_decimals_keep_their_order(check, months):
    rows = [f"{month},{y}" for month, y in zip(months.split(), [1, 2, 4, 7, 11, 16], strict=True)]
    Path("months.csv").write_text("\n".join(["month,y", *rows]))
    [model] = json.loads(check('validate months.csv -m "y ~ 1" --time month --json'))["models"].values()
    assert model["cv_mse"] == pytest.approx(66.342592593)


def test_a_binary_response_is_scored_as_probabilities(check):
    studyhabits().to_csv("students.csv", index=False)
    screen = check('validate students.csv -m "passed ~ study" --out page.html')
    assert "Logistic regression for passed" in screen
    assert "log loss" in screen


def test_json_has_null_for_infinity_and_a_tie_is_called_one(check):
    command = 'validate curve.csv -m "once=y ~ x" -m "twice=y ~ x + I(2 * x)"'
    assert json.loads(check(f"{command} --json"))["models"]["twice"]["vif"] == {"x": None, "I(2 * x)": None}
    assert "twice makes the same predictions." in check(command)


def test_names_stay_text(check):
    name = "<b>[red]$y$\x1b[2J"
    curvature().rename(columns={"y": name}).to_csv("odd.csv", index=False)
    screen = check(f"validate odd.csv -m '<i>[/]=`{name}` ~ x' --out page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "<b>[red]$y$" in screen
    assert "\x1b" not in screen
    assert "<b>" not in page
    assert "<i>" not in page


def test_a_page_of_many_rows_stays_small(check):
    curvature(n=30_000).to_csv("many.csv", index=False)
    check('validate many.csv -m "y ~ x" --out page.html')
    assert Path("page.html").stat().st_size < 200_000


def test_a_study_writes_its_table_and_its_page(check):
    record = json.loads(check("study collinearity -r 6 --seed 4 --out found --json"))
    table = pd.read_csv("found/collinearity.csv")
    means = table.groupby(["setting", "measure"], sort=False)["value"].mean()
    assert table["replication"].nunique() == record["replications"] == 6
    assert [row["mean"] for row in record["summary"]] == pytest.approx(means.tolist())
    assert "<svg" in Path("found/collinearity.html").read_text(encoding="utf-8")
    assert "of 6 replications" in flat(check("study coverage -r 6"))


def test_a_study_samples_the_world_that_is_set(check):
    assert "to 50 rows of wide" in flat(check("study optimism -r 3 --set n=50 --set noise_sd=4"))
    assert "--seed 33003 --set n=50 --set noise_sd=4" in Path("studies/optimism.html").read_text(
        encoding="utf-8"
    )
    assert "icc=0.9 intraclass" in flat(check("study grouped-folds --describe"))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("simulate curvture", "Did you mean 'curvature'?"),
        ("simulate curvature --set slope", "a name and a number"),
        ("simulate curvature --set seed=1", "--seed"),
        ("simulate curvature --n 0", "n (rows) must be a whole number from 2"),
        ("simulate curvature --out data.xlsx", ".csv"),
        ("study optimsm", "Did you mean 'optimism'?"),
        ("study optimism --set noise=2", "Did you mean 'noise_sd'?"),
        ("study optimism --set n=nan", "n (rows) must be a whole number from 15"),
        ("study grouped-folds --set n=20", "too few for 24 subjects"),
        ("study optimism --seed 99999999999", "A seed is"),
        (f"validate absent.csv {CURVES}", "absent.csv"),
        ('validate curve.csv -m "y ~ xx"', "Did you mean 'x'?"),
        ('validate curve.csv -m "a=y ~ x" -m "a=y ~ 1"', "Two models are named 'a'"),
        ('validate curve.csv -m "y ~ factor(fold)" --fold-column fold', "is '1' in fold '1'"),
        (f"validate curve.csv {CURVES} --group fold --folds 6", "there are 5 groups in fold"),
        (f"validate curve.csv {CURVES} --folds many", "a whole number or loo"),
        (f"validate curve.csv {CURVES} --group fold --time x", "--time does not go with --group"),
        (
            f"validate curve.csv {CURVES} --fold-column fold --folds 3",
            "--folds does not go with --fold-column",
        ),
        (f"validate curve.csv {CURVES} --time x --folds loo", "--folds loo does not go with --time"),
        (f"validate curve.csv {CURVES} --warmup 3", "--warmup does not go with random folds"),
        (f"validate curve.csv {CURVES} --out curve.csv", ".html"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(check, command, cause):
    [line] = check(command, status=2).strip().splitlines()
    assert cause in line
