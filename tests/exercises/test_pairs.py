"""Each mistake, and each two, as an independent solution makes them: what is named, and what it earns."""

import importlib.util
import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from checker import protocol
from checker.judge.examination import Examination
from checker.judge.scoring import score

spec = importlib.util.spec_from_file_location("slips", Path(__file__).with_name("slips.py"))
slips = importlib.util.module_from_spec(spec)
spec.loader.exec_module(slips)

ONE_NAME_FOR_BOTH = {("estimates-on-all", "selects-on-all"): "same-rows"}


def examine(case_set, function):
    exercise = case_set.exercise

    def respond(case):
        value = function(*case.copies(exercise.parameters))
        return exercise.returns.read(protocol.decode(protocol.encode(value)), case)

    return Examination(exercise, case_set.cases, respond).run()


def making(case_set, *ids):
    return examine(case_set, lambda *given: getattr(slips, case_set.exercise.function)(*given, set(ids)))


def ids_of(case_set):
    return list(dict.fromkeys(mistake.misconception.id for mistake in case_set.exercise.mistakes))


def values(marks):
    return repr([attempt.answer for attempt in marks.attempts])


@pytest.mark.parametrize("number", range(1, 21))
def test_one_mistake_is_named_and_earns_its_due(case_set, number):
    cases = case_set(number)
    assert making(cases).passed
    for name in ids_of(cases):
        marks = making(cases, name)
        assert marks.mistake_ids == [name]
        assert score(cases.exercise, marks) == (0.3 if marks.misconceptions[0].deep else 0.5)


def test_two_mistakes_are_mostly_both_named_and_never_falsely(case_set):
    both_named = []
    for cases in map(case_set, range(1, 21)):
        alone = {values(making(cases, name)) for name in ids_of(cases)}
        for pair in itertools.combinations(ids_of(cases), 2):
            marks = making(cases, *pair)
            assert set(marks.mistake_ids) <= {*pair, ONE_NAME_FOR_BOTH.get(pair)}, pair
            if values(marks) not in alone:  # Otherwise one leaves no trace of the other.
                both_named.append(len(marks.mistake_ids) == 2)
    assert len(both_named) > 150
    assert np.mean(both_named) > 0.9


@pytest.mark.parametrize(
    ("number", "junk"),
    [
        (11, lambda n, k, seed: list(range(n))),
        (11, lambda n, k, seed: [i % 2 for i in range(n)]),
        (11, lambda n, k, seed: np.random.default_rng(seed).integers(100, size=n)),
        (11, lambda n, k, seed: np.random.default_rng(seed).random(n)),
        (10, lambda data, share, seed: (data, data)),
        (10, lambda data, share, seed: (data, data[:0])),
        (10, lambda data, share, seed: (data[::2], data[1::2])),
        (10, lambda data, share, seed: (data.head(), data.tail())),
        (
            10,
            lambda data, share, seed: (
                data.sample(4, random_state=seed),
                data.sample(4, random_state=seed + 1),
            ),
        ),
        (
            3,
            lambda data, *_: pd.DataFrame(
                {"fold": range(len(data)), "prediction": np.arange(len(data)) * 1.5}
            ),
        ),
        (3, lambda data, _, group, k, seed: {"fold": data[group], "prediction": np.ones(len(data))}),
        (7, lambda data, formulas, fold: max(formulas, key=lambda name: len(formulas[name]))),
        (9, lambda data, *_: {"r2_gain": 1 / len(data), "cv_change": -0.1, "keep": True}),
    ],
)
def test_junk_earns_next_to_nothing(case_set, number, junk):
    assert score(case_set(number).exercise, examine(case_set(number), junk)) <= 0.15
