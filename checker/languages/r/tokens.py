"""R code as tokens, however broken it is. Text with a slip in its quoting is still one token."""

import re
from dataclasses import dataclass
from functools import lru_cache

NAME = r"(?:[^\W\d_]|\.)[\w.]*"
QUOTES = "\"'\u2018\u2019\u201c\u201d"
TOKEN = re.compile(
    rf"""(?P<space>[^\S\n]+|\#.*)
    |(?P<text>[rR](?P<quote>["'])(?P<dashes>-{{0,20}})[(\[{{](?s:.*?)(?:[)\]}}](?P=dashes)(?P=quote)|(?P<unclosed>\Z))
        |"(?:[^"\\]|\\(?s:.))*+"|'(?:[^'\\]|\\(?s:.))*+')
    |(?P<name>{NAME}|`[^`\n]+`)
    |(?P<other>\d[\w.]*|<<-|<-|->|[=!<>]=|\|>|%[^%\n]*%|:::?|(?s:.))""",
    re.VERBOSE,
)
TEXT_ASSIGNED = re.compile(rf"[ \t]*({NAME})[ \t]*(<<?-|=)\s*(?=[rR]?[{QUOTES}])")
UNQUOTED_PROSE = re.compile(r"[A-Z_\d]{4,}[ \t]*(?:<-|=)[ \t]*((?!function)\w+[ ',]+\w.*)")
ENDS_STATEMENT = re.compile(r"[ \t]*(?:[;#\n]|\Z)")
# A line that is surely code again, or one of RStudio's section headings.
CODE_AGAIN = re.compile(
    rf"\n(?={NAME}[ \t]*<-|{NAME} *= *(?:function|[\"'])|(?:if|for) ?\(.*\{{|{NAME}\(|#.*----)"
)
SWALLOWED = re.compile(rf"""\n{NAME} *<- *(function|r?["']\Z)""")  # By a quote that is never closed.
CLOSING_LINE = re.compile(rf"[{QUOTES}][ \t]*(?:#.*)?(?=\n\s*#|\s*\Z)")
MAX_SLIPS = 50
OPENING, CLOSING = set("([{"), set(")]}")


@dataclass(frozen=True)
class Token:
    kind: str  # text, name or other
    text: str
    line: int
    is_at_edge: bool  # In the first column.


@lru_cache(maxsize=4)
def tokens_of(code: str) -> list[Token]:
    """Line breaks are tokens, and comments are not."""
    tokens: list[Token] = []
    at, line, slip, slips = 0, 1, None, 0
    while at < len(code):
        is_at_edge = at == 0 or code[at - 1] == "\n"
        if is_at_edge and slips < MAX_SLIPS:
            slip = _slip_on_line(code, at) or slip
        if slip and at == slip.start:
            kind, end, slips = "text", slip.stop, slips + 1
        else:
            found = TOKEN.match(code, at)
            assert found
            kind, end = str(found.lastgroup), found.end()
        if kind != "space":
            tokens.append(Token(kind, code[at:end], line, is_at_edge))
        line += code.count("\n", at, end)
        at = end
    return tokens


def _slip_on_line(code: str, start: int) -> range | None:
    if prose := UNQUOTED_PROSE.match(code, start):
        return range(*prose.span(1))
    assignment = TEXT_ASSIGNED.match(code, start)
    # An indented line may be an argument in a call, which a comma or bracket rightly follows.
    if assignment and (not code[start].isspace() or assignment[1].isupper()):
        return _badly_quoted(code, assignment.end())
    return None


def _badly_quoted(code: str, start: int) -> range | None:
    """All that was meant as the text that starts here, if R would end it elsewhere."""
    found = TOKEN.match(code, start)
    is_closed = found and found.lastgroup == "text" and found["unclosed"] is None
    if found and is_closed and ENDS_STATEMENT.match(code, found.end()) and not SWALLOWED.search(found[0]):
        return None
    again = CODE_AGAIN.search(code, start)
    limit = again.start() if again else len(code)
    closing = CLOSING_LINE.search(code, start + 1, limit)
    return range(start, closing.start() + 1 if closing else limit)
