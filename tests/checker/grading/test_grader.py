"""One submission at a time: right work earns its points or is held, and feedback gives nothing away."""

import json
import re
import shutil
from types import SimpleNamespace

import pytest

from checker.checking.unseen import deciding_cases, judge_unseen
from checker.grading.grader import Grader, GradingJob, Rules
from checker.languages import DEFAULT_LANGUAGE as PYTHON
from checker.packs.pack import find_pack
from checker.packs.scaffold import add_exercise
from checker.report import Check, Finding, Report
from checker.runner.sandboxes.unconfined import Unconfined

IMPORT = "import numpy as np\n"
FUNCTION = "def assign_folds(n, k, seed):\n    return np.random.default_rng(seed).permutation(n) % k\n"
RIGHT = IMPORT + FUNCTION
WRONG = "def assign_folds(n, k, seed):\n    return [row % k for row in range(n)]\n"
STARTER = PYTHON.starter(find_pack().task(11), find_pack().task(11).load())
OPTIMISM = PYTHON.solution(find_pack().task(5))
CHOICE, WHY = 'ANSWER = "d"\n', 'EXPLANATION = "The fit has seen those rows."\n'


def notebook(*cells, ran=None):
    saved = [
        {
            "cell_type": "markdown" if cell.startswith(">") else "code",
            "source": cell,
            "execution_count": count,
        }
        for cell, count in zip(cells, ran or [None] * len(cells), strict=True)
    ]
    return json.dumps({"nbformat": 4, "cells": saved})


@pytest.fixture
def grade(tmp_path_factory, launcher):
    def grade(files, number=11, pack=None, timeout=20):
        folder = tmp_path_factory.mktemp("sent")
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        grader = Grader(
            Rules(find_pack(pack), {number: 77}, timeout, Unconfined()), tmp_path_factory.mktemp("work")
        )
        grader.launcher = launcher
        sent = SimpleNamespace(
            folder=folder,
            left_behind=(),
            copy_to=lambda to: shutil.copytree(folder, to, dirs_exist_ok=True),
        )
        return grader.grade(GradingJob(sent, number, []))

    return grade


