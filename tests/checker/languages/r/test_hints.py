"""Each error is provoked in real R, so that a change in R's wording is noticed."""

import pytest

from checker.languages.r.hints import hint_for
from checker.outcomes import Failure
from checker.report import Place

ERRORS = {
    "mean(pred)": "capitals",
    "Lm(formula)": "`library()`",
    "data %>% head()": "library(dplyr)",
    "library(absent)": "install.packages",
    "lm(data[[1]][1:3] ~ data[[1]])": "Name only columns",
    "j <- 1; lm(formula, data, subset = fold != j)": "Pick the rows yourself",
    "outcome <- 'a'; lm(outcome ~ 1 + fold, data)": "reformulate",
    "x <- 1:3; x[1] <- data$nothing": "right side is empty",
    "x <- 1:3; x[1] <- mean(1)[length(data$outcome)]": "data[[outcome]]",
    "data$p <- 1:7": "different lengths",
    "predict(lm(len ~ supp, ToothGrowth), data.frame(supp = 'new'))": "lack a value",
    "data[fold != 1]": "end with one",
    "data[, 'absent']": "no such column",
    "list(1)[[2]]": "no element",
    "fold[1, ]": "needs a table",
    "fold$x": "is for lists",
    "df[1]": "R's own functions",
    "'y' - 1": "numbers are needed",
    "if (NA) 1": "is.na",
    "if (nrow(fold) > 1) 1": "is empty",
    "(function(k) k)()": "Give that argument",
    "nrow(data, 2)": "no such argument",
    "2(fold)": "Multiply with",
    "lm(cars[0, ])": "No complete row",
    "lm(log(mpg - mpg) ~ wt, mtcars)": "infinite",
    "sample(3, 10)": "rep_len",
    "fold[-1:3]": "x[-(1:n)]",
    "data[, -'y']": "setdiff",
    "data[[list(1)]]": "An index must be",
    "data.frame(a = 1:2, b = 1:3)": "same length",
    "predict(lm(formula, data), newdata = as.matrix(cars))": "must be data frames",
    "predict(formula)": "the fit itself",
    "read.csv('absent.csv')": "need not read a file",
    "if (j = 1) 2": "`==`",
    "x <- \u201ca\u201d": "curly",
    "x <- c(1 2)": "missing comma",
    "x <- ___": "Fill in",
    # Habits from Python.
    "for j in 1:3:": "for (j in 1:k)",
    "x += 1": "no `+=`",
    "return x": "return(result)",
    "x <- []": "c(1, 2)",
    "return(data, fold)": "in a list",
    "x <- True": "`TRUE`",
    "len(fold)": "length(x)",
    "fit.predict(data)": "a dot",
    "x <- 1:3; x[1] <- x[0]": "counts from 1",
}


@pytest.mark.parametrize(("line", "hint"), ERRORS.items())
def test_an_error_gets_its_hint_and_line(line, hint, judge_r, optimism):
    finding = judge_r(optimism(inside=f"  {line}")).finding
    assert hint in finding.advice
    assert finding.places[0].line == 2


def test_a_warning_is_explained_only_after_a_failure(judge_r, optimism):
    right = optimism(inside="1:2 + 1:3")
    assert "same length" not in " ".join(judge_r(right).notes)
    assert "same length" in " ".join(judge_r(right.replace("fold != j", "TRUE")).notes)


def test_a_column_whose_name_is_in_a_variable_in_dplyr():
    said = "Must group by variables found in `.data`. Column `group` is not found."
    failure = Failure("Error", said, (Place("work.R", 2, "data |> group_by(group)"),))
    assert "`.data[[group]]`" in hint_for(failure, "")
