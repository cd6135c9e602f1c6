"""The warm checker must be invisible. Each test has its own, in a temporary folder of its own."""

import json
import operator
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from checker.cli import run
from checker.errors import InputError
from checker.packs.pack import find_pack
from checker.worker import ROOT
from checker.workspace import warm
from checker.workspace.warm import serving
from checker.workspace.warm.contact import connect, contact_file

RIGHT = """import os, numpy as np
print(os.environ.get("CANARY"), os.path.basename(os.getcwd()))
def assign_folds(n, k, seed):
    return np.random.default_rng(seed).permutation(n) % k
"""
CHECK = [sys.executable, "-m", "checker", "exercise", "11", "work.py", "--no-page"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="it uses signals and modes")


@pytest.fixture(autouse=True)
def private_folder(monkeypatch, tmp_path):
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        monkeypatch.delenv("HELDOUT_WARM")
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
        monkeypatch.setenv("PYTHONPATH", str(ROOT))  # An installed copy would have a warm checker of its own.
        monkeypatch.setattr(tempfile, "tempdir", folder)
        for variable in "TMPDIR", "LOCALAPPDATA":
            monkeypatch.setenv(variable, folder)
        yield
        if contact_file().exists():
            process = running()
            process.kill()
            wait_until_gone(process)


def running():
    return psutil.Process(json.loads(contact_file().read_text())[2])


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_until_gone(*processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(is_gone, processes)))


def check(folder, *options, code=RIGHT, **variables):
    folder.mkdir(exist_ok=True)
    (folder / "work.py").write_text(code)
    done = subprocess.run([*CHECK, *options], cwd=folder, env=os.environ | variables, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_it_says_what_a_cold_check_says_and_keeps_nothing_of_its_caller(tmp_path):
    cold = check(tmp_path / "a", "--json", CANARY="1", HELDOUT_WARM="0")
    assert not contact_file().exists()
    assert check(tmp_path / "a", "--json", CANARY="1") == cold
    first = running()
    assert json.loads(check(tmp_path / "b", "--json")[1])["output"] == "None b"
    status, _, said = check(tmp_path / "b", "--pack", "missing")
    assert (status, "no folder or installed package called missing" in said) == (2, True)
    assert check(tmp_path / "b", code="")[0] == 1
    assert running() == first
    for process in [first, *first.children(recursive=True)]:
        held = [process.cwd(), *(file.path for file in process.open_files())]
        assert not any(Path(path).is_relative_to(tmp_path) for path in held)


def test_pytest_and_a_script_share_it(tmp_path):
    assert run(["init", str(tmp_path / "work")]) == 0
    (tmp_path / "work/exercise_11.py").write_text(RIGHT + "print(os.getppid())")
    options = {"cwd": tmp_path / "work", "text": True}
    said = subprocess.check_output([sys.executable, "-c", "import checker; checker.check(11)"], **options)
    first = running()
    assert "Passed" in said
    assert {str(process.pid) for process in [first, *first.children(recursive=True)]} & set(said.split())
    before = first.cpu_times()
    assert "1 passed" in subprocess.check_output(
        [sys.executable, "-m", "pytest", "exercise_11.py"], **options
    )
    assert (running(), first.cpu_times() > before) == (first, True)


@pytest.mark.parametrize("loaded_by_a_check", [True, False])
def test_a_change_to_the_pack_retires_it(tmp_path, loaded_by_a_check):
    (pack := tmp_path / "pack").mkdir()
    exercise = find_pack().task(11)
    (pack / exercise.path.name).write_text(exercise.source, "utf-8")
    if loaded_by_a_check:
        assert check(tmp_path, "--pack", "pack")[0] == 0
    else:
        warm.call(operator.attrgetter("has_choice"), find_pack(str(pack)).task(11), cold=pytest.fail)
    first = running()
    (pack / exercise.path.name).write_text(exercise.source + "\nraise ValueError('changed')\n", "utf-8")
    assert "changed" in check(tmp_path, "--pack", "pack")[2]
    wait_until_gone(first)


def test_a_new_library_or_setting_retires_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (library := tmp_path / "library").mkdir()
    (library / "__init__.py").touch()
    changes = [
        lambda: (library / "__init__.py").write_text("version = 2"),
        (tmp_path / "another").mkdir,
        lambda: monkeypatch.setenv("R_LIBS", str(tmp_path)),
    ]
    for change in changes:
        before = warm.call(os.getpid)
        assert os.getpid() != before == warm.call(os.getpid)
        change()
        assert warm.call(os.getpid) not in (before, os.getpid())


def test_output_goes_to_the_caller(capsys):
    warm.call(print, "résumé", cold=pytest.fail)
    assert capsys.readouterr().out == "résumé\n"


def test_bad_input_is_the_callers_to_hear_of():
    pid = warm.call(os.getpid)
    with pytest.raises(InputError, match="missing"):
        warm.call(find_pack, "missing", cold=pytest.fail)
    assert warm.call(os.getpid) == pid


def test_trouble_falls_back_to_a_cold_call():
    assert warm.call(os._exit, 1, cold=lambda: "cold") == "cold"
    assert warm.call(int, "no number", cold=lambda: "cold") == "cold"
    contact_file().write_text("damaged")
    assert warm.call(os.getpid) == running().pid


@posix_only
def test_a_process_that_does_not_answer_is_replaced(monkeypatch):
    monkeypatch.setattr("checker.workspace.warm.contact.ANSWER_SECONDS", 1)
    stuck = psutil.Process(warm.call(os.getpid))
    stuck.suspend()
    wait_until(lambda: stuck.status() == psutil.STATUS_STOPPED)
    try:
        assert warm.call(os.getpid) != stuck.pid
    finally:
        stuck.kill()


@posix_only
def test_only_its_owner_can_reach_it():
    pid = warm.call(os.getpid)
    address, password, _ = json.loads(contact_file().read_text())
    assert Path(address).parent.stat().st_mode & 0o777 == 0o700
    with pytest.raises(Exception, match="digest"):
        connect(json.dumps([address, password[::-1], pid]))
    assert warm.call(os.getpid) == pid
    Path(address).parent.chmod(0o755)
    assert warm.call(os.getpid) == os.getpid()
    Path(address).parent.chmod(0o700)


def test_a_busy_one_is_not_waited_for_and_a_stopped_check_leaves_no_process(tmp_path):
    (tmp_path / "work.py").write_text("open('begun', 'w').close()\nwhile True: pass")
    with subprocess.Popen([*CHECK, "--timeout", "90"], cwd=tmp_path) as caller:
        wait_until((tmp_path / "begun").exists)
        family = [running(), *running().children(recursive=True)]
        assert warm.call(os.getpid) == os.getpid()
        caller.kill()
    wait_until_gone(*family)


def test_it_ends_when_idle():
    code = f"import {serving.__name__} as s; s.IDLE_SECONDS = s.LOOK_SECONDS = 0.1; s.main()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert json.loads(done.stdout)
    assert not list(contact_file().parent.iterdir())
