import shutil
import signal
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect, sync_playwright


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
            (root / "draft.tmp").write_text(text)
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


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_open_pages_follow_along_without_a_server(root, check, code):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        index, page = browser.new_page(), browser.new_page()
        index.goto((root / "feedback" / "index.html").as_uri())
        page.goto((root / "feedback" / "exercise_02.html").as_uri())

        (root / "exercise_01.py").write_text(code.wrong)
        check("1")
        expect(page.locator(".finding")).to_contain_text("This is the largest value", timeout=30_000)
        expect(page.get_by_text("Find the largest value.")).to_be_hidden()
        check("hint", 1)
        check("hint", 1)
        expect(page.get_by_text("Find the largest value.")).to_be_visible()

        (root / "exercise_01.py").write_text(code.right + code.words)
        check("1")
        expect(index.locator("h1")).to_have_text("1 of 2 exercises done", timeout=30_000)
        page.get_by_label("Says that both ends move").check()
        page.reload()
        expect(page.get_by_label("Says that both ends move")).to_be_checked()
        browser.close()
