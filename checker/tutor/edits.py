"""Likely repairs within one expression. They come from the language and the code, never from the exercise."""

import dataclasses
import difflib
import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from checker.languages.syntax import Node
from checker.tutor.code import is_first, loops_around, scope, statement_of, targets
from checker.tutor.editor import STRENGTH, Edit, Editor, are_alike
from checker.tutor.name_edits import looked_up, other_variables

ORDERED = ("-", "/", "//", "%", "%%", "%/%")
OF_ROWS = ("rows", "comparison", "negative-positions", "inverted-positions", "minus-on-logical")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def expression_edits(editor: Editor) -> Iterator[Edit]:
    code = editor.code
    for node in code.nodes:
        is_called = is_first(node) and node.parent is not None and node.parent.kind == "call"
        if not scope(node) or node.kind in ("block", "parameter", "function", "for", "while", "if", "return"):
            continue
        yield from _also_on_twins(editor, _other_words(editor, node, is_called))
        if node.kind == "assign":
            yield from _reordered(editor, node)
        if is_called or node.kind == "assign" or node in code.bound or node.name in ("loc", "iloc"):
            continue
        if node.kind != "name" or node in code.variables:
            yield from _also_on_twins(editor, editor.rewritten(node, editor.vocabulary.rewrites))
        for edits in (
            other_variables,
            looked_up,
            _other_constants,
            _shortened,
            _reordered,
            _regrouped,
            _other_options,
        ):
            yield from edits(editor, node)


def _also_on_twins(editor: Editor, edits: Iterable[Edit]) -> Iterator[Edit]:
    """Rows are often picked twice on one line, as in `X[held], y[held]`, and then both must change."""
    code = editor.code
    for edit in edits:
        yield edit
        node, ((start, end, text), *_) = edit.node, edit.splices
        if edit.slip in OF_ROWS and editor.sort(node) in ("mask", "counts"):
            same = [part for part in statement_of(node).walk() if code.of_node(part) == code.of_node(node)]
            shifts = [part.start - node.start for part in same if part.start >= node.start][:2]
            if shifts[1:]:
                splices = tuple((start + shift, end + shift, text) for shift in shifts)
                yield dataclasses.replace(edit, splices=splices)


def _other_words(editor: Editor, node: Node, is_called: bool) -> Iterator[Edit]:
    """Another operator, function, attribute or keyword of the same family."""
    blamed = node.parent if is_called and node.parent else node
    if node.kind in ("binary", "assign"):
        at = editor.code.text.find(node.name, node.children[0].end, node.children[1].start)
        slip, likelihood = ("comparison", 1.2) if node.name in COMPARISONS else ("operator", 0.5)
        for other in editor.family(node.name) if at >= 0 else []:
            if "=" in (node.name, other):
                slip, likelihood = ("overwritten", 0.9) if other == "+=" else ("piles-up", 1.6)
                likelihood *= 1 if loops_around(node) else 0.2
            yield Edit(node, ((at, at + len(node.name), other),), slip, likelihood)
    elif node.kind in ("name", "attribute") and node not in editor.code.variables:
        for other in editor.family(node.name):
            yield Edit(blamed, ((node.end - len(node.name), node.end, other),), "wrong-function", 0.9)
    for other in editor.family(node.keyword):
        yield Edit(
            node, ((node.keyword_start, node.keyword_start + len(node.keyword), other),), "keyword", 1.5
        )


def _other_constants(editor: Editor, node: Node) -> Iterator[Edit]:
    text = editor.code.of_node(node)
    if node.kind == "flag":
        opposite = {"True": "False", "False": "True"}.get(text) or ("FALSE" if text[0] == "T" else "TRUE")
        yield editor.replace(node, opposite, "option", 1)
    elif node.kind == "number" and re.fullmatch(r"\d+", text):
        is_position = node.parent is not None and node.parent.kind == "index"
        loops = (outer for outer in node.ancestors() if outer.kind == "for" and is_position)
        for loop in loops:
            indexed = node.parent.children[0].name if node.parent else ""
            is_looped_over = any(part.name == indexed for part in loop.children[1].walk())
            for counter in targets(loop.children[0]):
                yield editor.replace(node, counter.name, "same-each-turn", 4 if is_looped_over else 0.8)
        for other in dict.fromkeys([int(text) + 1, abs(int(text) - 1), 0, *[-1] * is_position]):
            yield editor.replace(node, str(other), "position" if is_position else "number", 0.8)
    elif node.kind == "number" and re.fullmatch(r"0?\.\d+", text):
        share = float(text)
        for other_share in (
            1 - share,
            share / 2,
            1 - share / 2,
            (1 + share) / 2,
            share * 2,
            2 * share - 1,
            0.95,
            0.05,
        ):
            yield editor.replace(node, f"{other_share:.6g}", "number", 0.8 * (0 < other_share < 1))
    elif node.kind == "text" and node.keyword:
        for word in editor.family(text.strip("\"'")):
            yield editor.replace(node, f'"{word}"', "option", 1)
    elif node.kind == "text" and node.parent and node.parent.kind == "index":
        keys = (other for other in editor.code.nodes if other.kind == "text" and other.end - other.start < 30)
        for key in dict.fromkeys(map(editor.code.of_node, keys)):
            yield editor.replace(
                node, key, "wrong-name", 0.2 + difflib.SequenceMatcher(None, text, key).ratio() / 2
            )


