"""Where an answer goes wrong, from its fits and values alone. Each rule speaks only if it is sure."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from checker.authoring.cases import Array
from checker.report import code as quote
from checker.tutor import describing
from checker.tutor.code import loops_around, scope
from checker.tutor.describing import counted, quoted, shown
from checker.tutor.fits import Fit
from checker.tutor.following import Following
from checker.tutor.pointers import Pointer
from checker.tutor.slips import SLIPS
from checker.tutor.trace import Event, Trace, made_from

STRAYS = "One step gives other values than it should"
CHECK_INPUTS = (
    "Check what goes into that step against the task: which rows, which columns, and which formula."
)


def from_values(following: Following) -> Pointer | None:
    rules = (_own_choice, _leak, _first_stray, _fits_missing, _lost_work, _first_to_hold_the_result)
    return next(filter(None, (rule(following) for rule in rules)), None)


def _line(following: Following, event: Event) -> int:
    return following.trace.code.place(event.node).line


def _in_order(events: set[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.time)


def _own_choice(following: Following) -> Pointer | None:
    """Folds and splits of the student's own: the line that settles their sizes."""
    if not following.attempt or not following.breaks_a_rule or following.trace.code.unused_parameters:
        return None
    for field in following.free:
        own = following.attempt.answer[field]
        sizes = {len(part) for part in following.attempt.answer.values()}
        for event in following.suspects:
            labels = Counter(event.value.numbers.tolist()) if event.value.sort == "counts" else Counter()
            if np.ndim(own) == 1 and len(labels) == len(set(own)) < labels.total():
                listed = ", ".join(map(str, sorted(labels.values(), reverse=True)[:8]))
                said = (
                    f"Line {_line(following, event)} deals {labels.total()} labels, into groups of {listed}."
                )
                return Pointer((event.node,), "dealing", "", "", said)
            is_size = event.value.sort == "count" and event.value.numbers[0] in sizes and event.stores
            if (
                np.ndim(own) == 2
                and is_size
                and abs(len(own) - following.right_sizes.get(field, len(own))) > 1
            ):
                said = f"Line {_line(following, event)} makes {quoted(following.trace.code, event.node)} "
                return Pointer(
                    (event.node,), "size", "", "", f"{said}{shown(event.value)}, which sets the sizes."
                )
    return None


def _leak(following: Following) -> Pointer | None:
    """With the student's own folds no fit can be foreseen, but none may see what it predicts."""
    if following.right or not following.wrong_cells or not following.holds_out:
        return None
    for fit in following.fits.values():
        said = describing.leak(fit, following.trace.code, following.data)
        if said and fit.event not in following.cleared:
            return _about_rows(following, fit, said)
    return None


def _first_stray(following: Following) -> Pointer | None:
    if not following.strays:
        return None
    event = following.strays[0]
    if fit := following.fits.get(event):
        return _wrong_fit(following, fit)
    for fit in following.fits.values():
        if event in fit.predictions:
            return _wrong_prediction(following, fit, event)
    if any(part.value.kind == "fit" for part in event.inputs):
        # A fit can have the right residuals and still be made from the wrong columns.
        earlier = [part for part in _in_order(made_from([event])) if following.verdicts.get(part) is False]
        event = earlier[0]
    return _wrong_value(following, event)


def _wrong_value(following: Following, event: Event) -> Pointer | None:
    code, call = following.trace.code, _faulty_call(following, event)
    blamed = call or event
    what = quoted(code, blamed.node)
    if blamed.value.size == 1 and blamed.value.numbers.size:
        said = f"{what} is {shown(blamed.value)}, and no step of a right answer gives that."
    else:
        said = f"{what} gives the first values that no step of a right answer has."
    before = describing.last_right_input(blamed, following)
    said = f"{before} On line {_line(following, blamed)}, {said}".strip()
    return Pointer((blamed.node, event.node), "value", STRAYS, "", said, CHECK_INPUTS)


def _faulty_call(following: Following, event: Event) -> Event | None:
    """A helper that works when called from one place is given the wrong thing at the other."""
    function = scope(event.node)

    def call_of(inner: Event) -> Event | None:
        outside = (
            later
            for later in following.trace.events[inner.time :]
            if not function or not function.holds(later.node)
        )
        return next(
            (later for later in outside if later.node.kind == "call" and inner in made_from([later])), None
        )

    sound = [other for other in following.trace.of_node[event.node] if other in following.cleared]
    call, sound_call = call_of(event), call_of(sound[0]) if sound else None
    return call if call and sound_call and call.node is not sound_call.node else None


def _wrong_fit(following: Following, fit: Fit) -> Pointer | None:
    said = describing.fit_difference(fit, following.needed_fits, following.trace.code, following.data)
    if not any(right.rows == fit.rows for right in following.needed_fits) or fit.predicted & (
        fit.rows or set()
    ):
        return _about_rows(following, fit, said) if said else None
    for choice in _in_order(made_from([fit.event]) & following.choices - following.cleared)[-1:]:
        said = f"Line {_line(following, choice)} picks {shown(choice.value)}, from numbers that are right. {said}"
        return Pointer((choice.node, fit.event.node), "choice", "The wrong one is picked", "", said)
    return (
        Pointer((fit.event.node,), "fit", "One of your fits is not the right one", "", said) if said else None
    )


