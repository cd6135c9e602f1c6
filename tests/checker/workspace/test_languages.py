"""Any exercise may be answered in either language, in any kind of file."""

import json
import os
import re
import shutil
import time

import pytest

RIGHT = "spread <- function(data) max(data$x) - min(data$x)\n"
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")


def save(file, text, *, age=0):
    file.write_text(text, encoding="utf-8")
    os.utime(file, (time.time() - age,) * 2)


@pytest.mark.parametrize(("options", "name"), [([], "exercise_02.R"), (["--notebook"], "exercise_02.qmd")])
def test_an_r_workspace_shows_no_python(tmp_path, monkeypatch, check, pack, options, name):
    monkeypatch.chdir(tmp_path)
    shown = check("init", "--language", "R", "--pack", pack, *options).out
    assert name in shown
    assert "exercises.Rproj" in shown
    shown += "".join(check(*command.split()).out for command in ["list", "show 1", "hint 1", "solution 1 -y"])
    shown += "".join(
        path.read_text(encoding="utf-8") for path in [*tmp_path.glob("*/*.html"), tmp_path / "README.md"]
    )
    assert RIGHT in shown
    assert not re.search(r"(?i)python|\.py\b|jupyter|\bdef ", shown)
    (tmp_path / "heldout.R").unlink()
    (tmp_path / name).unlink()
    assert "Files added: 2" in check("init").words


def test_an_unknown_language_is_named(root, check):
    result = check("hint", 1, "--language", "julia")
    assert result.status == 2
    assert "python, r" in result.err


def test_help_follows_the_file_with_work_in_it_however_old(root, check, code):
    save(root / "exercise_01.r", RIGHT, age=100)
    assert "max(data$x)" in check("hint", 1).out
    assert "In R" in check("show", 1).out
    assert "def spread" in check("solution", 1, "-y", "--language", "python").out
    save(root / "exercise_01.py", code.wrong)
    assert "data.x.min()" in check("hint", 1).out


def test_an_outline_keeps_its_layout(root, check):
    check("hint", 1, "--language", "r")
    outline = "    spread <- function(data) {\n\n      max(data$x) - ___\n    }\n"
    assert outline in check("hint", 1, "--language", "r").out


@needs_r
def test_changing_language_part_way(root, check, code):
    save(root / "exercise_01.py", code.wrong, age=100)
    assert check("1").status == 1
    assert "The starter is in `exercise_01.R`" in check("exercise_01.R").words
    assert (root / "exercises.Rproj").exists()
    assert json.loads(check("1", "--json").out)["file"] == "exercise_01.py"

    save(root / "exercise_01.R", RIGHT, age=-5)
    assert "1* Measure" in check("list").words
    result = check("1")
    assert "Passed (exercise_01.R)" in result.out
    assert "`exercise_01.py` also holds work" in result.words
    assert "Functions passed: 1 of 2" in check("all").out

    check("reset", 1)
    assert (root / "old-work" / "exercise_01-1.R").read_text("utf-8") == RIGHT
    assert (root / "exercise_01.py").read_text("utf-8") == code.wrong


@needs_r
def test_a_documents_prose_is_not_part_of_the_work(root, check):
    document = root / "exercise_01.Rmd"
    save(document, f"Words.\n\n```{{r}}\n{RIGHT}```\n")
    assert check("1").status == 0
    save(document, f"Other words,\nand more of them.\n\n```{{r}}\n{RIGHT}```\n")
    assert "*" not in check("list").out
    save(document, document.read_text("utf-8").replace("min", "max"))
    assert "1* Measure" in check("list").words

    assert "`exercise_01.qmd` is a fresh starter" in check("reset", 1).words
    assert (root / "old-work" / "exercise_01-1.Rmd").exists()


@pytest.mark.parametrize("name", ["exercise_01.Rmd", "data/exercise_01.R", "mine.R"])
def test_only_a_starters_own_name_makes_a_new_file(root, check, name):
    result = check("exercise", 1, name)
    assert (result.status, (root / name).exists()) == (2, False)
    assert "no file called" in result.err
