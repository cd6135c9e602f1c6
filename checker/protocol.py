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
PANDAS_CELLS = 50  # Making a pandas object takes as long as reading this many cells, or longer.
OUTPUT_BYTES = 4_000  # Of what a student's code prints.
MAX_TEXT = 1_000
MAX_DEPTH = 6
MAX_MESSAGE_BYTES = 16_000_000
SEQUENCES = (Sequence, Iterator, ValuesView, pd.Index, pd.api.extensions.ExtensionArray)


@dataclasses.dataclass(frozen=True)
class Opaque:
    """A value that is not data, such as a fitted model. Only the name of its type crosses."""

    name: str


class TooLarge(ValueError):
    """The value has more than MAX_CELLS cells."""


def encode(value: object) -> Any:
    return _Encoder().value(value, depth=0)


def decode(plain: Any) -> Any:
    """Rebuild a value. Whatever `encode` could not have made raises ValueError."""
    return _Decoder().value(plain, depth=0)


class _Budget:
    def __init__(self) -> None:
        self.cells = 0

    def spend(self, cells: int) -> None:
        self.cells += cells
        if self.cells > MAX_CELLS:
            raise TooLarge

    def spend_on_empty(self, shape: Sequence[int]) -> None:
        """An array without cells can still have any number of rows."""
        if 0 in shape:
            self.spend(math.prod(size or 1 for size in shape[:64]))


class _Encoder(_Budget):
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
            number = _float(value)
            return number if math.isfinite(number) else {"type": "number", "text": str(number)}
        container = self.container(value, depth + 1) if depth < MAX_DEPTH else None
        return {"type": "opaque", "name": type(value).__name__[:60]} if container is None else container

    def container(self, value: Any, depth: int) -> Any:
        if isinstance(value, pd.DataFrame):
            self.spend(PANDAS_CELLS * (1 + value.shape[1]))
            return {
                "type": "table",
                "index": self.labels(value.index),
                "names": self.labels(value.columns),
                "columns": [self.values(column.to_numpy(), depth) for _, column in value.items()],
            }
        if isinstance(value, pd.Series):
            self.spend(PANDAS_CELLS)
            values = self.values(value.to_numpy(), depth)
            return {"type": "series", "index": self.labels(value.index), "values": values}
        if isinstance(value, np.ndarray):
            self.spend_on_empty(value.shape)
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
        if isinstance(labels, pd.Index) and labels.dtype == np.int64:
            return self.values(labels.to_numpy(), MAX_DEPTH)
        plain = [self.value(label, MAX_DEPTH) for label in labels]
        return [
            str(label)[:MAX_TEXT] if isinstance(p, dict) else p
            for label, p in zip(labels, plain, strict=True)
        ]


def _float(number: numbers.Real | Decimal) -> float:
    try:
        return float(number)
    except OverflowError:
        return -math.inf if number < 0 else math.inf


def _named_fields(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return vars(value) if isinstance(value, SimpleNamespace) else None


class _Decoder(_Budget):
    def value(self, plain: Any, depth: int) -> Any:
        self.spend(1)
        match plain:
            case None | bool() | float():
                return plain
            case str():
                return plain[:MAX_TEXT]
            case int() if abs(plain) < 2**63:
                return plain
            case {"type": "number", "text": "nan" | "inf" | "-inf" as text}:
                return float(text)
            case {"type": "opaque", "name": str(name)}:
                return Opaque(name[:60])
        if depth >= MAX_DEPTH:
            raise ValueError("not a single value")
        return self.container(plain, depth + 1)

    def container(self, plain: Any, depth: int) -> Any:
        match plain:
            case list():
                return self.values(plain, depth)
            case {"type": "record", "names": list(names), "values": list(values)}:
                return dict(zip(self.labels(names), self.values(values, depth), strict=True))
            case {"type": "array", "shape": [_, *_] as shape, "values": list(values)} if all(
                type(size) is int and 0 <= size <= MAX_CELLS for size in shape
            ):
                self.spend_on_empty(shape)
                return self.vector(values, depth).reshape(shape)
            case {"type": "series", "index": list(index), "values": list(values)}:
                self.spend(PANDAS_CELLS)
                return pd.Series(self.vector(values, depth), index=self.index(index))
            case {"type": "table", "index": list(index), "names": list(names), "columns": list(columns)}:
                self.spend(PANDAS_CELLS * (1 + len(columns)))
                vectors = {position: self.vector(column, depth) for position, column in enumerate(columns)}
                return pd.DataFrame(vectors, index=self.index(index)).set_axis(self.labels(names), axis=1)
        raise ValueError("not a value")

    def values(self, plain: Any, depth: int) -> list[Any]:
        if not isinstance(plain, list):
            raise ValueError("not a list")
        if set(map(type, plain)) == {float}:
            self.spend(len(plain))
            return plain
        return [self.value(item, depth) for item in plain]

    def vector(self, plain: Any, depth: int) -> NDArray[Any]:
        values = self.values(plain, depth)
        types = set(map(type, values))
        if types <= {int, float} or types == {bool}:
            return np.array(values)
        return np.fromiter(values, dtype=object, count=len(values))

    def labels(self, plain: list[Any]) -> list[Any]:
        if not {list, dict}.isdisjoint(map(type, plain)):
            raise ValueError("not a label")
        return self.values(plain, MAX_DEPTH)

    def index(self, plain: list[Any]) -> "pd.Index[Any]":
        labels = self.labels(plain)
        counts_up = labels == list(range(len(labels))) and set(map(type, labels)) <= {int}
        return pd.RangeIndex(len(labels)) if counts_up else pd.Index(labels)
