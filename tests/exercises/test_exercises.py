"""The built-in pack keeps its contract."""

import hashlib
import json
import keyword
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from checker import protocol
from checker.checking.audit import audit_seeds, practice_faults
from checker.checking.drawing import draw_case_set
from checker.languages.python import listings
from checker.packs.pack import find_pack
from checker.render.figures import plot_svg
from simulations.studies import STUDIES

TASKS = find_pack().select(None)
OUTLINED = [3, 9, 14, 15, 16]
every_exercise = pytest.mark.parametrize("task", TASKS, ids=lambda task: str(task.number))

# Students' files and instructors' scripts depend on these.
CONTRACT = {
    1: (
        "fit_vs_holdout(train, test, formulas)",
        "refit-on-test no-holdout no-square-root residual-df adjusted-r2",
    ),
    2: (
        "adjustment_report(data, outcome, exposure, covariates)",
        "vif-no-intercept vif-includes-outcome tolerance-not-vif no-intercept slopes-swapped",
    ),
    3: (
        "grouped_cv(data, formula, group, k, seed)",
        "row-wise-folds no-holdout trains-on-fold row-order ignores-seed not-reproducible unbalanced-folds "
        "wrong-fold-count",
    ),
    4: (
        "two_conclusions(data, formula, term, fold)",
        "no-holdout rmse-for-mse normal-quantile one-standard-error unadjusted",
    ),
    5: (
        "optimism(data, formula, fold)",
        "no-holdout trains-on-fold no-square-root residual-df last-fold-only mean-absolute-error",
    ),
    6: ("optimism_gaps(data, formulas, fold)", "gap-reversed no-holdout no-square-root own-folds"),
    7: (
        "better_predictor(data, formulas, fold)",
        "picks-training-fit picks-largest-error picks-adjusted-r2 picks-aic",
    ),
    8: (
        "practice_vs_final(train, test, outcome, predictors)",
        "memorizer-sees-test skips-self refit-on-test no-square-root",
    ),
    9: (
        "worth_keeping(data, formula, candidate, folds)",
        "keeps-on-r2 sign-reversed first-repeat-only no-holdout",
    ),
    10: (
        "split_rows(data, test_fraction, seed)",
        "overlap rows-lost ignores-seed not-reproducible sizes-swapped",
    ),
    11: (
        "assign_folds(n, k, seed)",
        "unbalanced-folds wrong-fold-count rows-lost ignores-seed not-reproducible",
    ),
    12: (
        "held_out_predictions(data, formulas, fold)",
        "no-holdout trains-on-fold row-order own-folds skips-a-fold",
    ),
    13: (
        "cv_with_imputation(data, outcome, predictors, fold)",
        "imputes-before-split imputes-from-test drops-incomplete fills-zero no-holdout",
    ),
    14: (
        "cv_with_screening(data, outcome, keep, fold)",
        "screens-before-split signed-correlation no-holdout row-order",
    ),
    15: (
        "nested_cv(data, formulas, fold)",
        "selects-on-all selects-on-outer-fold selects-on-training-fit picks-largest-error row-order",
    ),
    16: (
        "rolling_forecast(data, formula, time, warmup)",
        "uses-future includes-current row-order-as-time never-refits no-holdout row-order",
    ),
    17: (
        "comparable_aic(data, outcome, predictors)",
        "no-jacobian jacobian-sign jacobian-half mixed-conventions",
    ),
    18: (
        "interval_after_selection(data, outcome, explore)",
        "same-rows estimates-on-explore estimates-on-all selects-on-all signed-correlation",
    ),
    19: (
        "centering_report(data, outcome, predictor)",
        "centers-after-squaring vif-no-intercept drops-linear-term",
    ),
    20: (
        "cv_logistic(data, formula, fold)",
        "no-holdout hard-labels flipped-class penalized linear-probability",
    ),
}


def test_there_are_twenty_in_a_teaching_order():
    assert sorted(task.number for task in find_pack().in_teaching_order) == list(CONTRACT)


@every_exercise
def test_names_are_as_published(task):
    exercise, (signature, mistakes) = task.load(), CONTRACT[task.number]
    assert f"def {signature}:" in listings.starter_script(task, task.load())
    assert signature in task.prompt
    assert set(mistakes.split()) <= {mistake.misconception.id for mistake in exercise.mistakes}


@every_exercise
def test_it_is_complete(task):
    exercise = task.load()
    assert len(task.hints) == 3 + (task.number in OUTLINED)
    assert task.prompt.split("\n\n")[-1].startswith("In Python,")
    assert exercise.study in {*STUDIES, None}
    assert exercise.plots
    assert exercise.describe_lesson
    assert task.has_explanation == (task.number <= 9)
    assert task.has_choice == (task.number <= 9 or 13 <= task.number <= 18)
    assert all(len(mistake.misconception.paragraphs) == 3 for mistake in exercise.mistakes)


