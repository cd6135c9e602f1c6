"""A right answer is spoilt in one place, and the tutor must find that line and say what is off."""

import shutil
import sys
from pathlib import Path

import nbformat
import pytest

from checker.checking.drawing import draw_case_set
from checker.checking.submission import check_file
from checker.languages.python import listings
from checker.packs.pack import find_pack
from checker.packs.scaffold import add_exercise

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")

OPTIMISM = """\
import numpy as np
import statsmodels.formula.api as smf
def optimism(data, formula, fold):
    outcome = formula.split("~")[0].strip()
    errors = []
    for j in np.unique(fold):
        train = data[fold != j]
        test = data[fold == j]
        fit = smf.ols(formula, train).fit()
        errors.extend(test[outcome] - fit.predict(test))
    cv = np.sqrt(np.mean(np.array(errors) ** 2))
    inside = np.sqrt(np.mean(smf.ols(formula, data).fit().resid ** 2))
    return {"train_rmse": inside, "cv_rmse": cv}
"""
OPTIMISM_IN_R = """\
optimism <- function(data, formula, fold) {
  y <- data[[all.vars(formula)[1]]]
  errors <- numeric(nrow(data))
  for (j in unique(fold)) {
    held <- fold == j
    fit <- lm(formula, data[!held, ])
    errors[held] <- y[held] - predict(fit, newdata = data[held, ])
  }
  cv <- sqrt(mean(errors^2))
  list(train_rmse = sqrt(mean(resid(lm(formula, data))^2)), cv_rmse = cv)
}
"""
FOLDS = """\
import numpy as np
def assign_folds(n, k, seed):
    rng = np.random.default_rng(seed)
    labels = np.arange(n) % k
    return rng.permutation(labels)
"""
ANSWERS = {"py": (OPTIMISM, 5), "R": (OPTIMISM_IN_R, 5), "folds.py": (FOLDS, 11)}


@pytest.fixture(autouse=True)
def faults_of_the_tutor_are_raised(monkeypatch):
    monkeypatch.setenv("HELDOUT_DEBUG", "1")


@pytest.fixture
def spoilt(judge):
    def spoilt(answer, *changes, **options):
        code, exercise = ANSWERS[answer]
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in code
            code = code.replace(old, new, 1)
        return judge(code, exercise, name=f"work.{answer}", **{"tutor": True, **options})

    return spoilt


def in_r(*case):
    return pytest.param("R", *case, marks=needs_r)


@pytest.mark.parametrize(
    ("answer", "old", "new", "line", "said"),
    [
        ("py", "formula, train", "formula, data", 9, "all 20 rows, including the 5 that line 10 predicts"),
        ("py", "np.array(errors) ** 2))", "np.array(errors)) ** 2)", 11, "happen in the wrong order"),
        ("py", "        errors.extend", "    errors.extend", 10, "after the loop on line 6 has ended"),
        ("py", ".strip()", "", 4, "That is why line 10 stops"),
        ("py", "data[fold != j]", "data.iloc[-np.flatnonzero(fold == j)]", 7, "rows"),
        # No small edit mends these, so the values alone must show them.
        ("py", "np.array(errors) ** 2", "np.cosh(np.cbrt(errors))", 11, "`errors` is right on line 10"),
        (
            "py",
            "data[fold != j]",
            "data[fold != j].sample(9, random_state=1).head(7)",
            7,
            "Line 9 fits to 7 rows",
        ),
        (
            "py",
            "    inside = np.sqrt(np.mean(smf.ols(formula, data)",
            "    inside = np.sqrt(np.mean(smf.ols(formula, train)",
            12,
            "`train`",
        ),
        ("folds.py", "return rng.permutation", "return rng.shuffle", 5, "gives back `None`"),
        ("folds.py", "rng.permutation", "np.random.permutation", 5, "changes from one call to the next"),
        in_r("!held, ]", "-held, ]", 6, "leaves out the first row only"),
        in_r("errors^2))", "errors)^2)", 9, "`cv` is"),
        in_r("newdata =", "data =", 7, "`data` is the wrong argument"),
        in_r("errors^2", "cosh(errors / 7)", 9, "`errors` is right on line 7"),
    ],
)
def test_the_faulty_line_comes_first(spoilt, answer, old, new, line, said):
    finding = spoilt(answer, old, new).finding
    assert finding.places[0].line == line
    assert said in finding.text.partition("\n\n")[0]


