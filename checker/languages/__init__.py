"""The student's file: everything that reads one, or writes one to start from. Each language has a package."""

from pathlib import Path

from checker.languages.documents import SUFFIXES, Source, read_document
from checker.languages.language import Language
from checker.languages.python import Python
from checker.languages.r import R

LANGUAGES: dict[str, Language] = {language.name: language for language in [Python(), R()]}
DEFAULT_LANGUAGE = LANGUAGES["python"]
CODE_SUFFIXES = tuple(SUFFIXES)  # In lower case.


def read_source(path: Path, function: str = "") -> Source:
    """Of a document in several languages, the code in the one that defines `function`, or else has most."""
    document = read_document(path)
    sources = [
        Source(path.absolute(), language, language.runnable(document), document)
        for language in LANGUAGES.values()
        if language.name in document.languages
    ]
    if len(sources) < 2:
        return sources[0] if sources else Source(path.absolute(), DEFAULT_LANGUAGE, {}, document)

    def claim(source: Source) -> tuple[bool, bool, int]:
        own = [found for found in source.definitions if found.name == function]
        return any(not found.is_starter for found in own), bool(own), len("".join(source.text.split()))

    return max(sources, key=claim)