GAPS = {
    3: "seed | data[group] | place % k | data[fold != j] | data[fold == j]",
    9: "data[fold != j] | data[fold == j] | np.sqrt(np.mean(errors**2)) | larger | formula | larger | formula | "
    "np.mean(changes) | cv_change < 0",
    14: "data[fold != j] | train | train | correlations.abs() | train | data[fold == j]",
    15: "data[fold != j] | data[fold == j] | np.mean(errors**2) | train | fold[fold != j] | min | formulas[best] | "
    "train | test",
    16: "np.nan | warmup | period < now | period == now",
}


@pytest.mark.parametrize("number", OUTLINED)
def test_an_outline_passes_once_its_gaps_are_filled(number, judge):
    outline = find_pack().task(number).hints[-1].split("```python\n")[1].removesuffix("```")
    for filling in GAPS[number].split(" | "):
        outline = outline.replace("___", filling, 1)
    imports = "import numpy as np, pandas as pd, statsmodels.formula.api as smf\n"
    assert judge(imports + outline, number).status == "passed"


def test_released_options_keep_their_letters():
    questions = [find_pack().task(number).load().choice_prompt for number in range(1, 10)]
    right = [letter for question in questions for letter, option in question.options.items() if option.right]
    assert "".join(right) == "bdcadbcab"


def test_no_letter_is_usually_right():
    questions = [task.load().choice_prompt for task in TASKS if task.has_choice]
    letters = Counter(
        letter for question in questions for letter, option in question.options.items() if option.right
    )
    assert set(letters) == set("abcd")
    assert max(letters.values()) <= 4


@every_exercise
def test_the_audit_finds_nothing(task, launcher):
    assert practice_faults(task, launcher, plot_svg) + audit_seeds(task, [1, 2]).faults == []


@every_exercise
def test_cases_keep_the_promises_made_of_inputs(task, case_set):
    cases = case_set(task.number).cases
    frames = [frame for case in cases for frame in case.frames.values()]
    for frame in frames:
        assert frame.index.is_unique
        assert frame.index.equals(pd.RangeIndex(len(frame))) or set(frame.index) != set(range(len(frame)))
        assert all(name.isidentifier() and not keyword.iskeyword(name) for name in frame.columns)
        assert not {"fold", "prediction", "const", "Intercept", "C", "I", "Q"} & set(frame.columns)
        assert task.number == 13 or frame.notna().all(axis=None)
        assert not {"k", "chosen", "model", "function", "repeat", "next", "NA", "TRUE"} & set(frame.columns)
        assert not any(name.startswith(tuple(cases[0].arguments)) for name in frame.columns)
    assert all(0 <= case.arguments.get("seed", 0) < 2**31 for case in cases)
    folds = [case.fold for case in cases if "fold" in case.arguments]
    assert not frames or {case.has_default_index for case in cases} == {True, False}
    assert not folds or {fold.min() for fold in folds} >= {0, 2}
    assert not folds or len({len(np.unique(fold)) for fold in folds}) > 1


@every_exercise
def test_a_constant_earns_nothing(task, case_set, judge):
    """The right answer to the first case, returned for every case."""
    answer = case_set(task.number).model_attempt.answer
    plain = {name: protocol.encode(value) for name, value in answer.items()}
    value = "answer[next(iter(answer))]" if len(answer) == 1 else "answer"
    code = f"""
        import json
        import pandas as pd

        def rebuilt(plain):
            if not isinstance(plain, dict):
                return plain
            if plain["type"] == "table":
                return pd.DataFrame(dict(zip(plain["names"], plain["columns"])))
            return dict(zip(plain["names"], plain["values"])) if "names" in plain else plain["values"]

        def {task.load().function}(*arguments):
            answer = {{name: rebuilt(value) for name, value in json.loads({json.dumps(plain)!r}).items()}}
            return {value}
    """
    report = judge(code, task.number)
    assert (report.status, report.score) == ("failed", 0)


def test_a_seed_keeps_giving_the_same_cases():
    def checksum(seed):
        cases = draw_case_set(find_pack().task(5), seed).cases
        return hashlib.sha256(repr([protocol.encode(case.arguments) for case in cases]).encode()).hexdigest()[
            :12
        ]

    assert [checksum(1), checksum(2)] == ["5b9df035c12f", "ff3b4f01beb2"]


def test_the_chapters_figures_stand_beside_the_students(judge):
    right = judge(listings.solution(find_pack().task(12)), 12)
    assert "Your linear MSE is 2.908542; the chapter prints 2.908542" in right.finding.text
    assert "Your quadratic MSE is 2.567489; the chapter prints 2.567489" in right.finding.text
    leaky = judge(listings.solution(find_pack().task(12)).replace("data[fold != j]", "data"), 12)
    assert leaky.mistakes == ["no-holdout"]
    assert "the chapter prints 2.908542" in leaky.finding.text
    assert "MSE is 2.908542" not in leaky.finding.text
