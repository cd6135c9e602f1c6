import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from checker import load_case
from checker.judge import feedback
from checker.packs.pack import find_pack
from checker.report import Finding, NotJudged
from checker.workspace.setup import create_workspace


def test_init_never_overwrites_and_brings_back_what_is_missing(root, check):
    (root / "exercise_01.py").write_text("mine")
    (root / "exercise_02.py").unlink()
    assert "Files added: 1" in check("init").words
    assert (root / "exercise_01.py").read_text("utf-8") == "mine"
    assert "def double(x):" in (root / "exercise_02.py").read_text("utf-8")
    assert list(pd.read_csv(root / "data" / "heights.csv").x) == [2, 5, 9]


def test_only_the_chosen_exercises_are_listed_until_more_are_added(tmp_path, monkeypatch, check, pack):
    monkeypatch.chdir(tmp_path)
    check("init", "--pack", pack, "--exercises", "1")
    assert "0 of 1" in check("list").out
    check("init", "--exercises", "2")
    assert "0 of 2" in check("list").out


def test_a_variant_keeps_its_own_data_and_pack_when_moved(tmp_path, monkeypatch, check, pack, code):
    own_pack = find_pack(str(shutil.copytree(pack, tmp_path / "made" / "pack")))
    own = {"heights": pd.DataFrame({"x": [0.1, 0.25]})}
    create_workspace(tmp_path / "made", own_pack, own_pack.select("1"), datasets=own, student='007 "<i>"')
    root = (tmp_path / "made").rename(tmp_path / "moved")
    monkeypatch.chdir(root)
    (root / "data" / "heights.csv").write_text("x\n1\n")
    assert list(load_case(1)[0].x) == [0.1, 0.25]
    (root / "exercise_01.py").write_text(code.right)
    assert check("1").status == 0
    for page in ("index.html", "exercise_01.html"):
        assert "007 &#34;&lt;i&gt;&#34;" in (root / "feedback" / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("typed", ["hint", "show exercise 1", "reset exercise_01.py", "exercise mine.py"])
def test_a_missing_number_is_asked_for(root, check, typed):
    result = check(*typed.split())
    assert result.status == 2
    assert f"as in `check {typed.split()[0]} 3`" in result.err


def test_the_task_mentions_the_written_parts_where_there_are_any(root, check):
    assert "`ANSWER` and one for `EXPLANATION`" in check("show", 1).words
    assert "ANSWER" not in check("show", 2).words


def test_no_line_ends_in_padding(root, check, code):
    (root / "exercise_01.py").write_text(code.wrong + code.words)
    assert not re.findall(r"(?m)^.* $", check("1").out + check("list").out)


def test_an_unjudged_function_is_never_done_and_holds_nothing_up(root, check, code, monkeypatch):
    def withhold(*_):
        raise NotJudged(Finding("Only your instructor can judge it"))

    (root / "exercise_01.py").write_text(code.right + code.words)
    (root / "exercise_02.py").write_text(code.double)
    with monkeypatch.context() as patch:
        patch.setattr(feedback, "lesson", withhold)
        assert "Next: exercise 1" in check("2").words
    assert "Hand your work in" in check("1").words
    listed = check("list").words
    assert "1 of 2 exercises done" in listed
    assert "unjudged" in listed


def test_the_next_step_leads_through_the_whole_unit(root, check, code):
    first, second = root / "exercise_02.py", root / "exercise_01.py"
    assert "Next: exercise 2. Open `exercise_02.py`, write the function" in check().words
    first.write_text(code.double)
    assert "Next: exercise 1" in check("2").words
    for text, step in [
        (code.wrong, "mend the function"),
        (code.right, "choose an ANSWER"),
        (code.right + 'ANSWER = "a"', "think again about ANSWER"),
        (code.right + 'ANSWER = "b"', "write the EXPLANATION"),
        (code.right + code.words, "2 of 2 exercises done"),
    ]:
        second.write_text(text, "utf-8")
        check("1")
        assert step in check("list").words
    first.write_text(code.double + "# Later.")
    listed = check("list").words
    assert "1 of 2" in listed
    assert "2* Double" in listed


def test_commands_work_from_a_subfolder(root, check, code, monkeypatch):
    (root / "exercise_02.py").write_text(code.double)
    monkeypatch.chdir(root / "data")
    assert json.loads(check("exercise", 2, "--json").out)["page"] == "../feedback/exercise_02.html"
    assert "`../exercise_01.py`" in check("list").out


@pytest.mark.parametrize("command", ["exercise 1", "hint 1", "reset 1", "all", "watch"])
def test_forgetting_to_change_folder_is_pointed_out(root, check, monkeypatch, pack, command):
    monkeypatch.chdir(root.parent)
    result = check(*command.split(), "--pack", pack)
    assert (result.status, list(root.parent.iterdir())) == (2, [root])
    assert 'cd "mön travail"' in result.err


def test_a_check_outside_a_workspace_can_leave_nothing_behind(tmp_path, monkeypatch, check, pack, code):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(code.wrong)
    result = check("exercise", 1, "mine.py", "--json", "--no-page", "--pack", pack)
    assert (result.status, json.loads(result.out)["mistakes"]) == (1, ["largest-only"])
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


@pytest.mark.parametrize(
    "typed", ["2", "02", "ex2", "Exercise 2", "exercise_02.py", "exercise ./exercise_02.py"]
)
def test_ways_of_naming_an_exercise(root, check, code, typed):
    (root / "exercise_02.py").write_text(code.double)
    assert "Passed" in check(*typed.split()).out


def test_a_misspelt_command_gets_a_suggestion(check):
    result = check("excercise", 3)
    assert result.status == 2
    assert "Did you mean `check exercise`?" in result.err


def test_hints_come_one_at_a_time_after_the_one_for_the_last_mistake(root, check, code):
    assert "Hint 2" not in check("hint", 1).out
    (root / "exercise_01.py").write_text(code.wrong)
    check("1")
    assert "Take the smallest value away." in check("hint", 1).words
    assert "Hint 2 of 2" in check("hint", 1).out
    assert "no more hints" in check("hint", 1).words
    assert "no more hints" in check("hint", 2).words


def test_the_solution_needs_a_pass_or_a_yes(root, check, monkeypatch):
    for reply in ("", "n\n"):
        monkeypatch.setattr(sys, "stdin", io.StringIO(reply))
        refused = check("solution", 1)
        assert refused.status == 1
        assert "def spread" not in refused.words
    (root / "exercise_01.py").write_text(check("solution", 1, "--yes").out, "utf-8")
    assert check("1").status == 0
    assert "before passing" in (root / "feedback" / "exercise_01.html").read_text(encoding="utf-8")
    assert check("solution", 1).out.startswith("def spread(data):")


def test_reset_keeps_every_old_version(root, check, code):
    file = root / "exercise_01.py"
    starter = file.read_bytes()
    for work in (code.right.encode(), b"\xff not text"):
        file.write_bytes(work)
        check("1")
        check("reset", 1)
    check("reset", 1)
    assert file.read_bytes() == starter
    kept = [copy.read_bytes() for copy in sorted((root / "old-work").iterdir())]
    assert kept == [code.right.encode(), b"\xff not text"]
    assert "Measure a spread to do" in check("list").words


def test_all_passes_only_when_every_function_does(root, check, code):
    (root / "exercise_01.py").write_text(code.right)
    (root / "exercise_02.py").write_text("def double(x):\n    return x")
    result = check("all")
    assert result.status == 1
    assert "Functions passed: 1 of 2" in result.out
    (root / "exercise_02.py").unlink()
    result = check("all", "--json")
    assert (result.status, json.loads(result.out)["missing"]) == (1, [2])
    (root / "exercise_02.py").write_text(code.double)
    assert check("all").status == 0


@pytest.mark.parametrize("command", ["list", "show 3", "hint 3"])
def test_text_fits_a_narrow_window(tmp_path, monkeypatch, check, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "40")
    assert 30 < max(map(len, check(*command.split()).out.splitlines())) <= 40


def test_quick_commands_load_no_slow_library(root):
    script = (
        "import sys; from checker.cli import run\n"
        "for command in ['--help', 'list', 'show 1', 'hint 1']: assert run(command.split()) == 0\n"
        "assert not {'numpy', 'rich', 'jinja2', 'nbformat'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_a_starter_runs_from_another_folder(root):
    file = root / "exercise_01.py"
    file.write_text(re.sub("raise NotImp.*", "return len(data)", file.read_text("utf-8")), "utf-8")
    assert subprocess.check_output([sys.executable, file], cwd=root.parent).strip() == b"3"


def test_the_commands_in_the_guide_run(tmp_path, monkeypatch, check):
    guide = (Path(__file__).parents[3] / "docs" / "students.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    lines = "".join(re.findall(r"(?s)```sh\n(.*?)```", guide)).splitlines()
    assert lines
    for program, *arguments in (shlex.split(line, comments=True) for line in lines):
        if program == "cd":
            monkeypatch.chdir(*arguments)
        else:
            result = check(*arguments)
            assert result.status == 0 or "Not started" in result.out
