"""The error that a user can put right."""

import difflib
from collections.abc import Iterable


class StatisticsError(ValueError):
    """A bad parameter, formula or table. The message names the cause and, where it can, the fix."""


def unknown(kind: str, name: str, known: Iterable[object]) -> StatisticsError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = {str(other).casefold(): str(other) for other in known}
    if nearest := difflib.get_close_matches(name.casefold(), names, n=1):
        return StatisticsError(f"There is no {kind} {name!r}. Did you mean {names[nearest[0]]!r}?")
    return StatisticsError(f"There is no {kind} {name!r}. Choose from {listing(names.values())}.")


def listing(values: Iterable[object], most: int = 12) -> str:
    words = [str(value) for value in values]
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")
