"""Every container that the contract allows reads the same, and others get a message."""

from collections import namedtuple
from dataclasses import make_dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker import protocol
from checker.authoring import Case, Flag, Frames, Label, Number, PerRow, PerRowTable, Record, Table
from checker.authoring.words import Misfit

CASE = Case(
    "three rows", data=pd.DataFrame({"x": [1.0, 2.0, 3.0]}, index=[7, 2, 40]), models={"p": "", "q": ""}
)
RECORD = {"a": 1.5, "b": True}
TABLE = pd.DataFrame({"a": [1.0, 2.0], "b": [3.0, 4.0]}, index=["p", "q"])
NAMED = TABLE.rename_axis("model").reset_index()


def read(shape, value):
    return shape.read(protocol.decode(protocol.encode(value)), CASE)


@pytest.mark.parametrize(
    "value",
    [
        RECORD | {"fit": object()},
        {"a": np.float32(1.5), "b": np.True_},
        pd.Series(RECORD),
        pd.Series({"a": 1.5, "b": 1.0}),
        pd.DataFrame([RECORD]),
        namedtuple("Result", "b a")(**RECORD),
        make_dataclass("Result", ["a", "b"])(**RECORD),
    ],
)
def test_records(value):
    assert read(Record(a=Number(), b=Flag()), value) == RECORD


@pytest.mark.parametrize(
    "value",
    [
        TABLE,
        TABLE.T,
        TABLE.iloc[::-1, ::-1].assign(note="text"),
        NAMED,
        NAMED.T,
        TABLE.to_dict("index"),
        NAMED.to_dict("records"),
        NAMED.to_dict("list"),
        list(NAMED.itertuples()),
        dict(TABLE.iterrows()),
    ],
)
def test_tables(value):
    assert read(Table("models", a=Number(), b=Number()), value) == TABLE.to_dict()


@pytest.mark.parametrize(
    "value",
    [
        [1, 2, 3],
        np.array([[1.0], [2.0], [3.0]]),
        pd.Series([1, 2, 3]),
        pd.Series([3, 1, 2], index=[40, 7, 2]),
        pd.DataFrame({"any name": [2, 3, 1]}, index=[2, 40, 7]),
        [np.array([1.0]), np.array([2.0]), np.array([3.0])],
    ],
)
def test_rows_go_by_label_if_they_have_the_labels_and_else_by_position(value):
    assert read(PerRow("y", Number()), value)["y"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("shape", "value", "said"),
    [
        (Record(a=Number(), c=Number()), RECORD, "without `c`"),
        (Record(a=Number()), (1.5, 2), "a list or tuple of 2 items"),
        (Record(a=Number()), {"a": "1.5"}, "should be a number, but it is the text"),
        (Record(b=Number()), RECORD, "should be a number, but it is `True`"),
        (Table("models", a=Number()), TABLE.reset_index(drop=True), "one row for each of `p`, `q`"),
        (Table("models", a=Number()), pd.concat([TABLE, TABLE]), "one row for each"),
        (PerRow("y", Number()), [1, 2], "each of the 3 rows of `data`, but it has 2"),
        (PerRow("y", Number()), np.ones((3, 2)), "an array of shape `(3, 2)`"),
        (PerRowTable(fold=Label()), {"fold": [0, np.nan, 1]}, "should be a label"),
        (Frames("train", "test"), (TABLE, [1, 2]), "`test` should be a DataFrame"),
    ],
)
def test_a_misfit_says_what_came_and_what_was_wanted(shape, value, said):
    with pytest.raises(Misfit) as raised:
        read(shape, value)
    assert said in str(raised.value)


@settings(derandomize=True)
@given(st.floats(-100, 100), st.floats(-100, 100))
def test_rounding_is_forgiven_and_a_real_difference_is_not(a, b):
    assert Number().same(round(a, 4) - round(b, 4), a - b)
    assert not Number().same(a + 0.002, a)
    assert not Number().same(np.nan, a)