def _shortened(editor: Editor, node: Node) -> Iterator[Edit]:
    """A step left out."""
    parts = node.children if node.kind in ("binary", "unary") else []
    if node.kind == "call":
        parts = [*filter(None, [node.receiver]), *node.arguments[:1]]
    elif node.kind in ("index", "attribute"):
        parts = node.children[:1]
    for part in parts:
        if part.kind in ("number", "text") or (editor.sort(node) and not editor.sort(part)):
            continue
        slip, likelihood = "extra-step", 0.6 if are_alike(editor.sort(part), editor.sort(node)) else 0.08
        if node.name in ("+", "-") and editor.code.of_node(node.children[-1]) == "1":
            slip, likelihood = "off-by-one", 1
        yield editor.replace(
            node, editor.code.of_node(part), "sign" if node.kind == "unary" else slip, likelihood
        )
    for before, item in itertools.pairwise(node.children if node.kind == "list" else []):
        yield Edit(item, ((before.end, item.end, ""),), "extra-item", 0.4)


def _reordered(editor: Editor, node: Node) -> Iterator[Edit]:
    parts = node.children if node.kind == "list" or node.name in ORDERED else []
    if node.kind == "assign" and all(part.kind == "name" for part in node.children):
        parts = node.children
    if node.kind == "call" or (node.kind == "index" and len(node.arguments) == 2):
        parts = node.arguments
    for first, second in itertools.combinations(parts[:4], 2):
        sorts = {editor.sort(first), editor.sort(second)}
        likelihood = 1.5 if node.kind == "assign" else 0.7 if len(sorts) == 1 else 0.15
        texts = [
            editor.tight(part) if node.kind == "binary" else editor.code.of_node(part)
            for part in (second, first)
        ]
        yield Edit(
            node,
            ((first.start, first.end, texts[0]), (second.start, second.end, texts[1])),
            "order",
            likelihood,
        )


def _regrouped(editor: Editor, node: Node) -> Iterator[Edit]:
    """The same steps, with a bracket in another place."""
    code, tight = editor.code, editor.tight
    changed = []

    def with_inner(outer: Node, inner: Node, text: str) -> str:
        return code.text[outer.start : inner.start] + text + code.text[inner.end : outer.end]

    if node.kind == "binary" and node.name in STRENGTH:
        (left, right), sign = node.children, node.name
        if left.kind == "binary" and left.name in STRENGTH:
            first, second = left.children
            changed.append(f"{tight(first, 2)} {left.name} ({tight(second)} {sign} {tight(right)})")
        if right.kind == "binary" and right.name in STRENGTH:
            first, second = right.children
            changed.append(f"({tight(left, 1)} {sign} {tight(first, 2)}) {right.name} {tight(second)}")
        if inner := _operand(left):
            operation = tight(inner) + code.text[left.end : right.start].strip("()") + tight(right)
            changed.append(
                with_inner(left, inner, operation if inner in left.arguments else f"({operation})")
            )
        for sign_of in (part for part in left.walk() if part.kind == "unary" and part.start == node.start):
            changed.append(f"{sign_of.name}({code.text[node.start + len(sign_of.name) : node.end]})")
    elif inner := _operand(node):
        if inner.kind == "binary" and inner.name in STRENGTH:
            first, second = inner.children
            changed.append(f"{with_inner(node, inner, tight(first))} {inner.name} {tight(second)}")
        if innermost := _operand(inner):
            changed.append(
                with_inner(
                    inner,
                    innermost,
                    with_inner(
                        node, inner, code.of_node(innermost) if inner in node.arguments else tight(innermost)
                    ),
                )
            )
    yield from (editor.replace(node, text, "brackets", 0.9) for text in changed)


def _operand(node: Node) -> Node | None:
    """The `x` of `f(x)` or of `x.f()`."""
    if node.kind != "call":
        return None
    return next((part for part in node.arguments if not part.keyword), node.receiver)


def _could_matter(editor: Editor, call: Node, option: str) -> bool:
    operand = _operand(call)
    value = editor.value(operand) if operand else None
    if value and option.startswith("axis"):
        return value.sort in ("table", "column", "list", "record")
    if value and option.startswith("na.rm"):
        return any(np.isnan(seen.numbers).any() for seen in editor.values.values())
    return True


def _other_options(editor: Editor, node: Node) -> Iterator[Edit]:
    if node.kind != "call":
        return
    code, given, closer = editor.code, node.arguments, node.end - 1
    known = {"first": code.of_node(given[0]) if given else ""}
    comma = ", " if given and not code.text[:closer].rstrip().endswith(",") else ""
    for option in editor.vocabulary.options.get(node.name, []):
        if not _could_matter(editor, node, option):
            continue
        present = next((part for part in given if part.keyword == option.partition("=")[0].strip()), None)
        for text, weight in editor.filled(option, node, known):
            splice = (present.keyword_start, present.end, text) if present else (closer, closer, comma + text)
            yield Edit(present or node, (splice,), "option" if present else "missing-option", weight)
    for before, part in itertools.pairwise([None, *given]):
        if part and (part.keyword or part is given[-1]) and (before or len(given) == 1):
            start = (
                code.text.rfind(",", 0, part.keyword_start or part.start) if before else part.keyword_start
            )
            yield Edit(
                part, ((start or part.start, part.end, ""),), "extra-option", 0.4 if part.keyword else 0.1
            )
    if node.name == "range" and len(given) == 1:
        yield Edit(node, ((given[0].start, given[0].start, "1, "),), "loop-range", 0.3)
