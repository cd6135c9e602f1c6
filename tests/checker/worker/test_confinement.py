"""Each forbidden act is tried twice on canaries made here: confined it fails, and free it succeeds."""

import contextlib
import ctypes
import errno
import os
import platform
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import uuid
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.worker.linux import confinement, system_calls
from checker.worker.linux.confinement import confine, unavailable_reason
from checker.worker.linux.system_calls import call_libc

if reason := unavailable_reason():
    pytest.skip(reason, allow_module_level=True)

import fcntl
import resource

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
DENIED = "PermissionError"


def outcome(act, scratch=None, hidden=()):
    """Run `act` in a fork, confined if there is a scratch folder: "done", or its exception's name."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        if (pid := os.fork()) == 0:
            result = "not confined"
            try:
                if scratch:
                    confine(scratch, hidden)
                try:
                    act()
                    result = "done"
                except Exception as error:
                    result = type(error).__name__
            finally:
                try:
                    theirs.sendall(result.encode())
                finally:
                    os._exit(0)
        theirs.close()
        os.waitpid(pid, 0)
        return ours.recv(100).decode()


def assert_stopped(act, scratch, hidden=(), error=DENIED):
    assert outcome(act, scratch, hidden) == error
    assert outcome(act) == "done"


def write(path, text="canary = 1\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture(params=["this kernel", "Landlock version 1"])
def scratch(request, tmp_path, monkeypatch):
    if request.param == "Landlock version 1":
        monkeypatch.setattr(confinement, "_landlock_version", lambda: 1)
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


@pytest.fixture
def canary(tmp_path):
    return write(tmp_path / "class" / "key.csv")


@pytest.fixture
def library(tmp_path, monkeypatch):
    folder = tmp_path / "class" / "venv" / "site-packages"
    write(folder / "late-1.0.dist-info" / "METADATA")
    write(folder / "late_library" / "__init__.py")
    monkeypatch.syspath_prepend(folder)
    return folder


@pytest.fixture
def bystander():
    """A process without capabilities, as an ordinary user's grader is."""
    ours, theirs = socket.socketpair()
    if (pid := os.fork()) == 0:
        try:
            call_libc("capset", confinement.CAPABILITY_VERSION_3.to_bytes(8, "little"), bytes(24))
            call_libc("prctl", 0x59616D61, -1, 0, 0, 0)  # Where Yama is on, let a sibling trace us.
        finally:
            theirs.send(b".")
            ours.close()
            theirs.recv(1)
            os._exit(0)
    with ours, theirs:
        ours.recv(1)
        yield pid
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


