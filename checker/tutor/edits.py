"""Likely repairs within one expression. They come from the language and the code, never from the exercise."""

import difflib
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from checker.languages.syntax import Node, Rewrite
from checker.tutor.code import Code, Splice, Variable, defines, is_first, loops_around, scope, statement_of
from checker.tutor.trace import Trace
from checker.tutor.values import Value

HOLE = re.compile(r"\{([a-z]+|\d)\}")
ALIKE = [
    {"number", "count"},
    {"numbers", "counts", "column", "list"},
    {"table", "column"},
    {"list", "texts", "record"},
]
ORDERED = ("-", "/", "//", "%", "%%", "%/%")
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
            if variable and (variable not in self.values or not self.values[variable].size):
                self.values[variable] = event.value

    def value(self, node: Node) -> Value | None:
        seen = [event.value for event in self.trace.of_node[node][:2]] if self.trace else []
        return seen[0] if seen else None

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
        parent, before, after = node.parent, self.code.text[: node.start], self.code.text[node.end :]
        is_operand = parent and (
            parent.kind in ("binary", "unary") or (is_first(node) and parent.kind != "block")
        )
        is_enclosed = before.endswith("(") and after.startswith(")")
        outermost = text
        while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]|\"[^\"]*\"", "", outermost)) != outermost:
            outermost = shorter
        if is_operand and parent.kind != "assign" and not is_enclosed and re.search(r"[^\w.$]", outermost):  # type: ignore[union-attr]
            text = text if parent and parent.name in ("~", "%>%", "|>") else f"({text})"
        return Edit(node, ((node.start, node.end, text),), slip, likelihood)

    def fillers(self, node: Node, sort: str) -> dict[str, float]:
        sorts = {"list": ("list", "record", "numbers", "texts"), "table": ("table",)}.get(sort, (sort,))
        found = {
            variable[1]: 3.0 if variable in self.code.unused else 1.0
            for variable, its_sort in self.in_reach(node).items()
            if its_sort in sorts or (not its_sort and variable in self.code.unused)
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
            yield HOLE.sub(lambda hole, texts=texts: texts[hole[1]], template), weight  # type: ignore[misc]

    def rewritten(self, node: Node, rewrites: Iterable[Rewrite]) -> Iterator[Edit]:
        text, sort = self.code.of_node(node), self.sort(node)
        for rewrite in rewrites:
            found = re.fullmatch(rewrite.pattern or ".*", text, re.DOTALL) if len(text) < 300 else None
            is_unseen = not sort and bool(rewrite.pattern) and rewrite.likelihood >= 1
            if not found or (rewrite.sorts and sort not in rewrite.sorts.split() and not is_unseen):
                continue
            if node.kind == "number" and not rewrite.pattern:
                continue
            if rewrite.slip == "quoted-name" and found[2] not in {name for _, name in self.in_reach(node)}:
                continue
            is_argument = re.search(r"\(\{it\}[,)]", rewrite.template)
            known = {str(at): part or "" for at, part in enumerate(found.groups())}
            known["it"] = text if is_argument else self.tight(node)
            for new, weight in self.filled(rewrite.template, node, known):
                weight *= 0.25 if rewrite.template.count("{it}") and self.is_made_elsewhere(node) else 1
                yield self.replace(node, new, rewrite.slip, rewrite.likelihood * weight)

    def is_made_elsewhere(self, node: Node) -> bool:
        """A step added here could as well be added where the value is made, which is the better place to show."""
        if node.kind == "call":
            return node.name in map(defines, self.code.root.children)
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


def _sets_for(name: Node, node: Node) -> bool:
    """Is the name a parameter, or the target of a comprehension, within the node's own statement?"""
    owner = next(outer for outer in name.ancestors() if outer.kind != "list")
    return name.kind == "parameter" or (
        owner.name == "comprehension" and statement_of(name) is statement_of(node)
    )


def expression_edits(editor: Editor) -> Iterator[Edit]:
    code = editor.code
    for node in code.nodes:
        is_called = is_first(node) and node.parent is not None and node.parent.kind == "call"
        if not scope(node) or node.kind in ("block", "parameter", "function", "for", "while", "if", "return"):
            continue
        yield from _other_words(editor, node, is_called)
        if is_called or node.kind == "assign" or node in code.bound or node.name in ("loc", "iloc"):
            continue
        if node.kind != "name" or node in code.variables:
            yield from editor.rewritten(node, editor.vocabulary.rewrites)
        for edits in (_other_variables, _other_constants, _shortened, _reordered, _regrouped, _other_options):
            yield from edits(editor, node)


def _other_words(editor: Editor, node: Node, is_called: bool) -> Iterator[Edit]:
    """Another operator, function, attribute or keyword of the same family."""
    text, blamed = editor.code.text, node.parent if is_called and node.parent else node
    if node.kind in ("binary", "assign") and node.children[0].end <= node.children[1].start:
        at = text.find(node.name, node.children[0].end, node.children[1].start)
        for other in editor.family(node.name) if at >= 0 else []:
            slip = "comparison" if node.name in ("==", "!=", "<", "<=", ">", ">=") else "operator"
            slip = (
                {"=": "overwritten", "+=": "piles-up"}.get(node.name, slip)
                if "+=" in (node.name, other)
                else slip
            )
            yield Edit(
                node,
                ((at, at + len(node.name), other),),
                slip,
                {"operator": 0.5, "comparison": 1.2}.get(slip, 0.9),
            )
    elif node.kind in ("name", "attribute") and node not in editor.code.variables:
        for other in editor.family(node.name):
            yield Edit(blamed, ((node.end - len(node.name), node.end, other),), "wrong-function", 0.9)
    for other in editor.family(node.keyword):
        yield Edit(node, ((node.keyword_start, node.keyword_start + len(node.keyword), other),), "keyword", 1)


def _other_variables(editor: Editor, node: Node) -> Iterator[Edit]:
    code, sort, text = editor.code, editor.sort(node), editor.code.of_node(node)
    own = code.variables.get(node)
    is_unknown = node.kind == "name" and not own and editor.trace is not None and not editor.trace.results
    if not own and node.kind not in ("number", "text") and not is_unknown:
        return
    twins = [part for part in statement_of(node).walk() if own and code.variables.get(part) == own]
    twins = [part for part in twins if part not in code.bound]
    setters = [name for name, variable in code.bound.items() if variable == own and name.start < node.start]
    is_left_over = bool(setters) and any(not loop.holds(node) for loop in loops_around(setters[-1]))
    is_left_over = is_left_over and not code.is_read(setters[-1])
    for variable, its_sort in editor.in_reach(node).items():
        name, is_unused = variable[1], variable in code.unused
        closeness = difflib.SequenceMatcher(None, text.strip("\"'"), name).ratio()
        is_alike = (
            its_sort == sort or not its_sort or not sort or any({sort, its_sort} <= sorts for sorts in ALIKE)
        )
        if name == text or not (is_alike or closeness > 0.7) or (is_unknown and closeness < 0.6):
            continue
        likelihood = (
            (0.5 + closeness)
            * (3 if is_unused or is_left_over else 1)
            * (1 if its_sort == sort or is_unused else 0.3)
        )
        if node.kind != "name":
            slip = "fixed-number" if node.kind == "number" else "quoted-name"
            yield editor.replace(
                node, name, slip, likelihood * (0.8 if is_unused or closeness > 0.9 else 0.15)
            )
            continue
        yield editor.replace(node, name, "wrong-name", likelihood)
        if len(twins) > 1 and node is twins[0]:
            yield Edit(node, tuple((twin.start, twin.end, name) for twin in twins), "wrong-name", likelihood)


def _other_constants(editor: Editor, node: Node) -> Iterator[Edit]:
    text = editor.code.of_node(node)
    if node.kind == "flag":
        opposite = {"True": "False", "False": "True"}.get(text) or ("FALSE" if text[0] == "T" else "TRUE")
        yield editor.replace(node, opposite, "option", 1)
    elif node.kind == "number" and re.fullmatch(r"\d+", text):
        is_position = node.parent is not None and node.parent.kind == "index"
        for other in {int(text) + 1, abs(int(text) - 1), *([0] if text == "2" else [])}:
            yield editor.replace(node, str(other), "position" if is_position else "number", 0.8)
    elif node.kind == "number" and re.fullmatch(r"0?\.\d+", text):
        share = float(text)
        for other_share in (1 - share, share / 2, 1 - share / 2, (1 + share) / 2, share * 2, 2 * share - 1):
            yield editor.replace(node, f"{other_share:.6g}", "number", 0.8 * (0 < other_share < 1))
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
        sorts = {editor.sort(part), editor.sort(node)}
        is_alike = len(sorts) == 1 or any(sorts <= alike for alike in ALIKE) or not editor.sort(node)
        if part.kind not in ("number", "text") and (editor.sort(part) or not editor.sort(node)):
            is_shift = (
                node.kind == "binary" and editor.code.of_node(node.children[1]) == "1" and node.name in "+-"
            )
            slip = (
                "off-by-one"
                if is_shift
                else "sign"
                if node.kind == "unary" and node.name == "-"
                else "extra-step"
            )
            likelihood = 1 if is_shift else 0.6 if is_alike else 0.08
            yield editor.replace(node, editor.code.of_node(part), slip, likelihood)


def _reordered(editor: Editor, node: Node) -> Iterator[Edit]:
    parts = node.children if node.kind == "list" or node.name in ORDERED else []
    if node.kind == "call" or (node.kind == "index" and len(node.arguments) == 2):
        parts = node.arguments
    for first, second in itertools.combinations(parts[:4], 2):
        sorts = {editor.sort(first), editor.sort(second)}
        likelihood = 0.7 if len(sorts) == 1 else 0.15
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
            changed.append(with_inner(left, inner, f"({tight(inner)} {sign} {tight(right)})"))
        for sign_of in (part for part in left.walk() if part.kind == "unary" and part.start == node.start):
            changed.append(f"{sign_of.name}({code.text[node.start + len(sign_of.name) : node.end]})")
    elif inner := _operand(node):
        if inner.kind == "binary" and inner.name in STRENGTH:
            first, second = inner.children
            changed.append(f"{with_inner(node, inner, tight(first))} {inner.name} {tight(second)}")
        if innermost := _operand(inner):
            changed.append(with_inner(inner, innermost, with_inner(node, inner, tight(innermost))))
    yield from (editor.replace(node, text, "brackets", 0.9) for text in changed)


def _operand(node: Node) -> Node | None:
    """The `x` of `f(x)` or of `x.f()`."""
    if node.kind != "call":
        return None
    return next((part for part in node.arguments if not part.keyword), node.receiver)


def _other_options(editor: Editor, node: Node) -> Iterator[Edit]:
    if node.kind != "call":
        return
    code, given, closer = editor.code, node.arguments, node.end - 1
    known = {"first": code.of_node(given[0]) if given else ""}
    comma = ", " if given and not code.text[:closer].rstrip().endswith(",") else ""
    for option in editor.vocabulary.options.get(node.name, []):
        operand = _operand(node)
        if "axis" in option and operand and editor.sort(operand) not in ("table", "column", "list", "record"):
            continue
        present = next((part for part in given if part.keyword == option.partition("=")[0].strip()), None)
        for text, weight in editor.filled(option, node, known):
            splice = (present.keyword_start, present.end, text) if present else (closer, closer, comma + text)
            yield Edit(node, (splice,), "option" if present else "missing-option", weight)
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
