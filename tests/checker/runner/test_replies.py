"""Nothing that a worker says can make the checker itself go wrong."""

import contextlib
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from checker import authoring, protocol
from checker.authoring import ByName, Case, Flag, Label, Name, Number
from checker.authoring.words import Misfit
from checker.checking.submission import check_file
from checker.languages import LANGUAGES
from checker.languages.documents import Document, Source
from checker.runner import replies
from checker.runner.starting import Worker

quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
SOURCE = Source(Path("café.py").absolute(), LANGUAGES["python"], {"café.py": "first\nsecond"}, Document([]))
FUNCTION = {"parameters": ["data"], "fits": True, "place": ["work.py", 1, ""]}
LOADED = {"skipped": [], "empty": False, "functions": [], "function": FUNCTION}


class Recording:
    """Stands in for a launcher and its worker, which says the given things whatever it is asked."""

    def __init__(self, messages):
        lines = [{"ready": True}, {"prepared": True}, *messages]
        lines = [line if type(line) is bytes else json.dumps(line).encode() for line in lines]
        self.said = b"\n".join(b"\x1e" * line.startswith(b"{") + line for line in lines)

    def worker(self, source, confinement):
        return contextlib.nullcontext(Worker(self.pid, io.BytesIO(), io.BytesIO(self.said), supervised=True))


@pytest.fixture(scope="module")
def hear(case_set, tmp_path_factory):
    path = tmp_path_factory.mktemp("replies") / "work.py"
    path.write_text("def grouped_cv(data):\n    raise NotImplementedError\n")

    def hear(*messages):
        report = check_file(path, case_set(3), Recording(messages), timeout=600)
        assert report.status not in ("checker_fault", "passed"), report.finding.text
        assert len(json.dumps(report.to_json(), ensure_ascii=False).encode()) < 100_000
        return report

    # A process for the watchdog to watch.
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as idle:
        Recording.pid = idle.pid
        yield hear
        idle.kill()


names = st.sampled_from(
    ["a", "b", "model", "fold", "prediction", "grouped_cv", "*", "work.py", "", "\0", "`"]
)
extremes = st.sampled_from([0.5, 1e308, -1e308, np.nan, np.inf, 2**63 - 1, -1, 0, 1, 2, 7, "x" * 999])
singles = st.none() | st.booleans() | extremes | names
junk = singles | st.lists(singles, max_size=3) | st.dictionaries(names, singles, max_size=1)


def record(**fields):
    """Mostly well formed, so that the code behind the first test is reached."""
    right = st.fixed_dictionaries(fields)
    return st.one_of(right, st.builds(lambda a, b, c: a | {b: c}, right, st.sampled_from(list(fields)), junk))


places = st.tuples(names | st.just("/" + "a/" * 999), st.sampled_from([0, 1, 2, 99]), names)
kinds = ["NameError", "SyntaxError", "NotImplementedError", "OffLimits", "TooLarge", "timeout", "exit", ""]
texts = names | st.sampled_from(["name 'a' is not defined", "cannot import name 'a' from 'os'", "\ud800"])
errors = record(kind=st.sampled_from(kinds), message=texts, places=st.lists(places, max_size=2))
loaded = record(
    skipped=st.lists(record(place=places, binds=st.lists(names, max_size=2), error=errors), max_size=2),
    empty=st.booleans(),
    functions=st.lists(names, max_size=2),
    function=st.none() | record(parameters=st.lists(names, max_size=2), fits=st.booleans(), place=places),
)
messages = st.one_of(
    st.binary(max_size=20),
    st.sampled_from([b"{", b"{}", b'{"a":' * 9999, b"Timeout (1)!", b'  File "work.py", line 2 in f']),
    st.just({"loaded": LOADED}),
    record(loaded=loaded),
    record(returned=record(error=errors) | record(value=junk, changed=st.booleans())),
    *(record(**{key: value}) for key, value in [("stopped", errors), ("warning", errors)]),
    *(record(**{key: value}) for key, value in [("output", texts), ("running", places)]),
)


