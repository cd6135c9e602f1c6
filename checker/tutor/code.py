"""The functions that an answer is made of, as one text that can be watched and edited."""

import contextlib
import difflib
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from checker.languages.syntax import Node, Syntax
from checker.report import Place

MAX_FILE = 200_000  # Characters. Longer files, and longer answers, get no tutor.
MAX_NODES = 1500
Splice = tuple[int, int, str]
Variable = tuple[Node, str]  # The function that it belongs to, and its name.


class Code:
    def __init__(self, text: str, syntax: Syntax, places: list[Place]) -> None:
        """`places` says where each line of the text came from."""
        self.text, self.syntax, self.places = text, syntax, places
        self.root = syntax.parse(text)
        self.nodes = list(self.root.walk())

    @classmethod
    def of(cls, function: str, cells: Mapping[str, str], syntax: Syntax) -> "Code | None":
        """The last definition of a function, with the helpers that it uses."""
        if sum(map(len, cells.values())) > MAX_FILE:
            return None
        defined: dict[str, tuple[str, Node]] = {}
        for file, text in cells.items():
            with contextlib.suppress(SyntaxError):
                defined |= {
                    name: (file, node) for node in syntax.parse(text).children if (name := defines(node))
                }
        needed = [function] if function in defined else []
        for name in needed:  # It grows as names are met.
            used = dict.fromkeys(node.name for node in defined[name][1].walk() if node.kind == "name")
            needed += [other for other in used if other in defined and other not in needed]
        texts, places = [], []
        for file, node in (defined[name] for name in needed):
            texts.append(cells[file][node.start : node.end])
            first = cells[file].count("\n", 0, node.start) + 1
            places += [
                Place(file, at, line.strip()[:200]) for at, line in enumerate(texts[-1].split("\n"), first)
            ]
        code = cls("\n".join(texts), syntax, places)
        return code if needed and len(code.nodes) <= MAX_NODES else None

    def edited(self, text: str) -> "Code":
        """Each line keeps the place of the line that it was made from."""
        lines = difflib.SequenceMatcher(None, self.text.split("\n"), text.split("\n"), autojunk=False)
        origins = [
            min(start + at, len(self.places) - 1)
            for _, start, _, first, last in lines.get_opcodes()
            for at in range(last - first)
        ]
        return Code(text, self.syntax, [self.places[line] for line in origins])

    @cached_property
    def functions(self) -> set[str]:
        return set(map(defines, self.nodes)) - {""}

    def of_node(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def place(self, node: Node) -> Place:
        """In a chain of steps over several lines, each step has a line of its own."""
        at = node.start
        if node.receiver:
            at = node.children[0].end
        elif node.kind == "binary" and node.name.endswith((">", ">%")):
            at = node.children[1].start
        return self.places[min(self.text.count("\n", 0, at), len(self.places) - 1)]

    def spliced(self, splices: Iterable[Splice]) -> str:
        text = self.text
        for start, end, new in sorted(splices, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    @cached_property
    def statements(self) -> list[Node]:
        return [node for node in self.nodes if node.parent and node.parent.kind == "block" and scope(node)]

    @cached_property
    def bound(self) -> dict[Node, Variable]:
        """The names that are given a value: parameters, and the targets of loops and assignments."""
        names = [node for node in self.nodes if node.kind == "parameter"]
        for node in self.nodes:
            if node.kind in ("assign", "for") and node.name != "<<-":
                names += targets(node.children[0])
        return {node: (function, node.name) for node in names if (function := scope(node))}

    @cached_property
    def variables(self) -> dict[Node, Variable]:
        """The variable that each name stands for, unless it comes from outside the functions."""
        known = set(self.bound.values())
        found = dict(self.bound)
        for node in self.nodes:
            if node.kind == "name" and not (node.parent and node.parent.kind == "call" and is_first(node)):
                owners = [owner for owner in node.ancestors() if (owner, node.name) in known]
                found |= {node: (owners[0], node.name)} if owners else {}
        return found

    def is_read(self, node: Node) -> bool:
        """Is this name's value used here? That of `x` is in `x[i] = 1` and in `x += 1`, but not in `x = 1`."""
        parent = node.parent
        if node not in self.bound or parent is None:
            return node in self.variables
        return parent.kind in ("index", "attribute", "call") or parent.name in ("+=", "-=", "*=", "/=")

    @cached_property
    def unused(self) -> set[Variable]:
        """A variable that is never read was most likely meant for somewhere."""
        read = {variable for node, variable in self.variables.items() if self.is_read(node)}
        return set(self.bound.values()) - read

    @property
    def unused_parameters(self) -> list[Node]:
        """Those of the exercise's own function, which comes first."""
        function = next(node for node in self.nodes if node.kind == "function")
        return [node for node in function.children[:-1] if self.bound[node] in self.unused]

    def is_result(self, node: Node) -> bool:
        """Is this the value that its function hands back?"""
        parent = node.parent
        if parent is None or (node.kind == "function" and scope(node)):
            return False
        if parent.kind in ("return", "function"):
            return True
        is_last = parent.children[-1] is node if parent.kind == "block" else not is_first(node)
        return (
            self.syntax.returns_last_value
            and parent.kind in ("block", "if")
            and is_last
            and self.is_result(parent)
        )

    def changed_by(self, statement: Node) -> list[Node]:
        """The variables that may be different once a statement has run."""
        names: list[Node] = []
        if statement.kind == "assign":
            names = list(targets(statement.children[0]))
        elif statement.kind == "call" and self.syntax.changes_in_place:
            names = [*targets(statement.children[0]), *statement.arguments]
        return [name for name in names if name in self.variables]

    @cached_property
    def watched_text(self) -> str:
        """The same code, recording its values. Node n is recorded as n, or as -n just after it has changed."""
        number = {node: at for at, node in enumerate(self.nodes)}
        opening: list[tuple[int, int, int, str]] = []

        def around(node: Node, prefix: str, suffix: str) -> None:
            order = len(opening)
            opening.extend([(node.start, 1, order, prefix), (node.end, 0, -order, suffix)])

        statements = set(self.statements)
        for node in self.nodes:
            if node in statements and (names := self.changed_by(node)):
                around(node, *self.syntax.watch_after({-number[name]: self.of_node(name) for name in names}))
            if self.is_watched(node):
                looks = {number[name]: self.of_node(name) for name in self.unwatched_names(node)}
                around(node, *self.syntax.watch(number[node], looks))
        pieces, done = [], 0
        for at, *_, insert in sorted(opening):
            pieces += [self.text[done:at], insert]
            done = at
        return "".join([*pieces, self.text[done:]])

    def is_watched(self, node: Node) -> bool:
        return node.watched and scope(node) is not None and (node.kind != "name" or node in self.variables)

    def unwatched_names(self, node: Node) -> Iterator[Node]:
        for child in node.children:
            if child in self.variables and not child.watched and child not in self.bound:
                yield child
            elif not self.is_watched(child) and child.kind not in ("function", "block"):
                yield from self.unwatched_names(child)


def defines(node: Node) -> str:
    if node.kind == "assign" and node.children[1].kind == "function":
        return node.children[0].name
    return node.name if node.kind == "function" else ""


def scope(node: Node) -> Node | None:
    return next((outer for outer in node.ancestors() if outer.kind == "function"), None)


def statement_of(node: Node) -> Node:
    return next(part for part in (node, *node.ancestors()) if not part.parent or part.parent.kind == "block")


def loops_around(node: Node) -> list[Node]:
    """Innermost first."""
    loops = [outer for outer in node.ancestors() if outer.kind in ("for", "while")]
    return [loop for loop in loops if loop.children[-1].holds(node) and scope(loop) is scope(node)]


def is_first(node: Node) -> bool:
    return node.parent is not None and node.parent.children[0] is node


def targets(node: Node) -> Iterator[Node]:
    """The variables that assigning to this changes: `a, b`, `a[i]`, `a.x` and R's `names(a)`."""
    if node.kind == "name":
        yield node
    elif node.kind == "list":
        for item in node.children:
            yield from targets(item)
    elif node.kind in ("index", "attribute"):
        yield from targets(node.children[0])
    elif node.kind == "call" and node.arguments and not node.receiver:
        yield from targets(node.arguments[0])
