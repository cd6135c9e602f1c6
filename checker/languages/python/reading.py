"""What Python code defines and assigns, read without running it."""

import ast
import contextlib
import re
import warnings
from collections.abc import Iterator

from checker.languages.documents import Source
from checker.languages.language import Assigned, Definition
from checker.languages.python.statements import Piece, pieces_of

ASSIGNMENT = re.compile(r"[ \t]*(\w+)[ \t]*(?::[ \w]+=|\+=|==?|<-|:)[ \t]*(.*)", re.DOTALL)
QUOTES = "\"'\u2018\u2019\u201c\u201d"


def definitions(source: Source) -> list[Definition]:
    found = []
    for before, piece in _pieces(source):
        if piece.nodes is None:
            found += [
                Definition(line[2], before + number, piece.text, is_nested=bool(line[1]))
                for number, text in enumerate(piece.text.split("\n"), start=1)
                if (line := re.match(r"([ \t]*)def[ \t]+(\w+)", text))
            ]
        for top in piece.nodes or []:
            found += _defined_by(top, before)
    return found


def _defined_by(top: ast.stmt, before: int) -> Iterator[Definition]:
    match top:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Name() | ast.Attribute() | ast.Lambda()):
            yield Definition(name, before + top.lineno, _plain(top), is_alias=True)
        case ast.ImportFrom(names=aliases):
            for alias in aliases:
                yield Definition(alias.asname or alias.name, before + top.lineno, _plain(top), is_alias=True)
    for node in ast.walk(top):
        if isinstance(node, ast.FunctionDef):
            yield Definition(
                node.name, before + node.lineno, _plain(node), _is_starter(node), node is not top
            )


def _plain(node: ast.stmt) -> str:
    with contextlib.suppress(RecursionError, ValueError):
        return ast.unparse(node)
    return ""


def _is_starter(function: ast.FunctionDef) -> bool:
    """Whether the body is only a docstring and a placeholder."""
    return all(
        isinstance(statement, ast.Pass | ast.Raise)
        or (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        or _plain(statement) in ("return", "return None", "return ...")
        for statement in function.body
    )


def assigned(source: Source) -> list[Assigned]:
    found: list[Assigned] = []
    awaits_text = False
    for line, text, node in _statements(source):
        if parts := ASSIGNMENT.fullmatch(text):
            is_comparison = isinstance(node, ast.Expr) and any(
                one.name == parts[1] and one.text for one in found
            )
            if not is_comparison:
                found.append(Assigned(parts[1], line, *_as_typed(parts[2], is_readable=node is not None)))
            awaits_text = not found[-1].text.strip()
        else:
            is_text = node is None or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
            if awaits_text and is_text and not re.match(r"\s*(def|if|import|from|print)\b", text):
                # It was typed below the quotes, and not between them.
                found.append(Assigned(found[-1].name, line, _as_typed(text, is_readable=False)[0]))
            awaits_text = False
    return found


def _statements(source: Source) -> Iterator[tuple[int, str, ast.stmt | None]]:
    """Each statement that may hold a written answer, with its line. In a function, only capitals count."""
    for before, piece in _pieces(source):
        if piece.nodes is None:
            yield before + 1, piece.text.strip("\n"), None
        lines = piece.text.encode(errors="replace").split(b"\n")  # Columns count bytes.
        for top in piece.nodes or []:
            for node in ast.walk(top):
                match node:
                    case ast.Assign(targets=[ast.Name(id=name)]) if name.isupper():
                        yield before + node.lineno, _text_of(node, lines), node
                    case _ if node is top:
                        yield before + top.lineno, _text_of(top, lines), top


def _text_of(node: ast.stmt, lines: list[bytes]) -> str:
    own = lines[node.lineno - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    return b"\n".join(own)[node.col_offset :].decode(errors="replace")


def _as_typed(text: str, *, is_readable: bool) -> tuple[str, bool]:
    """The text that was meant, and whether it was in quotes."""
    unprefixed = re.sub(f"^[rf](?=[{QUOTES}])", "", text.strip(), flags=re.IGNORECASE)
    with contextlib.suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(unprefixed)
        return "" if value in (None, ...) else str(value), isinstance(value, str)
    if not is_readable:
        unprefixed = re.sub(r"[ \t]+#[^\n]*\Z", "", unprefixed)
    return unprefixed.strip(QUOTES), unprefixed.startswith(tuple(QUOTES))


def _pieces(source: Source) -> Iterator[tuple[int, Piece]]:
    """Each piece of each cell, and how many lines of the source's text come before it."""
    before = 0
    for text in source.cells.values():
        for piece in pieces_of(text):
            yield before + piece.line, piece
        before += text.count("\n") + 1
