"""A private pack, in which everything that students must not get holds the word CANARY."""

import pytest

from checker.cli import run

SLOPE = '''"""Fit a slope

Write `slope(data, x, y)`, with a "record" of its slope and spread. A path: C:\\\\new.
"""
import numpy as np
import pandas as pd

from checker.authoring import *
from simulations.datasets import studyhabits

HINTS = ["Try np.polyfit."]  # CANARY in a comment
exercise = Exercise(returns=Record(slope=Number(), spread=Number()))


@exercise.starter
def slope(data, x, y):
    """Return the slope of y on x, and the SD of y."""
    return "CANARY in the starter's body"


@exercise.reference
def CANARY_reference(data, x, y):
    return {"slope": np.polyfit(data[x], data[y], 1)[0], "spread": data[y].std()}


@exercise.key(ddof=[1, 0])
def CANARY_key(data, x, y, ddof):
    return CANARY_reference(data, x, y) | {"spread": data[y].std(ddof=ddof), "extra": "CANARY in a result"}


@exercise.example("studyhabits", studyhabits)
def hours(data):
    return Case("your class", data=data, x="study", y="final")


@exercise.cases
def cases(seed):
    rng = np.random.default_rng(seed)
    for number in range(8):
        data = pd.DataFrame(rng.normal(size=(9, 2)), columns=["a", "b"], index=rng.permutation(9) * 3)
        yield Case(f"table {number}" if number < 4 else f"CANARY case {number}", data=data, x="a", y="b")


@exercise.check("CANARY property")
def anything(attempt):
    return None


@exercise.mistake("CANARY-mistake")
def swaps(data, x, y):
    """CANARY diagnosis"""
    return {"slope": np.polyfit(data[y], data[x], 1)[0]}


@exercise.lesson
def steep(attempt):
    require(attempt.answer["slope"] > 2.3, "CANARY the slope is steep")
    return "CANARY lesson"


exercise.question("Which way?", Option("Down", "CANARY no"), Option("Up", "CANARY yes", right=True))


@exercise.explanation("Why?", rubric=["CANARY rubric"])
def model_answer(attempt):
    return f"CANARY model answer: {attempt.answer['slope']:.2f}"
'''
FOLDS = '''"""Deal rows

Write `deal(n, k)`.
"""
from checker.authoring import *

exercise = Exercise(returns=Values("fold", Label()))


@exercise.starter
def deal(n, k):
    """Return n labels."""


@exercise.reference
def CANARY_reference(n, k):
    return [row % k for row in range(n)]


@exercise.cases
def cases(seed):
    yield Case("few", n=7, k=3)
    yield Case("many", n=70, k=4)


@exercise.check("CANARY rule")
def k_folds(attempt):
    return None if len(set(attempt.answer["fold"])) == attempt.case.k else "CANARY complaint"


@exercise.explanation("How?", rubric=[])
def model_answer(attempt):
    return "CANARY"
'''


@pytest.fixture(scope="session")
def write_pack():
    def write_pack(folder, old="", new=""):
        folder.mkdir(parents=True)
        (folder / "ex01_CANARY_topic.py").write_text(SLOPE.replace(old, new), encoding="utf-8")
        (folder / "ex02_folds.py").write_text(FOLDS, encoding="utf-8")
        return folder

    return write_pack


@pytest.fixture(scope="session")
def private_pack(write_pack, tmp_path_factory):
    return write_pack(tmp_path_factory.mktemp("packs") / "CANARY_pack")


@pytest.fixture
def make(tmp_path, private_pack, capsys):
    """`make(ids, *options)` runs the command, by default on the private pack, and returns what it printed."""

    def make(ids, *options, out="class", pack=private_pack, status=0):
        roster = tmp_path / "roster.csv"
        roster.write_text("\n".join(["id", *ids]), encoding="utf-8")
        arguments = [roster, "--out", tmp_path / out, *(["--pack", pack] if pack else []), *options]
        found = run(["variants", *map(str, arguments)])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.err if status else printed.out

    return make


@pytest.fixture(scope="session")
def contents():
    """Every file below a folder, by its path from there."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
