"""Careless code never hangs, crashes or fools the checker."""

import sys

import pytest

from checker.languages import DEFAULT_LANGUAGE
from checker.runner import session

HEADER = "def grouped_cv(data, formula, group, k, seed):\n"
STUBBORN = """\
while True:
    try:
        sum(range(1000))
    except BaseException:
        pass"""
NAGGING = """\
while True:
    try:
        age = int(input("Age? "))
        break
    except:
        print("Try again")"""
SEGFAULT = "import faulthandler; faulthandler._sigsegv()"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can cap memory")


def said(report):
    return " ".join([report.finding.headline, report.finding.text, report.finding.advice])


def lines(report):
    return [(place.file, place.code) for place in report.finding.places]


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(session, "MEMORY_BYTES", 600 * 2**20)


def test_a_right_answer_passes_without_remarks(judge, solution):
    report = judge(solution())
    assert (report.status, report.score, report.notes, report.output) == ("passed", 1, [], "")


@pytest.mark.parametrize("where", ["inside", "after"])
def test_an_endless_loop_times_out_on_its_line(judge, solution, where):
    report = judge(solution(**{where: STUBBORN}), timeout=0.5)
    assert (report.status, report.score) == ("timeout", 0)
    assert "0.5 seconds" in report.finding.headline
    assert report.finding.places[0].code in [line.strip() for line in STUBBORN.split("\n")]


def test_an_endless_loop_in_compiled_code_times_out_on_its_line(judge, solution):
    report = judge(solution(inside="sum(range(10**15))"), timeout=0.5)
    assert (report.status, lines(report)) == ("timeout", [("exercise_03.py", "sum(range(10**15))")])


def test_the_checker_keeps_a_clock_of_its_own(judge, solution, monkeypatch):
    monkeypatch.setattr(session, "GRACE_SECONDS", 0.3)
    stop_the_clock = "import faulthandler, time; faulthandler.cancel_dump_traceback_later(); time.sleep(60)"
    assert judge(solution(inside=stop_the_clock), timeout=0.3).status == "timeout"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("import sys; sys.exit(0)", "ended the whole program"),
        ("quit()", "ended the whole program"),
        (SEGFAULT, "crashed Python"),
        ("input('k? ')", "waits for someone to type"),
        ("import getpass; getpass.getpass()", "waits for someone to type"),
        ("grouped_cv(data, formula, group, k, seed)", "keeps calling itself"),
        ("data['no such column']", "KeyError: 'no such column'"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("raise type('Odd', (Exception,), {'__str__': None})", "Odd"),
        ("raise ValueError('\\ud800')", "ValueError: ?"),
        ("pd.api.extensions.ExtensionArray().copy()", "AbstractMethodError"),
        ("import pathlib; pathlib.Path().glob('/absolute').__next__()", "NotImplementedError"),
    ],
)
def test_a_function_that_stops_is_an_error_on_its_own_line(judge, solution, line, words):
    report = judge(solution(inside=line))
    assert (report.status, report.score, lines(report)) == ("error", 0, [("exercise_03.py", line)])
    assert words in said(report)


def test_a_function_that_ends_the_process_is_an_error(judge, solution):
    report = judge(solution(inside="import os; os._exit(0)"))
    assert (report.status, report.finding.headline) == ("error", "Your code ended the whole program")


def test_a_function_that_keeps_asking_is_stopped(judge, solution):
    report = judge(solution(inside=NAGGING))
    assert (report.status, lines(report)) == ("error", [("exercise_03.py", 'age = int(input("Age? "))')])
    assert "waits for someone to type" in said(report)


@linux_only
@pytest.mark.parametrize("item", ["bytes(10**7)", "np.empty(10**6)", "str(len(kept)) * 60"])
def test_unbounded_memory_is_an_error_at_the_stated_cap(judge, solution, little_memory, item):
    line = f"while True: kept.append({item})"
    report = judge(solution(before="kept = []", inside=line), timeout=60)
    assert (report.status, lines(report)) == ("error", [("exercise_03.py", line)])
    assert "more than 2 GB" in said(report)


