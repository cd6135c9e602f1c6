"""Measure a spread

Write `spread(data)`: the largest `x` less the smallest.
"""

import pandas as pd

from checker.authoring import Case, Exercise, Number, Option, Single

HINTS = ["Find the largest value.", "Subtract `data.x.min()`."]

exercise = Exercise(returns=Single("spread", Number()))


@exercise.starter
def spread(data):
    """Return the range of x."""


@exercise.reference
def largest_less_smallest(data):
    return data.x.max() - data.x.min()


@exercise.example("heights", lambda: pd.DataFrame({"x": [2.0, 5.0, 9.0]}))
def heights(data):
    return Case("heights", data=data)


@exercise.cases
def cases(seed):
    yield Case("negative", data=pd.DataFrame({"x": [-4.0, 1.0]}))


@exercise.mistake("largest-only")
def largest(data):
    """This is the largest value

    A spread has two ends.

    Take the smallest value away.
    """
    return data.x.max()


exercise.question(
    "What does adding 1 to every value do to the spread?",
    Option("It adds 1.", "Both ends move."),
    Option("Nothing.", "Yes.", right=True),
)


@exercise.explanation("Why?", rubric=["Says that both ends move"])
def model_answer(attempt):
    return "Both ends move together."
