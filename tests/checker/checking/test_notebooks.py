"""A saved notebook is judged by the same rules as a file."""

import ast

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from checker.languages.python.magics import without_magics

STARTER = "def grouped_cv(data, formula, group, k, seed):\n    raise NotImplementedError"
BROKEN = "def grouped_cv(data, formula, group, k, seed):\n    if k\n        pass"


def notebook(*cells):
    """Its first cell is text, so the code starts in cell 2."""
    cells = [new_markdown_cell("# My work\ndef grouped_cv("), *map(new_code_cell, cells)]
    return nbformat.writes(new_notebook(cells=cells)).encode()


@pytest.fixture
def judge_cells(judge):
    return lambda *cells, **options: judge(notebook(*cells), name="work.ipynb", **options)


def test_magics_and_shell_lines_neither_run_nor_stop_it(judge_cells, solution, tmp_path):
    report = judge_cells(
        "%matplotlib inline\n!echo it's > made.txt\npip install pandas",
        "%%bash\necho > made.txt",
        solution(before="%%time", inside="%time n = len(data)\nn"),
        "grouped_cv?\ndisplay('shown')\nANSWER = 'c'",
    )
    assert (report.status, report.notes, report.output) == ("passed", [], "shown")
    assert report.choice.status == "right"
    assert not (tmp_path / "made.txt").exists()


def test_a_broken_cell_is_skipped_with_a_note(judge_cells, solution):
    report = judge_cells("print('ran')\nx = (", solution(), "1 / 0")
    assert (report.status, report.output) == ("passed", "ran")
    assert [note.split("`")[1] for note in report.notes] == ["cell 2, line 2", "cell 4, line 1"]


def test_the_last_definition_wins(judge_cells, solution):
    assert judge_cells(STARTER, BROKEN, solution()).status == "passed"
    assert judge_cells(solution(), STARTER).status == "not_started"


def test_a_broken_last_definition_is_what_needs_mending(judge_cells):
    report = judge_cells(STARTER, BROKEN)
    assert (report.status, str(report.finding.places[0]), report.notes) == ("error", "cell 3, line 2", [])


def test_a_pass_says_when_it_rests_on_an_earlier_definition(judge_cells, solution):
    report = judge_cells(solution(), BROKEN)
    assert report.status == "passed"
    assert "an earlier `grouped_cv`" in report.notes[0]


@pytest.mark.parametrize(("line", "status"), [("1 / 0", "error"), ("sum(range(10**15))", "timeout")])
def test_errors_name_the_cell(judge_cells, line, status):
    helper = f"%load_ext autoreload\ndef step():\n    {line}"
    report = judge_cells(helper, "def grouped_cv(*given):\n    step()", timeout=0.5)
    assert report.status == status
    assert [(str(place), place.code) for place in report.finding.places] == [
        ("cell 2, line 3", line),
        ("cell 3, line 2", "step()"),
    ]


def test_an_import_in_a_broken_cell_is_traced(judge_cells):
    report = judge_cells("x = 1\nimport numpy as np:", "def grouped_cv(*given): np.zeros(1)")
    assert str(report.finding.places[0]) == "cell 2, line 2"


def test_a_notebook_renamed_as_a_script_is_still_a_notebook(judge, solution):
    assert judge(notebook(solution()), name="work.py").status == "passed"


@pytest.mark.parametrize("content", [b"", notebook(), notebook("", "# Later")], ids=range(3))
def test_an_empty_notebook_is_not_started(judge, content):
    assert judge(content, name="work.ipynb").status == "not_started"


@pytest.mark.parametrize(
    "content",
    [b"x = 1", b"[]", notebook("x")[:-20], b'{"nbformat": 4, "cells": [{"cell_type": "code", "source": 1}]}'],
    ids=range(4),
)
def test_a_damaged_notebook_says_so(judge, content):
    report = judge(content, name="work.ipynb")
    assert report.status == "error"
    assert "not a readable notebook" in report.finding.text


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("if x:\n    !ls\ny = 1", "if x:\n    pass\ny = 1"),
        ("files = !ls\r\n?len", "pass\npass"),
        ("!pip install a \\\n  b\nx = 1", "pass\n\nx = 1"),
        ("a, b = %time f(1,\n  2)", "a, b = f(1,\n  2)"),
        ("\n  x = 1\n  if x:\n      y = 2", "\nx = 1\nif x:\n    y = 2"),
        ("  # A note.\nif x:\n  y = 2", "  # A note.\nif x:\n  y = 2"),
        ("%%writefile a.py\nx = 1", ""),
    ],
)
def test_magics_become_python_on_the_same_lines(cell, python):
    assert without_magics(cell) == python


LOOKALIKES = [
    "x = (7\n% 2)",
    "x = [1\n!= 2]",
    "x = 7 \\\n% 2",
    "x = '''\n!ls\n%time\n'''",
    'x = "(" # it\'s (',
    'x = """\\"""\n?"""',
    "x = y % 2; x %= 2; x != 2",
    "ls = 1; cd = 2",
    "ls if x else cd",
    "pip (1)",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*LOOKALIKES, "!echo it's (", "%pwd"]), max_size=6))
def test_only_magics_are_touched(statements):
    expected = "\n".join(statement if statement in LOOKALIKES else "pass" for statement in statements)
    ast.parse(expected)
    assert without_magics("\n".join(statements)) == expected