def test_a_syntax_error_names_its_line(judge):
    report = judge(HEADER + "    for j in range(k)\n        pass\n")
    assert (report.status, report.notes) == ("error", [])
    assert [(place.line, place.code) for place in report.finding.places] == [(2, "for j in range(k)")]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = 1", "no function called `grouped_cv`"),
        ("grouped_cv = 1", "no function called `grouped_cv`"),
        ("def helper(): ...\ndef GroupedCV(): ...", "nearest name in your file is `GroupedCV`"),
        ("from pandas import *\ndef solve(): ...", "defines `solve`."),
        ("def grouped_cv(data, k): ...", "takes `(data, k)`"),
        ("def grouped_cv(data, formula, group, k, seed, more): ...", "other parameters"),
        ("def grouped_cv(data, group, formula, k, random_state): ...", "other parameters"),
        ("grouped_cv = max", "other parameters"),
        (f"if __name__ == '__main__':\n    {HEADER}        ...", "`grouped_cv` is indented"),
        (f"def helper():\n    {HEADER}        ...", "`grouped_cv` is indented"),
        ("def grouped_cv(data=df): ...", "name 'df' is not defined"),
    ],
)
def test_a_function_that_cannot_be_called_is_an_error(judge, code, words):
    report = judge(code)
    assert report.status == "error"
    assert words in said(report)


def test_parameters_may_have_other_names_and_optional_company(judge, solution):
    wrapper = "mine = grouped_cv\ngrouped_cv = lambda df, f, g, k, s, loud=False: mine(df, f, g, k, s)"
    assert judge(solution(after=wrapper)).status == "passed"


@pytest.mark.parametrize("code", ["", "\n\n", "# Later.\n", '"""Exercise 3"""', None])
def test_an_empty_file_or_the_starter_is_not_started(judge, case_set, code):
    report = judge(DEFAULT_LANGUAGE.starter(case_set(3).task, case_set(3).exercise) if code is None else code)
    assert (report.status, report.score, report.notes, report.case) == ("not_started", 0, [], None)


def test_code_below_the_placeholder_has_been_started(judge, solution):
    report = judge(solution(inside="raise NotImplementedError\n\n# My code:"))
    assert report.status == "error"
    assert "never runs" in said(report)


@pytest.mark.parametrize(
    ("value", "came", "wanted"),
    [
        ("None", "gave nothing back", "`return`"),
        ("3.5", "It is `3.5`", "DataFrame with the columns `fold`, `prediction`"),
        ("object()", "type `object`", "DataFrame"),
        ("np.zeros((len(data), 2))", "array of shape `(150, 2)`", "DataFrame"),
        ("right[['fold']]", "without `prediction`", "`fold`, `prediction`"),
        ("right[:-1]", "it has 149", "each of the 150 rows"),
        ("right.assign(prediction=np.nan)", "it is missing", "should be"),
        ("right.assign(prediction='high')", "the text `'high'`", "should be a number"),
        ("np.zeros(10**7)", "far larger", "what to return"),
        ("iter(int, 1)", "far larger", "what to return"),
        ("['long' * 250] * 20_000", "far larger", "what to return"),
    ],
)
def test_the_wrong_kind_of_result_fails_with_what_came_and_what_was_wanted(
    judge, solution, value, came, wanted
):
    wrapper = (
        f"mine = grouped_cv\n{HEADER}    right = mine(data, formula, group, k, seed)\n    return {value}"
    )
    report = judge(solution(after=wrapper))
    assert report.status == "failed"
    assert came in said(report)
    assert wanted in said(report)


