import csv
import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from filelock import FileLock

from checker import parallel
from checker.cli import run
from checker.errors import InputError
from checker.variants import drawing
from checker.variants import run as variants
from checker.variants.course import open_course
from checker.variants.manifest import load_draws
from checker.workspace.folder import find_workspace, parse_dataset


def datasets(course, student):
    return {path.stem: parse_dataset(path.read_bytes()) for path in course.data_files(student)}


def plant_secret(root):
    (root / "instructor").mkdir(parents=True)
    (root / "instructor/secret.txt").write_text("5e" * 32)


def key_of(root):
    with (root / "instructor/answer_key.csv").open(encoding="utf-8-sig", newline="") as file:
        return {(row["student"], row["part"], row["item"]): row["value"] for row in csv.DictReader(file)}


def test_built_in_variants_are_what_the_students_check_uses(tmp_path):
    assert run(["variants", "--count", "2", "--out", str(tmp_path)]) == 0
    course, key = open_course(tmp_path), key_of(tmp_path)
    assert [student.id for student in course.students] == ["v001", "v002"]
    for student in course.students:
        data, workspace = datasets(course, student.id), find_workspace(tmp_path / "students" / student.id)
        assert set(data) == {"studyhabits", "curvature", "grouped"}
        pd.testing.assert_frame_equal(
            workspace.case_set(workspace.pack.task(3)).cases[0].data, data["grouped"], check_exact=True
        )
        for path in course.data_files(student.id):
            assert path.read_bytes() == (workspace.own_data / path.name).read_bytes()
        for task in workspace.tasks:
            if task.load().worked_example:
                workspace.case_set(task).verify()
    assert key["v001", "exercise 3", "model answer"] != key["v002", "exercise 3", "model answer"]


def test_the_key_agrees_with_the_saved_data_and_the_lesson_holds_on_them(make, tmp_path):
    plant_secret(tmp_path / "class")
    ids = [f"s{number}" for number in range(10)]
    make(ids)
    key, refusals = key_of(tmp_path / "class"), []
    for student in ids:
        data = pd.read_csv(tmp_path / f"class/students/{student}/data/studyhabits.csv")
        slope = np.cov(data.study, data.final)[0, 1] / data.study.var()
        assert slope > 2.3
        assert float(key[student, "exercise 1", "slope"]) == pytest.approx(slope)
        page = (tmp_path / f"class/instructor/variants/{student}/answer_key.html").read_text(encoding="utf-8")
        assert f"{slope:.4f}" in page
        refusals += load_draws(tmp_path / "class/instructor/variants" / student)["studyhabits"].redraws
    assert set(refusals) == {"exercise 1: CANARY the slope is steep"}
    slopes = {float(key[student, "studyhabits", "study_slope"]) for student in ids}
    assert len(slopes) > 7
    assert 1.3 <= min(slopes) < max(slopes) <= 2.2


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("start", sorted({parallel.START_METHOD, "spawn"}))
def test_data_depend_on_the_secret_and_the_id_alone(make, contents, tmp_path, monkeypatch, start):
    monkeypatch.setattr(parallel, "START_METHOD", start)
    plant_secret(tmp_path / "one")
    plant_secret(tmp_path / "two")
    make(["s1", "s2"], out="one")
    make(["s1"], out="other")
    monkeypatch.setattr(variants, "WORTH_A_PROCESS", 1)
    make(["s9", "s2", "s8", "s7", "s6", "s1"], out="two")
    for student in ("s1", "s2"):
        assert contents(tmp_path / "one/students" / student) == contents(tmp_path / "two/students" / student)
    tables = [
        contents(tmp_path / place / "data")
        for place in ("one/students/s1", "one/students/s2", "other/students/s1")
    ]
    assert len({content for files in tables for content in files.values()}) == 9


def test_a_rerun_adds_students_and_changes_nothing_else(make, contents, tmp_path):
    make(["007", "abc", "gone"])
    (tmp_path / "class/students/007/exercise_01.py").write_text("my work")
    before = contents(tmp_path / "class/students")
    (ranges := tmp_path / "ranges.toml").write_text("[studyhabits]\nn = 90")
    printed = make(["new", "ABC", "7"], "--ranges", ranges, pack=None)
    assert contents(tmp_path / "class/students").items() > before.items()
    course = open_course(tmp_path / "class/instructor")
    rows = {student.id: len(datasets(course, student.id)["studyhabits"]) for student in course.students}
    assert rows == {"new": 90, "abc": 200, "007": 200, "gone": 200}
    assert "still in the class: gone" in printed
    assert "only to new students" in printed

    shutil.rmtree(tmp_path / "class/instructor/variants/gone")
    make(["007", "abc", "new"])
    assert len(open_course(tmp_path / "class").students) == 3