def test_a_repair_may_need_a_library_that_is_not_imported(judge):
    code = """
        import pandas as pd
        import statsmodels.formula.api as smf
        def rolling_forecast(data, formula, time, warmup):
            forecast = pd.Series(0.0, index=data.index)
            for period in sorted(data[time].unique())[warmup:]:
                now = data[time] == period
                forecast[now] = smf.ols(formula, data[data[time] < period]).fit().predict(data[now])
            return forecast
    """
    report = judge(code, 16, tutor=True)
    assert report.finding.places[0].line == 5
    assert "+import numpy as np" in report.repair


def test_a_missing_import_is_not_blamed_on_another_slip(spoilt):
    slips = ("import numpy as np\n", "", "np.unique(fold)", "set(fold)", "formula, train", "formula, data")
    finding = spoilt("py", *slips).finding
    assert finding.places[0].line == 10
    assert "That is why" not in finding.text


WORTH_KEEPING_IN_R = """\
worth_keeping <- function(data, formula, candidate, folds) {
  larger <- update(formula, paste(". ~ . +", candidate))
  y <- data[[all.vars(formula)[1]]]
  cv <- function(fold, f) {
    for (j in unique(fold)) y[fold == j] <- y[fold == j] - predict(lm(f, data[fold != j, ]), data[fold == j, ])
    sqrt(mean(y^2))
  }
  before <- summary(lm(formula, data))$r.squared
  after <- summary(lm(larger, data))$r.squared
  change <- mean(sapply(folds, function(fold) cv(fold, larger) - cv(fold, formula)))
  list(r2_gain = after - before, cv_change = change, keep = change < 0)
}
"""


@needs_r
@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        (". ~ . +", ". ~", 2, "Its formula comes from line 2"),
        ("lm(larger, data)", "lm(update(formula, . ~ .), data)", 9, "the very fit that line 8 has made"),
    ],
)
def test_a_fit_of_the_wrong_model_is_traced(judge, old, new, line, said):
    finding = judge(WORTH_KEEPING_IN_R.replace(old, new), 9, name="work.R", tutor=True).finding
    assert (finding.places[0].line, said in finding.text) == (line, True)


def test_the_verdict_stays_and_the_feedback_is_the_same_each_time(spoilt):
    slip = ("py", "test[outcome] - ", "test[outcome] + ")
    plain, first, second = spoilt(*slip, tutor=False), spoilt(*slip), spoilt(*slip)
    assert (first.status, first.score, first.mistakes, first.checks) == (
        (plain.status, plain.score, plain.mistakes, plain.checks)
    )
    assert (first.finding, first.repair) == (second.finding, second.repair)
    assert first.slip == first.finding.headline != plain.finding.headline


def test_the_repair_is_kept_for_the_last_hint(spoilt):
    report = spoilt("py", "fold != j", "fold < j")
    assert "+        train = data[fold != j]" in report.repair
    assert "fold != j" not in str(report.to_json())


def test_the_map_shows_a_leak(spoilt, case_set):
    fits = spoilt("py", "formula, train", "formula, data").fits
    fold = next(case for case in case_set(5).cases if case.name == fits.case).fold
    leaks = ["".join("b" if own == label else "t" for own in fold) for label in sorted(set(fold))]
    assert [(fit.place.line, fit.rows) for fit in fits.fits] == [
        *((9, rows) for rows in leaks),
        (12, "t" * len(fold)),
    ]


