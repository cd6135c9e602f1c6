"""LaTeX between dollar signs or escaped brackets, as MathML, which browsers draw with no script and no network."""

import re
from html import escape
from xml.etree.ElementTree import tostring

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

# Pandoc's rule, which spares prices. Nor does a $ count straight after a name, as in R's data$x.
INLINE = r"\$(?![\s$])(?P<inline>(?:\\.|[^\\$`])++)(?<!\s)\$(?!\w)"
DISPLAY = r"\$\$(?P<block>(?:\\.|[^\\$`])++)\$\$"
BRACKETED = r"\\\((?P<inline_brackets>[^`]{1,2000}?)\\\)"  # As the course's own texts have it.
MATHS = re.compile(rf"(?s)(?<![\w\])$])(?:{DISPLAY}|{INLINE})|{BRACKETED}")


def maths_plugin(markdown: MarkdownIt) -> None:
    markdown.inline.ruler.before("escape", "maths", _read_maths)


def _read_maths(state: StateInline, silent: bool) -> bool:
    found = MATHS.match(state.src, state.pos, state.posMax)
    if not found or not found.lastgroup:
        return False
    if not silent:
        display = "block" if found["block"] else "inline"
        state.push("html_inline", "", 0).content = as_mathml(found[found.lastgroup], display)
    state.pos = found.end()
    return True


def as_mathml(latex: str, display: str) -> str:
    from latex2mathml.converter import convert_to_element

    try:
        element = convert_to_element(latex, display=display)
    except Exception:  # The library's errors have no common base.
        return f"<code>{escape(latex)}</code>"
    # It writes symbols as character references, which are all that should stay unescaped.
    return tostring(element, encoding="unicode").replace("&amp;#x", "&#x")