CHANGES = {
    "append": lambda path: path.open("a"),
    "create": lambda path: path.with_name("new").touch(),
    "mkdir": lambda path: path.with_name("new").mkdir(),
    "symlink": lambda path: path.with_name("new").symlink_to(path),
    "remove": lambda path: path.unlink(),
    "rename": lambda path: path.rename(path.with_name("new")),
    "truncate": lambda path: os.truncate(path, 0),
    "empty by reading": lambda path: os.open(path, os.O_RDONLY | os.O_TRUNC),
    "empty with no access": lambda path: os.open(path, os.O_ACCMODE | os.O_TRUNC),
    "empty by writing": lambda path: os.open(path, os.O_WRONLY | os.O_TRUNC),
    "chown": lambda path: os.chown(path, os.getuid(), os.getgid()),
    "utime": lambda path: os.utime(path, (0, 0)),
    "xattr": lambda path: os.setxattr(path, "user.note", b"for the next"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_readable_file_cannot_be_changed(change, scratch, library):
    path = library / "late_library" / "__init__.py"
    before = path.stat().st_ctime_ns
    assert outcome(lambda: CHANGES[change](path), scratch) == DENIED
    assert (path.stat().st_ctime_ns, path.read_text()) == (before, "canary = 1\n")
    assert outcome(lambda: CHANGES[change](path)) == "done"


def test_chmod_has_no_effect(scratch, canary):
    before = canary.stat().st_mode
    assert outcome(lambda: canary.chmod(0o700), scratch) == "done"
    assert canary.stat().st_mode == before
    outcome(lambda: canary.chmod(0o700))
    assert canary.stat().st_mode != before


def test_other_files_are_unreadable_without_being_named(scratch, canary, monkeypatch):
    monkeypatch.chdir(canary.parent)
    monkeypatch.syspath_prepend("")
    assert_stopped(canary.read_text, scratch)
    assert_stopped(lambda: list(canary.parent.iterdir()), scratch)
    assert_stopped(Path(f"/proc/self/root{canary}").read_text, scratch)
    assert_stopped(lambda: (scratch / "link").hardlink_to(canary), scratch)


def test_a_hidden_package_is_unreadable_and_its_neighbours_import(scratch, library, canary, tmp_path):
    reference = write(library / "references" / "answer.py")
    (library / "alias").symlink_to(reference.parent)
    (library / "outside").symlink_to(canary.parent)
    (tmp_path / "shortcut").symlink_to(reference.parent)
    hidden = [tmp_path / "shortcut"]
    assert outcome(reference.read_text, scratch) == "done"
    for path in reference, library / "alias" / "answer.py", library / "outside" / canary.name:
        assert_stopped(path.read_text, scratch, hidden)
    assert outcome(lambda: __import__("late_library"), scratch, hidden) == "done"


def test_an_environment_inside_the_class_folder_still_imports(scratch, library, canary, monkeypatch):
    solution = write(canary.with_name("pack") / "solution.py")
    monkeypatch.syspath_prepend(solution.parent)
    assert outcome(lambda: __import__("late_library"), scratch, [canary.parent]) == "done"
    assert_stopped(canary.read_text, scratch, [canary.parent])
    assert_stopped(solution.read_text, scratch, [canary.parent])


def test_only_the_code_of_a_checkout_is_readable(scratch, tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    write(checkout / "late_package" / "__init__.py")
    monkeypatch.syspath_prepend(checkout)
    for private in ".git/objects/ab", "tests/corpus/right.py", "key.csv":
        assert_stopped(write(checkout / private).read_text, scratch)
    assert outcome(lambda: __import__("late_package"), scratch) == "done"


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.lists(st.lists(st.sampled_from(["a", "ab"]), min_size=1, max_size=3), max_size=3))
def test_exactly_the_hidden_files_of_a_library_are_unreadable(hidden):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        scratch, library = write(Path(folder, "scratch", "file")).parent, Path(folder, "library")
        write(library / "x.dist-info" / "METADATA")
        patch.syspath_prepend(library)
        names = [[x, y, z] for x in ("a", "ab") for y in ("a", "ab") for z in ("a", "ab")]
        files = {
            write(library.joinpath(*name)): any(name[: len(parts)] == parts for parts in hidden)
            for name in names
        }

        def read_all():
            for path, is_hidden in files.items():
                with pytest.raises(PermissionError) if is_hidden else contextlib.nullcontext():
                    path.read_text()

        assert outcome(read_all, scratch, [library.joinpath(*parts) for parts in hidden]) == "done"


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("place", ["loopback", "path", "abstract"])
def test_no_listener_can_be_reached(place, kind, scratch, monkeypatch):
    monkeypatch.chdir(scratch)
    family = socket.AF_INET if place == "loopback" else socket.AF_UNIX
    with socket.socket(family, kind) as listener:
        listener.bind({"loopback": ("127.0.0.1", 0), "path": "s", "abstract": f"\0{uuid.uuid4()}"}[place])
        address = listener.getsockname()
        if kind == socket.SOCK_STREAM:
            listener.listen()
        elif family == socket.AF_UNIX:
            assert_stopped(lambda: socket.socketpair(family, kind)[0].sendto(b".", address), scratch)
        assert_stopped(lambda: socket.socket(family, kind).connect(address), scratch)


MEDDLING = {
    "signal": lambda pid: os.kill(pid, signal.SIGCONT),
    "signal a thread": lambda pid: call_libc("tgkill", pid, pid, signal.SIGCONT),
    # pidfd_send_signal and pidfd_open, which some builds of Python lack.
    "signal by descriptor": lambda pid: call_libc(
        "syscall", 424, call_libc("syscall", 434, pid, 0), signal.SIGCONT, 0, 0
    ),
    "signal on input": lambda pid: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid),
    "trace": lambda pid: call_libc("ptrace", 0x4206, pid, 0, 0),
    "renice": lambda pid: os.setpriority(os.PRIO_PROCESS, pid, 19),
    "pin": lambda pid: os.sched_setaffinity(pid, os.sched_getaffinity(0)),
    "limit": lambda pid: resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0)),
    "memory": lambda pid: Path(f"/proc/{pid}/mem").open("rb"),  # noqa: SIM115
    "command line": lambda pid: Path(f"/proc/{pid}/cmdline").read_bytes(),
}


@pytest.mark.parametrize("act", MEDDLING)
def test_another_process_is_out_of_reach(act, scratch, bystander):
    assert_stopped(lambda: MEDDLING[act](bystander), scratch)


