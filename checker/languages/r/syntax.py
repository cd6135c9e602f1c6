"""R, as the tutor's tree. The precedences are those of `?Syntax`."""

import re
from collections.abc import Mapping

from checker.languages.r.vocabulary import VOCABULARY
from checker.languages.syntax import Kind, Node, Syntax

TOKEN = re.compile(
    r"""(?P<skip>[^\S\n]+|\#.*)
    |(?P<text>[rR](?P<quote>["'])(?P<dashes>-*)[(\[{](?s:.*?)[)\]}](?P=dashes)(?P=quote)
        |"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*')
    |(?P<number>0[xX][0-9a-fA-F]+L?|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[Li]?)
    |(?P<name>`[^`]+`|[\w.]+(?::::?[\w.]+)?)
    |(?P<other>%[^%\n]*%|<<-|->>|<-|->|\|>|\|\||&&|\*\*|:=|\[\[|[<>=!]=|[\s\S])""",
    re.VERBOSE,
)
LEVELS = [
    "?",
    "=",
    "<- <<- :=",
    "-> ->>",
    "~",
    "| ||",
    "& &&",
    "!",
    "< > <= >= == !=",
    "+ -",
    "* /",
    "% |>",
    ":",
]
BINDING = {sign: level for level, signs in enumerate(LEVELS, 1) for sign in signs.split()} | {
    "^": 15,
    "**": 15,
}
PREFIX = {"-": 14, "+": 14, "!": BINDING.pop("!"), "~": BINDING["~"], "?": 1}
RIGHT_TO_LEFT = ("=", "<-", "<<-", ":=", "^", "**")
PIPES = ("%>%", "|>", "%<>%", "%$%")
# These read their arguments as code, which must therefore stay as it is written.
QUOTING = {"quote", "bquote", "substitute", "expression", "select", "pull", "rename", "aes", "library", "."}
QUOTING |= {"require", "group_by", "arrange", "across", "pivot_longer", "pivot_wider", "unnest", "missing"}


