"""Fixtures that judge a piece of code as a student's file, on one warm template."""

import functools
import os
import signal
import textwrap

import pytest

from checker.checking.drawing import draw_case_set
from checker.checking.submission import check_file
from checker.packs.pack import find_pack
from checker.runner.launch import Launcher

os.environ["HELDOUT_WARM"] = "0"  # Only its own tests leave a warm checker behind.
# A shell's background job ignores Ctrl+C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def launcher():
    with Launcher() as warm:
        yield warm


@pytest.fixture(scope="session")
def case_set():
    """`case_set(3)` is exercise 3 with its practice cases."""
    return functools.cache(lambda number: draw_case_set(find_pack().task(number)))


@pytest.fixture
def judge(launcher, case_set, tmp_path):
    """`judge(code)` saves text (dedented) or bytes in `tmp_path` and returns the Report.

    Further keywords, such as `timeout` and `confinement`, go to `check_file`.
    """

    def judge(code, exercise=3, *, name=None, launcher=launcher, tutor=False, **options):
        path = tmp_path / (name or f"exercise_{exercise:02}.py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(code).encode() if isinstance(code, str) else code)
        return check_file(path, case_set(exercise), launcher, tutor=tutor, **options)

    return judge


@pytest.fixture(scope="session")
def solution():
    """`solution()` is a quick right answer to exercise 3. Other code can go before, inside or after it."""

    def solution(*, before="", inside="", after=""):
        inside = textwrap.indent(textwrap.dedent(inside), "    ")
        return f"""{textwrap.dedent(before)}
import numpy as np
import pandas as pd
import patsy


def grouped_cv(data, formula, group, k, seed):
{inside}
    subjects = np.random.default_rng(seed).permutation(data[group].unique().tolist())
    fold = data[group].map({{subject: at % k for at, subject in enumerate(subjects)}}).to_numpy()
    y, X = map(np.asarray, patsy.dmatrices(formula, data))
    prediction = np.zeros(len(data))
    for j in range(k):
        slopes = np.linalg.lstsq(X[fold != j], y[fold != j, 0], rcond=None)[0]
        prediction[fold == j] = X[fold == j] @ slopes
    return pd.DataFrame({{"fold": fold, "prediction": prediction}}, index=data.index)


{textwrap.dedent(after)}
"""

    return solution
