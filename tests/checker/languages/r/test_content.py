"""An exercise's R side: what a private pack gets without one, and what the audit says of a faulty one."""

import pytest

from checker.checking.drawing import draw_case_set
from checker.checking.language_audit import language_faults
from checker.checking.submission import check_file
from checker.errors import InputError
from checker.languages import LANGUAGES
from checker.packs.pack import find_pack

R = LANGUAGES["r"]
MODULE = '''\
"""The largest fold

Return the label of the largest fold.

In Python, use `np.bincount`.
"""
import numpy as np
from checker.authoring import Case, Exercise, Number, Single

exercise = Exercise(returns=Single("label", Number()))


@exercise.starter
def largest(fold):
    """Return a label."""


@exercise.reference
def counts(fold):
    return int(np.bincount(fold).argmax())


@exercise.cases
def cases(seed):
    yield Case("from zero", fold=np.array([0, 2, 2, 1]))
    yield Case("from three", fold=np.array([3, 4, 4, 6, 4]))


@exercise.mistake("first")
def first(fold):
    """That is the first label

    It need not be the commonest.

    Use `np.bincount`.
    """
    return int(fold[0])
'''
RIGHT = "largest <- function(fold) which.max(tabulate(fold))"
POSITION = "largest <- function(fold) which.max(table(fold))"
SIDE = f"""\
# Task ----
#' In R, use `table`.
# Solution ----
{RIGHT}
# Advice: first ----
#' Count them.
# Mistake: position ----
#' That is a position
#'
#' It is not the label.
#'
#' Take its name.
{POSITION}
"""


@pytest.fixture
def task(tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack" / "ex01_largest.py").write_text(MODULE)
    return find_pack(str(tmp_path / "pack")).task(1)


@pytest.fixture
def check(task, rscript, launcher, tmp_path):
    def check(code):
        (tmp_path / "work.R").write_text(code)
        return check_file(tmp_path / "work.R", draw_case_set(task), launcher, tutor=False)

    return check


def test_a_pack_without_r_can_be_answered_in_r(task, check):
    assert check(R.starter(task, task.load())).status == "not_started"
    assert check(RIGHT).status == "passed"
    assert check("largest <- function(fold) fold[1]").mistakes == ["first"]
    assert "np." not in R.prompt(task)
    with pytest.raises(InputError, match="has not published"):
        R.solution(task)


def test_a_mistake_of_r_is_named_and_scored_like_any_other(task, check):
    task.path.with_suffix(".R").write_text(SIDE)
    own, common = check(POSITION), check("largest <- function(fold) fold[1]")
    assert (own.mistakes, own.finding.advice) == (["position"], "Take its name.")
    assert (common.mistakes, common.finding.advice) == (["first"], "Count them.")
    assert 0 < own.score == common.score


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("", "", None),
        (RIGHT, POSITION, "the right answer at ex01_largest.R, line 3 is failed"),
        (POSITION, RIGHT, "the mistake at ex01_largest.R, line 7 is passed"),
        ("# Advice: first", "# Advice: other", "would read Python ('np.b') in the mistake first"),
    ],
)
def test_the_audit_covers_the_r_side(old, new, fault, task, rscript, launcher):
    task.path.with_suffix(".R").write_text(SIDE.replace(old, new))
    faults = list(language_faults(draw_case_set(task), R, launcher))
    assert [fault in found for found in faults] == [True] * bool(fault)


def test_a_handout_holds_no_answer(task):
    task.path.with_suffix(".R").write_text(SIDE)
    [text] = R.handout_files(task).values()
    assert "use `table`" in text
    assert "which.max" not in text
    assert "Count them" not in text
