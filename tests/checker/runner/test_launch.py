"""What depends on the platform. Windows and macOS spawn each worker, where Linux forks it."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import time

import psutil
import pytest

from checker.languages import read_source
from checker.languages.python import program
from checker.runner import forking, session
from checker.runner.launch import Launcher, libraries_of

NAME = "mes données (2)/résumé 3.py"
# Starts a second process, says who both are, and never ends.
RUNAWAY = """
    import os, subprocess, sys, time
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"], start_new_session=True)
    with open("pids.tmp", "w") as file: print(os.getpid(), child.pid, file=file)
    os.rename("pids.tmp", "pids")
    while True: time.sleep(0.01)
"""
CHECK = [shutil.which("check", path=sysconfig.get_path("scripts"))]
MODULE = [sys.executable, "-m", "checker"]


@pytest.fixture(params=["spawn", "fork"] if sys.platform == "linux" else ["spawn"])
def start(request, monkeypatch):
    monkeypatch.setenv("HELDOUT_START", request.param)
    return request.param


@pytest.fixture
def either(start, launcher):
    with Launcher(reused=False) if start == "spawn" else contextlib.nullcontext(launcher) as chosen:
        yield chosen


@pytest.fixture
def spawner(monkeypatch):
    monkeypatch.setenv("HELDOUT_START", "spawn")
    with Launcher(reused=False) as spawner:
        yield spawner


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def shadow(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / f"{name}.py").write_text("import os; os._exit(9)")
    (folder / "helper.py").write_text("def step(): ...")


def test_files_named_like_libraries_have_no_effect(judge, solution, either, tmp_path):
    shadow((tmp_path / NAME).parent, "random", "pandas", "checker", "wave")
    code = solution(before="import random, checker, wave, helper", inside="helper.step()")
    report = judge(code, name=NAME, launcher=either)
    assert (report.status, report.notes) == ("passed", [])


def test_a_timeout_names_the_line_and_leaves_no_process(judge, solution, either, tmp_path):
    report = judge(solution(inside=RUNAWAY), name=NAME, launcher=either, timeout=1)
    assert report.status == "timeout"
    assert [(place.file, place.code) for place in report.finding.places] == [
        ("résumé 3.py", "while True: time.sleep(0.01)")
    ]
    pids = (tmp_path / NAME).with_name("pids").read_text("utf-8").split()
    wait_until(lambda: all(is_gone(int(pid)) for pid in pids))


def test_a_spawned_worker_that_exits_is_replaced_and_its_crash_explained(judge, solution, spawner):
    crash = "import faulthandler; faulthandler._sigsegv()"
    report = judge(solution(before="import os; os._exit(0)", inside=crash), name=NAME, launcher=spawner)
    assert (report.status, report.finding.headline) == ("error", "Your code crashed Python itself")
    assert [place.code for place in report.finding.places] == [crash]
    assert "ended the whole program" in report.notes[0]


def test_memory_is_also_watched_from_outside(judge, solution, spawner, monkeypatch):
    monkeypatch.setattr(session, "MEMORY_BYTES", 300 * 2**20)
    # Linux's own cap does not count shared memory, so this is how the other platforms fare.
    hog = (
        "import mmap, time; kept = mmap.mmap(-1, 2**28 + 2**26); kept[::4096] = bytes(81920); time.sleep(60)"
    )
    report = judge(solution(inside=hog), launcher=spawner, timeout=50)
    assert report.status == "error"
    assert "GB of memory" in report.finding.headline


def test_a_launcher_whose_process_has_died_starts_another(judge, start):
    with Launcher() as launcher:
        judge("", launcher=launcher)
        [supplier] = launcher.suppliers.values()
        os.killpg(supplier.process.pid, 9) if os.name == "posix" else supplier.process.kill()
        supplier.process.wait()
        assert judge("", launcher=launcher).status == "not_started"


def test_a_worker_has_the_environment_of_the_moment(judge, start, monkeypatch):
    with Launcher() as launcher:
        for value in "first", "second":
            monkeypatch.setenv("CANARY", value)
            assert judge("import os; print(os.environ['CANARY'])", launcher=launcher).output == value


def test_the_libraries_of_a_helper_are_loaded_before_the_clock_starts(tmp_path):
    (tmp_path / "helpers.R").write_text("# My helpers\nlibrary(dplyr)\n")
    (tmp_path / "exercise_01.R").write_text('source("helpers.R")\n')
    assert libraries_of(read_source(tmp_path / "exercise_01.R")) == ("dplyr",)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_templates_are_kept_few(judge, monkeypatch):
    monkeypatch.setattr(forking, "MAX_TEMPLATES", 2)
    monkeypatch.setattr(program, "LIBRARIES", {"first": "wave", "second": "sched"})
    code = "import sys; print('wave' in sys.modules, 'sched' in sys.modules)  # "
    with Launcher() as launcher:
        said = [
            judge(code + words, launcher=launcher).output for words in ("first", "second", "first second")
        ]
        [supplier] = launcher.suppliers.values()
        assert set(supplier.templates) == {(), ("wave",), ("wave", "sched")}
    assert said == ["True False", "False True", "True True"]


def test_each_worker_has_its_own_random_state(judge):
    code = "import random, numpy; print(random.random(), numpy.random.rand())"
    assert len({*judge(code).output.split(), *judge(code).output.split()}) == 4


@pytest.mark.parametrize(
    ("command", "beside"), [(CHECK, ["random", "pandas", "checker"]), (MODULE, ["random", "pandas"])]
)
def test_the_command_ignores_files_named_like_libraries(solution, tmp_path, command, beside):
    if not command[0]:
        pytest.skip("the `check` command is not installed")
    shadow(tmp_path, *beside)
    (tmp_path / "work.py").write_text(solution(before="import random, helper", inside="helper.step()"))
    arguments = [*command, "exercise", "3", "work.py", "--json", "--no-page"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "passed")


@pytest.mark.parametrize("ending", ["killed", "interrupted"] if os.name == "posix" else ["killed"])
def test_stopping_the_command_leaves_no_process(solution, start, tmp_path, ending):
    (tmp_path / "work.py").write_text(solution(inside=RUNAWAY))
    arguments = [*MODULE, "exercise", "3", "work.py", "--no-page", "--timeout", "90"]
    with subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as checker:
        wait_until((tmp_path / "pids").exists)
        family = psutil.Process(checker.pid).children(recursive=True)
        if ending == "killed":
            checker.kill()
        else:
            checker.send_signal(signal.SIGINT)
            assert (checker.communicate()[1].strip(), checker.returncode) == ("Stopped.", 130)
    assert len(family) >= 2
    wait_until(lambda: all(is_gone(process.pid) for process in family))
