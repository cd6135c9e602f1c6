"""Which edits to try first: the likeliest, where the values say that the fault is."""

from collections import defaultdict

from checker.languages.syntax import Node
from checker.tutor.code import Code, statement_of
from checker.tutor.editor import Edit, Editor
from checker.tutor.edits import expression_edits
from checker.tutor.following import Following
from checker.tutor.statement_edits import statement_edits
from checker.tutor.trace import Event, made_from

SOME = 0.3  # Doubt enough for an edit that the look of the code calls for.


def ranked_edits(code: Code, following: Following | None) -> list[Edit]:
    editor = Editor(code, following.trace if following else None)
    has_ended = following is not None and following.attempt is not None
    by_node: dict[Node, float] = defaultdict(float)
    if following:
        for event, score in (_after_a_result(following) if has_ended else _after_a_stop(following)).items():
            for node in (event.node, statement_of(event.node)):
                by_node[node] = max(by_node[node], score)

    def doubt(node: Node) -> float:
        seen = (by_node[part] for part in (node, *node.ancestors()) if part in by_node and part.kind != "for")
        return next(seen, 0.05 if has_ended else 0.7)

    # A misplaced statement does its harm elsewhere, so its own values say little.
    scored = [(edit.likelihood * max(doubt(edit.node), SOME), edit) for edit in statement_edits(editor)]
    for edit in expression_edits(editor):
        around = SOME * (1 if edit.is_called_for else doubt(statement_of(edit.node)))
        scored.append((edit.likelihood * max(doubt(edit.node), around), edit))
    return [edit for score, edit in sorted(scored, key=lambda pair: -pair[0]) if score]


def _after_a_result(following: Following) -> dict[Event, float]:
    """For each event, roughly how likely it is to be at fault, up to 1."""
    trace, strays = following.trace, following.strays
    # A statement such as `set.seed(1)` has an effect that no value shows.
    scores = {event: SOME if statement_of(event.node).kind == "call" else 0.02 for event in trace.events}
    first = made_from(strays[:1])
    unusual = {event for event in following.suspects if following.verdicts.get(event) is False}
    carriers = [following.carriers(trace, following.own[cell]) for cell in following.wrong_cells]
    last_steps = {part for events in carriers for event in events for part in (event, *event.inputs)}
    last_steps |= {part for event in last_steps for part in event.inputs}
    before_unusual = made_from(unusual)
    for event in following.suspects:
        if event not in following.cleared:
            scores[event] = 1 if event in first else 0.25 if strays else 0.7
        elif strays:
            scores[event] = SOME if event in unusual else 0.15 if event in first else 0.04
        else:  # Right values were put together wrongly, and most likely late.
            scores[event] = 0.6 if event in last_steps else 0.4 if event in before_unusual else 0.15
    if following.missing_rows:
        headers = [control for event in following.suspects for control in event.controls]
        scores |= dict.fromkeys(made_from(headers), 1)
    scores |= {events[0]: 1 for events in carriers if events and not strays}
    return scores | {event: max(scores[event], 0.4) for event in following.lost}


def _after_a_stop(following: Following) -> dict[Event, float]:
    """What went into the statement that stopped is the likeliest."""
    trace, first = following.trace, made_from(following.strays[:1]) - following.cleared
    last = [statement_of(event.node) for event in trace.events[-1:]]
    near = made_from(event for event in trace.events[-12:] if statement_of(event.node) in last)
    return {
        event: 1 if event in near and event in first else 0.6 if event in near else 0.15
        for event in trace.events
    }
