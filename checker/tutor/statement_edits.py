"""Likely repairs of a whole statement: one that is in the wrong place, or whose result goes nowhere."""

from collections.abc import Iterator

from checker.languages.syntax import Node
from checker.tutor.code import Splice, loops_around, targets
from checker.tutor.editor import Edit, Editor

COMPOUND = ("for", "while", "if", "function")


def statement_edits(editor: Editor) -> Iterator[Edit]:
    for statement in editor.code.statements:
        if statement.kind == "for":
            yield from editor.rewritten(statement.children[1], editor.vocabulary.loops)
        if statement.kind not in COMPOUND:
            yield from _rewritten(editor, statement)
            yield from _kept(editor, statement)
        if statement.kind == "assign":
            yield from _other_targets(editor, statement)
            yield from _done_each_turn(editor, statement)
        if statement.kind == "if":
            yield from _best_updated(editor, statement)
        if statement.kind != "name" and not (statement.kind == "call" and editor.code.is_result(statement)):
            yield from _moved(editor, statement)
        if statement.kind != "function" and statement.parent and len(statement.parent.children) > 1:
            is_change = statement.kind != "assign" or statement.children[0].kind != "name"
            yield Edit(statement, (_removed(statement),), "extra-line", 0.5 if is_change else 0.25)
    yield from _returned(editor)


def _removed(statement: Node) -> Splice:
    return statement.start, statement.end, ""


def _indent(editor: Editor, statement: Node) -> str:
    line = editor.code.text[: statement.start].rpartition("\n")[2]
    return line[: len(line) - len(line.lstrip())]


def _beside(editor: Editor, statement: Node, text: str, *, after: bool) -> Splice:
    gap = "\n" + _indent(editor, statement)
    return (
        (statement.end, statement.end, gap + text)
        if after
        else (statement.start, statement.start, text + gap)
    )


def _text_for(editor: Editor, statement: Node, neighbour: Node) -> str:
    return editor.code.of_node(statement).replace(
        "\n" + _indent(editor, statement), "\n" + _indent(editor, neighbour)
    )


def _rewritten(editor: Editor, statement: Node) -> Iterator[Edit]:
    for edit in editor.rewritten(statement, editor.vocabulary.statements):
        fits = {"overwritten": bool(loops_around(statement)), "thrown-away": statement.kind == "binary"}
        if fits.get(edit.slip, True):
            yield edit


def _kept(editor: Editor, statement: Node) -> Iterator[Edit]:
    """`x.sort_values()` becomes `x = x.sort_values()`."""
    is_idle = statement.kind in ("call", "binary", "index") and editor.sort(statement) != "none"
    if is_idle and not editor.code.is_result(statement) and statement.name not in editor.vocabulary.no_effect:
        names = [part.name for part in statement.walk() if part in editor.code.variables]
        for name in dict.fromkeys(names):
            splice = (statement.start, statement.start, f"{name} {editor.vocabulary.assigns} ")
            yield Edit(statement, (splice,), "thrown-away", 3)


def _other_targets(editor: Editor, statement: Node) -> Iterator[Edit]:
    code, target, block = editor.code, statement.children[0], statement.parent or statement
    if target.kind == "index":  # `table[rows, ]` may have been meant to name a column too.
        loops = [loop.children[0].name for loop in loops_around(statement) if loop.kind == "for"]
        for blank in (part for part in target.arguments if code.of_node(part) in ("", ":")):
            yield from (
                Edit(target, ((blank.start, blank.end, name),), "missing-subscript", 1) for name in loops
            )
    for name in targets(target):
        variable = code.variables.get(name)
        uses = [part for part, own in code.variables.items() if own == variable]
        is_set_again = any(part in code.bound and part.start < name.start for part in uses)
        if variable and is_set_again and target.kind == "name":
            # A name that is used twice over gets a new one, from here to the end of its block.
            later = [part for part in uses if part.start >= statement.end and block.holds(part)]
            splices = tuple((part.start, part.end, f"{name.name}_2") for part in (name, *later))
            yield Edit(statement, splices, "name-reused", 1.2)
        for other, sort in editor.in_reach(statement).items():
            if other != variable and variable in editor.values and sort == editor.values[variable].sort:
                yield Edit(name, ((name.start, name.end, other[1]),), "wrong-name", 0.15)
        counters = [loop.children[0].name for loop in loops_around(statement)[:1] if loop.kind == "for"]
        subscripts = [*filter(None, counters), *(editor.fillers(statement, "mask") if counters else ())]
        for subscript in subscripts if is_set_again and target.kind != "index" else []:
            yield Edit(statement, ((target.end, target.end, f"[{subscript}]"),), "overwritten", 0.8)


