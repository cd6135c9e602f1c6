import signal
import subprocess
import sys
import threading

import click
import pytest

from checker.cli import watching


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_each_save_is_checked_afresh(root, code):
    command = [sys.executable, "-m", "checker", "watch"]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8"
    ) as watch:
        guard = threading.Timer(120, watch.kill)
        guard.start()

        def screen():
            lines = []
            for line in watch.stdout:
                lines.append(line)
                if line.startswith("Watching"):
                    break
            return "".join(lines)

        def save(name, text):
            (root / "draft.tmp").write_text(text, "utf-8")
            (root / "draft.tmp").replace(root / name)
            return screen()

        try:
            assert "Exercise 2" in screen()
            assert "This is the largest value" in save("exercise_01.py", code.wrong)
            spoiler = "import pandas\nassert not hasattr(pandas, 'seen')\npandas.seen = 1\n"
            assert "Passed" in save("exercise_01.py", spoiler + code.right)
            assert "Skipped" not in save("exercise_01.py", spoiler + code.right)
            assert "ModuleNotFoundError" in save("exercise_02.py", "from helper import double")
            assert "Passed" in save("helper.py", "def double(x): return 2 * x")
            assert "Not right yet" in save("helper.py", "def double(x): return 3 * x")
        finally:
            watch.send_signal(signal.SIGINT)
            status = watch.wait()
            guard.cancel()
    assert status == 0


def test_the_verdict_stays_on_a_small_screen(root, check, code, monkeypatch):
    file = root / "exercise_01.py"
    file.write_text("for line in range(50): print(line)\n1 / 0\n" + code.wrong)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)

    def screen(*events):
        monkeypatch.setattr(watching, "saves_and_keys", lambda _: events)
        return click.unstyle(check("watch").out.rpartition("\x1b[1;1H")[2]).split("\n")

    rows = screen({file})
    assert len(rows) <= 24
    assert max(map(len, rows)) <= 80
    assert rows[1].startswith("Not right yet")
    assert "Take the smallest value away." in rows
    assert "  | 0" not in rows
    rows = screen({file}, "d")
    assert "  | 0" in rows
    assert "Not right yet" in rows[-3]
