"""Every kind of page, as the commands write it, on a phone and zoomed in, in light and dark."""

import contextlib
import shutil
from pathlib import Path

import pytest

from checker.cli import run
from checker.packs.pack import find_pack
from checker.workspace.folder import find_workspace
from tests import browsers

CORPUS = Path(__file__).parents[2] / "corpus" / "03"
WORDS = '\nANSWER = "a"\nEXPLANATION = "The model has already seen these people."\n'
PAGES = {
    "index": "work/feedback/index.html",
    "task": "work/feedback/exercise_05.html",
    "failed": "work/feedback/exercise_03.html",
    "passed": "work/feedback/exercise_08.html",
    "answer key": "class/instructor/*.html",
    "one student's key": "class/instructor/variants/s001/*.html",
    "class": "results/*.html",
    "returned": "results/pages/s001.html",
    "sent": "results/sent/s001.html",
    "comparison": "comparison.html",
    "study": "studies/*.html",
}
# Whatever sticks out of the window, or must be scrolled to, apart from code.
CUT_OFF = """[...document.querySelectorAll("main, main :is(table, p, figure, li)")]
    .filter(part => part.checkVisibility() && !part.closest("pre"))
    .filter(part => part.getBoundingClientRect().right > document.documentElement.clientWidth + 1)
    .map(part => part.outerHTML.slice(0, 100))"""


def write_pages():
    """In the current folder."""
    Path("roster.csv").write_text("id,name\ns001,Student One\ns002,Student Two\ns003,Student Three\n")
    Path("submissions").mkdir()
    wrong = (CORPUS / "wrong--no-holdout--a.py").read_text("utf-8") + WORDS
    Path("submissions/s001.py").write_text(wrong, "utf-8")
    shutil.copy(CORPUS / "right--formula-loop.py", "submissions/s002.py")
    for command in [
        "init work --exercises 3,5,8,10",
        "variants roster.csv --out class --exercises 3",
        "grade submissions --variants class --out results --trust-submissions --jobs 1",
        "validate work/data/studyhabits.csv -m small=final~study -m large=final~study*prior_gpa --out comparison.html",
        "study optimism -r 20 --workers 1",
    ]:
        assert run(command.split()) == 0
    with contextlib.chdir("work"):
        Path("exercise_03.py").write_text(wrong, "utf-8")
        Path("exercise_08.py").write_text(
            find_workspace().language.solution(find_pack().task(8)) + WORDS, "utf-8"
        )
        assert [run([number]) for number in "38"] == [1, 0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("pages")):
        write_pages()
    return folder


@pytest.fixture(scope="module")
def browser():
    with browsers.chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, folder):
    with browser.new_page() as page:

        def visit(kind):
            page.goto(next(folder.glob(PAGES[kind])).as_uri())
            return page

        yield visit


@pytest.mark.parametrize("kind", PAGES)
def test_it_fits_and_has_no_serious_barrier(visit, kind):
    from axe_playwright_python.sync_playwright import Axe

    page = visit(kind)
    if kind == "study":
        page.get_by_role("radio").first.check()
        page.get_by_role("button").first.click()
        assert page.locator("table").first.is_visible()
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    # 640 is a laptop's window at 200%.
    for width, scheme in [(390, "dark"), (640, "light")]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(CUT_OFF) == []
        found = Axe().run(page).response["violations"]
        serious = {
            one["id"]: one["nodes"][0]["html"] for one in found if one["impact"] in ("serious", "critical")
        }
        assert serious == {}


def test_the_keyboard_reaches_everything(visit):
    page = visit("failed")
    reached = []
    for _ in range(40):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.localName"))
        if reached[-1] in ("summary", "input"):
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
            page.keyboard.press("Space")
        if reached[-1] == "body":
            break
    assert "a" in reached
    assert page.locator("details:not([open]), input:not(:checked)").count() == 0


def test_print_is_dark_on_white_with_nothing_folded_away(visit):
    page = visit("failed")
    task = page.locator("details p").first
    assert not task.is_visible()
    page.emulate_media(media="print", color_scheme="dark")
    assert task.evaluate("part => part.checkVisibility()")
    assert not page.locator("nav").is_visible()
    assert (
        page.evaluate("getComputedStyle(document.querySelector('main')).backgroundColor")
        == "rgb(255, 255, 255)"
    )


def test_a_passed_exercise_leads_to_its_study(visit):
    assert visit("failed").get_by_role("link", name="study").count() == 0
    page = visit("passed")
    page.get_by_role("link", name="study").click()
    page.wait_for_url("**/study-optimism.html")
    assert page.locator("svg").count() > 0
