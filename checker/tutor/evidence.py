"""Where an answer goes wrong, from its values alone. Each rule speaks only when its own signs are there."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from checker.authoring.cases import Array
from checker.report import Place
from checker.report import code as quote
from checker.tutor import fit_evidence
from checker.tutor.describing import quoted, shown
from checker.tutor.following import Following
from checker.tutor.pointers import Pointer, at_value
from checker.tutor.slips import SLIPS
from checker.tutor.trace import Event, Trace, in_order, made_from


def from_values(following: Following) -> Pointer | None:
    rules = (
        *(_own_folds, _own_sizes, fit_evidence.leak, _first_stray, fit_evidence.fits_missing, _lost_work),
        *(_wrong_choice, _wrong_order, _same_as_another_field, _unfinished),
    )
    return next(filter(None, (rule(following) for rule in rules)), None)


def _own_folds(following: Following) -> Pointer | None:
    """Labels of the student's own choosing break a rule: the line that settles how many there are of each."""
    for own in following.own_choices.values():
        for event in following.suspects if np.ndim(own) == 1 else []:
            labels = Counter(event.value.numbers.tolist()) if event.value.sort == "counts" else Counter()
            if len(labels) == len(set(own)) < labels.total():
                sizes = ", ".join(map(str, sorted(labels.values(), reverse=True)[:8])) + ", ..." * (
                    len(labels) > 8
                )
                said = f"Line {following.line(event)} deals {labels.total()} labels, into groups of {sizes}."
                return Pointer((event.node,), "", numbers=said)
    return None


def _own_sizes(following: Following) -> Pointer | None:
    """Tables of the student's own choosing have the wrong sizes: the variable that first holds one."""
    sizes = {field: len(own) for field, own in following.own_choices.items() if np.ndim(own) == 2}
    if any(abs(size - following.right_sizes.get(field, size)) > 1 for field, size in sizes.items()):
        for event in following.suspects:
            if event.stores and event.value.sort == "count" and event.value.numbers[0] in sizes.values():
                name = quoted(following.trace.code, event.node)
                said = (
                    f"Line {following.line(event)} makes {name} {shown(event.value)}, which sets the sizes."
                )
                return Pointer((event.node,), "", numbers=said)
    return None


def _first_stray(following: Following) -> Pointer | None:
    for event in following.strays[:1]:
        if fit := following.fits.get(event):
            return fit_evidence.wrong_fit(following, fit)
        if fit := next((fit for fit in following.fits.values() if event in fit.predictions), None):
            return fit_evidence.wrong_prediction(following, fit, event)
        # A fit can have the right residuals and still be made from the wrong columns.
        if any(part.value.kind == "fit" for part in event.inputs):
            return at_value(following, following.first_unusual(event))
        return None if _may_be_innocent(following, event) else at_value(following, event)
    return None


def _may_be_innocent(following: Following, stray: Event) -> bool:
    """It may be a step of a fit that is made by hand, or be given numbers that were picked wrongly elsewhere."""
    before = made_from([stray], controls=False) - {stray}
    if following.needed_fits and not following.fits and not any(map(following.verdicts.get, before)):
        return stray.value.sort not in ("numbers", "number") or not stray.value.shape
    known = [np.sort(event.value.numbers) for event in following.needed if event.value.sort == "numbers"]
    return any(
        event.value.sort == "numbers"
        and event.value.size > 2
        and event.node.kind == "call"
        and event.node.name in following.trace.code.functions
        and not following.telling(event.value).size
        and not any(np.array_equal(np.sort(event.value.numbers), right) for right in known)
        for event in before - following.cleared
    )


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


def _lost_work(following: Following) -> Pointer | None:
    if not following.lost or not following.wrong_cells:
        return None
    event = following.lost[-1]
    said = f"Line {following.line(event)} works out right values that never reach what your function returns."
    return Pointer((event.node,), "Right values get lost on the way", said)


def _wrong_choice(following: Following) -> Pointer | None:
    """All the numbers are right, and the name or decision that is drawn from them is not."""
    choices = in_order(following.choices.intersection(following.suspects))
    for cell in following.wrong_cells[:1] if choices and following.right else []:
        if isinstance(following.own[cell], str | bool):
            said = f"Your numbers are right. Line {following.line(choices[-1])} draws the wrong conclusion from them."
            return Pointer((choices[-1].node,), "The wrong one is picked", said)
    return None


def _wrong_order(following: Following) -> Pointer | None:
    for cell in following.wrong_cells[:1]:
        own, expected = following.own[cell], following.expected[cell]
        if np.ndim(own) and own.dtype.kind == "f" and own.shape == expected.shape:
            event = next((event for event in following.suspects if _holds_in_order(event, own)), None)
            if event and np.allclose(np.sort(own), np.sort(expected), equal_nan=True):
                said = f"Line {following.line(event)} puts right values together in the wrong order."
                return Pointer((event.node,), SLIPS["row-order"].headline, said)
    return None


def _holds_in_order(event: Event, values: Array) -> bool:
    numbers = event.value.numbers
    if not numbers.size or numbers.size % len(values):
        return False
    return any(np.allclose(part, values, equal_nan=True) for part in numbers.reshape(-1, len(values)))


def _same_as_another_field(following: Following) -> Pointer | None:
    for cell in following.wrong_cells[:1]:
        code, own = following.trace.code, following.own[cell]
        twin = following.right_cell_with(own)
        carriers = [event for event in following.carriers(following.trace, own) if event.value.size == 1]
        named = [event for event in carriers if cell[0] in code.place(event.node).code]
        if twin and named and twin[0] != cell[0]:
            said = (
                f"Line {following.line(named[0])} gives {quote(cell[0])} the very value of {quote(twin[0])}."
            )
            return Pointer(
                (named[0].node,), SLIPS["wrong-name"].headline, said, advice=SLIPS["wrong-name"].advice
            )
    return None


def _unfinished(following: Following) -> Pointer | None:
    """The result is a value that a right answer passes through, and does not stop at."""
    for cell in following.wrong_cells[:1] if following.right else []:
        own = following.own[cell]
        carriers = (
            [] if np.ndim(own) or following.right_cell_with(own) else following.carriers(following.trace, own)
        )
        named = [event for event in carriers if cell[0] in following.trace.code.place(event.node).code]
        for event in (named or carriers)[:1]:
            said = (
                f"Line {following.line(event)} gives the {own:.5g} that you return as {quote(cell[0])}. What "
            )
            said += "goes into it is right, but it is not yet what the task asks for."
            return (
                Pointer((event.node,), "A step is missing", numbers=said) if event.value.size == 1 else None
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
