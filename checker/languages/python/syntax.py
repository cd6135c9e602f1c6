"""Python, as the tutor's tree."""

import ast
import itertools
import re
import warnings
from collections.abc import Iterable, Mapping

from checker.languages.python.vocabulary import VOCABULARY
from checker.languages.syntax import Kind, Node, Syntax

# These cannot stand alone as an argument, or have no value worth recording.
UNWATCHED = (ast.Starred, ast.Slice, ast.GeneratorExp, ast.Lambda, ast.Constant, ast.Yield, ast.Await)


def parse(text: str) -> Node:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Converter(text).block(ast.parse(text).body)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error)) from None


class _Converter:
    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.split("\n")
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]

    def span(self, tree: ast.expr | ast.stmt | ast.arg | ast.keyword) -> tuple[int, int]:
        def offset(line: int, byte: int) -> int:
            return self.starts[line - 1] + len(self.lines[line - 1].encode()[:byte].decode(errors="ignore"))

        return offset(tree.lineno, tree.col_offset), offset(tree.end_lineno or 1, tree.end_col_offset or 0)

    def block(self, trees: Iterable[ast.stmt | ast.expr]) -> Node:
        children = [self.node(tree) for tree in trees]
        start, end = (children[0].start, children[-1].end) if children else (0, 0)
        return Node("block", start, end, children=children)

    def node(self, tree: ast.stmt | ast.expr) -> Node:
        if isinstance(tree, ast.Expr):
            return self.node(tree.value)
        kind, name, children = self.parts(tree)
        is_read = isinstance(tree, ast.expr) and isinstance(getattr(tree, "ctx", ast.Load()), ast.Load)
        has_slice = isinstance(tree, ast.Tuple) and any(isinstance(item, ast.Slice) for item in tree.elts)
        watched = is_read and not has_slice and not isinstance(tree, UNWATCHED)
        is_indexer = kind == "attribute" and name in ("loc", "iloc", "at", "iat")  # It stands for its table.
        return Node(kind, *self.span(tree), name, children, watched and not is_indexer)

    def parts(self, tree: ast.stmt | ast.expr) -> tuple[Kind, str, list[Node]]:
        match tree:
            case ast.FunctionDef(name=name, args=parameters, body=body):
                return "function", name, [*self.parameters(parameters), self.block(body)]
            case ast.Lambda(args=parameters, body=value):
                result = Node("return", *self.span(value), children=[self.node(value)])
                return "function", "", [*self.parameters(parameters), result]
            case ast.Assign(targets=[target], value=value) | ast.AugAssign(target=target, value=value):
                return self.infix("assign", target, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return "assign", "=", [self.node(target), self.node(value)]
            case ast.For(target=target, iter=items, body=body):
                return "for", "", [self.node(target), self.node(items), self.block(body)]
            case ast.While(test=test, body=body):
                return "while", "", [self.node(test), self.block(body)]
            case ast.If(test=test, body=body, orelse=orelse):
                return "if", "", [self.node(test), *(self.block(part) for part in (body, orelse) if part)]
            case ast.Return(value=value):
                return "return", "", [self.node(value)] if value else []
            case ast.Call():
                return self.call(tree)
            case ast.Attribute(value=owner, attr=name):
                return "attribute", name, [self.node(owner)]
            case ast.Subscript(value=owner, slice=subscript):
                subscripts = subscript.elts if isinstance(subscript, ast.Tuple) else [subscript]
                return "index", "[", [self.node(part) for part in (owner, *subscripts)]
            case (
                ast.BinOp(left=left, right=right)
                | ast.Compare(left=left, comparators=[right])
                | ast.BoolOp(values=[left, right])
            ):
                return self.infix("binary", left, right)
            case ast.UnaryOp(operand=operand):
                inner = self.node(operand)
                return "unary", self.text[self.span(tree)[0] : inner.start].strip("( \n"), [inner]
            case ast.Name(id=name):
                return "name", name, []
            case ast.Constant(value=value):
                kinds: dict[type, Kind] = {bool: "flag", int: "number", float: "number", str: "text"}
                return kinds.get(type(value), "other"), "", []
            case ast.JoinedStr():
                return "text", "", self.names_in(tree)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return "list", "", [self.node(item) for item in items]
        return "other", type(tree).__name__, self.inner_nodes(tree)

    def infix(self, kind: Kind, left: ast.expr, right: ast.expr) -> tuple[Kind, str, list[Node]]:
        first, second = self.node(left), self.node(right)
        between = re.sub(r"#.*", "", self.text[first.end : second.start])
        return kind, between.strip("() \t\n\\"), [first, second]

    def call(self, tree: ast.Call) -> tuple[Kind, str, list[Node]]:
        called = self.node(tree.func)
        called.watched &= called.kind not in ("attribute", "name")
        arguments = [self.node(argument) for argument in tree.args]
        for keyword in tree.keywords:
            arguments.append(argument := self.node(keyword.value))
            argument.keyword, argument.keyword_start = keyword.arg or "**", self.span(keyword)[0]
        return "call", called.name, [called, *arguments]

    def parameters(self, tree: ast.arguments) -> list[Node]:
        given = [part for part in ast.iter_child_nodes(tree) if isinstance(part, ast.arg)]
        return [Node("parameter", *self.span(part), part.arg) for part in given]

    def names_in(self, tree: ast.JoinedStr) -> list[Node]:
        """Before Python 3.12 the parts of an f-string have no reliable positions, so they are searched for."""
        names = [part for part in ast.walk(tree) if isinstance(part, ast.Name)]
        read = {name.id for name in names} - {name.id for name in names if isinstance(name.ctx, ast.Store)}
        start, end = self.span(tree)
        fields = re.compile(r"\{[^{}]*\}").finditer(self.text, start, end)
        words = (word for field in fields for word in re.compile(r"\w+").finditer(self.text, *field.span()))
        return [Node("name", *word.span(), word[0]) for word in words if word[0] in read]

    def inner_nodes(self, tree: ast.AST) -> list[Node]:
        nodes = []
        for field, value in ast.iter_fields(tree):
            items = [item for item in (value if isinstance(value, list) else [value]) if item]
            if items and isinstance(items[0], ast.stmt):
                nodes.append(self.block(items))
                continue
            for item in items:
                if isinstance(item, ast.comprehension):
                    parts = [self.node(part) for part in (item.target, item.iter, *item.ifs)]
                    nodes.append(Node("for", parts[0].start, parts[-1].end, "comprehension", parts))
                elif isinstance(item, ast.expr):
                    nodes.append(self.node(item))
                elif isinstance(item, ast.AST) and field != "pattern":
                    nodes += self.inner_nodes(item)
        return nodes


def watch(number: int, names: Mapping[int, str]) -> tuple[str, str]:
    looks = "".join(f"_watch.see({look}, _watch.now(), {name}), " for look, name in names.items())
    return f"_watch.see({number}, _watch.now(), ({looks}(", "))[-1])" if looks else ")))"


def watch_after(names: Mapping[int, str]) -> tuple[str, str]:
    return "", "".join(f"; _watch.see({number}, _watch.now(), {name})" for number, name in names.items())


SYNTAX = Syntax(parse, watch, watch_after, VOCABULARY, returns_last_value=False, changes_in_place=True)
