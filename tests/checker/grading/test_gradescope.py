import json
import shutil
import zipfile

import pytest

from checker.cli import run
from checker.grading.autograder import run_autograder
from checker.languages import LANGUAGES
from checker.packs.pack import find_pack
from checker.variants.course import open_course

EXPORT = ["export", "gradescope", "--trust-submissions", "--out"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gradescope")
    (folder / "roster.csv").write_text("id,SID\ns001,41\ns002,42\n")
    assert run(["variants", str(folder / "roster.csv"), "--out", str(folder), "--exercises", "8"]) == 0
    assert run([*EXPORT, str(folder / "autograder.zip"), "--variants", str(folder)]) == 0
    with zipfile.ZipFile(folder / "autograder.zip") as archive:
        archive.extractall(folder / "source", [name for name in archive.namelist() if "heldout/" not in name])
    return folder


@pytest.fixture
def submit(built, tmp_path):
    """Sends the right answer of s002, from their workspace."""

    def submit(users):
        task = find_pack().task(8)
        letter = "abcd"[[option.right for option in open_course(built).options("s002", task)].index(True)]
        shutil.copytree(built / "source", tmp_path / "source")
        shutil.copytree(built / "students/s002", tmp_path / "submission")
        code = LANGUAGES["python"].solution(task)
        (tmp_path / "submission/exercise_08.py").write_text(
            f'{code}\nANSWER = "{letter}"\n', encoding="utf-8"
        )
        (tmp_path / "submission_metadata.json").write_text(json.dumps({"users": users}))
        run_autograder(tmp_path)
        return json.loads((tmp_path / "results/results.json").read_text("utf-8"))

    return submit


@pytest.mark.parametrize(
    "users",
    [
        [{"email": "x@example.edu", "sid": "042"}],
        [{"email": "s001@example.edu"}, {"email": "S002@example.edu"}],
    ],
)
def test_a_student_is_graded_on_their_own_variant(submit, users):
    results = submit(users)
    assert ([test["score"] for test in results["tests"]], results["output"]) == ([6, 2], "")


@pytest.mark.parametrize(
    ("users", "who"), [([], "this submission"), ([{"email": "s999@example.edu"}], "s999@example.edu")]
)
def test_a_user_with_no_variant_is_told(submit, users, who):
    results = submit(users)
    assert f"No variant fits {who}, so the standard data were used" in results["output"]
    assert [test["score"] for test in results["tests"]] == [6]


def test_r_is_installed_when_it_is_wanted(built, tmp_path):
    assert "r-base" not in (built / "source/setup.sh").read_text("utf-8")
    assert (
        run(["variants", "--count", "1", "--out", str(tmp_path), "--exercises", "11", "--language", "r"]) == 0
    )
    for options in (["--variants", str(tmp_path)], ["--exercises", "11", "--language", "r"]):
        assert run([*EXPORT, str(tmp_path / "r.zip"), *options]) == 0
        with zipfile.ZipFile(tmp_path / "r.zip") as archive:
            assert b" r-base-core " in archive.read("setup.sh")
            assert any(name.startswith("heldout/checker/worker/r/") for name in archive.namelist())
