"""A study's page, used from a file and by keyboard."""

import json
from importlib.resources import files

import pytest

from checker.render.study import stored_study_page
from tests import browsers


@pytest.fixture(scope="module")
def browser():
    with browsers.chromium() as running:
        yield running


@pytest.fixture
def address(tmp_path):
    (tmp_path / "study.html").write_text(stored_study_page("optimism"), encoding="utf-8")
    return (tmp_path / "study.html").as_uri()


def test_it_asks_then_shows_and_its_control_follows_the_arrow_keys(browser, address):
    page = browser.new_page(offline=True)
    page.goto(address)
    assert "What happened" not in page.inner_text("main")
    for key in ("Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    assert "Not what you expected. Higher: " in page.inner_text("#result")
    assert "predictors: 30" in page.inner_text(".bars:visible")
    for key in ("Tab", "ArrowLeft"):
        page.keyboard.press(key)
    summary = json.loads((files("checker.render") / "studies" / "optimism.json").read_bytes())["summary"]
    [true] = [row["mean"] for row in summary if (row["setting"], row["measure"]) == (20, "true")]
    assert f"{true:.3f} (" in page.inner_text(".bars:visible")


def test_the_axis_is_to_scale(browser, address):
    page = browser.new_page(java_script_enabled=False)
    page.goto(address)
    places = [page.locator(f"#marker-{number}").bounding_box()["x"] for number in range(6)]
    assert [30 * (x - places[0]) / (places[-1] - places[0]) for x in places] == pytest.approx(
        [0, 1, 3, 10, 20, 30], abs=0.1
    )


def test_print_shows_everything_unasked(browser, address):
    page = browser.new_page()
    page.goto(address)
    page.emulate_media(media="print")
    assert "Least squares uses every added column" in page.inner_text("main")


def test_an_unknown_study_has_no_page():
    assert stored_study_page("../studies/optimism") is None