@quick
@given(st.lists(messages, max_size=3), loaded, st.lists(messages, max_size=4))
def test_any_conversation_ends_in_a_verdict(hear, before, summary, after):
    hear(*before, {"loaded": summary}, *after)
    hear({"loaded": LOADED}, *after)


def cells(values):
    return np.fromiter(values, dtype=object, count=len(values))


def containers(inner):
    pairs = st.lists(st.tuples(singles, inner), max_size=3)
    rows = st.lists(st.tuples(singles, inner, inner), max_size=3)
    return st.one_of(
        st.lists(inner, max_size=3),
        st.dictionaries(names, inner, max_size=3),
        st.fixed_dictionaries({"a": inner, "b": inner}, optional={"model": inner}),
        st.builds(np.ones, st.lists(st.integers(0, 3), max_size=3)),
        st.lists(inner, max_size=3).map(cells),
        pairs.map(lambda pairs: pd.Series(cells([p[1] for p in pairs]), [p[0] for p in pairs], dtype=object)),
        st.builds(table, rows, st.just(("a", "b")) | st.tuples(names, singles)),
    )


def table(rows, names):
    columns = {at: cells([row[at] for row in rows]) for at in (1, 2)}
    return pd.DataFrame(columns, [row[0] for row in rows], dtype=object).set_axis(names, axis=1)


values = st.recursive(singles | st.just(print), containers, max_leaves=8)
CASE = Case("two rows", data=pd.DataFrame({"y": [1.0, 2.0]}, index=[7, 1]), models=["a", "b"])
SHAPES = [
    *(
        shape("a", kind())
        for shape in (authoring.Single, authoring.Values, authoring.PerRow)
        for kind in (Number, Name, Flag, Label)
    ),
    authoring.Record(a=Number(), b=ByName(Number(), "models")),
    authoring.Table("models", a=Number(), b=Flag()),
    authoring.PerRowTable(a=Label(), b=Number()),
    authoring.PerRowForEach("models"),
    authoring.Frames("a", "b"),
]


@quick
@given(values)
def test_every_shape_reads_any_value_or_says_why_not(value):
    value = protocol.decode(protocol.encode(value))
    for shape in SHAPES:
        try:
            outcome = shape.read(value, CASE).keys() == shape.fields(CASE).keys()
        except Misfit as misfit:
            outcome = len(str(misfit)) < 2000
        assert outcome


cycles = st.lists(singles, min_size=1, max_size=5) | st.lists(extremes.filter(np.isreal), min_size=1)


@quick
@given(cycles, cycles, values)
def test_any_answer_to_exercise_3_gets_a_verdict(hear, case_set, folds, predictions, value):
    def returned(value):
        return {"returned": {"value": protocol.encode(value), "changed": False}}

    def answer(case):
        repeated = [(column * len(case.data))[: len(case.data)] for column in (folds, predictions)]
        return returned(dict(zip(["fold", "prediction"], repeated, strict=True)))

    answers = [answer(case) for case in case_set(3).cases]
    hear({"loaded": LOADED}, *answers, *[answers[-1]] * 2, *answers, returned(value))
    hear({"loaded": LOADED}, *[returned(value)] * 9)


STACK = 'Current thread 0x01 (most recent call first):\n  File "caf\\xe9.py", line 2 in f\n'


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Fatal Python error: Segmentation fault", "crash"),
        ("Windows fatal exception: access violation", "crash"),
        ("Windows fatal exception: stack overflow", "crash"),
        ("Windows fatal exception: code 0x8001010d", "exit"),
        ("Windows fatal exception: code 0x8001010d\nTimeout (0:00:10)!", "timeout"),
        ('Timeout (0:00:10)!\nThread 0x02:\n  File "caf\\xe9.py", line 1 in other', "timeout"),
    ],
)
def test_last_words_on_each_platform(heading, kind):
    failure = replies.read_last_words(f"{heading}\n\n{STACK}", SOURCE, None)
    assert (failure.kind, [place.code for place in failure.places]) == (kind, ["second"])
