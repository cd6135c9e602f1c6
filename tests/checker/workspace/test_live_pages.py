"""Open pages follow along, from a file and from a server that lets browsers keep old copies."""

import contextlib
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from tests import browsers


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request):
    with getattr(browsers, request.param)() as browser:
        if request.param == "firefox":
            yield SimpleNamespace(
                open=browser.navigate, run=lambda code: browser.execute_script(f"return {code}")
            )
        else:
            page = browser.new_page()
            yield SimpleNamespace(open=page.goto, run=page.evaluate)


class Hoarding(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        if "sandboxed" in self.path:  # As Jupyter serves a file.
            self.send_header("Content-Security-Policy", "sandbox allow-scripts")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def served(root):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Hoarding, directory=root / "feedback")) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def until(tab, condition):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        with contextlib.suppress(Exception):  # The page may be reloading.
            if tab.run(condition):
                return
        time.sleep(0.05)
    pytest.fail(f"{condition} never held of: {tab.run('document.body.innerText')}")


def shows(tab, text):
    until(tab, f"document.body.innerText.includes({text!r}) && window.eval('heard')")


def test_from_a_file(tab, root, check, code):
    box = "document.querySelector('[type=checkbox]')"
    tab.open((root / "feedback" / "exercise_02.html").as_uri())
    shows(tab, "Feedback will appear here")
    (root / "exercise_01.py").write_text(code.wrong)
    (root / "exercise_02.py").write_text(code.double)
    check("all")
    shows(tab, "The exercise is done")

    check("1")
    shows(tab, "This is the largest value")
    assert "Find the largest" not in tab.run("document.body.innerText")
    check("hint", 1)
    check("hint", 1)
    shows(tab, "Find the largest")

    (root / "exercise_01.py").write_text(code.right + code.words)
    check("1")
    shows(tab, "Tick off")
    tab.run(f"{box}.click()")
    (root / "exercise_01.py").write_text(code.right + code.words.replace("move", "shift"))
    check("1")
    shows(tab, "shift")
    until(tab, f"{box}.checked")

    check("reset", 1)
    (root / "exercise_01.py").write_text(code.right + code.words)
    check("1")
    shows(tab, "</b> move")
    assert not tab.run(f"{box}.checked")


@pytest.mark.parametrize("query", ["", "?sandboxed"])
def test_from_a_server(tab, root, check, code, served, query):
    tab.open(f"{served}/exercise_01.html{query}")
    tab.open(f"{served}/{query}")
    shows(tab, "0 of 2")
    (root / "exercise_01.py").write_text(code.right + code.words)
    check("1")
    shows(tab, "1 of 2")

    tab.open(f"{served}/exercise_01.html{query}")  # The browser has its old copy.
    shows(tab, "The exercise is done")
    check("2")
    shows(tab, "Not started")
