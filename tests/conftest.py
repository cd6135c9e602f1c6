"""Fixtures that judge a piece of code as a student's file, on one warm template."""

import functools
import textwrap

import pytest

from checker.judge.submission import check_file
from checker.packs.draws import draw_paper
from checker.packs.pack import find_pack
from checker.runner.launch import launch


@pytest.fixture(scope="session")
def launcher():
    with launch(["statsmodels.formula.api"]) as warm:
        yield warm


@pytest.fixture(scope="session")
def paper():
    """`paper(3)` is exercise 3 with its practice cases."""
    return functools.cache(lambda number: draw_paper(find_pack().card(number)))


@pytest.fixture
def judge(launcher, paper, tmp_path):
    """`judge(code)` saves text (dedented) or bytes in `tmp_path` and returns the Report.

    Further keywords, such as `timeout` and `confinement`, go to `check_file`.
    """

    def judge(code, exercise=3, *, name=None, launcher=launcher, **options):
        path = tmp_path / (name or f"exercise_{exercise:02}.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(code).encode() if isinstance(code, str) else code)
        return check_file(path, paper(exercise), launcher, **options)

    return judge
