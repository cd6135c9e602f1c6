"""Common errors get a hint that fits."""

import pandas as pd
import pytest

from checker.checking import submission
from checker.languages.r.installation import find_rscript

PANDAS_3 = int(pd.__version__.split(".")[0]) >= 3
SMF = "import statsmodels.formula.api as smf\n"
STORE = "prediction[fold == j] = X"


def hints(report):
    return " ".join([report.finding.advice, *report.notes])


@pytest.mark.parametrize(
    ("habit", "hint"),
    [
        ("data[formula.split()[0]].copy().values[0] = 1", "Add `.copy()`"),
        ("np.random.default_rng(0).shuffle(data[formula.split()[0]].copy().to_numpy())", "Add `.copy()`"),
        ("pd.Series(0, index=range(200))[:] = np.arange(200) / 7", "Start it as `0.0`"),
        ("pd.DataFrame({'p': [0, 0]}).copy().loc[0, 'p'] = 0.5", "Start it as `0.0`"),
        ("import statsmodels.formula.api as smf; smf.ols(formula, data).fit().params[1]", "`.iloc[1]`"),
        ("np.array_split(data, k)[0][group]", "`np.array_split`"),
        ("np.array_split(data, k)[0].index", "`np.array_split`"),
        ("pd.concat(np.array_split(data, k)[1:])", "`np.array_split`"),
    ],
)
def test_habits_that_pandas_3_refuses(judge, solution, habit, hint):
    report = judge(solution(inside=habit))
    assert (report.status, hint in hints(report)) == (("error", True) if PANDAS_3 else ("passed", False))


def test_chained_assignment_is_explained_even_with_warnings_silenced(judge, solution):
    code = solution(
        before="import warnings; warnings.filterwarnings('ignore')",
        inside="out = pd.DataFrame({'p': np.zeros(len(data))})",
    )
    code = code.replace(STORE, "out['p'][fold == j] = X").replace(": prediction}", ": out['p'].to_numpy()}")
    report = judge(code)
    assert (report.status, "in two steps" in hints(report)) == (
        ("failed", True) if PANDAS_3 else ("passed", False)
    )


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("smf.ols(formula, data)", "import statsmodels.formula.api as smf"),
        ("print(dta)", "Check the spelling"),
        ("x <- 3", "assigns with `=`"),
        ("x = data$score", 'data["x"]'),
        ("x = k %% 2", "remainder"),
        ("smf.ols(score ~ hours, data)", "in quotes"),
        ("data.sample(3, replace=FALSE)", "`False`"),
        ("nrow(data)", "`len(data)`"),
        ("print(c)  # x <- 3", "Check the spelling"),
        ("data[np.arange(3),]", "`data.iloc[positions]`"),
        ("data[np.arange(3)]", "`data.iloc[positions]`"),
        ("fold = rep(1:k, length.out = 9)", "`1:k` is R"),
        ("for j in 1:k:\n    pass", "`1:k` is R"),
        (f"{SMF}smf.ols(formula, data).fit().predict(newdata=data)", "`fit.predict(test)`"),
        ("data[np.arange(len(data)) > 3, group] = 1", "`table.loc[rows, column]`"),
        ("data[data[group] == 1, group]", "`table.loc[rows, column]`"),
        ("data[formula.split('~')[0]]", "`.strip()`"),
        (f"{SMF}formulas = dict(line=formula)\nfor f in formulas: smf.ols(f, data)", "`f` is a model's name"),
        (f"{SMF}formulas = dict(a='u ~ 1')\nfor f in formulas: smf.ols(formulas[f], data)", "spelling"),
        ("load_case(3)", "scratch space"),
        ("data['final']", "own table and column names"),
        (
            "import statsmodels.formula.api as smf; smf.ols('final ~ study', data)",
            "own table and column names",
        ),
        ("from exercise_11 import assign_folds", "same folder"),
        ("subjects = ___.unique()", "Fill in each `___`"),
        (f"{SMF}smf.ols(formula, data).rsquared", "Put `.fit()` after it"),
        ("data.final", "its own column names"),
        ("data.iloc[: len(data) * 0.2]", "whole number"),
        ("np.arange(9)[: 9 / k]", "whole number"),
        ("np.random.default_rng(seed).choice(9, 9 * 0.2)", "whole number"),
        ("range(9 / k)", "whole number"),
        ("import skleran", "pip install"),
        ("pd.read_csv('grouped.csv')", "need not read a file"),
        ("data.append(data)", "pd.concat"),
        ("np.ones(3) ^ 2", "x**2"),
        ("import warnings; warnings.simplefilter('error'); np.log(0)", "only a warning"),
        ("print(\u201chello\u201d)", "curly quote"),
        ("x\u00a0= 1", "invisible"),
        ("if k:\n\tx = 1\n        y = 2", "tabs and spaces"),
        ("x = 1\n  y = 2", "line up"),
        ("print('k', k", "bracket"),
    ],
)
def test_beginners_errors(judge, solution, line, hint):
    report = judge(solution(inside=line))
    assert report.status == "error"
    assert hint in report.finding.advice


