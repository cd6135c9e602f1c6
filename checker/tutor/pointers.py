"""From evidence to a line and a sentence."""

from dataclasses import dataclass

import numpy as np

from checker.languages.syntax import Node
from checker.report import code as quote
from checker.tutor import describing
from checker.tutor.code import Code, loops_around, statement_of
from checker.tutor.describing import counted, quoted, shown
from checker.tutor.fits import Fit, fits_in
from checker.tutor.following import Following
from checker.tutor.repairs import Repair
from checker.tutor.slips import SLIPS, Slip
from checker.tutor.trace import Event, Trace, made_from

STRAYS = "Your values leave the right path"


@dataclass(frozen=True)
class Pointer:
    nodes: tuple[Node, ...]  # The likeliest first.
    kind: str
    headline: str
    sentence: str = ""  # It holds for every case.
    numbers: str = ""  # These hold for the case that was watched.
    advice: str = ""


def from_repair(repair: Repair, code: Code, following: Following | None, repaired: Trace | None) -> Pointer:
    edit, slip = repair.edit, SLIPS[repair.edit.slip]
    numbers, nodes = "", [edit.node, *filter(None, [edit.other])]
    if following and repaired:
        fit, numbers = _first_changed_fit(following, repaired)
        pairs = describing.stores_compared(following.trace, repaired, statement_of(edit.node))
        for own, right in pairs if not fit or statement_of(fit.event.node) is not statement_of(edit.node) else []:
            if not own.value.equals(right.value):
                difference = describing.value_difference(quoted(code, own.node), own.value, right.value)
                numbers = difference or numbers
                break
    sentence = f"On line {code.place(edit.node).line}, {_filled(slip, edit.node, edit.other, code)}."
    return Pointer(tuple(nodes), edit.slip, slip.headline, sentence, numbers, slip.advice)


def _filled(slip: Slip, node: Node, other: Node | None, code: Code) -> str:
    statement = statement_of(node)
    wider = (outer for outer in node.ancestors() if statement.holds(outer) and outer.kind not in ("for", "if"))
    is_whole = node.kind in ("call", "index") and "{it}" not in slip.sentence
    whole = node if is_whole else next(wider, node)
    changed = code.changed_by(statement)
    return slip.sentence.format(
        it=quoted(code, node),
        whole=quoted(code, whole),
        step=quote(code.text[node.children[0].end : node.end] if node.kind == "index" else node.name),
        name=quoted(code, changed[0] if changed else node),
        other=other and code.place(other).line,
        second=other and quoted(code, other),
    )


def _first_changed_fit(following: Following, repaired: Trace) -> tuple[Fit | None, str]:
    rights = fits_in(repaired, following.data)
    for fit, right in zip(following.fits.values(), rights, strict=False):
        if fit.fingerprint != right.fingerprint and len(rights) == len(following.fits):
            return fit, describing.fit_difference(fit, [right], following.trace.code, following.data)
    return None, ""


def from_values(following: Following) -> Pointer | None:
    """Where no repair was found."""
    ways = (_wrong_rows, _leak, _first_stray, _fits_missing, _lost_work, _first_to_hold_the_result)
    return next(filter(None, (way(following) for way in ways)), None)


def _wrong_rows(following: Following) -> Pointer | None:
    """A variable that holds rows which no step of a right answer picks, and leads to the first wrong value."""
    if not following.right or not following.strays:
        return None
    data, code = following.data, following.trace.code
    known = {data.rows_in(event.value) for event in following.needed if event.value.kind in ("table", "fit")}
    for event in sorted(made_from(following.strays[:1], False) - following.cleared, key=lambda each: each.time):
        rows = data.rows_in(event.value) if event.stores and event.value.kind == "table" else None
        if rows and rows not in known and len(rows) < len(data):
            fit = following.fits.get(following.strays[0])
            numbers = f"{quoted(code, event.node)} gets {counted(event.value.shape[0], 'row')} on line "
            numbers += f"{code.place(event.node).line}, and they are not the right ones."
            more = describing.fit_difference(fit, following.needed_fits, code, data) if fit else ""
            slip = SLIPS["rows"]
            nodes = (event.node, following.strays[0].node)
            return Pointer(nodes, "rows", slip.headline, "", f"{numbers} {more}".strip(), slip.advice)
    return None


