"""Values as plain JSON: the only form in which anything crosses between the checker and a worker."""

import dataclasses
import math
import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from decimal import Decimal
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MAX_CELLS = 200_000
MAX_TEXT = 1_000
MAX_DEPTH = 6
MAX_MESSAGE_BYTES = 16_000_000
SEQUENCES = (Sequence, Iterator, ValuesView, pd.Index, pd.api.extensions.ExtensionArray)


@dataclasses.dataclass(frozen=True)
class Opaque:
    """A value that is not data, such as a fitted model. Only the name of its type crosses."""

    name: str


class TooLarge(Exception):
    """The value has more than MAX_CELLS cells."""


def encode(value: object) -> Any:
    return _Encoder().value(value, depth=0)


class _Encoder:
    def __init__(self) -> None:
        self.cells = 0

    def spend(self, cells: int) -> None:
        self.cells += cells
        if self.cells > MAX_CELLS:
            raise TooLarge

    def value(self, value: Any, depth: int) -> Any:
        self.spend(1)
        if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
            value = float(value) if value.dtype.kind == "f" else value.item()
        if value is None or isinstance(value, bool) or (isinstance(value, int) and abs(value) < 2**63):
            return value
        if isinstance(value, str):
            return value[:MAX_TEXT]
        if value is pd.NA:
            value = math.nan
        if isinstance(value, numbers.Real | Decimal):
            number = float(value)
            return number if math.isfinite(number) else {"type": "number", "text": str(number)}
        container = self.container(value, depth + 1) if depth < MAX_DEPTH else None
        return {"type": "opaque", "name": type(value).__name__} if container is None else container

    def container(self, value: Any, depth: int) -> Any:
        if isinstance(value, pd.DataFrame):
            self.spend(value.shape[1])
            return {
                "type": "table",
                "index": self.labels(value.index),
                "names": self.labels(value.columns),
                "columns": [self.values(column.to_numpy(), depth) for _, column in value.items()],
            }
        if isinstance(value, pd.Series):
            values = self.values(value.to_numpy(), depth)
            return {"type": "series", "index": self.labels(value.index), "values": values}
        if isinstance(value, np.ndarray):
            values = self.values(np.asarray(value).ravel(), depth)
            return {"type": "array", "shape": list(value.shape), "values": values}
        if (fields := _named_fields(value)) is not None:
            values = self.values(fields.values(), depth)
            return {"type": "record", "names": self.labels(fields), "values": values}
        return self.values(value, depth) if isinstance(value, SEQUENCES) else None

    def values(self, values: Iterable[Any], depth: int) -> list[Any]:
        if isinstance(values, np.ndarray) and values.dtype.char in "?ilqfd" and np.isfinite(values).all():
            self.spend(values.size)
            return list(values.tolist())
        return [self.value(item, depth) for item in values]

    def labels(self, labels: Iterable[Any]) -> list[Any]:
        plain = [self.value(label, MAX_DEPTH) for label in labels]
        return [
            str(label)[:MAX_TEXT] if isinstance(p, dict) else p
            for label, p in zip(labels, plain, strict=True)
        ]


def _named_fields(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return vars(value) if isinstance(value, SimpleNamespace) else None


def decode(plain: Any, depth: int = 0) -> Any:
    """Rebuild a value. Whatever `encode` could not have made raises ValueError."""
    if depth > MAX_DEPTH + 1:
        raise ValueError("nested too deeply")
    match plain:
        case None | bool() | float() | str():
            return plain
        case int() if abs(plain) < 2**63:
            return plain
        case list():
            return [decode(item, depth + 1) for item in plain]
        case {"type": "number", "text": "nan" | "inf" | "-inf" as text}:
            return float(text)
        case {"type": "opaque", "name": str(name)}:
            return Opaque(name[:60])
        case {"type": "record", "names": list(names), "values": list(values)}:
            return dict(zip(_labels(names), decode(values, depth), strict=True))
        case {"type": "array", "shape": [_, *_] as shape, "values": list(values)} if all(
            type(size) is int and 0 <= size <= MAX_CELLS for size in shape
        ):
            return _vector(values, depth).reshape(shape)
        case {"type": "series", "index": list(index), "values": list(values)}:
            return pd.Series(_vector(values, depth), index=_index(index))
        case {"type": "table", "index": list(index), "names": list(names), "columns": list(columns)}:
            vectors = {position: _vector(column, depth) for position, column in enumerate(columns)}
            return pd.DataFrame(vectors, index=_index(index)).set_axis(_labels(names), axis=1)
    raise ValueError("not a value")


def _vector(plain: Any, depth: int) -> NDArray[Any]:
    if not isinstance(plain, list):
        raise ValueError("not a list")
    values = plain if all(type(item) is float for item in plain) else decode(plain, depth)
    types = set(map(type, values))
    if types <= {int, float} or types == {bool}:
        return np.array(values)
    return np.fromiter(values, dtype=object, count=len(values))


def _labels(plain: list[Any]) -> list[Any]:
    if any(isinstance(label, list | dict) for label in plain):
        raise ValueError("not a label")
    return list(decode(plain))


def _index(plain: list[Any]) -> "pd.Index[Any]":
    return pd.RangeIndex(len(plain)) if plain == list(range(len(plain))) else pd.Index(_labels(plain))
