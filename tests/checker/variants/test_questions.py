"""A letter keeps the meaning that it had in the student's file."""

import json
import re
import shutil
from pathlib import Path

import pytest

from checker.errors import InputError
from checker.packs.pack import find_pack
from checker.tables import read_table
from checker.variants.course import open_course
from checker.variants.questions import FIRST_RELEASE, asked_now
from checker.variants.secret import Secret
from checker.workspace.folder import find_workspace

OPTIONS = 'Option("Down", "CANARY no"), Option("Up", "CANARY yes", right=True)'
VERSION_1 = Path(__file__).parents[2] / "stored/version_1/class"


def meanings(course, student, task):
    return [(option.text, option.right) for option in course.options(student, task)]


def as_version_1(folder):
    manifest = json.loads((path := folder / "instructor/manifest.json").read_text("utf-8"))
    del manifest["asked"], manifest["language"]
    path.write_text(json.dumps(manifest | {"version": 1}))
    key = "student,part,item,value\n(everyone),exercise 1,ANSWER,b\ns1,exercise 1,model answer,Why\n"
    (folder / "instructor/answer_key.csv").write_text(key)


@pytest.mark.parametrize(("language", "suffix"), [("python", ".py"), ("r", ".R")])
def test_the_file_the_check_the_key_and_grading_agree(make, tmp_path, language, suffix):
    make(["s1", "s2", "s3"], "--exercises", "8", "--language", language, pack=None)
    course, pack = open_course(tmp_path / "class"), find_pack()
    rows = read_table(course.folder / "answer_key.csv", ["student"]).rows
    key = {row.cells[0]: row.cells[3] for row in rows if row.cells[2] == "ANSWER"}
    for student in ("s1", "s2", "s3"):
        workspace = find_workspace(tmp_path / "class/students" / student)
        text = (workspace.root / f"exercise_08{suffix}").read_text(encoding="utf-8")
        listed = dict(re.findall(r"(?m)^#\s+\(?([a-d])\) (.{30})", text))
        options = dict(zip("abcd", course.options(student, pack.task(8)), strict=True))
        assert listed == {letter: option.text[:30] for letter, option in options.items()}
        assert options[key[student]].right
        # Exercise 5 was not set, but the student may begin it, and it may be set later.
        own = workspace.exercise(pack.task(5)).choice_prompt.options
        assert tuple(own.values()) == course.options(student, pack.task(5))


def test_every_order_is_as_likely():
    asked, secret = asked_now(find_pack().task(1), shuffled=True), Secret(bytes(32))
    orders = [tuple(asked.in_order(secret, f"s{n}", 1)) for n in range(2400)]
    assert sorted(map(orders.count, set(orders)))[-24] > 65  # Of 100 expected, with an SD of 10.
    assert asked.in_order(secret, "007", 1) == asked.in_order(secret, "7", 1)


@pytest.mark.parametrize(
    ("edited", "right"),
    [
        ('Option("Up", "", right=True), Option("Down", "")', "Up"),
        ('Option("Level", ""), Option("Upwards", "", right=True), Option("Down", "")', "Up"),
        ('Option("Down", "", right=True), Option("Up", "")', "Down"),
        ('Option("Downwards", "", right=True), Option("Up", "")', None),
    ],
    ids=["reordered", "reworded", "key mended", "unclear"],
)
def test_an_edited_pack(make, write_pack, tmp_path, edited, right):
    make(["s1"], pack=write_pack(tmp_path / "pack"))
    before = meanings(open_course(tmp_path / "class"), "s1", find_pack(str(tmp_path / "pack")).task(1))
    shutil.rmtree(tmp_path / "pack")
    task = find_pack(str(pack := write_pack(tmp_path / "edited", OPTIONS, edited))).task(1)
    if right is None:
        with pytest.raises(InputError, match="options of exercise 1 have changed"):
            meanings(open_course(tmp_path / "class"), "s1", task)
        return
    for _ in range(2):
        assert meanings(open_course(tmp_path / "class"), "s1", task) == [
            (text, text == right) for text, _ in before
        ]
        make(["s1"], pack=pack)


def test_a_later_question_was_not_asked(make, write_pack, tmp_path):
    make(["s1"], pack=write_pack(tmp_path / "pack", "exercise.question(", "slice("))
    task = find_pack(str(write_pack(tmp_path / "edited"))).task(1)
    course = open_course(tmp_path / "class")
    assert (course.asks(task), course.options("s1", task)) == ((False, True), ())


def test_version_1_of_the_built_in_questions(make, tmp_path):
    shutil.copytree(VERSION_1, tmp_path / "class")
    manifest = json.loads((path := tmp_path / "class/instructor/manifest.json").read_text("utf-8"))
    path.write_text(json.dumps(manifest | {"exercises": [*FIRST_RELEASE, 17]}))
    pack = find_pack()
    first = open_course(tmp_path / "class")
    make(["007"], pack=None)
    for course in (first, open_course(tmp_path / "class")):
        assert course.asks(pack.task(17)) == (False, False)
        for task in map(pack.task, FIRST_RELEASE):
            assert course.asks(task) == (True, True)
            assert course.options("007", task) == tuple(task.load().choice_prompt.options.values())


def test_version_1_of_a_private_question(make, write_pack, private_pack, tmp_path):
    make(["s1"])
    as_version_1(tmp_path / "class")
    course = open_course(tmp_path / "class")
    assert meanings(course, "s1", find_pack(str(private_pack)).task(1)) == [("Down", False), ("Up", True)]
    reordered = write_pack(tmp_path / "edited", OPTIONS, 'Option("Up", "", right=True), Option("Down", "")')
    with pytest.raises(InputError, match="have changed"):
        course.options("s1", find_pack(str(reordered)).task(1))
