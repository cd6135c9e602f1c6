"""Likely repairs of a name: another variable of the same sort, or what the name looks up."""

import difflib
import re
from collections.abc import Iterator

from checker.languages.syntax import Node
from checker.tutor.code import Splice, statement_of
from checker.tutor.editor import Edit, Editor, are_alike


def other_variables(editor: Editor, node: Node) -> Iterator[Edit]:
    code, sort, text = editor.code, editor.sort(node), editor.code.of_node(node)
    own = code.variables.get(node)
    may_be_misspelt = node.kind == "name" and not own and not (editor.trace and editor.trace.results)
    if not own and node.kind not in ("number", "text") and not may_be_misspelt:
        return
    uses = [part for part in statement_of(node).walk() if own and code.variables.get(part) == own]
    uses = [part for part in uses if part not in code.bound and statement_of(part) is statement_of(node)]
    beside = (
        [part.name for part in node.parent.children] if node.parent and node.parent.kind == "list" else []
    )
    statement = statement_of(node)
    purpose = _words(code.of_node(statement.children[0])) if statement.kind == "assign" else set()
    purpose |= {word for outer in (node, *node.ancestors()) for word in _words(outer.keyword)}
    for variable, its_sort in editor.in_reach(node).items():
        name, is_unused = variable[1], variable in editor.unused
        closeness = difflib.SequenceMatcher(None, text.strip("\"'"), name).ratio()
        if name in (text, *beside) or (
            closeness < 0.7 and (may_be_misspelt or not are_alike(sort, its_sort))
        ):
            continue
        suits_the_line = are_alike(sort, its_sort) and bool((_words(name) - _words(text)) & purpose)
        likelihood = (0.5 + closeness) * (
            3 if is_unused or suits_the_line or _is_left_over(editor, node) else 1
        )
        likelihood *= 1 if its_sort == sort or is_unused or may_be_misspelt else 0.3
        if node.kind == "name":
            slip = "left-over" if _is_left_over(editor, node) else "wrong-name" if own else "misspelt"
            yield editor.replace(node, name, slip, likelihood)
            if len(uses) > 1 and node is uses[0]:
                yield Edit(node, tuple((use.start, use.end, name) for use in uses), slip, likelihood)
            if own and (splices := _in_step(editor, node, name))[1:]:
                yield Edit(node, splices, slip, likelihood)
        else:
            slip = (
                "quoted-name" if closeness == 1 else "fixed-number" if node.kind == "number" else "wrong-name"
            )
            yield editor.replace(
                node, name, slip, likelihood * (0.8 if is_unused or closeness == 1 else 0.15)
            )


def _words(text: str) -> set[str]:
    """The `large` of `r2_large`, which a line that sets it is likely to have on its other side too."""
    return {word[:4] for word in re.findall(r"[a-z]{4,}", text.lower())}


def looked_up(editor: Editor, node: Node) -> Iterator[Edit]:
    """`i` where `periods[i]` was meant, as it is written elsewhere."""
    own = editor.code.variables.get(node)
    lookups = (part for part in editor.code.nodes if part.kind == "index" and not part.holds(node))
    for part in lookups if own and editor.sort(node) in ("count", "text") else []:
        if [editor.code.variables.get(subscript) for subscript in part.arguments] == [own]:
            yield editor.replace(node, editor.code.of_node(part), "not-looked-up", 0.4)


def _in_step(editor: Editor, node: Node, name: str) -> tuple[Splice, ...]:
    """If `X_test` becomes `X_train`, the `y_test` beside it becomes `y_train`."""
    old, new = (re.split(r"(?=[_.])", text, maxsplit=1) for text in (node.name, name))
    if old[0] != new[0] or not node.parent:
        return ()
    ending, new_ending = "".join(old[1:]), "".join(new[1:])
    known = {variable[1] for variable in editor.in_reach(node)}
    beside = (
        part for part in node.parent.walk() if part in editor.code.variables and part.name.endswith(ending)
    )
    renamed = ((part, part.name.removesuffix(ending) + new_ending) for part in beside)
    return tuple((part.start, part.end, text) for part, text in renamed if text in known)


def _is_left_over(editor: Editor, name: Node) -> bool:
    """Was it last set in a loop that has ended?"""
    code = editor.code
    setters = [
        part
        for part, own in code.bound.items()
        if own == code.variables.get(name) and part.start < name.start
    ]
    if not setters or code.is_read(setters[-1]):
        return False
    loops = [
        outer for outer in setters[-1].ancestors() if outer.kind == "for" and outer.name != "comprehension"
    ]
    assignment = statement_of(setters[-1])
    adds_up = any(code.variables.get(part) == code.variables[name] for part in assignment.children[-1].walk())
    return any(not loop.holds(name) for loop in loops) and (assignment.kind == "for" or not adds_up)