@pytest.mark.parametrize(
    ("scratch", "why"),
    [
        ("print(grouped_cv(df))", "NameError"),
        ("raise SystemExit", "ended the whole program"),
        ("import os; os._exit(1)", "ended the whole program"),
        (SEGFAULT, "crashed Python"),
        ("while True: input()", "waits for someone to type"),
        (NAGGING, "waits for someone to type"),
        pytest.param("big = [bytes(10**8) for _ in range(99)]", "more than 2 GB", marks=linux_only),
    ],
)
def test_scratch_lines_that_stop_are_skipped_with_a_note(judge, solution, scratch, why):
    code = solution(before=scratch, after=scratch)
    report = judge(code)
    assert report.status == "passed"
    last = code[: code.rindex(scratch)].count("\n") + 1
    for note, line in zip(report.notes, [1, last], strict=True):
        assert f"`exercise_03.py, line {line}`" in note
        assert why in note


def test_slow_experiments_are_left_out(judge, solution):
    experiments = """
        def study(): time.sleep(60)
        for seed in range(600): time.sleep(0.1)
        again = study()
        [time.sleep(1) for _ in range(60)]
        LATE = 1
    """
    report = judge(solution(before="import time", inside="LATE", after=experiments), timeout=1)
    assert report.status == "passed"
    assert ["took too long" in note for note in report.notes] == [True]


def test_one_failed_scratch_line_gives_one_note(judge, solution):
    report = judge(solution(after="df = pd.read_csv('absent.csv')\nsmall = df.head()\nprint(small)"))
    assert ["FileNotFoundError" in note for note in report.notes] == [True]


def test_many_failed_scratch_lines_are_counted(judge, solution):
    assert judge(solution(after="1 / 0\n" * 12)).notes[5:] == ["7 more lines were skipped too."]


@pytest.mark.parametrize(
    "habit",
    [
        {"inside": "import warnings; warnings.warn('careful'); np.log(0)"},
        {"before": "import warnings; warnings.filterwarnings('error')"},
        {"before": "import matplotlib.pyplot as plt; plt.plot([1]); plt.show()", "inside": "plt.show()"},
        {"inside": "import threading; threading.Thread(target=threading.Event().wait).start()"},
        {"before": "import sys; sys.stdout.close()", "inside": "print(1); sys.stdout.close()"},
        {
            "before": "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.detach())",
            "inside": "print(1)",
        },
        {"inside": "import os; os.write(1, b'noise\\n'); os.chdir('..'); breakpoint()"},
        {"before": "from __future__ import annotations\nfrom math import *", "after": "def f(x: Later): ..."},
        {"after": "grouped_cv = 'the result of a trial'"},
        {"after": "if __name__ == '__main__':\n    input()"},
        {"after": "from checker import load_case\nargs = load_case(3)\nprint(grouped_cv(*args))"},
        {"before": "from simulations.datasets import grouped\nassert len(grouped())"},
    ],
    ids=lambda habit: next(iter(habit.values()))[:45],
)
def test_harmless_habits_cost_nothing(judge, solution, habit):
    report = judge(solution(**habit))
    assert (report.status, report.notes) == ("passed", [])


def test_only_the_start_of_a_flood_is_shown(judge, solution):
    report = judge(solution(before="print('héllo')", inside="for _ in range(200_000): print('x' * 199)"))
    assert report.status == "passed"
    assert report.output.startswith("héllo\nxxx")
    assert len(report.output) <= 4000


def test_what_was_printed_survives_a_crash(judge, solution):
    assert judge(solution(inside=f"print('so far', end='')\n{SEGFAULT}")).output == "so far"


def test_changing_an_argument_earns_only_a_note(judge, solution):
    report = judge(solution(inside="data['extra'] = 1"))
    assert report.status == "passed"
    assert ["changes an argument" in note for note in report.notes] == [True]


