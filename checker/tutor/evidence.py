"""Where an answer goes wrong, from its values alone. Each rule speaks only when its own signs are there."""

import numpy as np

from checker.authoring.cases import Array
from checker.report import code as quote
from checker.tutor import fit_evidence, split_evidence
from checker.tutor.following import Following
from checker.tutor.pointers import Pointer, at_value
from checker.tutor.slips import SLIPS
from checker.tutor.trace import Event, made_from
from checker.tutor.values import Numbers


def from_values(following: Following) -> Pointer | None:
    rules = (
        split_evidence.fixed_seed,
        split_evidence.uneven_labels,
        split_evidence.wrong_sizes,
        split_evidence.overlap,
        fit_evidence.leak,
        fit_evidence.fits_missing,
        fit_evidence.repeated_fit,
        _first_stray,
        _lost_work,
        _wrong_choice,
        _wrong_order,
        _same_as_another_field,
        _unfinished,
    )
    return next(filter(None, (rule(following) for rule in rules)), None)


def _first_stray(following: Following) -> Pointer | None:
    if any(following.right_cell_with(following.own[cell]) for cell in following.wrong_cells):
        return None  # What went into it was right, for another part of the result.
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


def _lost_work(following: Following) -> Pointer | None:
    if not following.lost or not following.wrong_cells:
        return None
    event = following.lost[-1]
    said = f"Line {following.line(event)} works out right values that never reach what your function returns."
    return Pointer((event.node,), "Right values get lost on the way", said)


def _wrong_choice(following: Following) -> Pointer | None:
    """A name or a decision is wrong, and not because it is drawn from a wrong number."""
    choices = [event for event in following.suspects if event in following.choices and not event.stores]
    if not choices or not following.right or not following.wrong_cells:
        return None
    wrong = (own for cell, own in following.own.items() if cell not in following.right_cells)
    numbers, choice = Numbers(*map(following.worked_out, wrong)), choices[-1]
    is_misled = any(numbers.has(following.telling(part.value)).any() for part in choice.inputs)
    if is_misled or not isinstance(following.own[following.wrong_cells[0]], str | bool):
        return None
    said = f"Line {following.line(choice)} draws the wrong conclusion from right numbers."
    return Pointer((choice.node,), "The wrong one is picked", said)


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
    made = {fit.fingerprint for fit in following.fits.values()}
    has_every_fit = not made or made >= {fit.fingerprint for fit in following.needed_fits}
    if not following.right or not following.wrong_cells or following.strays or not has_every_fit:
        return None
    field, own = following.wrong_cells[0][0], following.own[following.wrong_cells[0]]
    if not isinstance(own, float) or following.right_cell_with(own):
        return None
    carriers = following.carriers(following.trace, own)
    alone = [each for each in carriers if each.value.size == 1 and (each.stores or each.node.kind != "name")]
    named = [each for each in alone if field in following.trace.code.place(each.node).code]
    event = next(iter(named or carriers), None)
    if event is None or event.value.size != 1:
        return None
    said = f"Line {following.line(event)} gives the {own:.5g} that you return as {quote(field)}. "
    said += "What goes into it is right, but it is not yet what the task asks for."
    return Pointer((event.node,), "A step is missing", numbers=said)
