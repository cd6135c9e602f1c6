"""Code as a tree that is the same for every language. Only the tutor reads it: no verdict depends on it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

# What a node's `name` and children are, for each kind.
Kind = Literal[
    "function",  # Its name, if it has one; parameters, then a block.
    "parameter",
    "block",  # Statements.
    "assign",  # The operator; the target and the value.
    "for",  # The target, what is looped over, and a block.
    "while",  # A condition and a block.
    "if",  # A condition, and one or two branches.
    "return",
    "call",  # The function's own name, without its package; the function, then the arguments.
    "attribute",  # What follows the dot or dollar; the owner.
    "index",  # The bracket; what is indexed, then the subscripts.
    "binary",  # The operator.
    "unary",
    "list",
    "name",
    "number",
    "text",
    "flag",
    "other",
]


@dataclass(eq=False)
class Node:
    kind: Kind
    start: int  # Offsets in the text, without any parentheses around the node.
    end: int
    name: str = ""
    children: list["Node"] = field(default_factory=list)
    watched: bool = False  # Can it be put inside a call that records its value, and still mean the same?
    keyword: str = ""  # The name that it is passed under, as an argument.
    keyword_start: int = 0
    parent: "Node | None" = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for child in self.children:
            child.parent = self

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def holds(self, other: "Node") -> bool:
        return self is other or self in other.ancestors()

    @property
    def arguments(self) -> list["Node"]:
        return self.children[1:]

    @property
    def receiver(self) -> "Node | None":
        """The `fit` of `fit.predict(test)`."""
        called = self.children[0] if self.kind == "call" else None
        return called.children[0] if called and called.kind == "attribute" else None


@dataclass(frozen=True)
class Rewrite:
    """A likely repair of an expression, in which `{it}` is the expression as it stands.

    It is tried where the value is of one of the `sorts`, and the text matches `pattern`, whose groups fill
    `{0}`, `{1}` and so on. A hole named after a sort, such as `{mask}`, takes each variable of that sort.
    """

    template: str
    sorts: str = ""
    likelihood: float = 1
    slip: str = "missing-step"
    pattern: str = ""


@dataclass(frozen=True)
class Vocabulary:
    """What is easily mixed up in a language, whatever the exercise."""

    assigns: str
    families: Sequence[str]  # Each holds names or operators that are taken for one another.
    options: Mapping[str, Sequence[str]]  # For functions, the keyword arguments that are often left out.
    rewrites: Sequence[Rewrite]
    loops: Sequence[Rewrite]  # Of what a loop runs over.
    statements: Sequence[Rewrite]  # Of a whole statement.
    fits: Mapping[str, tuple[int, int]]  # Calls that fit arrays, and where they take predictors and response.
    predictions: Sequence[str]  # Calls and operators that apply a fit to rows.
    no_effect: Sequence[str]  # Calls that are made for what they show.
    imports: Mapping[str, str]  # The libraries that rewrites use, and the line that brings each in.


@dataclass(frozen=True)
class Syntax:
    parse: Callable[[str], Node]  # Into a block. It raises SyntaxError.
    # What to put around an expression to record it, and those of its names that cannot be wrapped themselves.
    watch: Callable[[int, Mapping[int, str]], tuple[str, str]]
    # What to put around a statement to record these variables once it has run.
    watch_after: Callable[[Mapping[int, str]], tuple[str, str]]
    vocabulary: Vocabulary
    returns_last_value: bool
    changes_in_place: bool  # Can a call change its arguments?
