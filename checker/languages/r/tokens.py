"""R code as tokens, however broken it is. Text with a slip in its quoting is still one token."""

import re
from dataclasses import dataclass
from functools import lru_cache

NAME = r"(?:[^\W\d_]|\.)[\w.]*"
QUOTES = "\"'\u2018\u2019\u201c\u201d"
TOKEN = re.compile(
    rf"""(?P<space>[^\S\n]+|\#.*)
    |(?P<text>[rR](?P<quote>["'])(?P<dashes>-{{0,20}})(?:\((?s:.*?)\)|\[(?s:.*?)\]|\{{(?s:.*?)\}})(?P=dashes)(?P=quote)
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
CLOSING_LINE = re.compile(rf"[{QUOTES}][ \t]*(?:#.*)?(?=\n\s*#|\s*\Z)")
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
    at, line, slip = 0, 1, None
    while at < len(code):
        is_at_edge = at == 0 or code[at - 1] == "\n"
        if is_at_edge and (assignment := TEXT_ASSIGNED.match(code, at)) and len(assignment[1]) > 1:
            slip = _badly_quoted(code, assignment.end()) if _is_prose(assignment) else None
        elif is_at_edge and (prose := UNQUOTED_PROSE.match(code, at)):
            slip = range(*prose.span(1))
        if slip and at == slip.start:
            kind, end = "text", slip.stop
        else:
            found = TOKEN.match(code, at)
            assert found
            kind, end = str(found.lastgroup), found.end()
        if kind != "space":
            tokens.append(Token(kind, code[at:end], line, is_at_edge))
        line += code.count("\n", at, end)
        at = end
    return tokens


def _is_prose(assignment: re.Match[str]) -> bool:
    """An indented line may be an argument in a call, which a comma or bracket rightly follows."""
    return not assignment[0][0].isspace() or assignment[1].isupper()


def _badly_quoted(code: str, start: int) -> range | None:
    """All that was meant as the text that starts here, if R would end it elsewhere."""
    found = TOKEN.match(code, start)
    again = CODE_AGAIN.search(code, start)
    limit = again.start() if again else len(code)
    if found and found.lastgroup == "text" and ENDS_STATEMENT.match(code, found.end()):
        swallows_code = found.end() > limit and re.search(
            r'<- *(function|r?["\']\Z)', found[0][limit - start :]
        )
        if not swallows_code:
            return None
    closing = CLOSING_LINE.search(code, start + 1, limit)
    return range(start, closing.start() + 1 if closing else limit)
