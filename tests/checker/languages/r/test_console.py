"""`check(3)` and its kin, typed into R in a workspace."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from checker.languages import LANGUAGES
from checker.packs.pack import find_pack
from checker.workspace.setup import create_workspace


@pytest.fixture
def root(tmp_path):
    pack, root = find_pack(), tmp_path / "my work"
    create_workspace(root, pack, [pack.task(11)], language="r")
    return root


@pytest.fixture
def console(rscript, root, tmp_path):
    def console(commands, *, path=()):
        folders = [*path, rscript.parent, *os.defpath.split(os.pathsep)]
        settings = {"PATH": os.pathsep.join(map(str, folders)), "HOME": str(tmp_path)}
        (tmp_path / "typed.R").write_text(commands)
        run = subprocess.run(
            [rscript, tmp_path / "typed.R"],
            cwd=root,
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        return run.stdout + run.stderr

    return console


def test_a_sitting(console, root):
    (root / "exercise_11.R").write_text(LANGUAGES["r"].solution(find_pack().task(11)), "utf-8")
    said = console("""
        rm(list = ls())
        setwd(tempdir())
        options(viewer = function(page) cat("viewed:", startsWith(page, tempdir()), file.exists(page), "\n"))
        load_case(11, case = 2)
        cat("made:", ls(), is.integer(seed), "\n")
        hint(11)
        cat("passed:", check(11), "\n")
        cat("left set:", nzchar(Sys.getenv("HELDOUT_CONSOLE")), "\n")
        check(99)
    """)
    expected = ["made: k n seed TRUE", "Hint 1 of", "viewed: TRUE TRUE", "passed: TRUE", "left set: FALSE"]
    assert [text for text in [*expected, "There is no exercise 99"] if text not in said] == []


def test_a_folder_from_another_computer_finds_heldout_here(console, root):
    [note] = (root / ".heldout").glob("installed-*")
    note.write_text("/elsewhere/bin/python\n")
    assert "Hint 1 of" in console("hint(11)", path=[Path(sys.executable).parent])


def test_earlier_work_is_sourced_from_a_document_and_without_its_scratch_space(console, root):
    task = find_pack().task(5)
    (root / "exercise_05.qmd").write_text(LANGUAGES["r"].starter(task, task.load(), notebook=True), "utf-8")
    (root / "exercise_03.R").write_text('source("exercise_11.R")\nif (interactive()) cat("own scratch\\n")')
    said = console("""
        interactive <- function() TRUE
        source("exercise_03.R")
        local({ source("exercise_05.R", local = TRUE); cat("here:", ls(), "\n") })
        cat("global:", ls(), "\n")
    """)
    assert said.split("\n")[:-1] == [
        "own scratch",
        "here: ANSWER EXPLANATION optimism ",
        "global: assign_folds interactive ",
    ]
