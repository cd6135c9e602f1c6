"""One part of a term, such as `study`, `I(x^2)` or `poly(x, 3)`, and its value on a table.

The vocabulary is closed. Whatever is estimated from the rows is in `learning`, where it is shown the
training rows alone. Only a factor's levels, and so the intervals of `cut`, come from all rows.
"""

import inspect
import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulations.errors import StatisticsError, unknown
from simulations.formulas.factors import Factor
from simulations.formulas.functions import OPERATORS, ROW_BY_ROW, numbers
from simulations.formulas.learning import ALL, LEARNERS, Rows
from simulations.formulas.syntax import Call, Constant, Name, Node

Table = dict[str, NDArray[Any]]

CONSTANTS = {"TRUE": True, "FALSE": False, "T": True, "F": False, "True": True, "False": False}
NUMBERS = {"pi": np.pi, "Inf": np.inf, "NA": np.nan}
FUNCTIONS = OPERATORS | ROW_BY_ROW | LEARNERS


class Expression:
    def __init__(self, tree: Node, columns: Collection[str]) -> None:
        self.columns: list[str] = []
        # Columns in which the expression itself deals with missing values.
        self.gaps_handled: set[str] = set()
        # Whether it can leave out rows that are complete, as `cut` does outside its breaks.
        self.makes_gaps = False
        self.tree = self._resolved(tree, columns)
        self.name, self.learns = str(self.tree), learns(self.tree)
        # The outermost function, and the column that it is applied to if that is all there is.
        self.function = self.tree.function if isinstance(self.tree, Call) else ""
        match self.tree:
            case Name(column) | Call(_, [Name(column)], []):
                self.column = column
            case _:
                self.column = ""
        if not self.columns:
            raise StatisticsError(f"{self.name!r} in the formula uses no column.")

    @property
    def keeps_span(self) -> bool:
        """Whether other training rows only mix its columns with each other and with a constant."""
        match self.tree:
            case Call("poly" | "polym" | "scale" | "standardize" | "center") as call:
                return not any(map(learns, inputs(call)))
            case Call("bs", [_], options) as call:  # With df, the knots move.
                return not any(map(learns, inputs(call))) and "df" not in dict(options)
        return not self.learns

    def _resolved(self, node: Node, columns: Collection[str]) -> Node:
        """The tree in which every name is a column or a known function."""
        match node:
            case Name(name) if name not in columns and name in CONSTANTS | NUMBERS:
                self.makes_gaps |= name == "NA"
                return Constant((CONSTANTS | NUMBERS)[name])
            case Name(name):
                self.columns.append(find_column(name, columns))
                return Name(self.columns[-1])
            case Call("C", [levels, _, *_]):  # Other contrasts give the same fit.
                return self._resolved(Call("C", (levels,)), columns)
            case Call(function, arguments, options) if function in FUNCTIONS:
                known = len(self.columns)
                arguments = tuple(self._resolved(argument, columns) for argument in arguments)
                options = tuple((name, self._resolved(value, columns)) for name, value in options)
                if function == "is.na":
                    self.gaps_handled.update(self.columns[known:])
                self.makes_gaps |= function in ("cut", "is.na")
                self.makes_gaps |= function in ("factor", "ordered") and len(arguments + options) > 1
                return Call(function, arguments, options)
            case Call(function):
                owner, _, method = function.rpartition(".")
                if owner in columns and method in LEARNERS:
                    raise StatisticsError(f"Write {method}({owner}), which each fold works out anew.")
                raise unknown("formula function", function, [*LEARNERS, *ROW_BY_ROW])
        return node

    def evaluate(self, table: Table, train: Rows) -> NDArray[Any] | Factor:
        """The value for every row, with whatever is learnt taken from the `train` rows."""
        try:
            with np.errstate(all="ignore"):  # The design names the rows where a value is undefined.
                value = value_of(self.tree, table, train)
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            text = [column for column in self.columns if table[column].dtype == object]
            reason = str(error) if isinstance(error, ValueError) else "check its arguments"
            if text and "convert" in reason:
                reason = f"{text[0]!r} holds text"
            raise StatisticsError(f"Cannot work out {self.name}: {reason}.") from None
        return value if isinstance(value, Factor) else np.asarray(value)


def value_of(node: Node, table: Table, train: Rows) -> Any:
    if not isinstance(node, Call):
        return table[node.name] if isinstance(node, Name) else node.value
    function, rows = FUNCTIONS[node.function], ALL if node.function == "cut" else train
    arguments = [value_of(argument, table, rows) for argument in node.arguments]
    options = {parameter(function, name): value_of(value, table, rows) for name, value in node.options}
    if node.function in LEARNERS:
        arguments[:1] = train, numbers(arguments[0] if arguments else options.pop("x", None))
    return function(*arguments, **options)


@cache
def parameter(function: Callable[..., Any], typed: str) -> str:
    """As in R, the start of an argument's name will do."""
    start = typed.lower().replace(".", "_")
    names = [name for name in inspect.signature(function).parameters if name.startswith(start)]
    if start not in names and len(names) != 1:
        raise ValueError(f"there is no argument {typed!r}")
    return start if start in names else names[0]


def inputs(call: Call) -> list[Node]:
    return [*call.arguments, *(value for _, value in call.options)]


def learns(node: Node) -> bool:
    if not isinstance(node, Call) or node.function == "cut":
        return False
    is_raw = ("raw", Constant(True)) in node.options
    return (node.function in LEARNERS and not is_raw) or any(map(learns, inputs(node)))


def find_column(name: str, columns: Collection[str]) -> str:
    """The column of that name or, failing that, the only one that differs in letter case, or in R."""
    if name in columns:
        return name
    alike = [c for c in columns if name.casefold() in (str(c).casefold(), name_in_r(str(c)).casefold())]
    if len(alike) != 1:
        raise unknown("column", name, columns)
    return alike[0]


def name_in_r(column: str) -> str:
    """What `read.csv` calls it: `2020 sales` becomes X2020.sales."""
    return re.sub(r"[^\w.]", ".", column if re.match(r"[^\W\d_]|\.(?!\d)", column) else f"X{column}")
