"""What a language calls the containers that a result comes in, for messages about a result of the wrong kind."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from checker.protocol import Opaque
from checker.report import code


class Words:
    """These are Python's."""

    frame = "DataFrame"
    record = "a dict with the keys"
    by_name = "a dict or Series with the names"
    column = "one column of values (a list, array or Series)"
    row_names = "its index"
    flag = "`True` or `False`"

    def frames(self, names: Iterable[str]) -> str:
        return f"the DataFrames `({', '.join(names)})`"

    def describe(self, value: Any) -> str:
        match value:
            case pd.DataFrame():
                return f"a DataFrame with {len(value)} rows and the columns {listing(value.columns)}"
            case pd.Series():
                return f"a Series of {len(value)} values"
            case np.ndarray():
                return f"an array of shape {code(value.shape)}"
            case dict():
                return f"a dict with the keys {listing(value)}"
            case list():
                return f"a list or tuple of {len(value)} items"
            case Opaque(name):
                return f"an object of type {code(name)}"
            case str():
                return f"the text {code(repr(value), 60)}"
        return code(value)


class Misfit(Exception):
    """The result is not of the kind that was asked for. The message says what came and what was wanted."""

    def __init__(self, message: str | Callable[[Words], str]) -> None:
        self.message = message

    def in_words(self, words: Words) -> str:
        return self.message if isinstance(self.message, str) else self.message(words)

    def __str__(self) -> str:
        return self.in_words(Words())


def listing(names: Any, limit: int = 8) -> str:
    names = list(names)
    shown = ", ".join(code(name, 40) for name in names[:limit]) or "(none)"
    return shown + (", ..." if len(names) > limit else "")
