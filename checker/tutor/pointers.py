"""From evidence to a line and a sentence."""

from dataclasses import dataclass

from checker.languages.syntax import Node
from checker.report import code as quote
from checker.tutor import describing
from checker.tutor.code import Code, statement_of
from checker.tutor.describing import quoted
from checker.tutor.fits import Fit, fits_in
from checker.tutor.following import Following
from checker.tutor.repairs import Repair
from checker.tutor.slips import SLIPS, Slip
from checker.tutor.trace import Trace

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
        for own, right in (
            pairs if not fit or statement_of(fit.event.node) is not statement_of(edit.node) else []
        ):
            if not own.value.equals(right.value):
                difference = describing.value_difference(quoted(code, own.node), own.value, right.value)
                numbers = difference or numbers
                break
    sentence = f"On line {code.place(edit.node).line}, {_filled(slip, edit.node, edit.other, code)}."
    return Pointer(tuple(nodes), edit.slip, slip.headline, sentence, numbers, slip.advice)


def _filled(slip: Slip, node: Node, other: Node | None, code: Code) -> str:
    statement = statement_of(node)
    wider = (
        outer for outer in node.ancestors() if statement.holds(outer) and outer.kind not in ("for", "if")
    )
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
