"""What the audit and the judge do for a private pack that asks for nothing special."""

import textwrap
from pathlib import Path

import numpy as np
import pytest

from checker.checking.audit import practice_faults
from checker.checking.drawing import draw_case_set
from checker.checking.submission import check_file
from checker.cli import run
from checker.errors import InputError
from checker.judge.examination import Examination
from checker.packs.pack import find_pack
from checker.packs.scaffold import add_exercise
from checker.render.figures import plot_svg

EXAMPLE = Path(__file__).parents[3] / "examples" / "bootstrap_pack"
HEAD = '''"""Title

Prompt.
"""
import numpy as np
from checker.authoring import *
'''


@pytest.fixture
def task_of(tmp_path):
    def task_of(text):
        (tmp_path / "ex01_own.py").write_text(HEAD + textwrap.dedent(text), encoding="utf-8")
        return find_pack(str(tmp_path)).task(1)

    return task_of


@pytest.fixture
def faults(task_of, launcher):
    return lambda text: " ".join(practice_faults(task_of(text), launcher, plot_svg))


MEAN = """
    exercise = Exercise(returns=Single("mean", Number()))
    @exercise.starter
    def mean(x): "Return it."
    @exercise.reference
    def right(x): return np.mean(x)
    @exercise.mistake("sum")
    def wrong(x): return np.sum(x)
    @exercise.cases
    def cases(seed):
        yield Case("fixed", x=np.arange(4.0))
        yield Case("drawn", x=np.random.RandomState(seed).{})
"""


@pytest.mark.parametrize(
    ("draw", "ignores"), [("rand(9)", False), ("rand(9) * 0 + 3", True), ("permutation(9) / 2", True)]
)
def test_cases_must_change_their_answers_with_the_seed(faults, draw, ignores):
    assert ("ignore their seed" in faults(MEAN.format(draw))) == ignores


def test_a_mistake_that_junk_shows_too_is_a_fault(faults):
    found = faults("""
        exercise = Exercise(returns=Values("fold", Label()))
        @exercise.starter
        def deal(n): "Return it."
        @exercise.reference
        def right(n): return np.arange(n) % 3
        @exercise.cases
        def cases(seed):
            yield Case("few", n=9)
            yield Case("many", n=20 + seed % 1000)
        @exercise.check("Three folds")
        def three(attempt): return None if len(set(attempt.answer["fold"])) == 3 else "not three."
        @exercise.mistake("count", shown_by=three)
        def wrong(n): return np.arange(n) % 4
    """)
    assert "Arbitrary values (counting up) are taken for count, and earn 50%" in found


def test_the_scaffolds_mistakes_are_scored_and_named_together(tmp_path, launcher):
    add_exercise(tmp_path / "pack")
    case_set = draw_case_set(find_pack(str(tmp_path / "pack")).task(1))

    def verdict(rows, size):
        path = tmp_path / "work.py"
        path.write_text(
            "import statsmodels.formula.api as smf\ndef holdout_mae(train, test, formula):\n"
            f"    errors = test[formula.split()[0]] - smf.ols(formula, {rows}).fit().predict(test)\n"
            f"    return {size}.mean()\n"
        )
        report = check_file(path, case_set, launcher, tutor=False)
        return report.mistakes, report.score

    assert verdict("train", "errors") == (["errors-cancel"], 0.5)
    assert verdict("test", "errors.abs()") == (["refit-on-test"], 0.3)
    assert verdict("test", "errors")[0] == ["refit-on-test", "errors-cancel"]
    assert verdict("train", "errors.rank()") == ([], 0)


def test_a_simulation_that_is_compared_exactly_is_a_fault(tmp_path, launcher):
    for path in [EXAMPLE / "journeys.csv", EXAMPLE / "ex01_bootstrap_slope.py"]:
        text = path.read_text(encoding="utf-8").replace("se=Simulated()", "se=Number()")
        (tmp_path / path.name).write_text(text, encoding="utf-8")
    found = practice_faults(find_pack(str(tmp_path)).task(1), launcher, plot_svg)
    assert any("Declare it as `Simulated()`" in fault for fault in found)


def test_a_missing_table_is_named(task_of):
    with pytest.raises(InputError, match=r"line 8.*absent\.csv"):
        task_of('\nread_data(__file__, "absent.csv")').load()


def test_the_example_pack_is_sound(launcher):
    assert practice_faults(find_pack(str(EXAMPLE)).task(1), launcher, plot_svg) == []


def by_weights(x, y, resamples, rng):
    """The same bootstrap, as counts of how often each row is drawn."""
    w = rng.multinomial(len(x), np.full(len(x), 1 / len(x)), resamples) / len(x)
    return ((w @ (x * y) - (w @ x) * (w @ y)) / (w @ x**2 - (w @ x) ** 2)).std()


def test_any_generator_passes_the_bootstrap_and_a_near_miss_does_not():
    case_set = draw_case_set(find_pack(str(EXAMPLE)).task(1))

    def passes(salt, factor):
        def respond(case):
            x, y = case.data[case.predictor].to_numpy(), case.data[case.outcome].to_numpy()
            se = by_weights(x, y, case.resamples, np.random.default_rng([salt, case.seed]))
            return {"slope": np.polyfit(x, y, 1)[0], "se": factor * se}

        return Examination(case_set.exercise, case_set.cases, respond).run().passed

    assert all(passes(salt, 1) for salt in range(25))
    assert not passes(0, 1.3)


def test_the_audit_needs_no_r(monkeypatch, capsys):
    monkeypatch.setenv("HELDOUT_RSCRIPT", "no-such-program")
    assert run(["audit", "--exercises", "11", "--seeds", "0"]) == 0
    assert "R is not installed" in capsys.readouterr().err
