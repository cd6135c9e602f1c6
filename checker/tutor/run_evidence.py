"""Where an answer goes wrong, from how a run ended or from how two runs differ."""

from collections.abc import Iterator

from checker.report import Place
from checker.tutor.describing import quoted
from checker.tutor.pointers import Pointer
from checker.tutor.trace import Event, Trace, in_order, made_from


def missing_column(trace: Trace) -> Pointer | None:
    """R gives nothing, and no error, for a column that is not there."""
    tested = ("is.null", "length")
    for event in trace.events:
        node, owner = event.node, event.inputs[0] if event.inputs else None
        is_picked = node.kind in ("attribute", "index") and event.value.kind == "none" and node.parent
        if (
            is_picked
            and owner
            and owner.value.kind == "table"
            and node.parent
            and node.parent.name not in tested
        ):
            code = trace.code
            said = f"On line {code.place(node).line}, {quoted(code, node)} is nothing, since "
            said += f"{quoted(code, node.children[0])} has no such column."
            advice = "Each case has its own column names, so take them from the function's arguments."
            return Pointer((node,), "A column is not there", numbers=said, advice=advice)
    return None


def from_stop(trace: Trace, stop: Place) -> Pointer | None:
    """The line that stops was handed nothing, or no rows, by an earlier one."""
    code = trace.code
    reads = [
        event for event in trace.events[-20:] if event.node.kind == "name" and code.place(event.node) == stop
    ]
    for made in (
        made for read in reads for made in read.inputs if made.stores and code.place(made.node) != stop
    ):
        line, name = code.place(made.node).line, quoted(code, made.node)
        if made.value.kind == "none" and any(
            part.value.kind == "none" for part in made.inputs if part.inputs
        ):
            return Pointer(
                (made.node,), "A variable is given nothing", f"Line {line} leaves {name} without a value."
            )
        if made.value.kind == "table" and made.value.shape[0] == 0 and made.inputs[-1].node.kind == "index":
            return Pointer(
                (made.node,), "No rows are picked", numbers=f"Line {line} leaves {name} without any rows."
            )
    return None


def from_index(trace: Trace, twin: Trace) -> Pointer | None:
    """`twin` is a run on the same rows with a default index. The labels themselves are bound to differ."""
    for event in _changes(trace, twin):
        if event.value.sort not in ("count", "counts", "list", "other"):
            line = trace.code.place(event.node).line
            return Pointer(
                (event.node,), "", f"Line {line} is the first whose result depends on the rows' index."
            )
    return None


def from_chance(trace: Trace, twin: Trace) -> Pointer | None:
    """`twin` is a second run with the same arguments. Memory that is not yet filled differs too."""
    for event in _changes(trace, twin):
        calls = [part for part in in_order(made_from([event], controls=False)) if part.node.kind == "call"]
        if any(call.node.name.startswith("empty") for call in calls):
            return None
        generator = next((call for call in calls if call.value.kind == "other"), event)
        said = f"What line {trace.code.place(event.node).line} gives changes from one call to the next."
        return Pointer((generator.node, event.node), "Your result depends on chance", said)
    return None


def _changes(trace: Trace, twin: Trace) -> Iterator[Event]:
    for own, other in zip(trace.events, twin.events, strict=False):
        if own.node is not other.node:
            return
        if not own.value.equals(other.value):
            yield own
