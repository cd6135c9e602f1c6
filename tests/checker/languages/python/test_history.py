import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.languages.python.history import defines, needed_cells

STEPS = [
    "a = 2",
    "a = b + 1",
    "a += 3",
    "b = a * 2",
    "b = helper()",
    "a, b = b, a",
    "for i in range(3):\n    b = b + i",
    "if a > 4:\n    a = 0",
    "table = {}",
    "table[a] = b",
    "table.update({b: 1})",
    "table = {n: a for n in range(2)}",
    "def helper():\n    return a",
    "def helper(n=b):\n    return n + len(table)",
    "helper = lambda: b",
    "def f():\n    return helper(), a",
    "def f():\n    return [b + key for key in table]",
]
START = ["a = 1", "b = 1", "table = {}", "def helper():\n    return 0", "def f():\n    return a, b, table"]


def result_of(cells):
    names = {}
    for cell in cells:
        exec(cell, names)
    return names["f"]()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(STEPS), max_size=12))
def test_the_needed_cells_give_what_the_whole_history_gives(steps):
    assert result_of(needed_cells(START + steps, "f")) == result_of(START + steps)


def test_abandoned_attempts_are_left_out_and_lines_keep_their_numbers():
    history = [
        "import math\nimport nothing",
        "def f():\n    while True: pass\nf()",
        "ANSWER = 'a'",
        "%time x = 1\n@cached\ndef f():\n    return math.pi\nprint(f())",
        "ANSWER = 'b'",
    ]
    assert needed_cells(history, "f") == [
        "import math",
        "",
        "",
        "\n@cached\ndef f():\n    return math.pi",
        "ANSWER = 'b'",
    ]


def test_calls_into_a_library_are_scratch_work_but_a_change_of_path_is_not():
    history = ["import sys", "sys.path.append('lib')", "import np", "def f(): return np.pi", "np.check(f())"]
    assert needed_cells(history, "f") == [*history[:-1], ""]


def test_an_unreadable_definition_replaces_the_one_before():
    assert needed_cells(["def f(): return 1", "oops(", "def f(:"], "f") == ["", "", "def f(:"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("from mine import f", True), ("f = g", True), ("g = f", False), ("from numpy import *", False)],
)
def test_what_counts_as_defining_the_function(cell, expected):
    assert defines([cell], "f") is expected
