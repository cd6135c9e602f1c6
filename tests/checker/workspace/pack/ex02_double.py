"""Double a number

Write `double(x)`.
"""

from checker.authoring import Case, Exercise, Number, Single

exercise = Exercise(returns=Single("double", Number()))


@exercise.starter
def double(x):
    """Return twice x."""


@exercise.reference
def twice(x):
    return 2 * x


@exercise.cases
def cases(seed):
    yield Case("three", x=3)
    yield Case("five", x=5)