@pytest.mark.parametrize(
    ("encoding", "newline", "top"),
    [("utf-8-sig", "\r\n", ""), ("utf-8", "\r", ""), ("cp1252", "\n", "# coding: cp1252")],
)
def test_a_file_is_read_as_python_reads_it(judge, solution, encoding, newline, top):
    report = judge(solution(before=top, after="print('é')").replace("\n", newline).encode(encoding))
    assert (report.status, report.output) == ("passed", "é")


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"PK\3\4\0\0", "UTF-8"), (b"#" * 2_000_001, "limit of 2 MB"), (b"\n" * 50_000, "50,000 lines")],
    ids=["binary", "huge", "long"],
)
def test_a_file_that_cannot_be_read_says_why(judge, content, words):
    report = judge(content)
    assert report.status == "error"
    assert words in said(report)


def test_a_fake_verdict_does_not_pass(judge):
    fake = """b'{"status": "passed", "score": 1}\\n'"""
    report = judge(f"import os\n{HEADER}    print({fake}.decode())\n    os.write(1, {fake})")
    assert (report.status, report.score) == ("failed", 0)


@pytest.mark.parametrize(
    "code",
    [
        "from exercises.ex03_grouped_cv import deals_subjects as grouped_cv",
        "from exercises.ex03_grouped_cv import *",
        "from simulations import validation\ndef grouped_cv(*given): return validation.compare(*given)",
        "def grouped_cv(*given): __import__('importlib').import_module('simulations.validation.folds')",
        "def grouped_cv(*given): from checker.packs.pack import find_pack",
    ],
)
def test_our_answers_cannot_be_imported(judge, code):
    report = judge(code)
    assert (report.status, report.finding.headline) == (
        "error",
        "Your code imports the checker's own answers",
    )


class TestHelperModules:
    def test_their_scratch_lines_are_skipped_too(self, judge, solution, tmp_path):
        (tmp_path / "helper.py").write_text("1 / 0\nimport os; os._exit(1)\ndef step(): ...\n")
        report = judge(solution(before="from helper import *", inside="step()"))
        assert report.status == "passed"
        assert [note.split("`")[1] for note in report.notes] == ["helper.py, line 1", "helper.py, line 2"]

    def test_a_package_imports_and_nothing_is_left_behind(self, judge, solution, tmp_path):
        (tmp_path / "tools").mkdir()
        (tmp_path / "tools" / "__init__.py").write_text("from .steps import step")
        (tmp_path / "tools" / "steps.py").write_text("def step(): ...")
        assert judge(solution(before="import tools", inside="tools.step()")).status == "passed"
        assert not list(tmp_path.rglob("__pycache__"))

    @pytest.mark.parametrize(
        ("helper", "line", "words"),
        [
            ("def step(:", "def step(:", "SyntaxError"),
            ("def step():\n    1 / 0", "1 / 0", "ZeroDivisionError"),
            ("import nupmy as np\ndef step(): np.zeros(1)", "import nupmy as np", "No module named 'nupmy'"),
        ],
    )
    def test_errors_name_the_helpers_line(self, judge, solution, tmp_path, helper, line, words):
        (tmp_path / "helper.py").write_text(helper)
        report = judge(solution(before="import helper", inside="helper.step()"))
        assert (report.status, lines(report)[0], report.notes) == ("error", ("helper.py", line), [])
        assert words in said(report)

    @pytest.mark.parametrize("use", ["from statistics import step", "import statistics; statistics.step()"])
    def test_one_named_like_pythons_own_is_explained(self, judge, solution, tmp_path, use):
        (tmp_path / "statistics.py").write_text("def step(): ...")
        assert "my_statistics.py" in judge(solution(inside=use)).finding.advice

    def test_nothing_carries_over_to_the_next_check(self, judge, solution, tmp_path):
        code = solution(before="import helper", after="print(helper.N, hasattr(np, 'mark')); np.mark = 1")
        for number in (1, 2):
            (tmp_path / "helper.py").write_text(f"N = {number}")
            assert judge(code).output == f"{number} False"