def _leak(following: Following) -> Pointer | None:
    """With the student's own folds no fit can be foreseen, but none may see what it predicts."""
    if following.right or not following.wrong_cells or not following.holds_out:
        return None
    for fit in following.fits.values():
        if fit.event not in following.cleared and (
            said := describing.leak(fit, following.trace.code, following.data)
        ):
            return Pointer((fit.event.node,), "fit", "A fit has seen the rows that it predicts", "", said)
    return None


def _first_stray(following: Following) -> Pointer | None:
    if not following.strays:
        return None
    event, code, data = following.strays[0], following.trace.code, following.data
    line = code.place(event.node).line
    if fit := following.fits.get(event):
        said = describing.fit_difference(fit, following.needed_fits, code, data)
        said = said or f"The fit on line {line} is not one that a right answer makes."
        return Pointer((event.node,), "fit", "One of your fits is not the right one", "", said)
    for fit in following.fits.values():
        if event in fit.predictions and (said := describing.leak(fit, code, data)):
            return Pointer((event.node, fit.event.node), "rows", "The wrong rows are predicted", "", said)
    what = quoted(code, event.node)
    said = f"On line {line}, {what} is {shown(event.value)}, which" if event.value.size == 1 else ""
    said = said or f"On line {line}, {what} gives values that"
    before = describing.last_right_input(event, following.verdicts, code)
    said = f"{before} {said} a right answer has no use for.".strip()
    advice = "Check what goes into that step against the task: which rows, which columns, and which formula."
    return Pointer((event.node,), "value", STRAYS, "", said, advice)


def _fits_missing(following: Following) -> Pointer | None:
    made = {fit.fingerprint for fit in following.fits.values()}
    missing = {fit.fingerprint for fit in following.needed_fits} - made
    looped = [fit for fit in following.fits.values() if loops_around(fit.event.node)]
    if not missing or not looped or not following.attempt:
        return None
    loop = loops_around(looped[0].event.node)[0]
    said = f"Your fits are right as far as they go, but the loop on line {following.trace.code.place(loop).line} "
    said += f"never makes {len(missing)} of those that are needed."
    return Pointer((loop,), "loop-range", SLIPS["loop-range"].headline, "", said)


def _lost_work(following: Following) -> Pointer | None:
    lost = [event for event in following.lost if event not in following.fits]
    if not lost or not following.attempt or following.carriers(following.trace, lost[0].value.numbers):
        return None
    node, code = max(lost, key=lambda event: event.time).node, following.trace.code
    said = f"Line {code.place(node).line} works out right values, but they never reach what your function returns."
    return Pointer((node,), "lost", "Right values get lost on the way", said)


def _first_to_hold_the_result(following: Following) -> Pointer | None:
    """Every step gave right values, so the one that put them together in this way is at fault."""
    code = following.trace.code
    for cell in following.wrong_cells[:1]:
        own = following.own[cell]
        if np.ndim(own) and own.dtype.kind == "f" and following.worked_out(own).size:
            event = next((event for event in following.suspects if _holds_in_order(event, own)), None)
            if event and np.allclose(np.sort(own), np.sort(following.expected[cell]), equal_nan=True):
                said = f"Line {code.place(event.node).line} puts right values together in the wrong order."
                return Pointer((event.node,), "row-order", SLIPS["row-order"].headline, said)
        elif not np.ndim(own) and following.right and not following.is_a_right_cell(own):
            for event in following.carriers(following.trace, own)[:1]:
                said = f"Line {code.place(event.node).line} gives the {own:.5g} that you return as {quote(cell[0])}."
                said = f"{said} The values that go into it are right."
                return Pointer((event.node,), "value", STRAYS, "", said) if event.value.size == 1 else None
    return None


def _holds_in_order(event: Event, values: np.ndarray) -> bool:  # type: ignore[type-arg]
    numbers = event.value.numbers
    if not numbers.size or numbers.size % len(values):
        return False
    return any(np.allclose(part, values, equal_nan=True) for part in numbers.reshape(-1, len(values)))


def from_twin(trace: Trace, twin: Trace, how: str) -> Pointer | None:
    """The first value that depends on something that should make no difference."""
    for own, other in zip(trace.events, twin.events, strict=False):
        if own.node is not other.node:
            break
        is_labels = how == "index" and (own.value.sort in ("count", "counts", "list") or own.value.kind == "other")
        if not is_labels and not own.value.equals(other.value):
            line = trace.code.place(own.node).line
            first = f"Line {line} is the first"
            if how == "index":
                return Pointer((own.node,), "labels", "", f"{first} whose result changes with the rows' index.")
            return Pointer((own.node,), "chance", "", f"{first} whose result changes from one call to the next.")
    return None
