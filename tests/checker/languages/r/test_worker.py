"""Careless R code, through the real worker."""

import pytest

HARMLESS = [
    'setwd("C:\\Users\\s001")',
    'install.packages("car"); utils::install.packages("car")',
    "quit()",
    'sink("log.txt"); sink(stdout(), type = "message")',
    "closeAllConnections()",
    "for (i in 1:30) try(sink(), silent = TRUE); cat('{\"returned\": 1}\\n')",
    "options(OutDec = ',', digits = 2, warn = 2, scipen = 50, error = function() q(), keep.source = FALSE)",
    "paste <- sprintf <- writeLines <- lapply <- vapply <- is.null <- function(...) stop('masked')",
    "View(cars); plot(cars); browser(); name <- readline('Name? ')",
    "x <- c(1, 2\ny <- 3",
    "for (i in 1:3) {\n  print(i)",
    'EXPLANATION <- "It said "no", and it\'s\nnot closed',
    'x <- "\u202aé😀"',
    "f <- function() f(); f()",
    "x <- numeric(1e10)",
]


@pytest.mark.parametrize("line", HARMLESS)
def test_scratch_work_costs_the_function_nothing(line, judge_r, optimism, tmp_path):
    assert judge_r(optimism(before=line, after=line)).status == "passed"
    assert not (tmp_path / "Rplots.pdf").exists()


def test_habits_inside_the_function_cost_nothing(judge_r, optimism):
    inside = "print('fold'); message('said'); warning('careful'); plot(1); sink(tempfile())"
    report = judge_r(optimism(before="options(warn = 2)", inside=inside))
    assert report.status == "passed"
    assert set(report.output.split("\n")) == {'[1] "fold"', "said", "Warning: careful"}


@pytest.mark.parametrize("after", ["rm(list = ls())", "optimism <- 1; helper <- helper()"])
def test_definitions_outlive_the_scratch_work(after, judge_r, optimism):
    code = optimism(before="LIMIT <- 1\nhelper <- function() LIMIT", inside="helper()", after=after)
    assert judge_r(code).status == "passed"


@pytest.mark.parametrize(
    ("inside", "status", "said"),
    [
        ("tryCatch(quit(), error = identity)", "error", "ended the whole program"),
        ("readline()", "error", "waits for someone"),
        ("x <- numeric(1e10)", "error", "memory"),
        ("repeat cat('again')", "timeout", "still running"),
        ("load_case(5)", "error", "calls the checker"),
        ("x <- (1 + 2))", "error", "R cannot read"),
    ],
)
def test_what_stops_a_function_is_said_with_its_line(inside, status, said, judge_r, optimism):
    report = judge_r(optimism(inside=inside), timeout=0.5 if status == "timeout" else 10)
    assert (report.status, report.finding.places[0].line) == (status, 2)
    assert said in report.finding.headline


def test_a_slow_experiment_is_left_out(judge_r, optimism):
    report = judge_r(optimism(after="for (i in 1:1e9) sqrt(i)"), timeout=1)
    assert report.status == "passed"
    assert "interactive()" in " ".join(report.notes)


def test_a_brace_too_many_is_blamed_and_not_the_empty_result(judge_r, optimism):
    report = judge_r(optimism().replace("  }\n", "  }}\n"))
    assert (report.status, report.mistakes, report.finding.places[0].line) == ("error", [], 10)


def test_an_error_in_a_helper_gives_the_innermost_line_first(judge_r, optimism):
    report = judge_r(optimism(before="half <- function(x) {\n  x / tow\n}", inside="half(1)"))
    assert [place.line for place in report.finding.places] == [2, 5]


def test_a_missing_package_is_the_cause_of_a_missing_function_only(judge_r, optimism):
    assert judge_r(optimism(before="library(absent)", inside="vif(1)")).finding.cause == "missing_library"
    assert judge_r(optimism(before="library(absent)", inside="tpyo")).finding.cause == "missing_name"


@pytest.mark.parametrize(
    ("saved_as", "wrapped"),
    [("exercise_11.R", "{}"), ("Exercise_11.r", "{}"), ("exercise_11.qmd", "Prose.\n\n```{{r}}\n{}\n```\n")],
)
def test_an_earlier_file_can_be_sourced(saved_as, wrapped, judge_r, optimism, tmp_path):
    earlier = 'source("exercise_05.R")\nbroken <- (\n)\nhelper <- function(x) {\n  log(x)\n}'
    (tmp_path / saved_as).write_text(wrapped.format(earlier))
    before = 'source("C:/Users/s001/exercise_11.R")'
    assert judge_r(optimism(before=before, inside="helper(1)")).status == "passed"
    place = judge_r(optimism(before=before, inside="helper('a')")).finding.places[0]
    assert (place.file, place.code) == (saved_as, "log(x)")


def test_places_in_a_document_are_its_own_lines(judge_r, optimism):
    document = f"# Title\n\n```{{r}}\n{optimism(inside='oops')}```\n\n```{{r, eval=FALSE}}\n{optimism()}```\n"
    assert judge_r(document, name="work.Rmd").finding.places[0].line == 5


def test_without_r_nothing_is_judged(judge, optimism, monkeypatch):
    from checker.runner.launch import Launcher

    monkeypatch.setenv("HELDOUT_RSCRIPT", "nowhere")
    with Launcher() as launcher:
        report = judge(optimism(after='ANSWER <- "a"'), 5, name="work.R", launcher=launcher)
    assert (report.status, report.score, report.choice.letter) == ("checker_fault", None, "a")
    assert "www.r-project.org" in report.finding.advice
