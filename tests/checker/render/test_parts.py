"""The parts of a feedback page that need no browser."""

import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.render.feedback import feedback_page
from checker.render.fit_map import strips
from checker.render.html import environment
from checker.render.listing import MOST_LINES, listings
from checker.report import Finding, Place, Report


def prose(text):
    return environment().filters["inline_prose"](text)


def test_the_listing_is_the_function_with_the_faulty_line_marked(report):
    [listing] = listings(report)
    assert [(line.number, line.is_marked) for line in listing.lines] == [
        (6, False),
        (7, False),
        (8, False),
        (9, True),
    ]


def test_a_huge_file_gives_a_short_listing(report):
    report = dataclasses.replace(report, cells={"other.py": "x = 1\n" * 100_000})
    [listing] = listings(report)
    assert (len(listing.lines), listing.left_out) == (MOST_LINES, 100_000 - MOST_LINES)


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["", "f", "  g", "}"]), min_size=1, max_size=200), st.integers(0, 210))
def test_a_listing_has_the_place_and_only_true_lines(lines, at):
    finding = Finding("", places=(Place("f", at),))
    report = Report(1, "", "f", "failed", finding, cells={"f": "\n".join(lines)})
    shown = [line for listing in listings(report) for line in listing.lines]
    assert all(lines[line.number - 1] == line.text for line in shown)
    if 0 < at <= len(lines) and lines[at - 1]:
        assert [line.number for line in shown if line.is_marked] == [at]


def test_the_map_says_in_words_what_it_draws(report):
    assert [strip.counts for strip in strips(report.fits)] == [
        "3 trained on, 2 predicted",
        "5 trained on, 2 predicted, 2 both",
        "4 predicted, 2 never predicted",
    ]


@pytest.mark.parametrize(
    "text",
    ["$R^2$", r"so $\hat y_i < y_i$.", "($x$)", "$$\n\\frac{a}{b}\n$$", "$a*b*c$", r"so \(1/(1-R_j^2)\)."],
)
def test_latex_becomes_mathml(text):
    assert prose(text).count("<math") == 1
    assert not {"$", "\\"} & set(prose(text))


@pytest.mark.parametrize(
    "text",
    [
        "data$x less data$y",
        "f(a)$b+f(c)$d",
        "`$x$`",
        "$5 or $6",
        "$5-$6",
        r"\$x\$",
        "$5 for `a$`",
        r"`\(x) f(x\)`",
    ],
)
def test_other_dollars_are_text(text):
    assert "<math" not in prose(text)


def test_latex_holds_no_markup():
    assert "<script" not in prose(r"$\text{<script>}$")


def test_only_the_authors_text_is_maths(report):
    page = feedback_page(report, "")
    assert page.count("<math") == 1
    assert "It costs $x^2$." in page
    assert "It costs $5$" in page


def test_a_returned_page_asks_for_nothing(report):
    assert "checkbox" in feedback_page(report, "", "report.html")
    page = feedback_page(report, "", "report.html", returned=True)
    assert all(part in page for part in ["Says why", "Never.", "high = data.x.max()", "Another one"])
    report.explanation = dataclasses.replace(report.explanation, status="unwritten")
    page += feedback_page(report, "", "report.html", returned=True)
    assert not [word for word in ["checkbox", "check again", "model answer"] if word in page]
