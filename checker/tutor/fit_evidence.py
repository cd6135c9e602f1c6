"""Where an answer goes wrong, from a fit that no right answer would make or use in that way."""

import numpy as np

from checker.report import counted
from checker.tutor import describing
from checker.tutor.code import loops_around
from checker.tutor.describing import quoted, shown
from checker.tutor.fits import Fit
from checker.tutor.following import Following
from checker.tutor.pointers import Pointer, at_value, faulty_call
from checker.tutor.slips import NAMES, SLIPS
from checker.tutor.trace import Event, in_order, made_from
from checker.tutor.values import Numbers

WRONG_FIT = "One of your fits is not the right one"


def leak(following: Following) -> Pointer | None:
    """With the student's own folds no fit can be foreseen, but none may see what it predicts."""
    if following.right or not following.wrong_cells or not following.holds_out:
        return None
    for fit in following.fits.values():
        said = describing.leak(fit, following.trace.code, following.data)
        if said and fit.event not in following.cleared:
            return _wrong_rows(following, fit, fit.event, said)
    return None


def before_a_stop(following: Following) -> Pointer | None:
    """With no result to clear an unusual step, only a fit to rows that no right fit has is sure to be wrong."""
    rights = {right.rows for right in following.needed_fits}
    for fit in list(following.fits.values())[-1:] if rights else []:
        if fit.rows and fit.rows not in rights and len(fit.rows) < len(following.data):
            return wrong_fit(following, fit)
    return None


def wrong_fit(following: Following, fit: Fit) -> Pointer | None:
    what, said = describing.fit_difference(fit, following.needed_fits, following.trace.code, following.data)
    if what == "rows":
        return _wrong_rows(following, fit, fit.event, said)
    before = in_order(made_from([fit.event]) - {fit.event})
    doubted = [event for event in before if event not in following.cleared]
    if what in ("columns", "values") and (pick := _wrong_pick(following, fit, doubted)):
        picks = f"picks {shown(pick.value)}, which" if pick.value.kind == "text" else "makes a choice that"
        said = f"Line {following.line(pick)} {picks} is not right. {said}"
        return Pointer((pick.node, fit.event.node), "The wrong one is picked", numbers=said)
    if what in ("columns", "intercept") and (formula := next(filter(_writes_formula, doubted), None)):
        if following.line(formula) != following.line(fit.event):
            said += f" Its formula comes from line {following.line(formula)}."
        return Pointer((formula.node, fit.event.node), WRONG_FIT, numbers=said)
    if what == "columns" and fit.event in made_from(following.choices):
        return None  # It is a candidate's fit, set beside that of the model which a right answer chooses.
    if what in ("response", "values"):
        if (unusual := following.first_unusual(fit.event)) is not fit.event:
            return at_value(following, unusual)
        for event in filter(_changes_cells, before):
            said = f"Line {following.line(event)} changes the values in the table. {said}"
            return Pointer((event.node, fit.event.node), WRONG_FIT, numbers=said)
    call = faulty_call(following, fit.event) or fit.event
    return Pointer((call.node, fit.event.node), WRONG_FIT, numbers=said) if what else None


def _wrong_pick(following: Following, fit: Fit, doubted: list[Event]) -> Event | None:
    """The last choice that led to this fit, or else the variable that names predictors which it should not have."""
    if choices := [event for event in doubted if event in following.choices]:
        return choices[-1]
    columns_in = following.data.columns_in
    own = columns_in(fit.design)
    if any(own == columns_in(right.design) for right in following.needed_fits if right.rows == fit.rows):
        return None
    names = (event for event in doubted if event.stores and event.value.kind == "text")
    return next((event for event in names if set(event.value.texts) == own), None)


def _writes_formula(event: Event) -> bool:
    return event.stores and any("~" in text for text in event.value.texts)


def _changes_cells(event: Event) -> bool:
    tables = [part.value for part in event.inputs if part.value.shape == event.value.shape]
    return event.value.kind == "table" and bool(tables) and not any(map(event.value.equals, tables))


def _wrong_rows(following: Following, fit: Fit, event: Event, said: str) -> Pointer:
    """`event` makes or uses the fit. An earlier line is at fault if it picked the rows for this alone."""
    rows, before = fit.predictions.get(event, fit.rows), in_order(made_from([event]) - following.cleared)
    sources = [part for part in before if _deals_folds(following, part)]
    picked = [part for part in before if _picks_rows(part) and following.data.rows_in(part.value) == rows]
    for pick in picked[:1]:
        by_name = [
            part for part in pick.inputs if part.node.kind == "name" and part.value.sort in ("mask", "counts")
        ]
        stores = [
            made for part in by_name for made in part.inputs if made.stores and made not in following.cleared
        ]
        sources += [*stores, pick]
    source = sources[0] if sources else faulty_call(following, event) or event
    if following.line(source) != following.line(event):
        said += f" Those rows come from line {following.line(source)}."
    return Pointer(
        (source.node, event.node), SLIPS["rows"].headline, numbers=said, advice=SLIPS["rows"].advice
    )


