"""One watched run: every value in turn, with the earlier values that it was made from."""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from typing import Any

from checker.languages.syntax import Node
from checker.tutor.code import Code, Variable, statement_of
from checker.tutor.values import Value


@dataclass(eq=False)
class Event:
    time: int
    node: Node
    value: Value
    stores: bool  # Is this a variable, just after it was set or changed?
    inputs: list["Event"] = field(default_factory=list, repr=False)
    controls: list["Event"] = field(
        default_factory=list, repr=False
    )  # The loops and conditions that led here.


class Trace:
    def __init__(self, code: Code, plain: Any) -> None:
        """Anything malformed raises ValueError."""
        self.code = code
        self.events: list[Event] = []
        self.of_node: dict[Node, list[Event]] = defaultdict(list)
        self.waiting: dict[Node | None, list[Event]] = defaultdict(
            list
        )  # For the expression that holds them.
        self.results: list[Event] = []  # Of functions, until the call that asked for them ends.
        self.stored: dict[Variable, Event] = {}
        self.having: dict[Value, list[Event]] = defaultdict(list)
        self.sources = {code.variables[name]: name for name in code.bound if _loop_of(name)}
        self.parameters = {code.variables[node] for node in code.bound if node.kind == "parameter"}
        self.skipping = {node for node in code.nodes if node.kind == "if" and any(map(_leaves, node.walk()))}
        try:
            values, numbers = [Value.read(value) for value in plain["values"]], plain["events"]
            for node, since, value in zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True):
                self.add(Event(len(self.events), code.nodes[abs(node)], values[value], node < 0), since)
        except (LookupError, TypeError) as error:
            raise ValueError("not a trace") from error

    def add(self, event: Event, since: int) -> None:
        node = event.node
        self.events.append(event)
        if event.stores:
            self.store(event)
        elif node.kind == "name":
            event.inputs = self.source_of(event)
        else:
            event.inputs = self.waiting.pop(node, [])
            while self.results and self.results[-1].time >= since and node.kind != "index":
                event.inputs.append(self.results.pop())
        self.of_node[node].append(event)
        self.having[event.value].append(event)
        if not event.stores:
            self.waiting[self.holder(node)].append(event)
        if self.code.is_result(statement_of(node) if event.stores else node):
            event.controls = self.controls_of(node)
            self.results.append(event)

    def holder(self, node: Node) -> Node | None:
        """The expression or statement that this one is part of."""
        for outer in (node, *node.ancestors()):
            if outer is not node and self.code.is_watched(outer):
                return outer
            if outer.kind == "function":
                return None
            if outer.parent and outer.parent.kind == "block" and outer.kind not in ("if", "block"):
                return outer if outer is not node else None
        return None

    def store(self, event: Event) -> None:
        variable, statement = self.code.variables[event.node], statement_of(event.node)
        before = self.stored.get(variable)
        if statement.kind == "call":
            reads = self.of_node[event.node]
            if reads and reads[-1].value is event.value:
                return
            event.inputs = self.of_node[statement][-1:]
        else:
            event.inputs = self.latest(statement)
            if self.code.is_read(event.node):
                event.inputs += [before] if before else self.from_outside(variable[0])
        event.controls = self.controls_of(statement)
        self.stored[variable] = event

    def latest(self, node: Node) -> list[Event]:
        """The last values of the outermost watched parts of a node."""
        if self.code.is_watched(node):
            return [event for event in self.of_node[node][-2:] if not event.stores][-1:]
        parts = node.children if node.kind != "function" else []
        return [event for part in parts for event in self.latest(part)]

    def source_of(self, event: Event) -> list[Event]:
        variable = self.code.variables[event.node]
        before, loop = self.stored.get(variable), _loop_around(event.node, variable, self.code)
        is_given = loop is not None or variable in self.parameters or variable in self.sources
        if before and (before.value is event.value or not is_given):
            return [before]
        if loop := loop or (_loop_of(self.sources[variable]) if variable in self.sources else None):
            return self.latest(loop.children[1])
        passed = (seen for seen in reversed(self.having[event.value]) if not variable[0].holds(seen.node))
        found = next(passed, None)
        return [found] if found else self.from_outside(variable[0])

    def from_outside(self, function: Node) -> list[Event]:
        """What a function that is itself an argument, as in `sapply(x, function(v) ...)`, is applied to."""
        call = next((outer for outer in function.ancestors() if self.code.is_watched(outer)), None)
        return list(self.waiting[call]) if call else []

    def controls_of(self, node: Node) -> list[Event]:
        headers = [outer for outer in node.ancestors() if outer.kind in ("for", "while", "if")]
        for inner in (node, *node.ancestors()):  # An earlier `if` may skip what follows it.
            earlier = inner.parent.children if inner.parent and inner.parent.kind == "block" else []
            headers += [part for part in earlier if part.end <= inner.start and part in self.skipping]
        return [event for outer in headers for event in self.latest(outer.children[outer.kind == "for"])]


def _leaves(node: Node) -> bool:
    return node.kind == "return" or node.name.lower() in ("continue", "next", "break")


def _loop_of(name: Node) -> Node | None:
    """The loop that has this name as its target."""
    owner = next((outer for outer in name.ancestors() if outer.kind != "list"), None)
    return owner if owner and owner.kind == "for" else None


def _loop_around(name: Node, variable: Variable, code: Code) -> Node | None:
    """The innermost loop or comprehension that sets this variable for the place where it is read."""
    for outer in name.ancestors():
        for loop in (outer, *(part for part in outer.children if part.name == "comprehension")):
            if loop.kind == "for" and any(
                code.bound.get(part) == variable for part in loop.children[0].walk()
            ):
                return None if loop.children[1].holds(name) else loop
    return None


def in_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.time)


def made_from(
    events: Iterable[Event], controls: bool = True, short_of: Set[Event] = frozenset()
) -> set[Event]:
    """These events, and all that went into them."""
    found = set(events)
    todo = list(found)
    while todo:
        event = todo.pop()
        new = {*event.inputs, *(event.controls if controls else ())} - found - short_of
        found |= new
        todo += new
    return found
