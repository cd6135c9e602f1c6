"""R's grammar, as far as formulas use it. As in R, an operator or a bracket is a call like any other."""

import re
from dataclasses import dataclass

TOKEN = re.compile(
    r"""\s*(?: Q\((?P<quote>["'])(?P<quoted>.*?)(?P=quote)\) | `(?P<ticked>[^`]*)`
        | (?P<text>"[^"]*"|'[^']*')
        | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)L?(?![\w.])
        | (?:[\w.]+(?::::?|\$))? (?P<name>(?:[\w.]|[^\x00-\x7f\s])+)  # Less the package or the table.
        | (?P<sign>%in%|%/%|%%|\*\*|[<>=!]=|&&|\|\||\S) )
    """,
    re.VERBOSE,
)
SPELLINGS = {"**": "^", "%": "%%", "&&": "&", "||": "|"}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# How tightly each operator binds.
INFIX = {"~": 1, "|": 2, "&": 3, **dict.fromkeys(COMPARISONS, 5), "+": 6, "-": 6, "*": 7, "/": 7}
INFIX |= {"%in%": 8, "%%": 8, "%/%": 8, ":": 9, "^": 11}
PREFIX = {"!": 4, "-": 10, "+": 10}


@dataclass(frozen=True)
class Name:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Constant:
    value: str | float | None

    def __str__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Node", ...]
    options: tuple[tuple[str, "Node"], ...] = ()

    def __str__(self) -> str:
        shown = [*map(str, self.arguments), *(f"{name}={value}" for name, value in self.options)]
        if self.function in PREFIX and len(shown) == 1:
            return self.function + shown[0]
        if self.function in INFIX:  # Powers are named as statsmodels names them.
            return {"^": " ** ", ":": ":"}.get(self.function, f" {self.function} ").join(shown)
        return f"{self.function.removesuffix('(')}({', '.join(shown)})"


Node = Name | Constant | Call


def read(text: str) -> Node:
    """Raises SyntaxError, with what is wrong."""
    reader = Reader(text)
    tree = reader.expression()
    reader.expect("")
    return tree


class Reader:
    def __init__(self, text: str) -> None:
        # A stack: the next token is the last, and the empty text marks the end.
        self.tokens: list[Node | str] = ["", *reversed([token_of(found) for found in TOKEN.finditer(text)])]

    def expression(self, tighter_than: int = 0) -> Node:
        tree = self.operand()
        while isinstance(sign := self.tokens[-1], str) and INFIX.get(sign, 0) > tighter_than:
            self.tokens.pop()
            tree = Call(sign, (tree, self.expression(INFIX[sign] - (sign == "^"))))
        return tree

    def operand(self) -> Node:
        match token := self.tokens.pop():
            case Name(function) if self.takes("("):
                return self.call(function.removeprefix("np."), ")")
            case Name() | Constant():
                return token
            case "[":
                return self.call("c", "]")
            case "(":
                inside = self.expression()
                self.expect(")")
                return Call("(", (inside,))
            case str() if token in PREFIX:
                return Call(token, (self.expression(PREFIX[token]),))
        raise SyntaxError(f"A value is missing before {token!r}." if token else "It ends too soon.")

    def call(self, function: str, closing: str) -> Call:
        arguments, options = [], []
        while not self.takes(closing):
            if isinstance(name := self.tokens[-1], Name) and self.tokens[-2] == "=":
                del self.tokens[-2:]
                options.append((name.name, self.expression()))
            else:
                arguments.append(self.expression())
            if not self.takes(","):
                self.expect(closing)
                break
        return Call(function, tuple(arguments), tuple(options))

    def takes(self, sign: str) -> bool:
        return self.tokens[-1] == sign and self.tokens.pop() == sign

    def expect(self, sign: str) -> None:
        found = self.tokens[-1]
        if self.takes(sign):
            return
        if found in ("", ")"):
            raise SyntaxError("Unmatched bracket.")
        raise SyntaxError(f"{str(found)!r} is out of place. Is a + or a bracket missing?")


def token_of(found: re.Match[str]) -> Node | str:
    if number := found["number"]:
        return Constant(int(number) if number.isdigit() and len(number) < 16 else float(number))
    if text := found["text"]:
        return Constant(text[1:-1])
    if sign := found["sign"]:
        return SPELLINGS.get(sign, sign)
    return Name(found["quoted"] or found["ticked"] or found["name"] or "")
