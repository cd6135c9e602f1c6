import contextlib
import dataclasses
import json
import math
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from checker import protocol
from checker.protocol import Opaque

quick = settings(derandomize=True, deadline=None, max_examples=100)
whole = st.integers(-(2**63) + 1, 2**63 - 1)
words = st.text(max_size=5)


def crossed(value):
    return protocol.decode(json.loads(json.dumps(protocol.encode(value), allow_nan=False)))


@quick
@given(
    st.recursive(
        st.none() | st.booleans() | whole | st.floats() | words,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words | whole, inner, max_size=3),
        max_leaves=5,
    )
)
def test_plain_values_cross_unchanged(value):
    assert repr(crossed(value)) == repr(value)


@quick
@given(arrays.arrays(st.sampled_from([bool, np.int32, np.float32, float]), arrays.array_shapes(min_side=0)))
def test_arrays_cross_unchanged(array):
    np.testing.assert_array_equal(crossed(array), array)
    assert crossed(array).shape == array.shape


@quick
@given(st.lists(st.tuples(whole, st.floats(), whole, st.booleans(), words), min_size=1, max_size=5))
def test_tables_cross_with_their_index_and_types(rows):
    table = pd.DataFrame(rows, columns=[None, "x", "n", "flag", "kind"])
    table = table.iloc[:, 1:].set_axis(["x", "n", "flag", "kind"], axis=1).set_axis([r[0] for r in rows])
    pd.testing.assert_frame_equal(crossed(table), table, check_exact=True, check_index_type="equiv")
    pd.testing.assert_series_equal(crossed(table["x"]), table["x"], check_exact=True, check_names=False)


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (namedtuple("Scores", "rmse")(np.float32(0.5)), {"rmse": 0.5}),
        (dataclasses.make_dataclass("Scores", ["rmse"])(Fraction(1, 2)), {"rmse": 0.5}),
        (SimpleNamespace(rmse=Decimal("0.5")), {"rmse": 0.5}),
        ((np.bool_(True), np.array(3), np.str_("a")), [True, 3, "a"]),
        (map(abs, range(-2, 0)), [2, 1]),
        (pd.Categorical(["b", "a"]), ["b", "a"]),
        (pd.array([1, None]), [1, math.nan]),
        ([2**63, -(10**400)], [2.0**63, -math.inf]),
        ({(1, 2): {3}}, {"(1, 2)": Opaque("set")}),
        ([print, 1j], [Opaque("builtin_function_or_method"), Opaque("complex")]),
    ],
)
def test_other_containers_become_plain(value, plain):
    assert repr(crossed(value)) == repr(plain)


def test_a_list_that_holds_itself_is_cut_short():
    nested = []
    nested.append(nested)
    assert crossed(nested) == [[[[[[Opaque("list")]]]]]]


@pytest.mark.parametrize(
    "value",
    [
        range(10**18),
        np.zeros(200_001),
        np.empty((10**6, 0)),
        np.empty((999, 999, 0)),
        [pd.DataFrame()] * 9999,
    ],
    ids=range(5),
)
def test_what_would_take_long_to_read_is_not_sent(value):
    with pytest.raises(protocol.TooLarge):
        protocol.encode(value)


@pytest.mark.parametrize(
    "plain",
    [
        [[]] * 200_001,
        {"type": "array", "shape": [200_000, 200_000, 0], "values": []},
        [{"type": "series", "index": [], "values": []}] * 9999,
        {"type": "table", "index": [], "names": [0] * 9999, "columns": [[]] * 9999},
    ],
    ids=range(4),
)
def test_what_would_take_long_to_read_is_not_read(plain):
    with pytest.raises(protocol.TooLarge):
        protocol.decode(plain)


def look_alikes(inner):
    lists = st.lists(inner, max_size=2)
    kinds = st.sampled_from(["number", "opaque", "record", "array", "series", "table"])
    fields = dict.fromkeys(["index", "names", "values"], lists) | {"text": inner, "name": inner}
    shapes = st.lists(st.integers(-1, 2), max_size=3) | lists
    return lists | st.fixed_dictionaries(
        {"type": kinds, "shape": shapes, "columns": st.lists(lists | inner, max_size=2), **fields}
    )


@quick
@given(st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | words, look_alikes))
def test_any_json_is_refused_or_is_a_value(plain):
    value = None
    with contextlib.suppress(ValueError):
        value = protocol.decode(plain)
    assert isinstance(value, protocol.Opaque) or type(crossed(value)) is type(value)
