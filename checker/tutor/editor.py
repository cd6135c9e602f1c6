"""What edits are made of: the code, the variables in reach, and what is known of their values."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from checker.languages.syntax import Node, Rewrite
from checker.tutor.code import Code, Splice, Variable, is_first, loops_around, scope, statement_of
from checker.tutor.trace import Trace
from checker.tutor.values import Value

HOLE = re.compile(r"\{([a-z]+|\d)\}")
SQUARES = re.compile(r"(?<!r)mse|(?<![a-z])var|squared|^s(igma)?2", re.IGNORECASE)
ALIKE = [
    {"number", "count"},
    {"numbers", "counts", "column", "list"},
    {"table", "column"},
    {"list", "texts", "record"},
]
STRENGTH = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2, "%%": 3, "%/%": 3, ":": 4, "**": 5, "^": 5}


@dataclass(frozen=True)
class Edit:
    node: Node  # What is at fault, if the edit works.
    splices: tuple[Splice, ...]
    slip: str
    likelihood: float
    other: Node | None = None  # A second place that the slip involves, such as a loop.

    @property
    def is_called_for(self) -> bool:
        """Does the code itself look wrong here, whatever its values are?"""
        return self.likelihood >= 1.5 or self.slip == "missing-option"


class Editor:
    """The code, and what is known of its values from a watched run."""

    def __init__(self, code: Code, trace: Trace | None) -> None:
        self.code, self.trace, self.vocabulary = code, trace, code.syntax.vocabulary
        self.values: dict[Variable, Value] = {}
        for event in trace.events if trace else []:
            variable = code.variables.get(event.node)
            if variable and (variable not in self.values or event.value.size):
                self.values[variable] = event.value
        # What is only ever added to, such as a list of scores that nothing reads, is unused too.
        filled = {name for part in code.statements for name in code.changed_by(part) if is_first(name)}
        read = {own for name, own in code.variables.items() if code.is_read(name) and name not in filled}
        idle = {own for own, value in self.values.items() if own not in read and value.kind != "other"}
        self.unused = code.unused | idle

    def value(self, node: Node) -> Value | None:
        """Of those that it had, one with decimals says most: a sum that starts as 0 is not a count."""
        seen = [event.value for event in self.trace.of_node[node][-20:]] if self.trace else []
        return max(seen, key=lambda value: (value.sort in ("number", "numbers"), value.size), default=None)

    def sort(self, node: Node) -> str:
        """Nothing, if it is not known."""
        if node.kind == "number":
            return "number" if "." in self.code.of_node(node) else "count"
        value = self.value(node)
        return value.sort if value else node.kind if node.kind in ("text", "flag") else ""

    def in_reach(self, node: Node) -> dict[Variable, str]:
        """The variables that have a value by the time that this is reached, with their sorts."""
        earlier = (
            variable
            for name, variable in self.code.bound.items()
            if variable[0].holds(node) and (name.start < statement_of(node).start or _sets_for(name, node))
        )
        # A seed would make a fine count, of more things than fit in memory.
        takes_seed = re.search(
            r"seed|rng|random|sample\(.*=|split|KFold", self.code.of_node(statement_of(node)), re.I
        )
        return {
            each: self.values[each].sort if each in self.values else ""
            for each in earlier
            if takes_seed or "seed" not in each[1]
        }

    def tight(self, node: Node, strength: int = 9) -> str:
        """Its text, in parentheses if an operator of this strength would pull it apart."""
        is_loose = node.kind in ("binary", "unary", "if") or node.name == "IfExp"
        text = self.code.of_node(node)
        return f"({text})" if is_loose and STRENGTH.get(node.name, 0) < strength else text

    def replace(self, node: Node, text: str, slip: str, likelihood: float) -> Edit:
        parent = node.parent or node
        is_operand = parent.kind in ("binary", "unary") and parent.name not in ("~", "%>%", "|>")
        is_operand |= parent.kind in ("index", "attribute") and is_first(node)
        is_enclosed = self.code.text[node.start - 1] + self.code.text[node.end : node.end + 1] == "()"
        outermost = text
        while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]|\"[^\"]*\"", "", outermost)) != outermost:
            outermost = shorter
        is_loose = is_operand and not is_enclosed and re.search(r"[^\w.$]", outermost)
        return Edit(node, ((node.start, node.end, f"({text})" if is_loose else text),), slip, likelihood)

    def fillers(self, node: Node, sort: str) -> dict[str, float]:
        sorts = {"list": ("list", "record", "numbers", "texts"), "table": ("table",)}.get(sort, (sort,))
        found = {
            variable[1]: 3.0 if variable in self.unused else 1.0
            for variable, its_sort in self.in_reach(node).items()
            if its_sort in sorts or (not its_sort and variable in self.unused)
        }
        if sort == "mask":  # A condition is often written out each time.
            near = (other for other in (loops_around(node) or [scope(node) or node])[-1].walk())
            found |= {
                self.tight(other): 1 for other in near if other.kind == "binary" and self.sort(other) == sort
            }
        return found

    def filled(self, template: str, node: Node, known: dict[str, str]) -> Iterator[tuple[str, float]]:
        holes = [hole for hole in dict.fromkeys(HOLE.findall(template)) if hole not in known]
        for chosen in itertools.product(*(self.fillers(node, hole).items() for hole in holes)):
            texts = known | {hole: text for hole, (text, _) in zip(holes, chosen, strict=True)}
            weight = max((weight for _, weight in chosen), default=1)
            yield (
                "".join(texts[part] if at % 2 else part for at, part in enumerate(HOLE.split(template))),
                weight,
            )

    def rewritten(self, node: Node, rewrites: Iterable[Rewrite]) -> Iterator[Edit]:
        text, sort = self.code.of_node(node), self.sort(node)
        for rewrite in rewrites:
            found = re.fullmatch(rewrite.pattern or ".*", text, re.DOTALL) if len(text) < 300 else None
            is_unseen = not sort and bool(rewrite.pattern) and rewrite.likelihood >= 1
            if not found or (rewrite.sorts and sort not in rewrite.sorts.split() and not is_unseen):
                continue
            if rewrite.slip == "squared-units" and node.name in ("**", "^"):
                continue  # Taking the square away is the same repair, and says it better.
            if node.kind == "number" and not rewrite.pattern:
                continue
            if rewrite.slip == "quoted-name" and found[2] not in {name for _, name in self.in_reach(node)}:
                continue
            is_argument = re.search(r"\(\{it\}[,)]", rewrite.template)
            known = {str(at): part or "" for at, part in enumerate(found.groups())}
            known["it"] = text if is_argument else self.tight(node)
            likelihood = rewrite.likelihood * (0.25 if self.is_better_elsewhere(node, rewrite) else 1)
            for new, weight in self.filled(rewrite.template, node, known):
                yield self.replace(node, new, rewrite.slip, likelihood * weight)

    def is_better_elsewhere(self, node: Node, rewrite: Rewrite) -> bool:
        """A variable called `mse` is meant to hold a square, so its root is missing where it is used."""
        if rewrite.slip == "squared-units" and (square := _name_of_a_square(node)):
            return square is not node
        return "{it}" in rewrite.template and self.is_made_elsewhere(node)

    def is_made_elsewhere(self, node: Node) -> bool:
        """A step added here could as well be added where the value is made, which is the better place to show."""
        if node.kind == "call":
            return node.name in self.code.functions
        setters = [
            name for name, variable in self.code.bound.items() if variable == self.code.variables.get(node)
        ]
        is_plain = len(setters) == 1 and setters[0].parent is not None and setters[0].parent.kind == "assign"
        return is_plain and self.sort(node) != "table"

    def family(self, word: str) -> list[str]:
        families = (family.split() for family in self.vocabulary.families)
        return list(
            dict.fromkeys(other for words in families if word in words for other in words if other != word)
        )


def _name_of_a_square(node: Node) -> Node | None:
    """The node itself, or else the target of its line, if that is named as a square."""
    statement = statement_of(node)
    names = [node, *(statement.children[:1] if statement.kind == "assign" else [])]
    return next((name for name in names if name.kind == "name" and SQUARES.search(name.name)), None)


def are_alike(one: str, other: str) -> bool:
    return one == other or not one or not other or any({one, other} <= sorts for sorts in ALIKE)


def _sets_for(name: Node, node: Node) -> bool:
    """Is the name a parameter, or the target of a comprehension, within the node's own statement?"""
    owner = next(outer for outer in name.ancestors() if outer.kind != "list")
    return name.kind == "parameter" or (
        owner.name == "comprehension" and statement_of(name) is statement_of(node)
    )
