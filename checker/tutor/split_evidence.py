"""Where folds or a split of the student's own choosing go wrong. No value of these can be foreseen."""

import itertools
import re
from collections import Counter

import numpy as np

from checker.tutor.describing import quoted, shown
from checker.tutor.following import Following
from checker.tutor.pointers import Pointer
from checker.tutor.slips import SLIPS
from checker.tutor.trace import Event, made_from

SEEDS = re.compile(r"seed|default_rng|random_?state|^Random$", re.IGNORECASE)


def fixed_seed(following: Following) -> Pointer | None:
    code = following.trace.code
    if any("seed" in parameter.name for parameter in code.unused_parameters):
        for node in (node for node in code.nodes if node.kind == "number" and node.parent):
            if node.parent and SEEDS.search(node.keyword or node.parent.name):
                said = f"Line {code.place(node).line} has a seed of its own, {quoted(code, node)}."
                return Pointer((node,), SLIPS["fixed-number"].headline, said)
    return None


def uneven_labels(following: Following) -> Pointer | None:
    """Labels of the student's own choosing break a rule: the line that settles how many there are of each."""
    for own in following.own_choices.values():
        for event in following.suspects if np.ndim(own) == 1 else []:
            labels = (
                Counter(event.value.numbers.tolist())
                if event.value.sort in ("counts", "record")
                else Counter()
            )
            if len(labels) == len(set(own)) < labels.total():
                sizes = ", ".join(map(str, sorted(labels.values(), reverse=True)[:8])) + ", ..." * (
                    len(labels) > 8
                )
                count = labels.total()
                dealt = f"the {count} rows one by one" if count == len(following.data) else f"{count} labels"
                said = f"Line {following.line(event)} deals {dealt}, into groups of {sizes}."
                return Pointer((event.node,), "", numbers=said)
    return None


def wrong_sizes(following: Following) -> Pointer | None:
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


def _makes_table(event: Event) -> bool:
    return event.value.kind == "table" and event.node.kind in ("call", "index")


def overlap(following: Following) -> Pointer | None:
    """Two tables of the student's own choosing share rows: the line that picks the second."""
    made: dict[Event, frozenset[int]] = {}
    for own in following.own_choices.values():
        rows = (
            following.data.rows_of(own.select_dtypes("number").to_numpy(float)) if np.ndim(own) == 2 else None
        )
        tables = (event for event in following.suspects if _makes_table(event) and event not in made)
        first = next(
            (event for event in tables if rows and following.data.rows_in(event.value) == rows), None
        )
        made |= {first: rows} if rows and first else {}
    for (first, one), (second, other) in itertools.combinations(
        sorted(made.items(), key=lambda it: it[0].time), 2
    ):
        if one & other:
            picks = [part for part in second.inputs if part.value.sort == "counts"]
            stores = [
                store for pick in picks if pick.node.kind == "name" for store in pick.inputs if store.stores
            ]
            blamed = stores[0] if stores and stores[0] not in made_from([first]) else second
            said = f"Line {following.line(blamed)} picks {len(other)} rows, and {len(one & other)} of them are in "
            return Pointer((blamed.node, first.node), "", numbers=f"{said}the other part too.")
    return None
