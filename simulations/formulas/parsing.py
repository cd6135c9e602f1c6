"""Reading a formula. R's spellings become Python's, and patsy works out the terms."""

import keyword
import re
from collections.abc import Collection
from dataclasses import dataclass
from tokenize import TokenError
from typing import Any

from patsy import ModelDesc, PatsyError
from patsy.parse_formula import parse_formula

from simulations.errors import StatisticsError, unknown
from simulations.formulas.expressions import CONSTANTS, Expression

MOST_TERMS = 20_000
TOKEN = re.compile(
    r"""  Q\((?P<quote>["'])(?P<quoted>.*?)(?P=quote)\) | `(?P<ticked>[^`]*)`
        | "[^"]*" | '[^']*' | \.?\d[\d.]*(?:[eE][-+]?\d+)? | !=
        | (?P<name>[\w.]+) (?P<call>\s*(?:\(|=(?!=)))?
        | \^ | &+ | \|+ | ! | %%
    """,
    re.VERBOSE,
)
# R's & and | bind as loosely as Python's words do.
OPERATORS = {"^": "**", "&": " and ", "|": " or ", "!": " not ", "%": "%"}


@dataclass(frozen=True)
class Formula:
    text: str
    response: Expression
    # Each term is a product of expressions. The intercept is the empty product.
    terms: list[tuple[Expression, ...]]

    @property
    def predictors(self) -> list[Expression]:
        return list(dict.fromkeys(part for term in self.terms for part in term))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(c for part in [self.response, *self.predictors] for c in part.columns))

    @property
    def learns(self) -> bool:
        return any(part.learns for part in self.predictors)


def parse(text: str, columns: Collection[str], reserved: Collection[str] = ()) -> Formula:
    """Read a formula about `columns`. A dot stands for all but the response and the `reserved` ones."""
    left, tilde, right = " ".join(text.splitlines()).partition("~")
    if not (left.strip() and tilde and right.strip()):
        raise StatisticsError(f"{text!r} is not a formula. Write one as 'response ~ predictor + predictor'.")
    try:
        response = Expression(as_python(left, columns, []).strip(), columns)
        others = [c for c in columns if c not in response.columns and c not in reserved]
        tree = parse_formula(as_python(right, columns, others))
        count_terms(tree.args[-1])
        described = ModelDesc.from_formula(tree)
        codes = [[factor.code for factor in term.factors] for term in described.rhs_termlist]
        parts = {code: Expression(code, columns) for code in {code for term in codes for code in term}}
    except PatsyError as error:
        raise StatisticsError(f"Cannot read the formula {text!r}: {error.message}.") from None
    except (AssertionError, SyntaxError, TokenError):  # How patsy's tokenizer meets a stray = or quote.
        raise StatisticsError(f"Cannot read the formula {text!r}. Check its signs and quotes.") from None
    except RecursionError:
        raise StatisticsError("The formula is too long. A dot, as in y ~ ., takes all columns.") from None
    terms = [tuple(parts[code] for code in term) for term in sorted(codes, key=len)]
    if described.lhs_termlist or not terms:
        raise StatisticsError(f"{text!r} needs one ~ with at least one term after it.")
    if response.learns:
        raise StatisticsError(
            f"The response {response.name} would change from fold to fold. Use it unscaled."
        )
    if set(response.columns) <= {column for part in parts.values() for column in part.columns}:
        raise StatisticsError(f"In {text!r} the response is also among the predictors.")
    return Formula(text, response, terms)


def as_python(text: str, columns: Collection[str], dot: list[str]) -> str:
    def translate(token: re.Match[str]) -> str:
        name = token["quoted"] or token["ticked"] or token["name"]
        if name is None:
            return token[0] if token[0] == "!=" else OPERATORS.get(token[0][0], token[0])
        if token["call"]:
            return re.sub(r"^(np|as|splines)\.", "", token[0])
        if name in columns:
            return reference(name)
        if name == ".":
            return sum_of(dot)
        if name in CONSTANTS:
            return name
        for column in columns:
            if (
                column in text
                and name in re.findall(r"[\w.]+", column)
                and not re.fullmatch(r"[\w.]+", column)
            ):
                raise StatisticsError(f"Put the column name {column!r} between backticks: `{column}`.")
        return reference(find_column(name, columns))

    return TOKEN.sub(translate, text)


def find_column(name: str, columns: Collection[str]) -> str:
    """The column of that name or, failing that, the only one that differs in letter case alone."""
    alike = [name] if name in columns else [c for c in columns if str(c).casefold() == name.casefold()]
    if len(alike) != 1:
        raise unknown("column", name, columns)
    return alike[0]


def reference(column: str) -> str:
    plain = column.isascii() and column.isidentifier() and not keyword.iskeyword(column)
    return column if plain else f"Q({column!r})"


def sum_of(columns: list[str]) -> str:
    """Bracketed in halves, because patsy goes one call deeper for each + in a row."""
    if len(columns) <= 1:
        return reference(columns[0]) if columns else "1"
    half = len(columns) // 2
    return f"({sum_of(columns[:half])} + {sum_of(columns[half:])})"


def count_terms(node: Any) -> int:
    """At most how many terms patsy will make of this part. Refuses what would run away or mislead."""
    if not node.args:
        return 1
    left, right = count_terms(node.args[0]), count_terms(node.args[-1]) if len(node.args) > 1 else 0
    count = {":": left * right, "*": left + right + left * right}.get(node.type, left + right)
    if node.type == "**":
        base, power = (part.token.extra for part in node.args)
        if not node.args[0].args:
            raise StatisticsError(f"In a formula, {base}^{power} is only {base}. Write I({base}^{power}).")
        count = left ** min(left, int(power)) if str(power).isdecimal() else left
    if count > MOST_TERMS:
        raise StatisticsError(f"The formula multiplies out to more than {MOST_TERMS:,} terms.")
    return count
