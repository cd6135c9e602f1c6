from functools import cache

import check50
import check50.py

# Imported before check50 forks, so that its processes need not each do it.
import statsmodels.formula.api  # noqa: F401

four_tests = check50.internal.import_file("four_tests", check50.internal.check_dir / "four_tests.py")


@cache
def solution():
    return check50.py.import_("exercise_03.py").grouped_cv


def run(test):
    try:
        test(solution())
    except AssertionError as error:
        raise check50.Failure(str(error)) from None


@check50.check()
def together():
    """each subject stays in one fold"""
    run(four_tests.subjects_stay_together)


@check50.check()
def even():
    """there are k even folds"""
    run(four_tests.folds_are_even)


@check50.check()
def held_out():
    """the predictions are held out"""
    run(four_tests.predictions_are_held_out)


@check50.check()
def seeded():
    """the seed decides the folds"""
    run(four_tests.seed_decides_folds)