def test_exercises_can_be_added_later(make, tmp_path):
    make([f"s{number}" for number in range(8)], "--exercises", "2", "--notebook")
    assert not (tmp_path / "class/students/s1/exercise_01.ipynb").exists()
    make(["s1"])
    assert open_course(tmp_path / "class").exercises == [2]
    make(["s1"], "--exercises", "1")
    assert open_course(tmp_path / "class").exercises == [1, 2]
    assert (tmp_path / "class/students/s7/exercise_01.ipynb").exists()


def test_old_data_that_a_changed_exercise_rejects_are_reported_and_kept(make, write_pack, contents, tmp_path):
    make(["s1"], "--exercises", "2", pack=write_pack(tmp_path / "old"))
    before = contents(tmp_path / "class/students")
    shutil.rmtree(tmp_path / "old")
    assert "name it with --pack" in make(["s1"], pack=None, status=2)
    stricter = write_pack(tmp_path / "new", "> 2.3", "> 9")
    assert "never changes" in make(["s1"], "--exercises", "1", pack=stricter, status=2)
    assert contents(tmp_path / "class/students") == before
    assert open_course(tmp_path / "class").exercises == [2]


def test_grading_never_reads_changed_data_and_a_rerun_restores_them(make, tmp_path):
    make(["s1"])
    course = open_course(tmp_path / "class")
    path = course.data_files("S1")[0]
    original = path.read_bytes()
    path.write_bytes(original.replace(b",", b";"))
    with pytest.raises(InputError, match="missing or changed"):
        course.data_files("s1")
    make(["s1"])
    assert path.read_bytes() == original
    with pytest.raises(InputError, match="no variant"):
        course.data_files("s2")
    with pytest.raises(InputError, match="not made by"):
        open_course(tmp_path)


def test_redraws_are_bounded(make, tmp_path, monkeypatch):
    monkeypatch.setattr(drawing, "MAX_DRAWS", 5)
    (ranges := tmp_path / "ranges.toml").write_text("[studyhabits]\nstudy_slope = -2")
    error = make(["s1"], "--ranges", ranges, status=2)
    assert re.search("None of 5 draws of studyhabits.*exercise 1: CANARY the slope is steep", error)
    assert not (tmp_path / "class/students").exists()


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("secret.txt", None, "secret.txt is missing"),
        ("secret.txt", "ab" * 32, "another class's secret"),
        ("secret.txt", "", "64 hexadecimal digits"),
        ("manifest.json", json.dumps({"version": 99}), "newer Heldout"),
        ("manifest.json", "{", "damaged"),
        ("variants/s1/draws.json", json.dumps({"version": 99}), "newer Heldout"),
    ],
)
def test_a_spoilt_record_is_refused_untouched(make, contents, tmp_path, file, content, message):
    make(["s1"])
    path = tmp_path / "class/instructor" / file
    path.unlink() if content is None else path.write_text(content, "utf-8")
    before = contents(tmp_path / "class")
    assert message in make(["s1"], status=2)
    assert contents(tmp_path / "class") == before


def test_a_lost_instructors_folder_never_gives_a_key_to_other_data(make, tmp_path):
    make(["s1"])
    shutil.rmtree(tmp_path / "class/instructor")
    assert "secret.txt is missing" in make(["s1"], status=2)
    (tmp_path / "class/instructor/secret.txt").write_text("5e" * 32)
    assert "already holds other" in make(["s1"], status=2)


def test_usage_errors(make, tmp_path):
    make(["s1"])
    assert "either a ROSTER or --count" in make(["s1"], "--count", "3", status=2)
    assert "new --out folder" in make(["s1"], pack="exercises", status=2)
    assert "part of a class's folder" in make(["s1"], out="class/students", status=2)
    assert "repeats" in make(["s2", "S2"], status=2)
    with FileLock(tmp_path / "class/instructor/.lock"):
        assert "Another `check variants`" in make(["s1"], status=2)


def test_ids_and_names_stay_text_in_the_key(private_pack, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("id,name\n=1+1 #2,<b>Student</b>\n")
    assert run(["variants", str(roster), "--out", str(tmp_path), "--pack", str(private_pack)]) == 0
    assert ("'=1+1 #2", "exercise 1", "slope") in key_of(tmp_path)
    pages = [path.read_text(encoding="utf-8") for path in tmp_path.rglob("answer_key.html")]
    assert [page.count("<b>") for page in pages] == [0, 0]
    assert any('href="variants/%3D1%2B1%20%232/answer_key.html"' in page for page in pages)
