"""The feedback page in a real browser: offline, on a phone, in light and dark."""

from pathlib import Path

import pytest

from checker.render.feedback import feedback_page
from checker.report import Explanation
from tests import browsers

ROW_WISE = Path(__file__).parents[2] / "corpus/03/wrong--row-wise-folds--a.py"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"


@pytest.fixture(scope="module")
def browser():
    with browsers.chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, tmp_path):
    def visit(report, **settings):
        path = tmp_path / "page.html"
        path.write_text(feedback_page(report, "The *task*."), encoding="utf-8")
        page = browser.new_page(viewport={"width": 360, "height": 700}, **settings)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        return page

    return visit


def brightness(page, selector, feature):
    colour = page.eval_on_selector(selector, f"element => getComputedStyle(element).{feature}")
    return sum(map(float, colour.partition("(")[2].strip(")").split(",")[:3])) / 3


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_and_its_plots_follow_the_theme(visit, judge, scheme):
    page = visit(judge(ROW_WISE.read_bytes()), color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator(".finding").bounding_box()["y"] < 350
    assert "✗ Not right yet" in page.inner_text("main")
    assert page.locator(".plots svg").count() == 2
    case_set = brightness(page, "main", "backgroundColor")
    assert (case_set > 128) == (scheme == "light")
    assert abs(brightness(page, "figure text", "fill") - case_set) > 150


def test_a_students_markup_stays_text(visit, judge, solution):
    labelled = solution(before=f"print({MARKUP!r})\nraise ValueError({MARKUP!r})\nEXPLANATION = {MARKUP!r}")
    page = visit(judge(labelled.replace('"fold": fold', f'"fold": [{MARKUP!r} + str(j) for j in fold]')))
    assert page.locator("main img, main script").count() == 0
    assert page.text_content("main").count(MARKUP) >= 3


@pytest.mark.parametrize("status", ["passed", "failed"])
def test_a_model_answer_says_when_its_figures_are_not_the_students(report, status):
    report.status, report.explanation = status, Explanation("written", "Why?", "Noise.", "It is 8.68.")
    assert ("and not yours" in feedback_page(report, "")) == (status == "failed")
