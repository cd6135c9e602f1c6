"""A workspace that an instructor made for one student."""

import json
import shutil

import pandas as pd
import pytest

from checker.packs.pack import find_pack
from checker.workspace.folder import find_workspace
from checker.workspace.setup import create_workspace


@pytest.fixture
def hand_out(tmp_path, monkeypatch, pack):
    monkeypatch.chdir(tmp_path)

    def hand_out(numbers, **keywords):
        whole, own = find_pack(pack), {"heights": pd.DataFrame({"x": [1.0, 4.0]})}
        create_workspace(tmp_path, whole, whole.select(numbers), datasets=own, student="s001", **keywords)

    return hand_out


def test_options_keep_their_letters_whatever_comes_later(hand_out, tmp_path, check, code):
    hand_out("1", options={1: ['A "dropped" one.', "It adds 1.", "Nothing."]})
    hand_out("1-2", options={1: ["Nothing.", "It adds 1."]})
    assert find_workspace().settings.exercises == [1, 2]
    (tmp_path / "exercise_01.py").write_text(code.right + 'ANSWER = "c"')
    assert json.loads(check("1", "--json").out)["choice"]["status"] == "right"
    check("reset", 1)
    assert "c) Nothing." in (tmp_path / "exercise_01.py").read_text("utf-8")


def test_a_question_that_was_not_handed_out_is_not_asked(hand_out, tmp_path, check, code):
    hand_out("1", options={1: []})
    assert "ANSWER" not in (tmp_path / "exercise_01.py").read_text("utf-8") + check("show", 1).out
    (tmp_path / "exercise_01.py").write_text(code.right + 'EXPLANATION = "Both ends move."')
    assert "The exercise is done" in check("1").out


@pytest.mark.parametrize("command", ["1", "init"])
def test_lost_data_are_never_replaced_by_the_standard_ones(hand_out, tmp_path, check, command):
    hand_out("1")
    shutil.rmtree(tmp_path / ".heldout")
    result = check(command)
    assert result.status == 2
    assert ".heldout" in result.err
