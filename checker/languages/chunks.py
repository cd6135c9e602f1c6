"""The chunks of an R Markdown or Quarto document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

OPENING = re.compile(
    r"(?P<margin>[ \t>]*+)(?P<fence>```++)[ \t]*+(?:\{[ \t]*(?P<engine>\w+)(?P<options>.*)\})?"
)
EVAL_OPTION = re.compile(r"\beval[ \t]*[=:][ \t]*(\w+)")
DOCUMENT_DEFAULT = re.compile(r"\A\s*---\n.*?\n---", re.DOTALL)
CHUNK_DEFAULT = re.compile(r"(?m)^[^#\n]*opts_chunk\$set\(([^)]{0,2000})")


@dataclass
class Chunk:
    language: str
    options: str
    lines: dict[int, str] = field(default_factory=dict)


def read_chunks(text: str) -> tuple[dict[str, str], str]:
    """The code that runs in each language, with every other line left blank, and all the rest."""
    lines = text.split("\n")
    front_matter = DOCUMENT_DEFAULT.match(text)
    usually = _evaluates(front_matter[0] if front_matter else "", default=True)
    code: dict[str, dict[int, str]] = {}
    for chunk in _chunks(lines):
        comments = [line for line in chunk.lines.values() if line.startswith("#|")]
        if _evaluates(" ".join([chunk.options, *comments]), default=usually):
            code.setdefault(chunk.language, {}).update(chunk.lines)
            settings = CHUNK_DEFAULT.findall("\n".join(chunk.lines.values()))
            usually = _evaluates(" ".join(settings), default=usually)
    known = {language: kept for language, kept in code.items() if language in ("r", "python")}
    run = {at for kept in known.values() for at in kept}
    return (
        {name: "\n".join(kept.get(at, "") for at in range(len(lines))) for name, kept in known.items()},
        "\n".join(line for at, line in enumerate(lines) if at not in run),
    )


def _evaluates(options: str, *, default: bool) -> bool:
    settings = EVAL_OPTION.findall(options)
    return settings[-1].lower() not in ("false", "f", "no") if settings else default


def _chunks(lines: list[str]) -> Iterator[Chunk]:
    """As knitr finds them: a chunk ends at its fence or, if that was forgotten, at the next chunk."""
    chunk, margin, fence = None, "", ""
    for at, line in enumerate(lines):
        found = OPENING.match(line)
        if found and found["engine"] and (not chunk or found["fence"] == fence):
            if chunk:
                yield chunk
            chunk = Chunk(found["engine"].lower(), found["options"])
            margin, fence = found["margin"], found["fence"]
        elif chunk and found and line.strip(" \t>") == fence:
            yield chunk
            chunk = None
        elif chunk:
            chunk.lines[at] = line.removeprefix(margin) if line.startswith(margin) else line.lstrip(margin)
    if chunk:
        yield chunk