def test_a_return_at_the_left_edge_is_a_syntax_error(judge, solution):
    report = judge(solution().replace("    return", "return"))
    assert (report.status, report.finding.places[0].code[:6]) == ("error", "return")
    assert "Indent that line" in report.finding.advice


def test_an_earlier_exercise_that_is_not_written_is_named(judge, solution, tmp_path):
    (tmp_path / "exercise_11.py").write_text("def assign_folds(n, k, seed):\n    raise NotImplementedError\n")
    report = judge(solution(before="from exercise_11 import assign_folds", inside="assign_folds(9, k, seed)"))
    assert (report.status, report.finding.places[0].file) == ("error", "exercise_11.py")
    assert "relies on `exercise_11.py`" in report.finding.headline


@pytest.mark.skipif(not find_rscript(), reason="R is not installed")
def test_a_name_that_is_passed_on_is_traced_to_a_missing_sourced_file(judge):
    code = 'source("exercise_05.R")\nassign_folds <- function(n, k, seed) sapply(1:n, optimism)'
    finding = judge(code, 11, name="work.R").finding
    assert (finding.cause, finding.places[0].line) == ("missing_file", 1)


def test_an_unquoted_answer_counts_and_is_pointed_out(judge, solution):
    report = judge(solution() + "\nANSWER = c\n")
    assert (report.status, report.choice.letter) == ("passed", "c")
    assert "in quotes" in hints(report)


def test_a_formulas_error_is_quoted_without_its_carets(judge, solution):
    report = judge(solution(inside="import statsmodels.formula.api as smf; smf.ols('final ~ 1', data)"))
    assert report.finding.text.endswith("name 'final' is not defined`")


def test_an_unfamiliar_error_gets_no_made_up_hint(judge, solution):
    assert judge(solution(inside="[][0]")).finding.advice == ""


@pytest.mark.parametrize(
    ("cause", "name", "error"),
    [
        ("import statsmodel.formula.api as smf", "smf", "ModuleNotFoundError"),
        ("from nupmy import *", "zeros", "ModuleNotFoundError"),
        ("from os import path, walks", "walks", "ImportError"),
        ("df = open('absent.csv')", "df", "FileNotFoundError"),
    ],
)
def test_a_missing_name_is_traced_to_the_skipped_line(judge, solution, cause, name, error):
    report = judge(solution(before=cause, inside=name))
    assert ([place.code for place in report.finding.places], report.notes) == ([cause], [])
    assert error in report.finding.text
    assert f"needs `{name}`" in report.finding.text


def test_a_fault_of_ours_is_never_a_zero(judge, solution, monkeypatch):
    monkeypatch.delenv("HELDOUT_DEBUG", raising=False)
    monkeypatch.setattr(submission.feedback, "lesson", None)
    report = judge(solution())
    assert (report.status, report.score, report.exit_status) == ("checker_fault", None, 3)
