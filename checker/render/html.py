"""Self-contained pages from the jinja2 templates. Every value is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from checker.render.maths import maths_plugin


def render_page(template: str, **context: Any) -> str:
    return environment().get_template(template).render(**context)


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader("templates", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # Maths is for an author's `prose` alone. Plain `markdown` may quote a student.
    for name, reader in {"markdown": _markdown(), "prose": _markdown().use(maths_plugin)}.items():
        jinja.filters[name] = lambda text, reader=reader: Markup(reader.render(text))
        jinja.filters[f"inline_{name}"] = lambda text, reader=reader: Markup(reader.renderInline(text))
    return jinja


def _markdown() -> MarkdownIt:
    """Messages quote students' values, which must not turn into tags, links or images."""
    reader = MarkdownIt("commonmark", {"html": False}).enable("table")
    return reader.disable(["link", "image", "autolink", "reference"])