def use_shared_file():
    tempfile.NamedTemporaryFile(dir="/dev/shm").close()


def use_shared_memory():
    call_libc("shmctl", call_libc("shmget", 0, 4096, 0o600), 0, 0)


def use_message_queue():
    name = f"/{uuid.uuid4()}".encode()
    call_libc("mq_open", name, os.O_CREAT | os.O_RDWR, 0o600, 0)
    call_libc("mq_unlink", name)


def use_own_keyring():
    add_key = ctypes.CDLL("libseccomp.so.2").seccomp_syscall_resolve_name(b"add_key")
    call_libc("syscall", add_key, b"user", b"canary", b".", 1, -2)


def start_process():
    if (pid := os.fork()) == 0:
        os._exit(0)
    os.waitpid(pid, 0)


def start_program():
    subprocess.run([sys.executable, "-S", "-c", ""], check=True)


@pytest.mark.parametrize(
    "act",
    [use_shared_file, use_shared_memory, use_message_queue, use_own_keyring, start_process, start_program],
)
def test_nothing_can_outlive_the_submission(act, scratch):
    if outcome(act) != "done":
        pytest.skip("this machine forbids it to everyone")
    assert outcome(act, scratch) == DENIED


def test_file_size_is_bounded(scratch):
    def grow():
        with (scratch / "big").open("wb") as file:
            file.truncate(confinement.MAX_FILE_BYTES + 1)

    assert_stopped(grow, scratch, error="OSError")
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert_stopped(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, unlimited), scratch, error="ValueError")


@pytest.mark.skipif(os.getuid() != 0, reason="needs root")
def test_root_loses_its_powers(scratch):
    locked = write(scratch / "locked")
    locked.chmod(0)
    assert_stopped(locked.read_text, scratch)


def test_what_cannot_be_confined_is_refused(scratch):
    def confine_with_a_thread():
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        confine(scratch, [])

    assert outcome(confine_with_a_thread) == "RuntimeError"
    assert outcome(lambda: confine(scratch, [scratch / "key.csv"])) == "ValueError"
    assert outcome(lambda: confine(scratch / "missing", [])) == "FileNotFoundError"


def missing(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")


@pytest.mark.parametrize(
    ("module", "name", "replacement", "word"),
    [
        (platform, "system", lambda: "Darwin", "Linux"),
        (platform, "machine", lambda: "s390x", "x86_64"),
        (confinement, "call_libc", missing, "Landlock"),
        (system_calls, "call_libc", missing, "seccomp filters"),
    ],
)
def test_an_unfit_machine_says_why(module, name, replacement, word, tmp_path, monkeypatch):
    monkeypatch.setattr(module, name, replacement)
    assert word in unavailable_reason()
    assert outcome(lambda: confine(tmp_path, [])) == "RuntimeError"


def test_it_can_still_measure_and_signal_itself(scratch):
    assert outcome(lambda: os.kill(os.getpid(), signal.SIGCONT), scratch) == "done"
    assert outcome(lambda: psutil.Process().memory_info(), scratch) == "done"


ORDINARY_WORK = """
import sys
from pathlib import Path
from checker.worker.linux.confinement import confine

confine(Path.cwd(), [Path(sys.argv[1])])

import asyncio, concurrent.futures, shutil, tempfile
import matplotlib.pyplot as plt, numpy as np, pandas as pd, statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

data = pd.DataFrame({"x": np.arange(20.0), "y": 1 + 2 * np.arange(20.0)})
data.to_excel("data.xlsx")
with tempfile.TemporaryDirectory() as folder:
    data = pd.read_excel(shutil.copy("data.xlsx", folder))
with concurrent.futures.ThreadPoolExecutor() as pool:
    fit = pool.submit(smf.ols("y ~ x", data).fit).result()
scores = cross_val_score(LinearRegression(), data[["x"]], data.y, n_jobs=-1)
asyncio.run(asyncio.sleep(0))
plt.scatter(data.x, data.y)
plt.savefig("plot.png")
Path("/dev/null").write_text("unwanted")
print(round(fit.params["x"], 6), scores.mean().round(6))
"""


def test_ordinary_work_runs_with_every_library_imported_late(tmp_path):
    folders = dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], str(tmp_path))
    hidden = Path(psutil.__file__).parents[1] / "exercises"
    command = [sys.executable, "-c", ORDINARY_WORK, hidden]
    result = subprocess.run(command, cwd=tmp_path, env=folders, capture_output=True, text=True)
    assert result.stdout == "2.0 1.0\n", result.stderr
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
