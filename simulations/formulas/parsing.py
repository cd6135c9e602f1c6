"""Reading a formula: its response, its terms and its offsets."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from simulations.errors import StatisticsError
from simulations.formulas.expressions import Expression
from simulations.formulas.syntax import Call, Node, read
from simulations.formulas.terms import Expansion, Term


@dataclass(frozen=True)
class Formula:
    text: str
    response: Expression
    terms: list[Term]
    offsets: list[Expression]

    @cached_property
    def predictors(self) -> list[Expression]:
        return list(dict.fromkeys([*(part for term in self.terms for part in term), *self.offsets]))

    @property
    def parts(self) -> list[Expression]:
        return [self.response, *self.predictors]

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for part in self.parts for column in part.columns))

    @cached_property
    def learns(self) -> bool:
        return any(part.learns for part in self.predictors)


def parse(text: str, columns: Collection[str], reserved: Collection[str] = ()) -> Formula:
    """Read a formula about `columns`. A dot stands for all but the response and the `reserved` ones."""
    known: dict[Node, Expression] = {}

    def part(node: Node) -> Expression:
        expression = Expression(node, columns)
        return known.setdefault(expression.tree, expression)

    try:
        left, right = sides(text)
        response = part(left)
        others = [column for column in columns if column not in response.columns and column not in reserved]
        expanded = Expansion(right, part, others).terms
    except SyntaxError as error:
        require_backticks(text, columns)
        raise StatisticsError(f"Cannot read the formula {text!r}. {error}") from None
    except RecursionError:
        raise StatisticsError("The formula is too long. A dot, as in y ~ ., takes all columns.") from None
    except StatisticsError:
        require_backticks(text, columns)
        raise
    offsets = [term[0] for term in expanded if len(term) == 1 and term[0].function == "offset"]
    terms = [term for term in expanded if all(part.function != "offset" for part in term)]
    if not terms:
        raise StatisticsError(f"{text!r} needs at least one term after the ~.")
    if response.learns:
        raise StatisticsError(
            f"The response {response.name} would change from fold to fold. Use it unscaled."
        )
    formula = Formula(text, response, terms, offsets)
    if set(response.columns) <= {column for part in formula.predictors for column in part.columns}:
        raise StatisticsError(f"In {text!r} the response is also among the predictors.")
    return formula


def sides(text: str) -> tuple[Node, Node]:
    left, _, right = text.partition("~")
    match read(text) if left.strip() and right.strip() else None:
        case Call("~", [Call("~"), _]):
            raise StatisticsError(f"{text!r} may have only one ~.")
        case Call("~", [response, predictors]):
            return response, predictors
    raise StatisticsError(f"{text!r} is not a formula. Write one as 'response ~ predictor + predictor'.")


def require_backticks(text: str, columns: Collection[str]) -> None:
    """Says so if a formula went wrong because it holds a name such as `hours a week` without them."""
    bare = re.sub(r"""`[^`]*`|"[^"]*"|'[^']*'""", "", text)
    for column in columns:
        if not re.fullmatch(r"(?!\d+$)[\w.]*", column) and re.search(
            rf"(?<!\w){re.escape(column)}(?!\w)", bare
        ):
            raise StatisticsError(f"Put the column name {column!r} between backticks: `{column}`.") from None
