"""The tutor's trees, against each language's own parser."""

import ast
import random
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from checker.languages import LANGUAGES
from checker.tutor.code import Code
from checker.tutor.editor import Editor
from checker.tutor.edits import expression_edits
from checker.tutor.slips import SLIPS
from checker.tutor.statement_edits import statement_edits
from checker.tutor.trace import Trace

ROOT = Path(__file__).parents[3]
CORPUS = ROOT / "tests" / "corpus"
PYTHON, R = LANGUAGES["python"].syntax, LANGUAGES["r"].syntax
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")


def answers(syntax, pattern, case_set):
    for path in sorted(CORPUS.glob(pattern)):
        function = case_set(int(path.parent.name)).exercise.function
        yield Code.of(function, {path.name: path.read_text(encoding="utf-8")}, syntax)


def r_says(script, text, tmp_path):
    (tmp_path / "code.R").write_text(text, encoding="utf-8")
    done = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    return done.stdout.split()


def test_watched_python_is_python_on_the_same_lines(case_set):
    for code in answers(PYTHON, "*/right*.py", case_set):
        compile(code.watched_text, "watched", "exec")
        assert code.watched_text.count("\n") == code.text.count("\n")


@needs_r
def test_watched_r_is_r(case_set, tmp_path):
    codes = list(answers(R, "*/right*.R", case_set))
    text = "\n".join(code.watched_text for code in codes)
    count = sum(len(code.root.children) for code in codes)
    assert r_says("cat(length(parse('code.R')))", text, tmp_path) == [str(count)]


@needs_r
def test_operators_bind_as_in_r(tmp_path):
    chance = random.Random(1)
    signs = ["+", "-", "*", "/", "^", ":", "%%", "&", "|", "~", "<-", "%in%"]

    def operand():
        return chance.choice(["", "", "-", "!"]) + chance.choice(
            ["a", "f(a, b = 2)", "a[1, ]", "a[[b[1]]]$c", "2L"]
        )

    def in_prefix(text, node):
        if node.kind not in ("binary", "unary", "assign"):
            return text[node.start : node.end]
        return f"`{node.name}`({', '.join(in_prefix(text, child) for child in node.children)})"

    texts = [
        operand() + "".join(f" {chance.choice(signs)} {operand()}" for _ in range(3)) for _ in range(200)
    ]
    pairs = "\n".join(f"{text}\n{in_prefix(text, R.parse(text).children[0])}" for text in texts)
    script = "e <- parse('code.R'); for (i in seq(1, length(e), 2)) cat(identical(e[[i]], e[[i + 1]]), '')"
    assert r_says(script, pairs, tmp_path) == ["TRUE"] * len(texts)


@pytest.mark.parametrize("text", ["f <- function(x) {", "a +", "x[[1]", "if (a) else b", "(" * 5000])
def test_broken_r_is_refused(text):
    with pytest.raises(SyntaxError):
        R.parse(text)


def test_nearly_every_edit_is_python_and_has_words(case_set):
    parses = Counter()
    for code in answers(PYTHON, "0[358]/right*.py", case_set):
        editor = Editor(code, None)
        for edit in [*expression_edits(editor), *statement_edits(editor)]:
            assert edit.slip in SLIPS
            try:
                parses[bool(ast.parse(code.spliced(edit.splices)))] += 1
            except SyntaxError:
                parses[False] += 1
    assert parses[True] > 30 * parses[False]


@pytest.mark.parametrize("syntax", [PYTHON, R])
def test_every_rewrite_has_words(syntax):
    words = syntax.vocabulary
    assert {rewrite.slip for rewrite in (*words.rewrites, *words.loops, *words.statements)} <= set(SLIPS)


@pytest.mark.parametrize(
    "plain",
    [
        {},
        [],
        {"events": [1, 0], "values": []},
        {"events": [999, 0, 0], "values": []},
        {"events": [], "values": [1]},
    ],
)
def test_a_malformed_trace_is_refused(plain):
    with pytest.raises(ValueError, match=r"not a|zip"):
        Trace(Code.of("f", {"work.py": "def f(x):\n    return x"}, PYTHON), plain)


def test_no_two_files_of_the_r_worker_define_one_name():
    """They share an environment, in which the later would silently win."""
    texts = (path.read_text(encoding="utf-8") for path in ROOT.glob("checker/worker/r/*.R"))
    names = Counter(name for text in texts for name in re.findall(r"(?m)^([\w.]+) <-", text))
    assert [name for name, count in names.items() if count > 1] == []