def _about_rows(following: Following, fit: Fit, said: str, event: Event | None = None) -> Pointer:
    """The line that picked the rows, if they were picked for this alone."""
    slip, event = SLIPS["rows"], event or fit.event
    rows = fit.predictions.get(event, fit.rows)
    for picked in _in_order(made_from([event], False) - following.cleared):
        is_subset = picked.node.kind == "index" and any(
            part.value.sort in ("mask", "counts") for part in picked.inputs
        )
        if is_subset and picked.value.kind == "table" and following.data.rows_in(picked.value) == rows:
            if _line(following, picked) != _line(following, event):
                said += f" Line {_line(following, picked)} picks those rows."
            return Pointer((picked.node, event.node), "rows", slip.headline, "", said, slip.advice)
    call = _faulty_call(following, event)
    return Pointer(((call or event).node, event.node), "rows", slip.headline, "", said, slip.advice)


def _wrong_prediction(following: Following, fit: Fit, event: Event) -> Pointer | None:
    code, rows = following.trace.code, fit.predictions[event]
    rights = [right for right in following.needed_fits if right.fingerprint == fit.fingerprint]
    if rights and rights[0].predictions and not any(rows in right.predictions.values() for right in rights):
        said = f"Line {_line(following, event)} predicts {counted(len(rows), 'row')} with a right fit, but the wrong rows."
        return _about_rows(following, fit, describing.leak(fit, code, following.data) or said, event)
    fitted, right_fitted = fit.event.value.fitted, [right.event.value.fitted for right in rights]
    if any(
        len(right) == len(fitted) and np.allclose(np.sort(right), np.sort(fitted)) for right in right_fitted
    ):
        return _wrong_value(following, event)
    made = [
        part
        for part in _in_order(made_from([fit.event]))
        if part.node.kind == "call" and part.value.kind == "other"
    ]
    model = made[0] if made and fit.event.value.kind == "other" else fit.event
    said = f"Line {_line(following, fit.event)} fits to the right rows and columns, but {quoted(code, model.node)} "
    said += "is not the kind of model that the task asks for, or has other settings."
    return Pointer((model.node, event.node), "model", "The model is not the one that was asked for", said)


def _fits_missing(following: Following) -> Pointer | None:
    looped = [fit for fit in following.fits.values() if loops_around(fit.event.node)]
    made = {fit.fingerprint for fit in following.fits.values()}
    missing = {fit.rows for fit in following.needed_fits if fit.fingerprint not in made}
    if not missing or not looped or len(looped) >= len(following.needed_fits):
        return None
    loop = loops_around(looped[0].event.node)[0]
    said = f"Your fits are right as far as they go, but the loop on line {following.trace.code.place(loop).line} "
    said += f"leaves out {len(missing)} of the training sets."
    return Pointer((loop,), "loop-range", SLIPS["loop-range"].headline, "", said, SLIPS["loop-range"].advice)


def _lost_work(following: Following) -> Pointer | None:
    if not following.lost or not following.wrong_cells:
        return None
    event = following.lost[-1]
    said = (
        f"Line {_line(following, event)} works out right values that never reach what your function returns."
    )
    return Pointer((event.node,), "lost", "Right values get lost on the way", said)


def _first_to_hold_the_result(following: Following) -> Pointer | None:
    """Every step gave right values, so the one that put them together in this way is at fault."""
    for cell in following.wrong_cells[:1]:
        own, expected = following.own[cell], following.expected[cell]
        if np.ndim(own) and own.dtype.kind == "f" and own.shape == expected.shape:
            event = next((event for event in following.suspects if _holds_in_order(event, own)), None)
            if event and np.allclose(np.sort(own), np.sort(expected), equal_nan=True):
                said = f"Line {_line(following, event)} puts right values together in the wrong order."
                return Pointer((event.node,), "row-order", SLIPS["row-order"].headline, said)
        elif not np.ndim(own) and following.right and not following.is_a_right_cell(own):
            for event in following.carriers(following.trace, own)[:1]:
                said = (
                    f"Line {_line(following, event)} gives the {own:.5g} that you return as {quote(cell[0])}."
                )
                said += " What goes into it is right, but it is not yet what the task asks for."
                return Pointer((event.node,), "value", STRAYS, "", said) if event.value.size == 1 else None
    return None


def _holds_in_order(event: Event, values: Array) -> bool:
    numbers = event.value.numbers
    if not numbers.size or numbers.size % len(values):
        return False
    return any(np.allclose(part, values, equal_nan=True) for part in numbers.reshape(-1, len(values)))


def from_index(trace: Trace, twin: Trace) -> Pointer | None:
    """`twin` is a run on the same rows with a default index. The labels themselves are bound to differ."""
    changed = (
        event
        for event in _changes(trace, twin)
        if event.value.sort not in ("count", "counts", "list", "other")
    )
    for event in changed:
        said = (
            f"Line {trace.code.place(event.node).line} is the first whose result depends on the rows' index."
        )
        return Pointer((event.node,), "labels", SLIPS["labels"].headline, said)
    return None


def from_chance(trace: Trace, twin: Trace) -> Pointer | None:
    """`twin` is a second run with the same arguments. Memory that is not yet filled differs too."""
    for event in _changes(trace, twin):
        if any(part.node.name.startswith("empty") for part in made_from([event])):
            return None
        makers = [part for part in _in_order(made_from([event], False)) if part.node.kind == "call"]
        generator = makers[0] if makers and makers[0].value.kind == "other" else event
        said = f"What line {trace.code.place(event.node).line} gives changes from one call to the next."
        return Pointer((generator.node, event.node), "chance", "Your result depends on chance", said)
    return None


def _changes(trace: Trace, twin: Trace) -> Iterator[Event]:
    for own, other in zip(trace.events, twin.events, strict=False):
        if own.node is not other.node:
            return
        if not own.value.equals(other.value):
            yield own
