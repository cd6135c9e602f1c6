"""Fit a slope

Write `slope(data, x, y)`, with a "record" of its slope and spread. A path: C:\\new.
"""

from checker.authoring import *
from checker.variants import recorded

HINTS = ['Try np.polyfit.']

exercise = Exercise(returns=Record(**{'slope': Number(absolute=0.0002, relative=1e-05), 'spread': Number(absolute=0.0002, relative=1e-05)}))


@exercise.starter
def slope(data, x, y):
    """Return the slope of y on x, and the SD of y."""


recorded.judge_by_recording(exercise, recorded.Recording(__file__), conventions=2)

exercise.question('Which way?', *[Option(text, '') for text in ['Down', 'Up']])


@exercise.explanation('Why?', rubric=[])
def unpublished(attempt):
    return ''