def _picks_rows(event: Event) -> bool:
    if event.value.kind != "table" or event.node.kind not in ("index", "call"):
        return False
    is_indexed = event.node.kind == "index" and any(
        part.value.sort in ("mask", "counts") for part in event.inputs
    )
    tables = [part.value for part in event.inputs if part.value.kind == "table"]
    return is_indexed or any(table.shape[0] > event.value.shape[0] for table in tables)


def _deals_folds(following: Following, event: Event) -> bool:
    """A splitter, or a label for each row, that stands in for an argument which is never used."""
    if not following.trace.code.unused_parameters or event.node.kind != "call":
        return False
    is_labels = event.value.sort == "counts" and event.value.size == len(following.data)
    is_splitter = event.value.kind == "other" and "Fold" in "".join(event.value.texts)
    return is_splitter or (is_labels and len(set(event.value.numbers.tolist())) < event.value.size / 2)


def wrong_prediction(following: Following, fit: Fit, event: Event) -> Pointer | None:
    code, rows, line = following.trace.code, fit.predictions[event], following.line(event)
    rights = [right for right in following.needed_fits if right.fingerprint == fit.fingerprint]
    seen = describing.leak(fit, code, following.data)
    if not rights and fit.is_known:  # The fit is right for another purpose.
        said = (
            seen
            or f"Line {line} predicts with the fit of line {following.line(fit.event)}, made for another use."
        )
        return Pointer((event.node, fit.event.node), "The wrong fit is used", numbers=said)
    if rights and rights[0].predictions and not any(rows in right.predictions.values() for right in rights):
        said = f"Line {line} has a right fit, but predicts {counted(len(rows), 'row')} that are not the right ones."
        return _wrong_rows(following, fit, event, seen or said)
    given = Numbers(
        np.ones(1),
        *(part.value.numbers for right in rights for made in right.predictions for part in made.inputs),
    )
    for table in (part for part in event.inputs if rights and part.value.kind == "table"):
        stores = [store for store in table.inputs if store.stores and following.line(store) != line]
        if stores and not (given.has(table.value.numbers) | following.given.has(table.value.numbers)).all():
            said = f"Line {line} has a right fit and the right rows, but line {following.line(stores[0])} leaves "
            said += f"other values in {quoted(code, table.node)} than it should."
            return Pointer((stores[0].node, event.node), "The rows to predict have the wrong values", said)
    fitted = np.sort(fit.event.value.fitted)
    fitted_rightly = (np.sort(right.event.value.fitted) for right in rights)
    if any(len(right) == len(fitted) and np.allclose(right, fitted) for right in fitted_rightly):
        return at_value(following, event)
    calls = (part for part in in_order(made_from([fit.event])) if part.node.kind == "call")
    model = next((call for call in calls if call.value.kind == fit.event.value.kind == "other"), fit.event)
    said = (
        f"Line {following.line(fit.event)} fits to the right rows, but {quoted(code, model.node)} is not the "
    )
    said += "model that the task asks for, or has other settings."
    return Pointer((model.node, event.node), "The model is not the one that was asked for", said)


def repeated_fit(following: Following) -> Pointer | None:
    """Two places make the very same fit, and one that a right answer needs is never made."""
    fits = [fit for fit in following.fits.values() if fit.is_known]
    missing = {fit.fingerprint for fit in following.needed_fits} - {fit.fingerprint for fit in fits}
    if not missing or not following.wrong_cells or following.strays:
        return None
    firsts = {fit.fingerprint: fit for fit in reversed(fits)}
    for fit in fits:
        line, first = following.line(fit.event), firsts[fit.fingerprint].event
        if line != following.line(first):
            said = f"Line {line} makes the very fit that line {following.line(first)} has made already. "
            said += "A right answer needs a different one."
            return Pointer((fit.event.node, first.node), "The same fit is made twice", said, advice=NAMES)
    return None


def fits_missing(following: Following) -> Pointer | None:
    if not (missing := following.missing_rows):
        return None
    looped = [fit for fit in following.fits.values() if loops_around(fit.event.node)]
    loop, slip = loops_around(looped[0].event.node)[0], SLIPS["loop-range"]
    said = f"Your fits are right as far as they go, but the loop on line {following.trace.code.place(loop).line} "
    said += f"leaves out {len(missing)} of the training sets."
    return Pointer((loop,), slip.headline, numbers=said, advice=slip.advice)
