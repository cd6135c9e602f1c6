import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulations.errors import StatisticsError
from simulations.stream import RStream

HERE = Path(__file__).parent
STREAMS = json.loads((HERE / "r-streams.json").read_bytes())["streams"]
R = json.loads((HERE / "r-answers.json").read_bytes())


@pytest.mark.parametrize("r", STREAMS, ids=lambda r: r["seed"])
def test_draws_are_those_of_r(r):
    stream = RStream(r["seed"])
    assert stream.runif(5) == pytest.approx(r["runif_5"], abs=1e-14)
    assert stream.rnorm(5) == pytest.approx(r["rnorm_5"], abs=1e-13)
    assert stream.sample(10).tolist() == r["sample_10"]
    assert stream.sample(200, 8).tolist() == r["sample_200_take_8"]
    assert stream.sample(3, 8, replace=True).tolist() == r["sample_3_take_8_replace"]
    assert stream.sample(100_000, 4).tolist() == r["sample_100000_take_4"]
    assert stream.runif(1) == pytest.approx(r["runif_1"], abs=1e-14)


@pytest.mark.parametrize("seed", [0, -7, 2**31 - 1])
def test_stays_in_step_with_r_where_its_method_changes(seed):
    s = RStream(seed)
    draws = [s.sample(1), s.sample(2), s.sample(65536, 3), s.sample(65537, 3), s.sample(32768, 2)]
    draws += [s.sample(32769, 2), s.sample(70000)[-3:], s.sample(20_000_000, 3), s.sample(2**31 - 1, 3)]
    draws += [s.sample(5, 1), s.sample(1, 2, True), s.sample(3 * 10**9, 2, True), s.runif(2, 3, 3)]
    draws += [s.rnorm(2, 5, 0), s.rnorm(1000, 1, 2)[-2:], s.runif(1, -1, 4)]
    assert np.concatenate(draws) == pytest.approx(R[f"seed {seed}"], rel=1e-13)


def test_large_seeds_wrap_round_to_negative_ones():
    assert RStream(2**32 - 7).runif(3).tolist() == RStream(-7).runif(3).tolist()


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(0, 2**32 - 1), st.lists(st.text("abc", min_size=1), max_size=40))
def test_a_shuffle_keeps_every_value(seed, values):
    assert sorted(RStream(seed).sample(values)) == sorted(values)


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: RStream(2**32), "seed"),
        (lambda: RStream(1.5), "seed"),
        (lambda: RStream(1).sample(3, 4), "4 of 3"),
        (lambda: RStream(1).sample([], 1, replace=True), "1 of 0"),
        (lambda: RStream(1).rnorm(1, sd=-1), "sd"),
        (lambda: RStream(1).runif(1, 2, 1), "min"),
    ],
)
def test_impossible_draws_are_refused(draw, cause):
    with pytest.raises(StatisticsError, match=cause):
        draw()


def test_what_students_may_import_brings_no_answers_and_nothing_slow():
    program = """
import sys
from simulations.datasets import studyhabits
data = studyhabits()
print(sorted({name.split(".")[1] for name in sys.modules if name.startswith("simulations.")}))
from simulations.formulas import design
design("final ~ study * format", data)
print({"statsmodels", "scipy.stats"} & sys.modules.keys())
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert output.stdout.splitlines() == ["['datasets', 'errors', 'stream']", "set()"]
