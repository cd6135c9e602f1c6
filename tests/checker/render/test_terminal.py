import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.render import terminal
from checker.render.plain import fitted
from checker.report import Explanation


def test_the_line_follows_its_sentence_and_the_second_mistake_the_first(report):
    text = terminal.as_text(report)
    parts = [
        "Not right yet",
        "Line 9 is off",
        "return high",
        "A long",
        "Try this",
        "second mistake",
        "Try that",
    ]
    assert sorted(parts, key=text.index) == parts


@pytest.mark.parametrize("rows", range(0, 40, 3))
def test_it_keeps_within_the_rows_that_it_is_given(report, rows):
    text = "".join(f"\n{block}\n" for block in terminal.details(report, 80, rows))
    assert text.count("\n") <= rows
    if rows >= 15:
        assert all(part in text for part in ["The first mistake", "Another one", "return high", "Try this"])


def test_advice_on_the_first_mistake_gets_room_before_words_on_the_second(report):
    text = "\n".join(terminal.details(report, 80, 11))
    assert ("Try this" in text, "Another one" in text, "in all" in text) == (True, True, False)


def test_an_explanation_that_says_nothing_is_not_called_missing(report):
    report.explanation = Explanation("unwritten", "Why?", "idk")
    assert "that is not an explanation yet" in terminal.as_text(report)


def test_stars_in_code_are_not_bold():
    assert (
        click.unstyle(fitted("**`x**2` is wrong.** So is `a**b**c`.", 80))
        == "`x**2` is wrong. So is `a**b**c`."
    )


@settings(derandomize=True, max_examples=200)
@given(st.text("ab -\n\x1b\r", max_size=200), st.integers(20, 60))
def test_wrapping_loses_no_letter_and_lets_no_control_through(text, columns):
    wrapped = fitted(text, columns)
    assert list(filter(str.isalpha, wrapped)) == list(filter(str.isalpha, text))
    assert not {"\x1b", "\r"} & set(wrapped)