PASSES = {
    "a notebook named .py": {"week4.py": notebook(RIGHT), "utils.py": "x = 1"},
    "%run": {"a.ipynb": notebook("%run setup_code.py", FUNCTION), "setup_code.py": IMPORT},
    "%run of a notebook": {"a.ipynb": notebook("%run ./set.ipynb", FUNCTION), "set.ipynb": notebook(IMPORT)},
    "%%writefile": {"a.ipynb": notebook("%%writefile folds.py\n" + RIGHT)},
    "%%writefile, imported": {
        "a.ipynb": notebook("%%writefile lib.py\n" + IMPORT, "from lib import np", FUNCTION)
    },
    "from Colab": {"a.py": "!pip install -q numpy\n%matplotlib inline\n" + RIGHT},
    "Python 3.12 below": {"a.py": RIGHT + "d = {'k': 5}; print(f'{d['k']}')\n"},
    "await in the same cell": {"a.ipynb": notebook(RIGHT + "await something()")},
    "an open bracket above": {"a.py": "print((1\n" + RIGHT},
    "an open quote above": {"a.py": 'notes = """to do\n' + RIGHT},
    "broken scratch space": {"a.py": RIGHT + 'if __name__ == "__main__":\n    print(1\n    return 2\n'},
    "pasted prose": {"a.py": RIGHT + "Here is my answer, I hope it's right\n"},
    "a slip in an earlier exercise": {
        "exercise_11.py": "from exercise_10 import np\n" + FUNCTION,
        "exercise_10.py": IMPORT + "ANSWER = 'd\n",
    },
    "Quarto": {"a.qmd": "---\ntitle: x\n---\n```{r}\nlibrary(x)\n```\n```{python}\n" + RIGHT + "```\n"},
    "UTF-16": {"a.py": RIGHT.encode("utf-16")},
    "Windows-1252": {"a.py": (RIGHT + "# caf\u00e9").encode("cp1252")},
    "beside a report": {"exercise_11.py": RIGHT, "exercise_11.pdf": "%PDF"},
}
HELD = {
    "a scan beside the starter": {"exercise_11.py": STARTER, "scan.pdf": "%PDF"},
    "a document beside other work": {"exercise_10.py": "x = 1", "week4.pdf": "%PDF"},
    "a text file": {"exercise_11.py": STARTER, "code.txt": RIGHT},
    "a damaged notebook": {"exercise_11.py": STARTER, "work.ipynb": notebook(RIGHT)[:-9]},
    "only a damaged notebook": {"work.ipynb": notebook(RIGHT)[:-9]},
    "in a markdown cell": {"a.ipynb": notebook("> " + RIGHT, "x = 1")},
    "commented out by Colab": {"a.py": "# %%time\n" + re.sub("(?m)^", "# ", RIGHT)},
    "switched off": {"a.qmd": "```{python}\n#| eval: false\n" + RIGHT + "```\n"},
    "above the starter": {"exercise_11.py": RIGHT + STARTER},
    "under the main guard": {"a.py": 'if __name__ == "__main__":\n' + re.sub("(?m)^", "    ", RIGHT)},
    "a deleted cell": {"a.ipynb": notebook(FUNCTION, ran=[7])},
    "%pylab": {"a.ipynb": notebook("%pylab inline", FUNCTION)},
    "an older cell below": {"a.ipynb": notebook(RIGHT, WRONG, ran=[5, 2])},
    "a helper that was not sent": {"a.py": "from my_tools import np\n" + FUNCTION},
    "another file's attempt": {"exercise_11.py": WRONG, "final.py": RIGHT},
    "a document for two exercises": {"exercise_11.py": STARTER, "exercise_10_and_11.pdf": "%PDF"},
    "a document for a range": {"exercise_11.py": STARTER, "ex10-12.pdf": "%PDF"},
    "a document among the data": {"exercise_11.py": STARTER, "data/week4.pdf": "%PDF"},
    "a page beside an untouched notebook": {"exercise_11.ipynb": notebook(STARTER), "exercise_11.html": "x"},
    "a document that no script could make": {"exercise_11.py": WRONG, "exercise_11.pdf": "%PDF"},
    "an import in the scratch space": {"a.py": f'{FUNCTION}if __name__ == "__main__":\n    {IMPORT}'},
    "a helper that is not imported": {"a.py": FUNCTION, "tools.py": "from numpy import ma as np"},
    "a misspelt name": {"exercise_11.py": RIGHT.replace("assign_folds", "assignFolds")},
    "another name": {"exercise_11.py": RIGHT.replace("assign_folds", "deal")},
    "another name, in the only file": {"week4.py": RIGHT.replace("assign_folds", "deal")},
    "another name, beside the starter": {"exercise_11.py": STARTER + RIGHT.replace("assign_folds", "deal")},
    "R's saved workspace": {"exercise_11.py": STARTER, "week4.RData": "x"},
    "a document's parameters": {
        "a.qmd": "---\nparams:\n  k: 5\n---\n```{python}\n" + RIGHT.replace("% k", "% params['k']") + "```\n"
    },
    "R in a .py": {"exercise_11.py": "assign_folds <- function(n, k, seed) {\n  sample(1:n %% k)\n}"},
    "pasted from the console": {"exercise_11.py": re.sub("(?m)^(?=.)", ">>> ", RIGHT)},
    "saved by TextEdit": {"exercise_11.py": "{\\rtf1\\ansi\n" + RIGHT.replace("\n", "\\\n") + "}"},
    "the page that showed it": {"exercise_11.py": "<!DOCTYPE html>\n<b>def</b> assign_folds"},
    "only a link": {"exercise_11.py": "# https://example.org/my-notebook\n"},
    "no-break spaces": {"exercise_11.py": RIGHT.replace("    ", "\xa0" * 4)},
    "indented as a whole": {"exercise_11.py": re.sub("(?m)^", "  ", RIGHT)},
}
FINAL = {
    "the starter": {"exercise_11.py": STARTER},
    "the workspace": {
        "exercise_11.py": STARTER,
        "README.md": "x",
        "feedback/index.html": "x",
        "data/a.csv": "x",
    },
    "another exercise's document": {"exercise_11.py": STARTER, "exercise_10.pdf": "%PDF"},
    "a wrong answer and a plot": {"exercise_11.py": WRONG, "plot.png": "x"},
    "a wrong answer, exported too": {
        "exercise_11.ipynb": notebook(WRONG),
        **dict.fromkeys(["exercise_11.html", "exercise_11.pdf", "exercise_11.log"], "x"),
    },
    "a backup and a named plot": {"exercise_11.py": WRONG, "exercise_11.py~": "x", "ex11_plot.png": "x"},
    "the starter and R's plots": {"exercise_11.py": STARTER, "Rplots.pdf": "%PDF"},
    "a missing import in a script": {"exercise_11.py": FUNCTION},
    "a return at the margin": {"a.py": IMPORT + "def assign_folds(n, k, seed):\n    fold = 1\nreturn fold\n"},
}


@pytest.mark.parametrize("files", PASSES.values(), ids=PASSES)
def test_habits_cost_a_right_function_nothing(grade, files):
    graded = grade(files)
    assert (graded.report["score"], graded.hold) == (1, "")


@pytest.mark.parametrize("files", HELD.values(), ids=HELD)
def test_a_doubt_is_held(grade, files):
    graded = grade(files)
    assert graded.hold
    assert not graded.is_fault


def test_an_endless_loop_is_held_only_outside_the_function(grade):
    assert grade({"a.py": RIGHT + "while True: pass\n"}, timeout=0.3).hold
    assert not grade({"a.py": "def assign_folds(n, k, seed):\n    while True: pass\n"}, timeout=0.3).hold


