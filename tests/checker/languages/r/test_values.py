"""Arguments on their way to R, and results on their way back."""

import numpy as np
import pandas as pd
import pytest

from checker.authoring import ByName, Case, Flag, Name, Number, PerRow, PerRowTable, Record, Single, Table
from checker.authoring.words import Misfit
from checker.languages import read_source
from checker.languages.r.results import read_result
from checker.runner.session import Job, Session

DATA = pd.DataFrame({"y": [1.0, 2.0]})
CASE = Case("small", data=DATA, formulas={"a b": "y ~ x", "c": "y ~ 1"}, covariates=["wt", "hp"])
RECORD = Record(chosen=Name(), estimate=Number(), keep=Flag())
MEANT = {"chosen": "wt", "estimate": 1.5, "keep": True}
VIF, VIFS = Record(vif=ByName(Number(), "covariates")), {"vif": {"wt": 1, "hp": 2}}
TABLE, ROWS = Table("formulas", r2=Number()), {"r2": {"a b": 1, "c": 2}}
PER_ROW = PerRowTable(chosen=Name(), prediction=Number())


@pytest.fixture(scope="module")
def in_r(rscript, tmp_path_factory):
    """`in_r("x + 1", x=2)` is what R makes of it."""
    from checker.runner.launch import Launcher

    path = tmp_path_factory.mktemp("r") / "evaluate.R"
    path.write_text("f <- function(code, ...) eval(str2lang(code), parent.frame())")
    with Launcher() as launcher, Session(launcher, Job(read_source(path), "f", 1, 10, [], [])) as session:
        session.load()

        def in_r(code, **arguments):
            outcome = session.call({"code": code, **arguments})
            assert not outcome.failure
            return outcome.value

        yield in_r


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("fold", np.array([0, 2, 0]), "c(1L, 3L, 1L)"),
        ("folds", [np.array([0, 1]), np.array([4, 3])], "list(1:2, 4:3)"),
        ("counts", np.array([0, 2]), "c(0L, 2L)"),
        ("explore", np.array([True, False]), "c(TRUE, FALSE)"),
        ("predictors", ["a"], '"a"'),
        ("seed", 2**32 - 1, ".Machine$integer.max"),
        ("candidate", "I(x**2)", '"I(x^2)"'),
        ("label", "2**3", '"2**3"'),
        ("label", "about ~ 5 rows", '"about ~ 5 rows"'),
        ("formula", "np.log(y) ~ C(g) + I(x**2)", 'as.formula("log(y) ~ factor(g) + I(x^2)", globalenv())'),
        ("formulas", {"a b": "y ~ x"}, 'list(`a b` = as.formula("y ~ x", globalenv()))'),
        ("grid", np.array([[1.0, 2.0], [3.0, 4.0]]), "rbind(c(1, 2), c(3, 4))"),
        (
            "data",
            pd.DataFrame({"x": [0.5, np.nan], "n": [1, 2], "g": ["NA", None]}, index=[7, 3]),
            'data.frame(x = c(0.5, NA), n = 1:2, g = c("NA", NA))',
        ),
    ],
)
def test_arguments_arrive_as_the_contract_says(name, value, expected, in_r):
    assert in_r(f"identical({name}, {expected})", **{name: value}) is True


def test_numbers_and_text_cross_both_ways_exactly(in_r):
    rng = np.random.default_rng(1)
    numbers = np.append(rng.normal(size=200) * 10.0 ** rng.integers(-200, 200, 200), [np.inf, -np.inf, 0])
    np.testing.assert_array_equal(in_r("x", x=numbers), numbers)
    texts = ["".join(rng.choice(list("a\"'\\\n\t\x1e é😀\u202a%"), 8)) for _ in range(50)]
    assert list(in_r("x", x=texts)) == texts


@pytest.mark.parametrize(
    ("shape", "code", "meant"),
    [
        (RECORD, 'list(chosen = factor("wt"), estimate = c(wt = 1.5), keep = TRUE, fit = lm(cars))', MEANT),
        (RECORD, 'c(chosen = "wt", estimate = c(wt = 1.5), keep = TRUE)', MEANT),
        (RECORD, "c(chosen = which.max(c(hp = 1, wt = 2)), estimate = 1.5, keep = TRUE)", MEANT),
        (RECORD, 'data.frame(chosen = "wt", estimate = I(list(1.5)), keep = 1)', MEANT),
        (RECORD, 'list(chosen = "wt", estimate = rbind(x = c(y = 1.5)), keep = TRUE)', MEANT),
        (RECORD, 'list(chosen = "wt", estimate = rbind(wt = 1.5), keep = TRUE)', MEANT),
        (Single("choice", Name()), 'data.frame(model = "c", row.names = "c")', {"choice": "c"}),
        (VIF, "c(vif = c(wt = 1, hp = 2))", VIFS),
        (VIF, "list(vif = list(hp = 2, wt = 1))", VIFS),
        (VIF, "data.frame(vif = t(c(wt = 1, hp = 2)))", VIFS),
        (TABLE, "sapply(c(`a b` = 1, c = 2), function(x) list(r2 = x, more = 0))", ROWS),
        (TABLE, "rbind(`a b` = c(r2 = c(x = 1)), c = 2)", ROWS),
        (TABLE, 'data.frame(`a b` = 1, c = 2, row.names = "r2")', ROWS),
        (TABLE, 'cbind(model = c("c", "a b"), r2 = 2:1)', ROWS),
        (TABLE, "list(`a b` = c(r2 = 1), c = list(r2 = 2))", ROWS),
        (Single("choice", Name()), "which.min(c(`a b` = 2, c = 1))", {"choice": "c"}),
        (PerRow("p", Number()), "c(`1` = 5, `0` = NA)", {"p": [5, np.nan]}),
        (PerRow("p", Number()), "matrix(5:6)", {"p": [5, 6]}),
        (PerRow("p", Number()), "data.frame(p = 5:6)[2:1, , drop = FALSE]", {"p": [6, 5]}),
        (PER_ROW, 'cbind(chosen = "c", prediction = 5:6)', {"chosen": ["c", "c"], "prediction": [5, 6]}),
    ],
)
def test_a_result_is_read_as_it_was_meant(shape, code, meant, in_r):
    np.testing.assert_equal(read_result(in_r(code), shape, CASE), meant)


@pytest.mark.parametrize(
    ("shape", "code", "said"),
    [
        (RECORD, 'c("wt", 1.5, TRUE)', "It is a vector of 3 values, with no names"),
        (RECORD, "lm(cars)", "an object of class `lm`"),
        (RECORD, 'list(chosen = "wt", estimate = 1, keep = NA)', "`TRUE` or `FALSE`, but it is `NA`"),
        (RECORD, 'c(chosen = "wt", estimate = c(a = 1, b = 2), keep = 1)', "a vector of 2 values"),
        (Single("choice", Name()), "c(c = 1.5)", "should be a name, as text, but it is the number 1.5"),
        (TABLE, "data.frame(r2 = 1:2)", "named in its row names"),
        (PER_ROW, "list(1, 2)", "a data frame with the columns"),
    ],
)
def test_a_misfit_is_described_in_the_words_of_r(shape, code, said, in_r):
    with pytest.raises(Misfit) as raised:
        read_result(in_r(code), shape, CASE)
    assert said in str(raised.value)
