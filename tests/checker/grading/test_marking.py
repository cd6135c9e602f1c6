"""`check mark`, through its application and once in a browser."""

import re
import shutil
import signal
import subprocess
import sys

import pytest

from checker.cli import run
from checker.grading.marking.server import marking_app
from checker.grading.marking.session import MarkingSession
from checker.grading.records import Records

TRAP = "<script>alert(1)</script> {{ 7 * 7 }}"


@pytest.fixture
def room_to_mark(quick):
    code = f'def largest(values):\n    return max(values)\nEXPLANATION = "Student One says {TRAP}"\n'
    quick.write({"submissions/s1.py": code, "submissions/s3.zip": "not a zip"})
    quick.grade("--exercises", 1)
    return quick


@pytest.fixture
def marking(room_to_mark):
    return MarkingSession(Records(room_to_mark.folder / "results"), hides_names=False)


@pytest.fixture
def client(marking):
    return marking_app(marking, "token").test_client()


@pytest.fixture
def address(marking):
    return {one.tally.student.id: f"/token/mark/{key}" for key, one in marking.questions().items()}


def test_nothing_is_served_without_the_token_or_to_another_host(client, address):
    assert client.get("/").status_code == 403
    assert client.post(address["s1"].replace("token", "guess"), data={"mark": "2"}).status_code == 403
    assert client.get(address["s1"], headers={"Host": "example.org"}).status_code == 400


def test_text_stays_text_and_names_can_be_hidden(client, address):
    page = client.get(address["s1"]).text
    assert "Student One says &lt;script&gt;alert(1)&lt;/script&gt; {{ 7 * 7 }}" in page
    assert all(words in page for words in ["return max(values)", "Because.", "Is brief"])
    client.post("/token/names")
    assert not re.search(r"\bs1\b|Student One", client.get(address["s1"]).text)


def test_marks_go_into_the_same_records_as_the_sheets(client, address, room_to_mark):
    room = room_to_mark
    rows = room.rows("marking.csv")
    room.save("marking.csv", [rows[0], rows[1] | {"mark": "0.5"}])
    client.post(address["s1"], data={"mark": "1,5", "comment": "Say why.", "tick": ["1"]})
    client.post(address["s3"], data={"mark": "7", "comment": "Read on paper."})
    assert room.again() == 0
    assert room.column("total") == ["7.5", "0.5", "7"]
    assert room.column("comment", "marking.csv") == ["Say why.", ""]
    assert "Read on paper." in room.text("pages/s3.html")
    assert 'data-comment="Say why."' in client.get(address["s2"]).text


def test_a_slip_or_a_stale_page_saves_nothing(client, address, room_to_mark):
    assert "from 0 to 2" in client.post(address["s1"], data={"mark": "3"}).text
    room_to_mark.write({"submissions/s1.py": 'def largest(values):\n    return 1\nEXPLANATION = "New."\n'})
    room_to_mark.again()
    assert client.post(address["s1"], data={"mark": "2"}).status_code == 400
    room_to_mark.again()
    assert room_to_mark.column("mark", "marking.csv") == ["", ""]


def test_a_folder_without_results_is_refused(tmp_path, capsys):
    assert run(["mark", str(tmp_path)]) == 2
    assert "holds no results" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(
    not shutil.which("chromium") or sys.platform == "win32", reason="needs Chromium and signals"
)
def test_marking_by_keys(room_to_mark):
    playwright = pytest.importorskip("playwright.sync_api")
    command = [sys.executable, "-m", "checker", "mark", "results", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with playwright.sync_playwright() as driver:
                page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(server.stdout.readline().split()[-1])
                page.click("h2 a")
                for keys in (["1", "c", "O", "k"], ["1", "q"]):
                    page.wait_for_load_state()
                    with page.expect_navigation():
                        for key in [*keys, "Enter"]:
                            page.keyboard.press(key)
                assert "2 of 2 marked" in page.inner_text("main")
        finally:
            server.send_signal(signal.SIGTERM)
            server.communicate()
    assert server.returncode == 0
    assert room_to_mark.column("total") == ["7", "1", ""]
    assert room_to_mark.column("comment", "marking.csv") == ["Ok", "Ok"]
