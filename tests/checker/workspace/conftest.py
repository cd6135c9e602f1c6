from pathlib import Path
from types import SimpleNamespace

import pytest

from checker import cli
from checker.workspace import checking


@pytest.fixture
def pack():
    return str(Path(__file__).with_name("pack"))


@pytest.fixture
def code():
    return SimpleNamespace(
        right="def spread(data):\n    return data.x.max() - data.x.min()\n",
        wrong="def spread(data):\n    return data.x.max()\n",
        words='ANSWER = "b"\nEXPLANATION = "Both <b>ends</b> move."\n',
        double="def double(x):\n    return x + x\n",
    )


@pytest.fixture
def check(capsys, monkeypatch, launcher):
    """Run a command in this process, without waiting for a new worker's imports each time."""
    kept_open = SimpleNamespace(worker=launcher.worker, warm_up=launcher.warm_up, close=lambda: None)
    monkeypatch.setattr(checking, "Launcher", lambda *_, **__: kept_open)

    def run(*arguments):
        status = cli.run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, words=" ".join((out + err).split()))

    return run


@pytest.fixture
def root(tmp_path, monkeypatch, check, pack):
    """A fresh workspace, which is the current folder."""
    folder = tmp_path / "mön travail"
    assert check("init", folder, "--pack", pack).status == 0
    monkeypatch.chdir(folder)
    return folder
