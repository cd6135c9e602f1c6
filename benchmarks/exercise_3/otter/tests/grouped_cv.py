OK_FORMAT = True

test = {
    "name": "grouped_cv",
    "points": 4,
    "suites": [
        {
            "type": "doctest",
            "cases": [
                {"code": ">>> import four_tests; four_tests.subjects_stay_together(grouped_cv)"},
                {"code": ">>> import four_tests; four_tests.folds_are_even(grouped_cv)"},
                {"code": ">>> import four_tests; four_tests.predictions_are_held_out(grouped_cv)"},
                {"code": ">>> import four_tests; four_tests.seed_decides_folds(grouped_cv)"},
            ],
        }
    ],
}
