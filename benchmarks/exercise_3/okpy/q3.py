test = {
    "name": "grouped_cv",
    "points": 4,
    "suites": [
        {
            "type": "doctest",
            "setup": ">>> import four_tests\n>>> from exercise_03 import grouped_cv",
            "cases": [
                {"code": ">>> four_tests.subjects_stay_together(grouped_cv)"},
                {"code": ">>> four_tests.folds_are_even(grouped_cv)"},
                {"code": ">>> four_tests.predictions_are_held_out(grouped_cv)"},
                {"code": ">>> four_tests.seed_decides_folds(grouped_cv)"},
            ],
        }
    ],
}
