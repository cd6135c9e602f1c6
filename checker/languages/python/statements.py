"""Python text as top-level statements, some of which may be unreadable. A slip then costs only its own."""

import ast
import functools
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

MOST_SLIPS = 50
TOKEN = re.compile(
    r"""\#.* | \\\n
    | (\"\"\"|''') (?:\\[\s\S]|(?!\1)[\s\S])*+ (?:\1)?
    | (["']) (?:\\[\s\S]|(?!\2).)*+ (?:\2)?
    | [^"'\#\\\n()\[\]{}]+ | [\s\S]""",
    re.VERBOSE,
)
WRITTEN = r"[ \t]*(?:ANSWER|EXPLANATION)\b"
BEGINS = re.compile(rf"{WRITTEN}|(?![\s#]|(?:else|elif|except|finally)\b)")
# Lines at which reading can safely begin again, after a bracket or a quote that was never closed.
SURE_START = r"def \w+\(|if __name__"
LIKELY_START = rf"{SURE_START}|{WRITTEN}|import \w|from [\w.]+ import "


@dataclass(frozen=True)
class Piece:
    line: int  # How many lines come before it.
    text: str
    nodes: list[ast.stmt] | None  # None if Python cannot read it.


def cuts_in(text: str) -> list[int]:
    """After how many lines the text is to be cut, to set its unreadable pieces apart."""
    return [piece.line for piece in pieces_of(text)[1:]]


@functools.lru_cache(maxsize=64)
def pieces_of(text: str) -> list[Piece]:
    """One piece if all can be read. Otherwise the unreadable ones, and the stretches between them."""
    if (nodes := _parsed(text)) is not None:
        return [Piece(0, text, nodes)]
    spans: list[tuple[int, bool]] = []  # Where each piece starts, and whether it can be read.
    unfinished = None  # Where the last function starts, if it has yet to return anything.
    for start, block, nodes in _blocks(text):
        begins_anew = re.match(LIKELY_START, block)
        if begins_anew:
            is_open = block.startswith("def ") and not (nodes and _ends_in_return(nodes[0]))
            unfinished = start if is_open else None
        if (
            nodes is None
            and not begins_anew
            and unfinished is not None
            and re.search(r"(?m)^\s*return\b", block)
        ):
            # The end of a function has slipped to the margin.
            spans = [*(span for span in spans if span[0] < unfinished), (unfinished, False)]
        elif not spans or spans[-1][1] != (nodes is not None) or (begins_anew and nodes is None):
            spans.append((start, nodes is not None))
    ends = [start for start, _ in spans[1:]] + [len(text)]
    return [
        Piece(text.count("\n", 0, start), text[start:end], _parsed(text[start:end]))
        for (start, _), end in zip(spans, ends, strict=True)
    ]


def end_of_line(text: str, start: int) -> int:
    """Where a logical line ends: brackets and triple quotes carry it over line ends."""
    depth = 0
    for token in TOKEN.finditer(text, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and depth <= 0:
            return token.end()
    return len(text)


def _blocks(text: str) -> Iterator[tuple[int, str, list[ast.stmt] | None]]:
    start = slips = 0
    while start < len(text):
        end = last = start
        while end < len(text) and (end == start or text[last] == "@" or not BEGINS.match(text, end)):
            last, end = end, end_of_line(text, end)
        block = text[start:end] if slips < MOST_SLIPS else text[start:]
        if (nodes := _parsed(block)) is None and slips < MOST_SLIPS:
            slips += 1
            is_quoted = re.match(rf"{WRITTEN}.*(\"\"\"|''')[\s\S]*\1", block)
            restart = re.search(rf"(?<=\n)(?<!\A)(?:{SURE_START if is_quoted else LIKELY_START})", block)
            block = block[: restart.start()] if restart else block
            nodes = _parsed(block)
        yield start, block, nodes
        start += len(block)


def _ends_in_return(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and isinstance(node.body[-1], ast.Return)


def _parsed(text: str) -> list[ast.stmt] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return None if _returns_outside_a_function(tree) else tree.body


def _returns_outside_a_function(tree: ast.Module) -> bool:
    nodes: list[ast.AST] = [tree]
    for node in nodes:  # It grows as blocks are entered.
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
            nodes += ast.iter_child_nodes(node)
    return any(isinstance(node, ast.Return) for node in nodes)
