"""Values and fits, in the student's own names and numbers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from checker.languages.syntax import Node
from checker.report import code as quote
from checker.report import counted
from checker.tutor.code import Code, statement_of
from checker.tutor.fits import Data, Fit
from checker.tutor.following import Following
from checker.tutor.trace import Event, Trace
from checker.tutor.values import Value


def quoted(code: Code, node: Node) -> str:
    return quote(code.of_node(node), 70)


def shown(value: Value, most: int = 3) -> str:
    items = [quote(text, 40) for text in value.texts] if value.kind == "text" else []
    items = items or [f"{number:.5g}".replace("nan", "missing") for number in value.numbers[: most + 1]]
    return ", ".join(items[:most] + ["..."] * (len(items) > most))


def value_difference(name: str, own: Value, right: Value) -> str:
    """How a variable differs from what it should be, where that can be said briefly."""
    if own.kind in ("fit", "other", "none") or own.kind != right.kind or own.sort in ("text", "flag"):
        return ""
    if own.sort in ("number", "count") and right.size == 1:
        return f"{name} is {shown(own)} there, and should be {shown(right)}."
    if own.sort == "mask" and own.numbers.sum() != right.numbers.sum():
        return f"{name} picks {own.numbers.sum():.0f} of {own.size} there, and should pick {right.numbers.sum():.0f}."
    if own.shape[:1] != right.shape[:1] and own.shape and right.shape:
        thing = "row" if len(own.shape) > 1 else "value"
        return f"{name} has {counted(own.shape[0], thing)} there, and should have {right.shape[0]}."
    if own.shape != right.shape:
        return f"{name} has the shape {own.shape} there, and should have {right.shape}." * (
            len(own.shape) > 1
        )
    if (gaps := np.isnan(own.numbers).sum()) and not np.isnan(right.numbers).any():
        return f"{name} still has {counted(int(gaps), 'missing value')} there."
    if own.sort in ("texts", "counts") and own.size <= 6:
        return f"{name} holds {shown(own, 6)} there, and should hold {shown(right, 6)}."
    return ""


def stores_compared(own: Trace, repaired: Trace, statement: Node) -> Iterator[tuple[Event, Event]]:
    """What one statement stored each time, beside what it stores once repaired."""

    def stores(trace: Trace, at: int) -> dict[str, list[Event]]:
        found: dict[str, list[Event]] = defaultdict(list)
        for name in trace.code.changed_by(trace.code.statements[at]):
            found[name.name] += [event for event in trace.of_node[name] if event.stores]
        return found

    if len(own.code.statements) == len(repaired.code.statements) and statement in own.code.statements:
        at = own.code.statements.index(statement)
        right = stores(repaired, at)
        for name, events in stores(own, at).items():
            yield from zip(events, right[name], strict=False)


def fit_difference(fit: Fit, rights: Sequence[Fit], code: Code, data: Data) -> tuple[str, str]:
    """What sets a fit apart from the nearest of those that a right answer makes: in a word, and in a sentence."""
    line, n, own = code.place(fit.event.node).line, len(fit.response), fit.rows
    if not own or not rights:
        return "", ""

    def likeness(right: Fit) -> tuple[bool, float, bool, int]:
        shared = len(own & (right.rows or set())) / len(own | (right.rows or set()))
        columns = -abs(right.design.shape[1] - fit.design.shape[1])
        return (
            bool(fit.predicted) and right.predicted == fit.predicted,
            shared,
            _same_response(fit, right),
            columns,
        )

    right = max(rights, key=likeness)
    if right.rows != own and (right.predicted or all(other.rows != own for other in rights)):
        seen = "" if right.predicted & (right.rows or set()) else leak(fit, code, data)
        wanted = len(right.response) if len(right.response) != n else "as many, but other ones"
        return "rows", seen or f"Line {line} fits to {counted(n, 'row')}, where a right answer uses {wanted}."
    if not _same_response(fit, right):
        at = data.column_of(fit.response)
        what = "the wrong values" if at is None else quote(data.names[at])
        return "response", f"The fit on line {line} takes {what} as its response."
    if any(np.array_equal(column, fit.response) for column in fit.design.T):
        return "columns", f"The fit on line {line} has its own response among its predictors."
    if right.has_intercept and not fit.has_intercept:
        return "intercept", f"The fit on line {line} has no intercept."
    if fit.rank != right.rank:
        has = counted(fit.rank, "coefficient")
        return "columns", f"The fit on line {line} has {has}, where a right answer has {right.rank}."
    return "values", f"The fit on line {line} has the right rows, but not the right values as predictors."


def _same_response(fit: Fit, other: Fit) -> bool:
    return len(fit.response) == len(other.response) and np.allclose(
        np.sort(fit.response), np.sort(other.response)
    )


def leak(fit: Fit, code: Code, data: Data) -> str:
    """Says so if a fit has seen most of the rows that it then predicts."""
    line, own = code.place(fit.event.node).line, fit.rows or frozenset()
    for event, rows in fit.predictions.items():
        if 2 * len(rows & own) > len(rows):
            user = code.place(event.node).line
            predicts = "it predicts" if user == line else f"line {user} predicts"
            if rows == own:
                return f"Line {line} fits to the very {len(own)} rows that {predicts}."
            size = f"all {len(own)}" if len(own) == len(data) else str(len(own))
            part = "the" if rows <= own else f"{len(rows & own)} of the"
            return f"Line {line} fits to {size} rows, including {part} {len(rows)} that {predicts}."
    return ""


def last_right_input(event: Event, following: Following) -> str:
    """Names a variable that is still right when this value is made from it."""
    code = following.trace.code
    todo, statement = list(event.inputs), statement_of(event.node)
    for part in todo:  # It grows.
        is_stored = part.node.kind == "name" and part.inputs and part.inputs[0].stores
        if is_stored and part.value.kind != "table" and following.is_right(following.telling(part.value)):
            return f"{quoted(code, part.node)} is right on line {code.place(part.inputs[0].node).line}."
        todo += [
            inner for inner in part.inputs if statement_of(inner.node) is statement and inner not in todo
        ]
    return ""
