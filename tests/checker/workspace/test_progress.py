import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from checker.workspace.folder import find_workspace
from checker.workspace.progress import read_progress, updating

DAMAGED = [
    b"",
    b"\xff\x00",
    b"[]",
    b'{"version": 1}',
    b'{"version": "one", "exercises": {}}',
    b'{"version": 1, "exercises": {"1": {"hints": "many"}}}',
    b'{"version": 1, "exercises": {"1": {"status": "great"}}}',
]


def stored(root, content):
    path = root / ".heldout" / "progress.json"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("content", DAMAGED)
def test_a_damaged_record_is_set_aside(root, check, code, content):
    path = stored(root, content)
    (root / "exercise_02.py").write_text(code.double)
    result = check("2")
    assert (result.status, result.err.count("could not be read")) == (0, 1)
    assert path.with_name("progress-damaged.json").read_bytes() == content
    assert json.loads(path.read_bytes())["exercises"]["2"]["status"] == "passed"


@pytest.mark.parametrize("command", ["list", "hint 1", "exercise 2", "all", "reset 2"])
def test_a_newer_record_is_refused_and_nothing_is_touched(root, check, code, command):
    path = stored(root, b'{"version": 99}')
    (root / "exercise_02.py").write_text(code.double)
    result = check(*command.split())
    assert (result.status, path.read_bytes()) == (2, b'{"version": 99}')
    assert "newer Heldout" in result.err
    assert (root / "exercise_02.py").read_text("utf-8") == code.double


def test_a_record_of_version_1_opens(root, check):
    stored(root, b'{"version": 1, "exercises": {"1": {"status": "passed", "choice": "right", "hints": 1}}}')
    assert "Measure a spread passed right to do" in check("list").words
    assert "Hint 2" in check("hint", 1).out


@pytest.mark.parametrize(
    ("settings", "cause"), [("", "damaged"), ("=", "damaged"), ("version = 99", "newer")]
)
def test_bad_settings_are_named(root, check, settings, cause):
    (root / "heldout.toml").write_text(settings)
    result = check("list")
    assert result.status == 2
    assert cause in result.err


def test_changes_at_the_same_time_are_all_kept(root):
    workspace = find_workspace()

    def add_one(_):
        with updating(workspace, workspace.pack.task(1)) as entry:
            entry.hints += 1

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(20)))
    assert read_progress(workspace)[1].hints == 20


def test_an_interrupted_change_leaves_the_record_as_it_was(root, check, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    check("hint", 1)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupt)
        assert check("hint", 1).status == 130
    assert read_progress(find_workspace())[1].hints == 1


def test_a_folder_that_cannot_be_written_still_gives_verdicts_and_hints(root, check, code, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    (root / "exercise_02.py").write_text(code.double)
    monkeypatch.setattr(Path, "mkdir", refuse)
    result = check("exercise", 2, "--json")
    assert (result.status, json.loads(result.out)["page"]) == (0, None)
    assert "Your progress could not be saved" in result.err
    assert "Hint 1" in check("hint", 1).out
    assert check("reset", 2).status == 2
    assert (root / "exercise_02.py").read_text("utf-8") == code.double
