"""Definitions and written answers, read without R."""

import random

import pytest

from checker.languages.r.reading import assigned, definitions

AFTER = '\n\n# Scratch space ----\nlater <- function(x) {\n  print("it\'s")\n}\nANSWER <- "b"\n'


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ('<- "plain" # A comment.', "plain"),
        ("= 'single'", "single"),
        ('<- r"(\nIt said "no" (twice): \\sigma\n)"', 'It said "no" (twice): \\sigma'),
        ('<- "a \\"b\\" \\beta\\nc"', 'a "b" \\beta\nc'),
        ('<- "It said "no", and\nit\'s so\n"', 'It said "no", and\nit\'s so'),
        ("<- 'it's so'", "it's so"),
        ('<- "never\nclosed', "never\nclosed"),
        ('<- r"(never\nclosed', "never\nclosed"),
        ('<- r"(the bracket is gone\n"', "the bracket is gone"),
        ('<- """\nthree quotes\n"""', "three quotes"),
        ("<- \u201ccurly\u201d", "curly"),
        ('<-\n  "below"', "below"),
        ('<- paste("two",\n  "parts")', "two parts"),
        ("<- no quotes at all", "no quotes at all"),
        ("<- it's not quoted", "it's not quoted"),
        ('<- "I set\nANSWER <- a\nat first"', "I set\nANSWER <- a\nat first"),
    ],
)
def test_a_slip_in_the_quoting_loses_nothing(typed, meant):
    code = f"EXPLANATION {typed}{AFTER}"
    assert [(one.name, one.text.strip()) for one in assigned(code)] == [
        ("EXPLANATION", meant),
        ("ANSWER", "b"),
    ]
    assert [one.name for one in definitions(code)] == ["later"]


def test_definitions_are_told_apart():
    code = """\
# old <- function(x) 1
starter <- function(a, b = c(1, 2)) {
  stop("Put your code in place of this line.")
}
outer = function(x)
{
  inner <- \\(y) y
  sapply(x,
    FUN = function(z) z)
broken <- function(x) x +
  1
alias <- broken
"""
    found = [(one.name, one.line, one.is_starter, one.is_nested, one.is_alias) for one in definitions(code)]
    assert found == [
        ("starter", 2, True, False, False),
        ("outer", 5, False, False, False),
        ("inner", 7, False, True, False),
        ("broken", 10, False, False, False),
        ("alias", 12, False, False, True),
    ]


def test_copies_are_equal_whatever_their_layout():
    one, other, changed = (
        definitions(code)[0].code
        for code in ("f <- function(x) {\n  x + 1 # Why.\n}", "f=function(x){x+1}", "f <- function(x) {x+2}")
    )
    assert one == other != changed


def test_any_text_can_be_read():
    rng = random.Random(1)
    pieces = [*"\"'`(){}[]\n\n#\\;= ", "<-", "->", "ANSWER", "f", "function", 'r"(', "%", "\u201c"]
    for _ in range(500):
        code = "".join(rng.choices(pieces, k=30))
        assert all(1 <= one.line <= code.count("\n") + 1 for one in [*assigned(code), *definitions(code)])
