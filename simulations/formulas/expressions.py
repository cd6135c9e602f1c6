"""One part of a term, such as `study`, `I(x^2)` or `poly(x, 3)`, and its value on a table.

The vocabulary is closed. Whatever looks across rows is in `learning`, where it is shown the training rows
alone, so no formula can leak.
"""

import ast
from collections.abc import Callable, Collection
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulations.errors import StatisticsError, unknown
from simulations.formulas.learning import LEARNERS, Rows

Table = dict[str, NDArray[Any]]

CONSTANTS = {"TRUE": True, "FALSE": False, "T": True, "F": False, "True": True, "False": False, "pi": np.pi}
FACTORS = ("factor", "C")
OF_ONE_NUMBER = ["exp", "sqrt", "square", "abs", "log2", "log10", "log1p", "sin", "cos", "floor"]


def one_argument(function: np.ufunc) -> Callable[..., Any]:
    """NumPy would overwrite a second argument with the result."""
    return lambda x: function(np.asarray(x, dtype=np.float64))


ROW_BY_ROW: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(["I", *FACTORS], lambda x: x),
    **{name: one_argument(getattr(np, name)) for name in OF_ONE_NUMBER},
    "round": lambda x, digits=0: np.round(x, digits),
    "log": lambda x, base=np.e: np.log(x) / np.log(base),
    "ifelse": lambda test, yes, no: np.where(test, yes, no),
    "pmin": lambda *values: reduce(np.minimum, values),
    "pmax": lambda *values: reduce(np.maximum, values),
}
ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: lambda base, power: base**power,
    ast.Mod: np.mod,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
LOGIC: dict[type, Callable[..., Any]] = {
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Not: np.logical_not,
}


class Expression:
    def __init__(self, code: str, columns: Collection[str]) -> None:
        self.columns: list[str] = []
        self.learns = False
        try:
            self._tree = self._resolved(ast.parse(code, mode="eval").body, columns)
        except SyntaxError:
            raise StatisticsError(
                f"Cannot read {code!r} in the formula. Is a + or a bracket missing?"
            ) from None
        self.name = ast.unparse(self._tree)
        # The outermost function, and the column that it is applied to if that is all there is.
        self.function, self.column = "", ""
        match self._tree:
            case ast.Name(column):
                self.column = column
            case ast.Call(ast.Name(function), [ast.Name(column)], []):
                self.function, self.column = function, column
            case ast.Call(ast.Name(function)):
                self.function = function
        if not self.columns:
            raise StatisticsError(f"{code!r} in the formula uses no column.")

    def _resolved(self, node: Any, columns: Collection[str]) -> Any:
        """The tree in which every name is a column or a known function."""
        match node:
            case ast.Name(name) | ast.Call(ast.Name("Q"), [ast.Constant(str(name))]) if name in columns:
                self.columns.append(name)
                return ast.Name(name)
            case ast.Name(name) if name in CONSTANTS:
                return ast.Constant(CONSTANTS[name])
            case ast.Call(ast.Name(name)) if name in ROW_BY_ROW or name in LEARNERS:
                self.learns |= name in LEARNERS
                node.args = [self._resolved(argument, columns) for argument in node.args]
                node.keywords = [self._resolved(option, columns) for option in node.keywords]
                return node
            case ast.Call(ast.Attribute(owner, name)) if name in LEARNERS:
                raise StatisticsError(f"Write {name}({ast.unparse(owner)}), which each fold works out anew.")
            case ast.Call(function):
                raise unknown("formula function", ast.unparse(function), [*LEARNERS, *ROW_BY_ROW])
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                setattr(node, field, [self._resolved(item, columns) for item in value])
            elif isinstance(value, ast.expr):
                setattr(node, field, self._resolved(value, columns))
        return node

    def evaluate(self, table: Table, train: Rows) -> NDArray[Any]:
        """The value for every row, with whatever is learnt taken from the `train` rows."""

        def value(node: ast.expr) -> Any:
            match node:
                case ast.Name(column):
                    return table[column]
                case ast.Constant(constant):
                    return constant
                case ast.Call(ast.Name(name), arguments, options):
                    named = {str(option.arg): value(option.value) for option in options}
                    if name in LEARNERS:
                        return LEARNERS[name](
                            train, number(arguments[0]), *map(value, arguments[1:]), **named
                        )
                    return ROW_BY_ROW[name](*map(value, arguments), **named)
                case ast.BinOp(left, operator, right) if type(operator) in ARITHMETIC:
                    return ARITHMETIC[type(operator)](number(left), number(right))
                case ast.UnaryOp(sign, operand) if type(sign) in ARITHMETIC | LOGIC:
                    return (ARITHMETIC | LOGIC)[type(sign)](number(operand))
                case ast.Compare(left, [relation], [right]) if type(relation) in LOGIC:
                    return LOGIC[type(relation)](value(left), value(right))
                case ast.BoolOp(connective, operands):
                    return reduce(LOGIC[type(connective)], map(value, operands))
            raise ValueError(f"{ast.unparse(node)} is not something that a formula can hold")

        def number(node: ast.expr) -> NDArray[np.float64]:
            return np.asarray(value(node), dtype=np.float64)

        try:
            with np.errstate(all="ignore"):  # The design names the rows where a value is undefined.
                return np.asarray(value(self._tree))
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            text = [column for column in self.columns if table[column].dtype == object]
            reason = str(error) if isinstance(error, ValueError) else "check its arguments"
            reason = f"{text[0]!r} holds text" if text else reason
            raise StatisticsError(f"Cannot work out {self.name}: {reason}.") from None
