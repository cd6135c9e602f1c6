"""A case is one set of arguments; an attempt is what a function made of it."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd
from numpy.typing import NDArray

T = TypeVar("T")
Frame = pd.DataFrame
Array = NDArray[Any]
Answer = dict[str, Any]


class Redraw(Exception):
    """This draw of random data is no good, and another should be tried."""


def require(condition: object, claim: str) -> None:
    """State something that must hold of the data. If it does not, they are drawn again."""
    if not condition:
        raise Redraw(claim)


def until_sound(draw: Callable[[], T], tries: int = 200) -> T:
    """Repeat one random draw until it meets its own `require`s."""
    for _ in range(tries - 1):
        try:
            return draw()
        except Redraw:
            continue
    return draw()


def ordinal(number: int) -> str:
    """Messages count rows from 1, in words, which every language's students read alike."""
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


class Case:
    """The arguments of one call, by name: `Case("small", data=data, k=3).k` is 3."""

    def __init__(self, name: str, /, **arguments: Any) -> None:
        self.name = name
        self.arguments = arguments
        self.known: dict[object, Answer] = {}  # Answers already worked out for this case.

    def __getattr__(self, argument: str) -> Any:
        try:
            return vars(self)["arguments"][argument]
        except KeyError:
            raise AttributeError(argument) from None

    def but(self, **changes: Any) -> "Case":
        return Case(self.name, **(self.arguments | changes))

    def copies(self, parameters: list[str]) -> list[Any]:
        return [copy.deepcopy(self.arguments[name]) for name in parameters]

    @property
    def frames(self) -> dict[str, Frame]:
        return {name: value for name, value in self.arguments.items() if isinstance(value, pd.DataFrame)}

    def with_default_index(self) -> "Case":
        return self.but(**{name: frame.reset_index(drop=True) for name, frame in self.frames.items()})

    @property
    def size(self) -> int:
        return sum(frame.size for frame in self.frames.values())

    @property
    def has_default_index(self) -> bool:
        return all(frame.index.equals(pd.RangeIndex(len(frame))) for frame in self.frames.values())


@dataclass(eq=False)
class Attempt:
    """`answer` is the student's result and `expected` the right one, each as a dict of fields."""

    case: Case
    answer: Answer
    call: Callable[[Case], "Attempt"]
    same: Callable[[str, Any, Any], bool]
    expected: Answer = field(default_factory=dict)
    known: dict[object, Answer] = field(default_factory=dict)

    def again(self, **changes: Any) -> "Attempt":
        """Call the student's function once more, with these arguments changed."""
        return self.call(self.case.but(**changes))

    def agrees(self, name: str, value: Any = None) -> bool:
        """Is this field, within its tolerance, the given value (by default, the right one)?"""
        return self.same(name, self.answer[name], self.expected[name] if value is None else value)