def _done_each_turn(editor: Editor, statement: Node) -> Iterator[Edit]:
    """`errors = []` is moved into a later loop that changes `errors`."""
    code = editor.code
    variable = code.variables.get(statement.children[0])
    is_start = editor.sort(statement.children[1]) != "table"
    for loop in code.statements if variable else []:
        is_later = loop.start > statement.end and (statement.parent or statement).holds(loop)
        if loop.kind in ("for", "while") and is_later and (body := loop.children[-1].children):
            inside = (part for part in code.statements if loop.holds(part))
            changed = {code.variables[name] for part in inside for name in code.changed_by(part)}
            splice = _beside(editor, body[0], _text_for(editor, statement, body[0]), after=False)
            if variable in changed:
                yield Edit(
                    statement, (splice, _removed(statement)), "not-reset", 1.5 if is_start else 0.4, loop
                )


def _best_updated(editor: Editor, statement: Node) -> Iterator[Edit]:
    """Under `if error < best:`, the line `best = error` is missing."""
    code, (condition, branch, *_) = editor.code, statement.children
    if (
        condition.kind == "binary"
        and condition.name[:1] in "<>"
        and branch.children
        and loops_around(statement)
    ):
        for best, new in (condition.children, condition.children[::-1]):
            if best.kind == "name":
                text = f"{best.name} {editor.vocabulary.assigns} {code.of_node(new)}"
                splice = _beside(editor, branch.children[-1], text, after=True)
                yield Edit(branch.children[-1], (splice,), "not-updated", 1.5, best)


def _moved(editor: Editor, statement: Node) -> Iterator[Edit]:
    assert statement.parent
    siblings, owner = statement.parent.children, statement.parent.parent
    at = siblings.index(statement)

    def moved(group: list[Node], neighbour: Node, slip: str, likelihood: float, other: Node) -> Edit:
        text = f"\n{_indent(editor, neighbour)}".join(_text_for(editor, part, neighbour) for part in group)
        splice = _beside(editor, neighbour, text, after=slip != "reset-each-turn")
        return Edit(statement, (splice, *map(_removed, group)), slip, likelihood, other)

    before = siblings[at - 1] if at else None
    while before and before.kind in ("for", "while", "if") and before.children[-1].children:
        last = before.children[-1].children[-1]
        slip = "outside-if" if before.kind == "if" else "outside-loop"
        for count in range(1, 4):
            group = siblings[at : at + count]
            if len(group) == count and group[-1].kind != "return":
                yield moved(group, last, slip, 1.5 / count, before)
        before = last
    if owner and owner.kind in ("for", "while", "if") and len(siblings) > 1:
        slip = "inside-if" if owner.kind == "if" else "inside-loop"
        if 0 < at >= len(siblings) - 3:
            yield moved(siblings[at:], owner, slip, 3 if statement.kind == "return" else 0.6, owner)
        if statement.kind in ("assign", "call") and owner.kind != "if":
            is_start = not any(part in editor.code.variables for part in statement.children[-1].walk())
            yield moved([statement], owner, "reset-each-turn", 1.5 if is_start or at == 0 else 0.3, owner)
    if at + 1 < len(siblings) and {statement.kind, siblings[at + 1].kind} <= {"assign", "call"}:
        after = siblings[at + 1]
        yield moved([statement], after, "too-early", 0.15, after)


def _returned(editor: Editor) -> Iterator[Edit]:
    """A function that ends without giving anything back."""
    code = editor.code
    for function in (node for node in code.nodes if node.kind == "function"):
        body = function.children[-1]
        if body.kind == "block" and body.children and not any(part.kind == "return" for part in body.walk()):
            last = body.children[-1]
            if last.kind not in (*COMPOUND, "assign") and not code.is_result(last):
                yield Edit(
                    last, ((last.start, last.end, f"return({code.of_node(last)})"),), "not-returned", 2
                )
            changed = [
                name.name for part in code.statements if last.holds(part) for name in code.changed_by(part)
            ]
            for name in dict.fromkeys(changed):
                yield Edit(last, (_beside(editor, last, f"return({name})", after=True),), "not-returned", 1)
