"""An instructor's own pack: the scaffold, the audit's complaints, and errors in the pack's code."""

import json
from pathlib import Path

import pytest

from checker.checking.audit import audit_seeds, practice_faults
from checker.checking.drawing import draw_case_set
from checker.cli import run
from checker.errors import InputError
from checker.languages.python import listings
from checker.packs.pack import find_pack
from checker.packs.scaffold import add_exercise
from checker.render.figures import plot_svg


@pytest.fixture
def altered(tmp_path):
    """The scaffold's exercise, with one piece of its text replaced or more added."""

    def altered(old="", new="", more=""):
        _, path = add_exercise(tmp_path / "pack")
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new) + more, encoding="utf-8")
        return find_pack(str(tmp_path / "pack")).task(1)

    return altered


def test_the_docs_show_the_scaffold_and_its_commands_work(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run(["new", "my_pack"]) == 0
    docs = Path(__file__).parents[3].joinpath("docs/writing-exercises.md").read_text(encoding="utf-8")
    assert Path("my_pack/ex01_holdout_mae.py").read_text(encoding="utf-8") in docs
    assert run(["audit", "my_pack", "--seeds", "1"]) == 0

    solution = listings.solution(find_pack("my_pack").task(1))
    Path("exercise_01.py").write_text(solution.replace(".abs()", ""), encoding="utf-8")
    capsys.readouterr()
    assert run(["exercise", "1", "--pack", "my_pack", "--json", "--no-page"]) == 1
    assert json.loads(capsys.readouterr().out)["mistakes"] == ["errors-cancel"]


def test_new_adds_and_never_overwrites(tmp_path):
    assert [add_exercise(tmp_path)[0] for _ in range(2)] == [1, 2]


def test_an_installed_package_is_a_pack(tmp_path, monkeypatch):
    add_exercise(tmp_path / "installed_pack")
    monkeypatch.syspath_prepend(tmp_path)
    assert draw_case_set(find_pack("installed_pack").task(1)).exercise.function == "holdout_mae"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"old": "fits_to_train(test, test,", "new": "fits_to_train(train, test,"}, "fits_to_test fails"),
        (
            {
                "more": "\nexercise.mistake('twin')(lambda train, test, formula: forgets_abs(train, test, formula))"
            },
            "is diagnosed as twin, not as errors-cancel",
        ),
        ({"more": "\nexercise.check('Idle')(lambda attempt: None)"}, "Nothing fails the check 'Idle'"),
        (
            {"more": "\nexercise.also_right()(lambda train, test, formula: 1.0)"},
            "The right answer <lambda> fails",
        ),
        (
            {
                "more": "\nfrom checker.authoring import require\nexercise.lesson(lambda _: require(False, 'it pays'))"
            },
            "break this: it pays",
        ),
        (
            {
                "more": "\nfrom checker.authoring import Option\n"
                "exercise.question('Why?', Option('No', ''), Option('For many good reasons', '', right=True))"
            },
            "stands out by its length",
        ),
        ({"old": "studyhabits(seed=seed)", "new": "studyhabit(seed=seed)"}, "line 30: NameError"),
        ({"old": "train=data[:30], ", "new": ""}, "should give exactly train, test, formula"),
        ({"old": "@exercise.cases\n", "new": ""}, "no function under @exercise.cases"),
    ],
)
def test_the_audit_finds_a_faulty_exercise(altered, launcher, change, complaint):
    assert complaint in " ".join(practice_faults(altered(**change), launcher, plot_svg))


def test_an_unsound_draw_is_redrawn_reproducibly(altered):
    task = altered(
        "    data = studyhabits",
        "    from checker.authoring import require\n    require(seed % 3 == 0, 'luck')\n    data = studyhabits",
    )
    assert audit_seeds(task, range(4)).redraws > 0
    assert draw_case_set(task, 3).cases[0].train.equals(draw_case_set(task, 3).cases[0].train)
    assert not draw_case_set(task, 3).cases[0].train.equals(draw_case_set(task, 4).cases[0].train)


def test_redrawing_is_bounded(altered):
    task = altered(
        more="\nfrom checker.authoring import require\nexercise.lesson(lambda _: require(False, 'it pays'))"
    )
    with pytest.raises(InputError, match=r"none of 25 draws.*it pays"):
        draw_case_set(task, 1)


@pytest.mark.parametrize(
    ("typed", "numbers"), [("1-3,12", [1, 2, 3, 12]), (" 5 , 2 ", [2, 5]), ("19\u201320", [19, 20])]
)
def test_lists_of_exercises(typed, numbers):
    assert [task.number for task in find_pack().select(typed)] == numbers


@pytest.mark.parametrize(
    ("typed", "said"), [("3-1", "not a list"), ("one", "not a list"), ("18-21", "no exercise 21")]
)
def test_bad_lists_of_exercises(typed, said):
    with pytest.raises(InputError, match=said):
        find_pack().select(typed)
