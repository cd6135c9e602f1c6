import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.languages.chunks import read_chunks
from checker.languages.python.statements import pieces_of


def lines_run(text):
    return {
        number: line for number, line in enumerate(read_chunks(text)[0].get("r", "").split("\n"), 1) if line
    }


@pytest.mark.parametrize(
    ("text", "run"),
    [
        ("Text `r a`\n```{r}\nb\n```\nmore", {3: "b"}),
        ("1. Step\n\n    ```{r name, echo=FALSE}\n    a\n      b\n    ```", {4: "a", 5: "  b"}),
        ("> ```{r}\n> a\n> ```", {2: "a"}),
        ("```{r, eval=FALSE}\na\n```\n```{r x, eval = F}\nb\n```\n```{R}\nc\n```", {8: "c"}),
        ("```{r}\n#| eval: false\na\n```\n```r\nb\n```\n```{bash}\nc\n```", {}),
        ("---\nexecute:\n  eval: false\n---\n```{r}\na\n```\n```{r, eval=TRUE}\nb\n```", {9: "b"}),
        ("```{r}\nopts_chunk$set(eval = FALSE)\n```\n```{r}\na\n```", {2: "opts_chunk$set(eval = FALSE)"}),
        ("```{r}\na\n```{r}\nb", {2: "a", 4: "b"}),
    ],
)
def test_chunks_that_run_keep_their_lines(text, run):
    assert lines_run(text) == run


FUNCTION = 'def f(x):\n    """Doc\nstring."""\n    return x\n'
SCRAPS = st.lists(
    st.sampled_from([*"\"'()[]:=#\u201c", '"""', "x", "if x", "ANSWER = ", "\nx", "\\U"]), max_size=8
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(SCRAPS, SCRAPS)
def test_no_slip_below_a_function_or_in_a_written_answer_above_costs_it(above, below):
    answer = "ANSWER = " + "".join(above).replace('"', "").replace("'", "")
    text = f"{answer}\n{FUNCTION}x{''.join(below)}\n"
    pieces = pieces_of(text)
    assert "".join(piece.text for piece in pieces) == text
    assert "f" in [getattr(node, "name", "") for piece in pieces for node in piece.nodes or []]
