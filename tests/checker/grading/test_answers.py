import pytest
from checker.grading.answers import Claim, UnclearAnswersError
from checker.judge.written import assigned_text

from checker.grading.choosing import choose_file
from checker.languages.python.listings import starter_for
from checker.packs.pack import find_pack

ONE, TWO = "def one():\n    return 1\n", "def two():\n    return 2\n"
A, B = 'ANSWER = "a"\n', 'ANSWER = "b"\n'
CLAIMS = [Claim(1, "one", ["two"], False), Claim(2, "two", ["one"], False)]


@pytest.mark.parametrize(
    ("text", "named_for", "letters"),
    [
        (ONE + A + TWO + B, None, ["a", "b"]),
        (TWO + B + ONE + A, 1, ["a", "b"]),
        (ONE + A + TWO, None, ["a", ""]),
        (A + ONE, None, ["a", ""]),
        (ONE + B + A, None, ["a", ""]),
        (ONE + TWO + B, 2, ["", "b"]),
        (ONE + TWO, None, ["", ""]),
    ],
)
def test_an_answer_counts_for_one_exercise(text, named_for, letters):
    assert [assigned_text("ANSWER", claim.own_part(text, named_for)) for claim in CLAIMS] == letters


@pytest.mark.parametrize("text", [ONE + TWO + A, ONE + TWO + A + B, A + ONE + B + TWO, A])
@pytest.mark.parametrize("claim", CLAIMS)
def test_an_unclear_layout_is_not_guessed(claim, text):
    with pytest.raises(UnclearAnswersError):
        claim.own_part(text, None)


def test_a_misnamed_function_costs_no_answer_when_one_exercise_is_set():
    assert Claim(1, "one", ["two"], True).own_part(A, None) == A


def test_answers_may_stay_in_the_starter_when_the_function_is_elsewhere(tmp_path):
    (tmp_path / "work.py").write_text(ONE)
    (tmp_path / "exercise_01.py").write_text(A)
    assert CLAIMS[0].answers(tmp_path / "work.py", tmp_path) == A


@pytest.mark.parametrize(("worked", "untouched"), [(".py", ".ipynb"), (".ipynb", ".py")])
def test_a_real_starter_never_rivals_the_work(tmp_path, worked, untouched):
    for task in find_pack().tasks.values():
        work, starter = (tmp_path / f"{task.stem}{suffix}" for suffix in (worked, untouched))
        starter.write_text(starter_for(task, starter), encoding="utf-8")
        assert choose_file(tmp_path, task.number, task.load().function) == starter
        work.write_text(
            starter_for(task, work).replace("raise NotImplementedError", "return 1"), encoding="utf-8"
        )
        assert choose_file(tmp_path, task.number, task.load().function) == work
