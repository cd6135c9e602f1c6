"""Pick out, from a notebook's cells, the statements that an answer depends on.

A kernel's history also holds every abandoned attempt and interrupted loop, which must not run again.
"""

import ast
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from checker.languages.language import WRITTEN_NAMES
from checker.languages.python.magics import without_magics

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass
class Statement:
    cell: int
    lines: dict[int, str]
    replaces: set[str] = field(default_factory=set)  # Names whose earlier values no longer matter.
    changes: set[str] = field(default_factory=set)
    calls_on: set[str] = field(default_factory=set)  # As in `name.append(1)`, which may change it.
    modules: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    reads_when_called: set[str] = field(default_factory=set)


def needed_statements(cells: list[str], function: str) -> list[Statement]:
    """The last definition of the function and of the written answers, and all that they draw on, in order."""
    statements = [found for at, cell in enumerate(cells) for found in _statements(at, cell, function)]
    # `np.mean(x)` is scratch work, and changes nothing in NumPy.
    modules = {name for statement in statements for name in statement.modules} - {"sys"}
    for statement in statements:
        statement.changes |= statement.calls_on - modules
    wanted = [(name, len(statements)) for name in (function, *WRITTEN_NAMES)]
    seen, kept = set(wanted), set()
    for name, moment in wanted:  # It grows as names are met.
        for at in reversed(range(moment)):
            statement = statements[at]
            if name in statement.replaces or {name, "*"} & statement.changes:
                kept.add(at)
                more = {(other, at) for other in statement.reads}
                more |= {(other, moment) for other in statement.reads_when_called}
                wanted += more - seen
                seen |= more
            if name in statement.replaces:
                break
    return [statements[at] for at in sorted(kept)]


def needed_cells(cells: list[str], function: str) -> list[str]:
    """The same cells with the other lines left blank, so that every line keeps its number."""
    kept: list[dict[int, str]] = [{} for _ in cells]
    for statement in needed_statements(cells, function):
        kept[statement.cell] |= statement.lines
    return ["\n".join(lines.get(at, "") for at in range(max(lines, default=0) + 1)) for lines in kept]


def defines(cells: list[str], function: str) -> bool:
    return any(function in found.replaces | found.changes for found in needed_statements(cells, function))


def saved_work(cells: list[str], function: str) -> str:
    """The needed code, in a form that does not depend on the order of the cells."""
    statements = needed_statements(cells, function)
    return "\n".join(sorted({"\n".join(statement.lines.values()) for statement in statements}))


def _statements(number: int, cell: str, function: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        text = without_magics(cell)
        lines = text.split("\n")
        try:
            return [_analysed(node, number, lines) for node in ast.parse(text).body]
        except (SyntaxError, ValueError, RecursionError):
            # A cell that Python cannot read is still the latest attempt at what it names.
            names = {name for name in WRITTEN_NAMES if any(line.startswith(name) for line in lines)}
            names |= {function} if f"def {function}" in text else set()
            return [Statement(number, dict(enumerate(lines)), replaces=names)]


def _analysed(node: ast.stmt, cell: int, lines: list[str]) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    statement = Statement(cell, {at: lines[at] for at in range(first - 1, node.end_lineno or first)})
    scope = symtable.symtable(ast.unparse(node), "cell", "exec")
    bound = {
        symbol.get_name() for symbol in scope.get_symbols() if symbol.is_assigned() or symbol.is_imported()
    }
    statement.reads = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced()}
    statement.reads_when_called = set(_globals_within(scope))
    if not isinstance(node, ast.FunctionDef):
        statement.reads |= statement.reads_when_called

    match node:
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            statement.changes = {"*"}
        case ast.Import(names=aliases) if any("." in alias.name and not alias.asname for alias in aliases):
            statement.changes = bound
        case _ if isinstance(node, (ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom, *DEFINITIONS)):
            statement.replaces = bound
        case _:
            statement.changes = bound
    if not isinstance(node, DEFINITIONS):
        _note_alterations(node, statement)
    if isinstance(node, ast.Import):
        statement.modules = bound
    if isinstance(node, ast.Import | ast.ImportFrom) and "sys" not in bound:
        statement.reads.add("sys")  # For any change to sys.path.
    return statement


def _globals_within(scope: symtable.SymbolTable) -> Iterator[str]:
    for inner in scope.get_children():
        yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from _globals_within(inner)


def _note_alterations(node: ast.stmt, statement: Statement) -> None:
    for part in ast.walk(node):
        match part:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                statement.changes.add(_first_name(part))
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                statement.calls_on.add(_first_name(method))


def _first_name(target: ast.expr) -> str:
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target.id if isinstance(target, ast.Name) else ""