def test_each_of_two_mistakes_gets_its_own_line(spoilt):
    report = spoilt("py", "formula, train", "formula, data", "np.mean(smf", "(smf", "resid ** 2", "mse_resid")
    assert report.mistakes == ["no-holdout", "residual-df"]
    assert (report.finding.places[0].line, report.second.places[0].line) == (9, 12)


def test_advice_is_not_what_they_do_already(spoilt):
    report = spoilt(
        "folds.py", "return rng.permutation(labels)", "rng.permutation(labels)\n    return labels"
    )
    assert (report.mistakes, report.finding.headline) == (["ignores-seed"], "A result is thrown away")
    assert "default_rng" not in report.finding.advice


@pytest.mark.parametrize(
    ("answer", "old", "new"),
    [
        (
            "folds.py",
            "    return",
            "    at = 0\n    while at < n:\n        at += 1\n    labels = labels * at % 2\n    return",
        ),
        in_r("  cv <-", "  at <- 0\n  while (at < 3) at <- at + 1\n  cv <- at * cosh(at) +"),
    ],
)
def test_an_edit_that_loops_for_ever_is_given_up_without_the_clock(spoilt, monkeypatch, answer, old, new):
    monkeypatch.setattr("checker.tutor.bench.WorkerLost", AssertionError)
    assert spoilt(answer, old, new).status == "failed"


def test_no_line_is_blamed_for_a_fault_outside_the_function(judge):
    code = FOLDS.replace("import numpy as np", "import numpy as np\nshared = np.random.default_rng(1)")
    report = judge(
        code.replace("import numpy as np", "import nothing_of_that_name, numpy as np"), 11, tutor=True
    )
    assert (report.repair, report.slip) == ("", "")


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="it has itertools.batched")
def test_no_line_is_blamed_for_another_version_of_python(spoilt):
    report = spoilt(
        "folds.py", "    rng =", "    import itertools\n    itertools.batched(range(n), k)\n    rng ="
    )
    assert (report.finding.cause, report.slip, report.repair) == ("other_version", "", "")


def test_no_line_is_blamed_for_a_helper_in_another_file(judge, tmp_path):
    (tmp_path / "earlier.py").write_text(
        OPTIMISM.replace("formula, train", "formula, data"), encoding="utf-8"
    )
    code = """
        from earlier import optimism
        def optimism_gaps(data, formulas, fold):
            rows = {name: optimism(data, formula, fold) for name, formula in formulas.items()}
            return {name: {**row, "gap": row["cv_rmse"] - row["train_rmse"]} for name, row in rows.items()}
    """
    finding = judge(code, 6, tutor=True, hints=False).finding
    assert not finding.places
    assert finding.text.startswith("`optimism` comes from `earlier.py`")


def test_lines_count_within_a_notebooks_cell(judge):
    imports, function = OPTIMISM.replace("fold != j", "fold == j").split("def ")
    cells = map(nbformat.v4.new_code_cell, [imports, f"# My answer, with é.\ndef {function}"])
    notebook = nbformat.writes(nbformat.v4.new_notebook(cells=list(cells)))
    place = judge(notebook.encode(), 5, name="work.ipynb", tutor=True).finding.places[0]
    assert (place.file, place.line, place.code) == ("cell 2", 6, "train = data[fold == j]")


def test_a_new_pack_needs_nothing_for_the_tutor(tmp_path, launcher):
    add_exercise(tmp_path / "pack")
    task = find_pack(str(tmp_path / "pack")).task(1)
    work = Path(tmp_path, "work.py")
    work.write_text(listings.solution(task).replace(".mean()", ".median()"), encoding="utf-8")
    finding = check_file(work, draw_case_set(task), launcher).finding
    assert ".median()" in finding.places[0].code
    assert "`median` does not give what is needed" in finding.text
