"""Record the values that a function passes through, in a form that is the same for every language."""

import contextlib
import itertools
import numbers
from collections.abc import Iterable, KeysView, Mapping, ValuesView
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

T = TypeVar("T")
MAX_EVENTS = 12_000
MAX_NUMBERS = 12_000  # In one value. Of a larger one, only the shape is recorded.
MAX_TOTAL = 250_000
MAX_TEXTS = 200
NOTHING = np.zeros(0)
COLLECTIONS = (list, tuple, set, range, KeysView, ValuesView)


class Sketch(NamedTuple):
    kind: str
    shape: tuple[int, ...] = ()
    numbers: NDArray[Any] = NOTHING  # A table's come column by column. A fit's are its response and design.
    texts: tuple[str, ...] = ()
    fitted: NDArray[Any] = NOTHING


class Watch:
    """Watched code calls `see` with each value. An event is a node, the first event inside it, and a value."""

    def __init__(self) -> None:
        self.events: list[int] = []
        self.values: list[dict[str, Any]] = []
        self.known: dict[object, int] = {}
        self.room = MAX_TOTAL

    def now(self) -> int:
        return len(self.events) // 3

    @property
    def is_full(self) -> bool:
        return self.room < 0 or self.now() >= MAX_EVENTS

    def see(self, node: int, since: int, value: T) -> T:
        if not self.is_full:
            seen = Sketch("other", texts=(type(value).__name__,))
            with contextlib.suppress(Exception):  # The student's own objects can raise anything.
                seen = sketch(value) or seen
            self.events += [node, since, self.number(seen)]
        return value

    def number(self, seen: Sketch) -> int:
        cells = seen.numbers if seen.numbers.size <= MAX_NUMBERS else NOTHING
        key = (seen.kind, seen.shape, cells.tobytes(), seen.texts, seen.fitted.tobytes())
        if key not in self.known:
            self.known[key] = len(self.values)
            self.room -= cells.size + len(seen.texts)
            listed = {"numbers": _listed(cells), "fitted": _listed(seen.fitted)}
            self.values.append({"kind": seen.kind, "shape": [*seen.shape], "texts": [*seen.texts], **listed})
        return self.known[key]

    def record(self) -> dict[str, Any] | None:
        return None if self.is_full else {"events": self.events, "values": self.values}


def _listed(cells: NDArray[Any]) -> str:
    return ("%.12g " * cells.size) % tuple(cells.tolist())


def _texts(items: Iterable[object]) -> tuple[str, ...]:
    return tuple(str(item)[:120] for item in itertools.islice(items, MAX_TEXTS))


def _flat(cells: Any) -> NDArray[Any]:
    return np.array(cells, dtype=float).ravel(order="F")


def sketch(value: Any, depth: int = 0) -> Sketch | None:
    if value is None:
        return Sketch("none")
    if isinstance(value, str):
        return Sketch("text", texts=_texts([value]))
    if isinstance(value, pd.DataFrame):
        is_numeric = [dtype.kind in "fiub" for dtype in value.dtypes]
        cells = value.to_numpy()[:, is_numeric]
        return Sketch("table", cells.shape, _flat(cells), _texts(itertools.compress(value, is_numeric)))
    if isinstance(value, numbers.Real | np.generic | np.ndarray | pd.Series | pd.Index):
        return _array(np.asarray(value))
    if isinstance(value, Mapping) and depth < 3:
        return _collection(list(itertools.islice(value.values(), MAX_NUMBERS)), depth)._replace(kind="record")
    if isinstance(value, COLLECTIONS) and depth < 3:
        return _collection(list(itertools.islice(value, MAX_NUMBERS)), depth)
    if type(value).__module__.startswith("statsmodels") and hasattr(value, "params"):
        model = value.model
        cells = np.column_stack([model.endog, model.exog])
        return Sketch("fit", cells.shape, _flat(cells), fitted=_flat(model.predict(value.params)))
    if type(value).__module__.startswith("sklearn"):  # So that fitting it counts as a change.
        state = str(getattr(value, "coef_", getattr(value, "n_samples_fit_", "")))
        return Sketch("other", texts=_texts([type(value).__name__, state]))
    return None


def _array(cells: NDArray[Any]) -> Sketch:
    if cells.dtype.kind in "fiub":
        return Sketch("flag" if cells.dtype.kind == "b" else "number", cells.shape, _flat(cells))
    return Sketch("text", cells.shape, texts=_texts(cells.flat))


def _collection(items: list[Any], depth: int) -> Sketch:
    shape = (len(items),)
    if items and all(isinstance(item, int | float | np.number) for item in items):
        return _array(np.array(items))
    if items and all(isinstance(item, str) for item in items):
        return Sketch("text", shape, texts=_texts(items))
    parts = [part for item in items if (part := sketch(item, depth + 1)) and part.kind != "fit"]
    return Sketch("list", shape, np.concatenate([NOTHING, *(part.numbers for part in parts)]))
