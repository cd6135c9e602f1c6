import hashlib
import hmac
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import InputError
from checker.variants.drawing import draw_dataset, within
from checker.variants.ranges import DEFAULT_RANGES, read_ranges
from checker.variants.secret import Secret

DOCS = Path(__file__).parents[3] / "docs/variants.md"


def read(tmp_path, text):
    (path := tmp_path / "ranges.toml").write_bytes(text.encode())
    return read_ranges(path)


def test_a_file_replaces_only_the_ranges_that_it_names(tmp_path):
    ranges = read(
        tmp_path, "\ufeffversion = 1\r\n[grouped]\r\nslope = [1, 2]\r\nn = 99\r\n[wide]\r\nslope = 1"
    )
    assert ranges["grouped"] == DEFAULT_RANGES["grouped"] | {"slope": [1, 2], "n": [99, 99]}
    assert ranges["curvature"] == DEFAULT_RANGES["curvature"]
    assert ranges["wide"] == {"slope": [1, 1]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[groupd]", "Did you mean 'grouped'"),
        ("[grouped]\nslop = 1", "Did you mean 'slope'"),
        ("slope = 1", "below a dataset's heading"),
        ("[grouped]\nslope = 1,5", "not valid TOML"),
        ("[grouped]\nslope = [1,5, 2,5]", "should be a number"),
        ("[grouped]\nslope = '1'", "without quotes"),
        ("[grouped]\nslope = true", "should be a number"),
        ("[grouped]\nslope = nan", "must be a number"),
        ("[grouped]\nslope = [2, 1]", "lower end first"),
        ("[grouped]\nicc = [0.5, 2]", "grouped.icc .* from 0 to 1"),
        ("[grouped]\nn = 99.5", "whole number"),
        ("[grouped]\nn = 10001", "at most 10,000"),
        ("[grouped]\nmissing = 0.1", "complete data"),
        ("version = 2", "newer Heldout"),
    ],
)
def test_bad_ranges(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@settings(derandomize=True, deadline=None)
@given(st.floats(-1000, 1000), st.floats(-1000, 1000), st.floats(0, 1, exclude_max=True))
def test_a_value_is_in_its_range_and_near_its_place(one, other, share):
    low, high = sorted([one, other])
    value = within(low, high, share, whole=False)
    assert low <= value <= high
    assert value == pytest.approx(low + share * (high - low), abs=(high - low) / 199)


def test_whole_numbers_are_equally_likely():
    assert Counter(within(3, 5, step / 300, whole=True) for step in range(300)) == {3: 100, 4: 100, 5: 100}


def test_seeds_are_the_documented_hmac_and_data_never_change():
    key = bytes(range(32))
    draw, content, _ = draw_dataset(Secret(key), "007", "curvature", {"slope": [0.5, 1.5]}, [])
    digest = hmac.new(key, b'["data", "7", "curvature", 0]', hashlib.sha256).hexdigest()
    assert draw.seed == int(digest[:8], 16) // 2
    assert content.startswith(b"x,y,fold\n0.186,0.9223,4\n-0.7335,2.9535,3")
    assert len({Secret(key).seed("grading", number) for number in range(20)}) == 20


def test_the_docs_state_the_defaults_and_their_example_works(make, tmp_path):
    docs = DOCS.read_text(encoding="utf-8")
    for name, ranges in DEFAULT_RANGES.items():
        assert (
            f"| `{name}` | {', '.join(f'`{key}` {low} to {high}' for key, (low, high) in ranges.items())} |"
            in docs
        )
    (path := tmp_path / "ranges.toml").write_text(re.search("```toml\n(.*?)```", docs, re.DOTALL)[1])
    assert "Made 1 verified variant" in make(["s1"], "--ranges", path, pack=None)