def parse(text: str) -> Node:
    try:
        root = _Parser(text).statements("")
    except RecursionError as error:
        raise SyntaxError(str(error)) from None
    _mark_watched(root)
    return root


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = [token for token in TOKEN.finditer(text) if token.lastgroup != "skip"]
        self.at = self.end = 0
        self.brackets = [""]  # A line break ends an expression only at the top, or directly inside braces.

    def peek(self, past_lines: bool = False, ahead: int = 0) -> str:
        while self.word(self.at) == "\n" and (past_lines or self.brackets[-1] not in ("", "}")):
            self.at += 1
        return self.word(self.at + ahead)

    def word(self, at: int) -> str:
        return self.tokens[at][0] if at < len(self.tokens) else ""

    def take(self, wanted: str = "") -> re.Match[str]:
        found = self.peek(past_lines=True)
        if not found or (wanted and found != wanted):
            raise SyntaxError(f"unexpected {found!r}")
        self.at += 1
        self.end = self.tokens[self.at - 1].end()
        return self.tokens[self.at - 1]

    def statements(self, closer: str, start: int = 0) -> Node:
        self.brackets.append(closer)
        children = []
        while (word := self.peek(past_lines=True)) != closer:
            if word == ";":
                self.take()
            else:
                children.append(self.expression())
        self.brackets.pop()
        return Node("block", start, self.take(closer).end() if closer else self.end, closer, children)

    def expression(self, weakest: int = 0) -> Node:
        first = self.take()
        node, start = self.operand(first), first.start()
        while True:
            sign = self.peek()
            binding = BINDING.get("%" if sign.startswith("%") else sign, 0)
            if sign in ("(", "[", "[[", "$", "@"):
                node = self.suffixed(node, start)
            elif binding > weakest:
                self.take()
                right = self.expression(binding - (sign in RIGHT_TO_LEFT))
                sides = [right, node] if sign in ("->", "->>") else [node, right]
                kind: Kind = "assign" if sign in ("=", "<-", "<<-", "->", "->>") else "binary"
                node = Node(kind, start, self.end, sign, sides)
            else:
                return node

    def operand(self, token: re.Match[str]) -> Node:
        word, start = token[0], token.start()
        if word == "{":
            return self.statements("}", start)
        if word == "(":
            return self.enclosed()
        if word in PREFIX:
            inner = self.expression(PREFIX[word])
            return Node("unary", start, self.end, word, [inner])
        if word in ("function", "\\", "for", "while", "repeat", "if"):
            kind, children = self.control(word)
            return Node(kind, start, self.end, "", children)
        if token.lastgroup == "other" or word in ("else", "in"):
            raise SyntaxError(f"unexpected {word!r}")
        if word in ("TRUE", "FALSE", "T", "F"):
            return Node("flag", start, self.end)
        kinds: dict[str | None, Kind] = {"name": "name", "number": "number"}
        return Node(kinds.get(token.lastgroup, "text"), start, self.end, word.rpartition(":")[2])

    def enclosed(self) -> Node:
        self.brackets.append(")")
        inner = self.expression()
        self.take(self.brackets.pop())
        return inner

    def control(self, word: str) -> tuple[Kind, list[Node]]:
        if word == "repeat":
            return "while", [Node("other", self.end, self.end), self.body()]
        self.take("(")
        if word in ("function", "\\"):
            given = self.arguments(")")
            parameters = [
                Node("parameter", part.start, part.end, part.keyword or part.name) for part in given
            ]
            return "function", [*parameters, self.body()]
        if word == "for":
            target = self.operand(self.take())
            self.take("in")
            return "for", [target, self.enclosed(), self.body()]
        parts, at = [self.enclosed(), self.body()], self.at
        if word == "while":
            return "while", parts
        if self.peek(past_lines=True) == "else":
            self.take()
            return "if", [*parts, self.body()]
        self.at = at
        return "if", parts

    def body(self) -> Node:
        node = self.expression(BINDING["?"])
        return node if node.kind == "block" else Node("block", node.start, node.end, "", [node])

    def suffixed(self, node: Node, start: int) -> Node:
        sign = self.take()[0]
        if sign in ("$", "@"):
            name = self.take()[0]
            return Node("attribute", start, self.end, name, [node])
        given = self.arguments(")" if sign == "(" else "]")
        if sign == "[[":
            self.take("]")
        if sign == "(" and node.name == "return":
            return Node("return", start, self.end, "", given)
        if sign == "(":
            return Node("call", start, self.end, node.name, [node, *given])
        return Node("index", start, self.end, sign, [node, *given])

    def arguments(self, closer: str) -> list[Node]:
        self.brackets.append(closer)
        given: list[Node] = []
        while given or self.peek() != closer:
            keyword = None
            if self.peek() not in (",", closer) and self.peek(ahead=1) == "=":
                keyword, _ = self.take(), self.take()
            is_blank = self.peek() in (",", closer)
            given.append(Node("other", self.end, self.end) if is_blank else self.expression(BINDING["="]))
            if keyword:
                given[-1].keyword, given[-1].keyword_start = keyword[0], keyword.start()
            if self.peek() == closer:
                break
            self.take(",")
        self.take(self.brackets.pop())
        return given


def _mark_watched(node: Node, wrappable: bool = True) -> None:
    """A name that is an argument is left as it is, since `cbind(fold)` takes a column's name from it."""
    parent = node.parent
    stands_alone = parent is not None and parent.kind in ("block", "assign", "return", "for", "if")
    is_expression = node.kind in ("call", "attribute", "index", "binary", "unary")
    is_variable = node.kind == "name" and stands_alone and node.name not in ("break", "next")
    is_dot = any(part.name == "." for part in node.children)
    node.watched = wrappable and (is_expression or is_variable) and node.name != ":=" and not is_dot
    is_lambda = node.kind == "unary" and parent is not None and re.match(r"[ip]?map|across", parent.name)
    if (node.name == "~" and not is_lambda) or (node.kind == "call" and node.name in QUOTING):
        return
    for place, child in enumerate(node.children):
        is_target = place == 0 and (node.kind in ("assign", "for", "call") or not wrappable)
        is_piped_into = place == 1 and node.name in PIPES
        if is_piped_into and child.kind == "call" and child.name not in QUOTING:
            for argument in child.arguments:
                _mark_watched(argument)
        elif not is_piped_into:
            _mark_watched(child, not is_target)
    if node.kind == "call" and not wrappable and node.arguments:  # As in `names(x) <- ...`.
        _mark_watched(node.arguments[0], wrappable=False)


def _numbered(names: Mapping[int, str]) -> str:
    return "c(" + ", ".join(f"{name} = {number}L" for number, name in names.items()) + ")"


def watch(number: int, names: Mapping[int, str]) -> tuple[str, str]:
    return f".watch({number}L, {_numbered(names)}, (", "))"


def watch_after(names: Mapping[int, str]) -> tuple[str, str]:
    return f".watch_after({_numbered(names)}, (", "))"


SYNTAX = Syntax(parse, watch, watch_after, VOCABULARY, returns_last_value=True, changes_in_place=False)
