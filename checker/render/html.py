"""Self-contained pages from the jinja2 templates. Every value is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup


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
    # Messages quote students' values, which must not turn into tags, links or images.
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.disable(["link", "image", "autolink", "reference"])
    jinja.filters["markdown"] = lambda text: Markup(markdown.render(text))
    jinja.filters["inline_markdown"] = lambda text: Markup(markdown.renderInline(text))
    return jinja
