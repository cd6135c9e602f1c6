"""Two mistakes at once. One is written in terms of the right answer, and is run with the other in its place."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
StandIn = Callable[[Callable[..., Any], dict[str, Any]], Any]  # Given the right function, and its arguments.

_stand_in: ContextVar[StandIn | None] = ContextVar("stand_in", default=None)


class Incompatible(Exception):
    """The two mistakes change the same step, so that nobody can make both."""


def replaceable(right: F) -> F:
    """A right answer, as the exercise's other functions call it."""

    @functools.wraps(right)
    def call(*arguments: Any, **options: Any) -> Any:
        if not (stand_in := _stand_in.get()):
            return right(*arguments, **options)
        with standing_in(None):
            given = dict(zip(parameters_of(right), arguments, strict=False)) | options
            return stand_in(
                right, {name: given[name] for name in given if not _is_default(right, name, given)}
            )

    return cast(F, call)


def _is_default(right: Callable[..., Any], name: str, given: dict[str, Any]) -> bool:
    """An option that is left as it should be is free for the other mistake to change."""
    default = getattr(inspect.signature(right).parameters.get(name), "default", inspect.Parameter.empty)
    return type(given[name]) is type(default) and bool(given[name] == default)


@contextlib.contextmanager
def standing_in(stand_in: StandIn | None) -> Iterator[None]:
    token = _stand_in.set(stand_in)
    try:
        yield
    finally:
        _stand_in.reset(token)


def mistaken(wrong: Callable[..., Any], options: Mapping[str, Any], parameters: int) -> StandIn:
    """Answer as `wrong` does, and pass the caller's options on to the right answer that it calls in its turn."""

    def stand_in(right: Callable[..., Any], given: dict[str, Any]) -> Any:
        task = parameters_of(right)[:parameters]
        asked = {name: value for name, value in given.items() if name not in task}

        def with_both(function: Callable[..., Any], own: dict[str, Any]) -> Any:
            if any(
                own[name] is not asked[name] and own[name] != asked[name]
                for name in own.keys() & asked.keys()
            ):
                raise Incompatible
            return function(**own | asked)

        shared = {name: asked[name] for name in parameters_of(wrong) if name in asked}
        with standing_in(with_both):
            spoiled = wrong(*(given[name] for name in task), **{**options, **shared})
        return _overlaid(right(**given), spoiled) if isinstance(spoiled, dict) else spoiled

    return stand_in


def _overlaid(right: Any, spoiled: Any) -> Any:
    """A mistake need return only the fields that it spoils."""
    if not (isinstance(right, dict) and isinstance(spoiled, dict)):
        return spoiled
    return right | {name: _overlaid(right.get(name), value) for name, value in spoiled.items()}


@functools.lru_cache(maxsize=1024)
def parameters_of(function: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
