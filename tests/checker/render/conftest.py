import pytest

from checker.report import Check, Choice, Explanation, FailingCase, Finding, FitMap, FitRow, Place, Report

CODE = '''"""The task,

at length.
"""

def spread(data):
    high = data.x.max()

    return high

ANSWER = "a"
'''


@pytest.fixture
def report():
    """A failure with every part filled in."""
    place = Place("work.py", 9, "return high")
    return Report(
        1,
        "Measure a spread",
        "work.py",
        "failed",
        Finding("The first mistake", "Line 9 is off.\n\n" + "A long reason. " * 40, "Try this.", (place,)),
        second=Finding("Another one", "It costs $5$ in all.", "Try that."),
        checks=[Check(f"Rule {number}", number > 0) for number in range(8)],
        case=FailingCase("small", "It is off.", {"data": "x"}, "load_case(1)"),
        choice=Choice("wrong", "Is $R^2$ it?", "a", "Yes.", "No.", {"a": "Yes.", "b": "Never."}),
        explanation=Explanation("written", "Why?", "It costs $x^2$.", rubric=("Says why",)),
        fits=FitMap("small", (FitRow(place, "ppttt."), FitRow(place, "ttbbt."))),
        cells={"work.py": CODE},
        definition=Place("work.py", 6),
    )
