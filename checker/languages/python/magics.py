"""Turn a notebook's cell into plain Python, keeping every line's number."""

import re

OTHER_LANGUAGE = re.compile(r"\s*%%(?!(?:time|timeit|capture|prun)\b)")
TIMED = re.compile(r"([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+")
MAGIC = re.compile(
    r"""([ \t]*+) (?:
        (?:[\w, ]+=[ \t]*)? [%!]                  # %magic, !shell, files = !ls
        | \? | [\w.]+\?                           # requests for help
        | (?:pip|conda)[ ]+[a-z]*install\b      # magics that need no %
    ) (?:\\\n|.)*""",
    re.VERBOSE,
)
TOKEN = re.compile(
    r"""\#.* | \\\n
    | (\"\"\"|''') (?:\\[\s\S]|(?!\1)[\s\S])*+ (?:\1)?
    | (["']) (?:\\[\s\S]|(?!\2).)*+ (?:\2)?
    | [^"'\#\\\n()\[\]{}]+ | [\s\S]""",
    re.VERBOSE,
)


def without_magics(cell: str) -> str:
    if OTHER_LANGUAGE.match(cell):
        return ""
    cell = _without_margin(re.sub(r"\r\n?", "\n", cell))
    parts, at = [], 0
    while at < len(cell):
        if timed := TIMED.match(cell, at):
            parts.append(timed[1])
            at = timed.end()
        elif magic := MAGIC.match(cell, at):
            parts.append(f"{magic[1]}pass" + "\n" * magic[0].count("\n"))
            at = magic.end()
        end = _end_of_statement(cell, at)
        parts.append(cell[at:end])
        at = end
    return "".join(parts)


def _without_margin(cell: str) -> str:
    """Jupyter runs a cell that is indented as a whole."""
    margin = re.match(r"(?:[ \t]*+(?:#.*)?+\n)*+([ \t]++)(?!#)", cell)
    return re.sub(f"(?m)^{margin[1]}", "", cell) if margin else cell


def _end_of_statement(cell: str, start: int) -> int:
    """Inside brackets and quotes, a line may begin with % or != and still be Python."""
    depth = 0
    for token in TOKEN.finditer(cell, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and depth <= 0:
            return token.end()
    return len(cell)
