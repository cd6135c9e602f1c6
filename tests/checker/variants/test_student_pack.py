import re
import shutil
from pathlib import Path

import pytest

from checker.checking.drawing import draw_case_set
from checker.checking.submission import check_file
from checker.cli import run
from checker.errors import InputError
from checker.languages import LANGUAGES
from checker.languages.python.listings import solution
from checker.packs.pack import find_pack
from checker.variants.course import open_course
from checker.variants.manifest import load_draws
from checker.workspace.folder import find_workspace, parse_dataset


def starter(task, language="python"):
    return LANGUAGES[language].starter(task, task.load())


RIGHT = """
import numpy as np

def slope(data, x, y):
    return {"slope": np.polyfit(data[x], data[y], 1)[0], "spread": data[y].std(ddof=1)}

ANSWER = "b"
EXPLANATION = "Because."
"""


@pytest.fixture(scope="module")
def root(private_pack, tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    assert run(["variants", "--count", "2", "--out", str(root), "--pack", str(private_pack)]) == 0
    return root


@pytest.fixture
def check(root, launcher, tmp_path):
    """Judges code in a workspace that has been taken away from the class's folder."""
    workspace = find_workspace(shutil.copytree(root / "students/v001", tmp_path / "mine"))

    def check(number, code, seed=None):
        task = workspace.pack.task(number)
        assert task.path.is_relative_to(tmp_path.resolve())
        workspace.file(task).write_text(code)
        return check_file(workspace.file(task), workspace.case_set(task, seed), launcher)

    return check


def test_nothing_secret_is_among_the_students_files(root, contents):
    def text_of(folder):
        return "\n".join(f"{name}\n{content.decode()}" for name, content in contents(folder).items())

    course, given, kept = open_course(root), text_of(root / "students"), text_of(root / "instructor")
    draws = [
        draw for folder in (root / "instructor/variants").iterdir() for draw in load_draws(folder).values()
    ]
    secrets = ["CANARY", course.secret.key.hex(), course.secret.fingerprint, "study_slope", "noise_sd"]
    for secret in secrets:
        assert secret in kept
        assert secret not in given
    for seed in [course.secret.seed("grading", 1), *(draw.seed for draw in draws)]:
        assert not re.search(rf"(?<![\d.]){seed}\b", given)
    assert "right=" not in given
    assert str(root) not in given
    assert set(contents(root / "students/v001")) == {
        *("README.md", "heldout.toml", "exercise_01.py", "exercise_02.py", ".heldout/pack/__init__.py"),
        *(f".heldout/pack/ex0{number}_practice.{suffix}" for number in (1, 2) for suffix in ("py", "json")),
        *(
            f"{folder}/{name}.csv"
            for folder in ("data", ".heldout/data")
            for name in ("studyhabits", "curvature", "grouped")
        ),
    }


def test_the_files_do_not_depend_on_which_option_is_right(root, make, write_pack, contents, tmp_path):
    (tmp_path / "class/instructor").mkdir(parents=True)
    shutil.copy(root / "instructor/secret.txt", tmp_path / "class/instructor")
    old = '"CANARY no"), Option("Up", "CANARY yes", right=True)'
    make(["v001"], pack=write_pack(tmp_path / "pack", old, '"Yes", right=True), Option("Up", "No")'))
    keys = [
        (folder / "instructor/answer_key.csv").read_text(encoding="utf-8")
        for folder in (root, tmp_path / "class")
    ]
    assert {re.search(r"v001,exercise 1,ANSWER,(.)", key)[1] for key in keys} == {"a", "b"}
    assert contents(tmp_path / "class/students/v001") == contents(root / "students/v001")


def test_the_copy_has_the_task_and_the_students_own_example(root, private_pack, tmp_path):
    workspace = find_workspace(shutil.copytree(root / "students/v002", tmp_path / "mine"))
    copy, original = workspace.pack.task(1), find_pack(str(private_pack)).task(1)
    assert (starter(copy), copy.hints) == (starter(original), original.hints)
    assert copy.has_choice
    assert copy.has_explanation
    example = workspace.case_set(copy).cases[0].data
    assert (
        example.to_dict()
        == parse_dataset((root / "instructor/variants/v002/studyhabits.csv").read_bytes()).to_dict()
    )
    with pytest.raises(InputError, match="not published"):
        solution(copy)


@pytest.mark.parametrize(("ddof", "seed"), [("ddof=1", None), ("ddof=0", 5)])
def test_each_convention_passes(check, ddof, seed):
    report = check(1, RIGHT.replace("ddof=1", ddof), seed)
    assert report.status == "passed"
    assert "practice cases" in report.finding.text
    assert report.choice.status == "recorded"
    assert (report.explanation.model_answer, report.explanation.rubric) == ("", ())


@pytest.mark.parametrize(
    ("old", "new", "mistakes"),
    [
        ("data[x], data[y]", "data[y], data[x]", []),
        ("ddof=1", "ddof=int(len(data) > 9)", []),
        ("data[x], data", "data[x].sort_index(), data", ["index-labels"]),
    ],
)
def test_wrong_answers_fail(check, old, new, mistakes):
    report = check(1, RIGHT.replace(old, new))
    assert report.status == "failed"
    assert set(report.mistakes) >= set(mistakes)
    assert "CANARY" not in str(report)


@pytest.mark.parametrize("seed", [None, 5])
def test_what_cannot_be_recorded_is_never_said_to_pass(check, seed):
    report = check(2, "def deal(n, k):\n    return [0] * n", seed)
    assert (report.status_words, report.score) == ("Not judged", None)
    assert "only your instructor can judge" in report.finding.headline
    assert "not the kind" in check(2, "def deal(n, k):\n    return 'x'", seed).finding.headline


def test_a_shape_of_the_packs_own_is_refused(make, write_pack, tmp_path):
    pack = write_pack(tmp_path / "pack", "returns=Record(", "returns=type('Own', (Record,), {})(")
    assert "cannot be handed out" in make(["s1"], pack=pack, status=2)
    assert not (tmp_path / "class/students").exists()


def test_every_built_in_shape_survives_recording(make, tmp_path):
    pack = shutil.copytree(find_pack().folder, tmp_path / "pack")
    make(["s1"], pack=pack)
    workspace = find_workspace(tmp_path / "class/students/s1")
    for number, task in find_pack(str(pack)).tasks.items():
        exercise, case_set = task.load(), workspace.case_set(workspace.pack.task(number))
        for language in LANGUAGES:
            assert starter(case_set.task, language) == starter(task, language)
        assert LANGUAGES["r"].hints(case_set.task) == LANGUAGES["r"].hints(task)
        with pytest.raises(InputError):
            LANGUAGES["r"].solution(case_set.task)
        for form in [] if case_set.key.free else exercise.right_forms:
            assert case_set.examine(form).passed, f"exercise {number}, {form}"


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_copy_can_be_answered_in_r(root, launcher, tmp_path):
    workspace = find_workspace(shutil.copytree(root / "students/v001", tmp_path / "mine"))
    file = workspace.root / "exercise_01.R"
    for spread, status in [("sd", "passed"), ("var", "failed")]:
        body = f"list(slope = cov(data[[x]], data[[y]]) / var(data[[x]]), spread = {spread}(data[[y]]))"
        file.write_text(f"slope <- function(data, x, y) {body}")
        assert check_file(file, workspace.case_set(workspace.pack.task(1)), launcher).status == status


def test_built_in_exercises_of_a_mixed_pack_stay_whole(make, write_pack, tmp_path):
    (write_pack(tmp_path / "pack") / "__init__.py").write_text("BUILT_IN = [11]")
    assert "exercise 2, where" in make(["s1"], pack=tmp_path / "pack")
    workspace = find_workspace(tmp_path / "class/students/s1")
    assert workspace.pack.task(11) == find_pack().task(11)
    assert "CANARY" not in workspace.pack.task(1).source


def test_a_copy_from_the_first_release_still_judges(launcher, tmp_path):
    task = find_pack(str(Path(__file__).parents[2] / "stored/version_1/handed_out_pack")).task(1)
    (file := tmp_path / "work.py").write_text(RIGHT)
    assert check_file(file, draw_case_set(task), launcher).status == "passed"
