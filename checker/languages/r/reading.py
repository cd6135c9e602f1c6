"""What R code defines and assigns, read without R."""

import re
from collections.abc import Iterator

from checker.languages.language import Assigned, Definition
from checker.languages.r.tokens import CLOSING, OPENING, QUOTES, Token, tokens_of

ARROWS = ("<-", "<<-", "=")
CONTINUES = re.compile(r"<<?-|\|>|%.*%|[-+*/^~,=&|$]")
EMPTY_BODY = re.compile(r'[^{]*\) \{ (stop \( "[^"]*" \) |NULL |return \( (NULL )?\) )?\}')
RAW = re.compile(r"""(?s)[rR]["']-*[(\[{](.*?)(?:[)\]}]-*)?["']?\s*""")
# A backslash before any other letters is LaTeX, and is kept.
ESCAPE = re.compile(r"""\\(["'\\]|n(?!u\b|eq\b)|t(?![a-z])|u[0-9a-fA-F]{4})""")
WRITTEN = ("ANSWER", "EXPLANATION")
MAX_NESTING = 20


def definitions(code: str) -> list[Definition]:
    found = []
    for name, value, is_nested in _assignments(tokens_of(code)):
        plain = " ".join(token.text for token in value if token.text not in ("\n", ";"))
        if value and value[0].text in ("function", "\\"):
            is_starter = bool(EMPTY_BODY.fullmatch(plain))
            found.append(
                Definition(_name(name), name.line, f"{_name(name)} <- {plain}", is_starter, is_nested)
            )
        elif len(value) == 1 and value[0].kind == "name" and not is_nested:
            found.append(Definition(_name(name), name.line, f"{_name(name)} <- {plain}", is_alias=True))
    return found


def assigned(code: str) -> list[Assigned]:
    tokens, lines = tokens_of(code), code.split("\n")
    found = []
    for name, value, is_nested in _assignments(tokens):
        if is_nested and not name.text.isupper():
            continue
        texts = [_unquoted(token.text) for token in value if token.kind == "text"]
        if texts and (value[0].kind == "text" or value[0].text in ("paste", "paste0", "c", "(")):
            found.append(Assigned(_name(name), name.line, _joined(value, texts)))
        elif value and value[0].line == name.line and value[0].text not in ("NULL", "NA", "function"):
            typed = re.split("<<?-|=", lines[name.line - 1][:1000], maxsplit=1)[-1].partition("#")[0]
            found.append(Assigned(_name(name), name.line, typed.strip(), is_quoted=False))
    found += [
        Assigned(name.text, name.line, _unquoted(text.text))
        for text, arrow, name in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if text.kind == "text" and arrow.text == "->"
    ]
    return sorted(found, key=lambda one: one.line)


def _joined(value: list[Token], texts: list[str]) -> str:
    if any(token.text in ("sep", "collapse") for token in value):
        texts = texts[:-1]
    return ("" if value[0].text == "paste0" else " ").join(texts)


def _assignments(tokens: list[Token]) -> Iterator[tuple[Token, list[Token], bool]]:
    """Each name that is assigned to, its value, and whether that is inside something else."""
    brackets: list[str] = []
    for at, token in enumerate(tokens[:-1]):
        if token.text in OPENING:
            brackets.append(token.text)
        elif token.text in CLOSING:
            del brackets[-1:]
        elif token.kind == "name" and tokens[at + 1].text in ARROWS:
            starts_statement = at == 0 or tokens[at - 1].text in ("\n", ";", "{")
            is_argument = (
                tokens[at + 1].text == "=" and brackets[-1:] in (["("], ["["]) and not token.is_at_edge
            )
            if starts_statement and not is_argument and len(brackets) < MAX_NESTING:
                is_nested = bool(brackets) and not token.is_at_edge
                yield token, _expression(tokens, at + 2), is_nested


def _expression(tokens: list[Token], start: int) -> list[Token]:
    """From here to the end of the statement or, if a bracket is never closed, to the next definition."""
    value: list[Token] = []
    depth = 0
    for at in range(start, len(tokens)):
        token = tokens[at]
        depth += (token.text in OPENING) - (token.text in CLOSING)
        following = [other.text for other in tokens[at + 1 : at + 3]]
        is_assigned = tokens[at - 1].text == "\n" and bool(following) and following[0] in ARROWS
        is_new_part = token.is_at_edge and (following == ["<-", "function"] or token.text in WRITTEN)
        if depth < 0 or (is_assigned and (not depth or is_new_part)):
            break
        if token.text not in ("\n", ";"):
            value.append(token)
        elif depth == 0 and value and not CONTINUES.fullmatch(value[-1].text) and not _awaits_body(value):
            break
    return value


def _awaits_body(value: list[Token]) -> bool:
    texts = [token.text for token in value[:200]]
    return texts[0] in ("function", "\\") and texts[-1] == ")" and texts.count(")") == 1


def _name(token: Token) -> str:
    return token.text.strip("`")


def _unquoted(text: str) -> str:
    if raw := RAW.fullmatch(text):
        return raw[1]
    text = text.strip()
    if text[0] not in QUOTES:
        return text
    inner = text[1:-1] if len(text) > 1 and text[-1] in QUOTES else text[1:]
    inner = inner.strip('"') if text.startswith('"""') else inner
    return ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), inner)
