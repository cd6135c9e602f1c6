"""Multiplying out the right side of a formula: `a * b - 1` is the terms a, b and a:b, with no intercept."""

from collections.abc import Callable, Iterable

from simulations.errors import StatisticsError
from simulations.formulas.expressions import Expression
from simulations.formulas.syntax import Call, Constant, Name, Node

MOST_TERMS = 20_000

# A product of expressions. The intercept is the empty product.
Term = tuple[Expression, ...]


class Expansion:
    """`part` makes an expression of a node, and `dot` lists the columns that a dot stands for."""

    def __init__(self, tree: Node, part: Callable[[Node], Expression], dot: list[str]) -> None:
        self._part, self._dot, self._intercept = part, dot, True
        terms = self._expanded(tree, adding=True)
        self.terms: list[Term] = [()] if self._intercept else []
        self.terms += sorted(terms, key=len)

    def _expanded(self, node: Node, adding: bool) -> list[Term]:
        def terms(inner: Node) -> list[Term]:
            return self._expanded(inner, adding)

        match node:
            case Constant(0 | 1 as number):
                self._intercept = bool(number) == adding
                return []
            case Name("."):
                return [(self._part(Name(column)),) for column in self._dot]
            case Call("(" | "+", [inner]):
                return terms(inner)
            case Call("+", [left, right]):
                return distinct(terms(left) + terms(right))
            case Call("-", [*left, right]):
                kept = terms(left[0]) if left else []
                removed = set(map(frozenset, self._expanded(right, not adding)))
                return [term for term in kept if frozenset(term) not in removed]
            case Call(":", [left, right]):
                return products(terms(left), terms(right))
            case Call("*", [left, right]):
                return crossed(terms(left), terms(right))
            case Call("/", [left, right]):
                outer = terms(left)
                return distinct(outer + products([joined(outer)], terms(right)))
            case Call("%in%", [left, right]) if not (isinstance(right, Call) and right.function == "c"):
                return products(terms(left), [joined(terms(right))])
            case Call("^", [base, power]):
                return raised(terms(base), base, power)
            case Call("|"):
                raise StatisticsError(
                    f"({node}) is a random effect, which is not fitted here. To keep each subject's rows "
                    "in one fold, leave it out and use --group. A condition goes inside I()."
                )
        return [(self._part(node),)]


def raised(terms: list[Term], base: Node, power: Node) -> list[Term]:
    if len(terms) == 1 and base != Name("."):
        raise StatisticsError(f"In a formula, {base}^{power} is only {base}. Write I({base}^{power}).")
    if not (isinstance(power, Constant) and isinstance(power.value, int) and power.value > 0):
        raise StatisticsError(f"{base}^{power} needs a whole number after the ^. Arithmetic goes inside I().")
    result = terms
    for _ in range(min(power.value, len(terms)) - 1):
        result = crossed(result, terms)
    return result


def crossed(left: list[Term], right: list[Term]) -> list[Term]:
    return distinct(left + right + products(left, right))


def products(left: list[Term], right: list[Term]) -> list[Term]:
    if len(left) * len(right) > MOST_TERMS:
        raise StatisticsError(f"The formula multiplies out to more than {MOST_TERMS:,} terms.")
    return distinct(joined([one, other]) for one in left for other in right)


def joined(terms: list[Term]) -> Term:
    return tuple(dict.fromkeys(part for term in terms for part in term))


def distinct(terms: Iterable[Term]) -> list[Term]:
    first: dict[frozenset[Expression], Term] = {}
    for term in filter(None, terms):
        first.setdefault(frozenset(term), term)
    return list(first.values())
