"""A pointer is a line and what is off there. These are made from a repair, or from a value that strays."""

import re
from dataclasses import dataclass

from checker.languages.syntax import Node
from checker.report import code as quote
from checker.tutor import describing
from checker.tutor.code import Code, scope, statement_of
from checker.tutor.describing import quoted, shown
from checker.tutor.editor import Edit
from checker.tutor.fits import fits_in
from checker.tutor.following import Following
from checker.tutor.repairs import Repair
from checker.tutor.slips import OF_THE_PEN, SLIPS, VAGUE
from checker.tutor.trace import Event, Trace, made_from

CHECK_INPUTS = (
    "Check what goes into that step against the task: which rows, which columns, and which formula."
)


@dataclass(frozen=True)
class Pointer:
    nodes: tuple[Node, ...]  # The likeliest first.
    headline: str  # For a slip that has no name. It has none of the student's names in it.
    sentence: str = ""  # It holds for every case.
    numbers: str = ""  # These hold for the case that was watched.
    advice: str = ""
    is_whole_story: bool = False  # Is it a slip of the pen, and all that is wrong?
    is_vague: bool = False


def at_repair(repair: Repair, code: Code, following: Following | None, repaired: Trace | None) -> Pointer:
    edit, slip = repair.edit, SLIPS[repair.edit.slip]
    line, said = code.place(edit.node).line, slip.sentence.format(**_words(edit, code))
    sentence = (
        f"Line {line}{said.removeprefix('this')}." if said.startswith("this ") else f"On line {line}, {said}."
    )
    numbers = _difference(edit, following, repaired) if following and repaired and not edit.other else ""
    nodes, is_whole_story = (
        (edit.node, *filter(None, [edit.other])),
        repair.is_whole and edit.slip in OF_THE_PEN,
    )
    return Pointer(nodes, slip.headline, sentence, numbers, slip.advice, is_whole_story, edit.slip in VAGUE)


def _words(edit: Edit, code: Code) -> dict[str, object]:
    node, statement = edit.node, statement_of(edit.node)
    wider = [
        outer for outer in node.ancestors() if statement.holds(outer) and outer.kind not in ("for", "if")
    ]
    wider = [outer for outer in wider if outer.kind != "attribute" or outer is wider[-1]]
    changed, keyword = code.changed_by(statement), re.search(r"([\w.]+) *=(?!=)", edit.splices[0][2])
    return {
        "it": quoted(code, node),
        "whole": quoted(code, wider[0] if wider else node),
        "step": quote(code.text[node.children[0].end : node.end] if node.kind == "index" else node.name),
        "name": quoted(code, changed[0] if changed else node),
        "target": quoted(code, statement.children[0] if statement.kind == "assign" else node),
        "option": quote(keyword[1] if keyword else node.keyword or code.of_node(node)),
        "given_as": quote(node.keyword),
        "picking": quoted(code, next((part for part in (node, *wider) if part.kind == "index"), node)),
        "other": edit.other and code.place(edit.other).line,
        "second": edit.other and quoted(code, edit.other),
    }


def _difference(edit: Edit, following: Following, repaired: Trace) -> str:
    """The first thing that the repair changes: the line's own variable, or a fit."""
    code, statement = following.trace.code, statement_of(edit.node)
    if statement.kind == "for" and len(code.statements) == len(repaired.code.statements):
        mended_loop = repaired.code.statements[code.statements.index(statement)]
        visits = following.trace.of_node[statement.children[1]], repaired.of_node[mended_loop.children[1]]
        for own, mended in zip(*visits, strict=False):
            if {own.value.sort, mended.value.sort} <= {"count", "counts"} and not own.value.equals(
                mended.value
            ):
                return f"It visits {shown(own.value, 6)}, and should visit {shown(mended.value, 6)}."
        return ""
    fits, rights = list(following.fits.values()), fits_in(repaired, following.data)
    about_fit = ""
    are_comparable = len(fits) == len(rights) and not following.own_choices  # Other folds give other fits.
    for fit, right in zip(fits, rights, strict=True) if are_comparable else []:
        if fit.fingerprint != right.fingerprint:
            what, said = describing.fit_difference(fit, [right], code, following.data)
            about_fit = said if what in ("rows", "columns", "response") or edit.slip == "extra-step" else ""
            if about_fit and statement_of(fit.event.node) is statement:
                return about_fit
            break
    for own, mended in describing.stores_compared(following.trace, repaired, statement):
        if not own.value.equals(mended.value):
            return describing.value_difference(quoted(code, own.node), own.value, mended.value) or about_fit
    return about_fit


def at_value(following: Following, event: Event) -> Pointer:
    blamed = faulty_call(following, event) or event
    if constant := _constant_in(blamed):
        name = quoted(following.trace.code, constant.node)
        said = f"Line {following.line(constant)} sets {name} to {shown(constant.value)}, and what line "
        said += f"{following.line(blamed)} makes of it is not what a right answer has."
        return Pointer((constant.node, blamed.node), SLIPS["number"].headline, said)
    what = quoted(following.trace.code, blamed.node)
    if blamed.value.size == 1 and blamed.value.numbers.size:
        said = f"{what} is {shown(blamed.value)}, a number that no step of a right answer gives."
    else:
        said = f"{what} gives values that no step of a right answer gives."
    said = (
        f"{describing.last_right_input(blamed, following)} On line {following.line(blamed)}, {said}".strip()
    )
    headline = "One step gives other values than it should"
    return Pointer((blamed.node, event.node), headline, numbers=said, advice=CHECK_INPUTS)


def _constant_in(event: Event) -> Event | None:
    """A variable that is used here, and that was simply set to a decimal."""
    stores = (store for part in event.inputs if part.node.kind == "name" for store in part.inputs)
    typed = (
        store for store in stores if store.stores and statement_of(store.node).children[-1].kind == "number"
    )
    return next((store for store in typed if store.value.sort == "number"), None)


def faulty_call(following: Following, event: Event) -> Event | None:
    """A helper that works when it is called from one place is given the wrong thing at the other."""
    function = scope(event.node)

    def call_of(inner: Event) -> Event | None:
        later = (each for each in following.trace.events[inner.time :] if each.node.kind == "call")
        outside = (each for each in later if function and not function.holds(each.node))
        return next((each for each in outside if inner in made_from([each])), None)

    sound = next((other for other in following.trace.of_node[event.node] if other in following.cleared), None)
    call, sound_call = call_of(event), sound and call_of(sound)
    if not made_from([event]).isdisjoint(fit.event for fit in following.spare_fits):
        return call  # It does a sound job, on rows that it should not have been given.
    return call if call and sound_call and call.node is not sound_call.node else None