@pytest.mark.parametrize(
    "line", ["np.NaN", "pd.Series([1, 2]).values[0] = 2", "pd.Series([0, 0]).iloc[0] = 0.5"]
)
def test_code_for_older_libraries_passes_or_is_held(grade, line):
    graded = grade({"a.py": "import pandas as pd\n" + RIGHT.replace("    return", f"    {line}\n    return")})
    assert graded.report["score"] == 1 or graded.hold


def test_two_mistakes_on_unseen_cases_alone_are_not_quoted():
    secret = Finding("A mistake", "It should be 12.3456.")
    verdict = Report(11, "", "", "failed", secret, second=secret, checks=[Check("Even", False, secret.text)])
    passed = Report(11, "", "", "passed", Finding("Right"))
    deciding = deciding_cases(find_pack().task(11), 77)
    report = judge_unseen(deciding, lambda cases, _: verdict if cases is deciding else passed)
    assert report.status == "failed"
    assert "12.3456" not in json.dumps(report.to_json())


@pytest.mark.parametrize("files", FINAL.values(), ids=FINAL)
def test_no_doubt_is_made_up(grade, files):
    graded = grade(files)
    assert graded.report["score"] < 1
    assert graded.hold == ""


@pytest.mark.parametrize(
    "written",
    [
        "ANSWER = \u2018d\u2019\n" + WHY,
        "ANSWER = 'd\n" + WHY,
        "  " + CHOICE + WHY,
        CHOICE + 'EXPLANATION = "See C:\\Users\\s001\\plot.png"\n',
        CHOICE + 'EXPLANATION = """\n' + "because " * 4000 + '\n"""\n',
        CHOICE + 'EXPLANATION = """It is called "optimism""""\n',
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_a_slip_in_the_written_parts_loses_nothing(grade, written):
    report = grade({"exercise_05.py": OPTIMISM + written}, 5).report
    assert (report["score"], report["choice"]["letter"], report["explanation"]["status"]) == (
        1,
        "d",
        "written",
    )


@pytest.mark.parametrize(
    ("files", "is_held"),
    [
        ({"a.py": OPTIMISM + CHOICE, "answers.docx": "x"}, True),
        ({"a.py": OPTIMISM + WHY + "# Answer: d\n"}, True),
        (
            {
                "a.ipynb": notebook(
                    OPTIMISM + CHOICE,
                    "> Flexible curves chase accidents, so fresh students surprise them badly.",
                )
            },
            True,
        ),
        ({"a.py": OPTIMISM, "exercise_05.py": CHOICE + WHY}, False),
        ({"a.py": OPTIMISM}, False),
        ({"a.py": OPTIMISM, "words.py": CHOICE + WHY}, True),
        ({"a.py": OPTIMISM + CHOICE, "words.Rmd": "The fit has seen those rows."}, True),
        ({"a.py": OPTIMISM, "answers.csv": "d"}, True),
        ({"a.ipynb": notebook(OPTIMISM + CHOICE), "a.html": "x", "plot.png": "x"}, False),
        ({"a.ipynb": notebook(OPTIMISM + CHOICE), "a.docx": "x"}, True),
        ({"a.ipynb": PYTHON.starter(find_pack().task(5), find_pack().task(5).load(), notebook=True)}, False),
        ({"a.py": PYTHON.starter(find_pack().task(5), find_pack().task(5).load())}, False),
    ],
)
def test_written_answers_may_be_elsewhere(grade, files, is_held):
    assert bool(grade(files, 5).hold) == is_held


@pytest.mark.parametrize(
    "body",
    [
        "return float(test.iloc[0, :].drop('format').sum())",
        "print(test.to_string()); return 1",
        "raise ValueError(test['final'].sum())",
    ],
)
def test_feedback_never_quotes_the_deciding_cases(grade, tmp_path, body):
    add_exercise(tmp_path / "pack")
    graded = grade(
        {"a.py": f"def holdout_mae(train, test, formula):\n    {body}\n"}, 1, str(tmp_path / "pack")
    )
    said = json.dumps(graded.report) + graded.feedback
    deciding = deciding_cases(find_pack(str(tmp_path / "pack")).task(1), 77)
    [practice, *unseen] = [deciding.exercise.solution.function(**case.arguments) for case in deciding.cases]
    secrets = [f"{value:.4f}" for value in unseen] + [
        str(case.test["final"].sum()) for case in deciding.cases[1:]
    ]
    assert [secret for secret in secrets if secret in said] == []
    assert f"{practice:.4f}" in said or "ValueError" in said


def test_values_from_feedback_never_make_a_pass(grade, tmp_path):
    add_exercise(tmp_path / "pack")
    known = {}
    for _ in range(4):
        code = f"def holdout_mae(train, test, formula):\n    return {known}.get(len(train), len(train))\n"
        graded = grade({"a.py": code}, 1, str(tmp_path / "pack"))
        assert graded.report["status"] == "failed"
        for rows, value in re.findall(r"is (30|150)\.0000, and should be (\d+\.\d+)", graded.feedback):
            known[int(rows)] = float(value)
    assert len(known) == 2
