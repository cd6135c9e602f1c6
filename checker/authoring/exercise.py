"""An exercise: a reference, seeded cases, and a runnable wrong answer for each misconception."""

import copy
import inspect
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from checker.authoring.cases import Attempt, Case, Frame
from checker.authoring.composing import replaceable
from checker.authoring.shapes import Shape

F = TypeVar("F", bound=Callable[..., Any])
Test = Callable[[Attempt], str | None]


@dataclass(frozen=True)
class Misconception:
    """`text` is a headline, an explanation and, as its last paragraph, what to try.

    A `deep` one misses the idea that is being taught, and earns less than a slip in carrying it out.
    """

    id: str
    text: str
    deep: bool = False

    @property
    def paragraphs(self) -> list[str]:
        return inspect.cleandoc(self.text).split("\n\n")


@dataclass(frozen=True, eq=False)
class Form:
    """One way of answering: a function, with one choice for each of its options."""

    function: Callable[..., Any]
    options: dict[str, Any]

    def in_step_with(self, other: "Form") -> bool:
        """Do the two choose alike wherever they share an option, such as the rule for combining folds?"""
        return all(other.options.get(name, value) == value for name, value in self.options.items())

    def __str__(self) -> str:
        return self.function.__name__ + (f" {self.options}" if self.options else "")


def _forms(function: Callable[..., Any], options: Mapping[str, Iterable[Any]]) -> list[Form]:
    return [
        Form(function, dict(zip(options, chosen, strict=True)))
        for chosen in itertools.product(*options.values())
    ]


@dataclass(frozen=True, eq=False)
class Mistake:
    misconception: Misconception
    forms: list[Form]
    shown_by: Test | None
    fits: Callable[[Attempt], bool] | None
    needs: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Property:
    name: str
    test: Test
    on: str | None
    weight: float


@dataclass(frozen=True)
class Option:
    text: str
    reply: str
    right: bool = False


@dataclass(frozen=True)
class ChoicePrompt:
    text: str
    options: dict[str, Option]


@dataclass(frozen=True)
class ExplanationPrompt:
    question: str
    rubric: Sequence[str]
    model_answer: Callable[[Attempt], str]


@dataclass(frozen=True)
class Example:
    dataset: str
    default: Callable[[], Frame]
    make: Callable[[Frame], Case]


class Exercise:
    """Collects the decorated functions of one module. Each can still be called as it is written."""

    def __init__(self, *, returns: Shape, practice_seed: int = 0, study: str | None = None) -> None:
        """`practice_seed` draws the cases of a plain `check exercise`; `check audit` vouches for them.

        `study` names the one of `check study` that takes the lesson further.
        """
        self.study = study
        self.returns = returns
        self.practice_seed = practice_seed
        self.signature: Callable[..., Any] | None = None
        self.solution: Form | None = None
        self.keys: list[Form] = []
        self.draw_cases: Callable[[int], Iterable[Case]] | None = None
        self.worked_example: Example | None = None
        self.mistakes: list[Mistake] = []
        self.properties: list[Property] = []
        self.clues: list[Test] = []
        self.other_right: list[Form] = []
        self.other_wrong: list[Form] = []
        self.describe_stakes: Callable[[Attempt], str] | None = None
        self.describe_lesson: Callable[[Attempt], str] | None = None
        self.plots: dict[str, Callable[[Any, Attempt], object]] = {}
        self.choice_prompt: ChoicePrompt | None = None
        self.explanation_prompt: ExplanationPrompt | None = None

    @property
    def function(self) -> str:
        assert self.signature
        return self.signature.__name__

    @property
    def parameters(self) -> list[str]:
        assert self.signature
        code = self.signature.__code__
        return list(code.co_varnames[: code.co_argcount])

    @property
    def right_forms(self) -> list[Form]:
        return self.keys or ([self.solution] if self.solution else [])

    def with_options(self, options: Sequence[Option]) -> "Exercise":
        """A copy whose question has these options, in this order. With none, it has no question."""
        changed = copy.copy(self)
        changed.choice_prompt = None
        if self.choice_prompt and options:
            changed.question(self.choice_prompt.text, *options)
        return changed

    def starter(self, function: F) -> F:
        """The name, parameters and docstring that the student is given."""
        self.signature = function
        return function

    def reference(self, function: F) -> F:
        """The solution that students are shown. Without a `key`, answers are compared with it."""
        self.solution = Form(function, {})
        return replaceable(function)

    def key(self, **options: Iterable[Any]) -> Callable[[F], F]:
        """What answers are compared with, where that must be faster than the reference or allow conventions.

        Each combination of `options` is passed by keyword and is right, if it is kept to in every case.
        Fields of the student's own choosing, such as random folds, are passed by keyword too.
        """

        def add(function: F) -> F:
            self.keys.extend(_forms(function, options))
            return replaceable(function)

        return add

    def cases(self, function: F) -> F:
        """Yields the cases for a seed."""
        self.draw_cases = function
        return function

    def example(self, dataset: str, default: Callable[[], Frame]) -> Callable[[F], F]:
        """Makes the first case from the student's own copy of a dataset. Lessons and plots are about it."""
        return _tap(lambda function: setattr(self, "worked_example", Example(dataset, default, function)))

    def check(self, name: str, *, on: str | None = None, weight: float = 1) -> Callable[[F], F]:
        """A property: it returns what is wrong with an attempt, or None.

        `on` limits it to the case of that name. For partial credit, each field of the result weighs 1.
        """
        return _tap(lambda function: self.properties.append(Property(name, function, on, weight)))

    def clue(self, function: F) -> F:
        """Like a property, but tried only on an answer that is wrong and fits no mistake."""
        self.clues.append(function)
        return function

    def mistake(
        self,
        misconception: str | Misconception,
        *,
        deep: bool = False,
        needs: Iterable[str] = (),
        shown_by: Test | None = None,
        fits: Callable[[Attempt], bool] | None = None,
        **options: Iterable[Any],
    ) -> Callable[[F], F]:
        """A wrong implementation, which need return only the fields it spoils. Its docstring is the diagnosis.

        An answer is given this name if it agrees with the function on every case. Where values cannot be
        foreseen, recognise it by a property that it is `shown_by`, by a pattern that `fits` every attempt,
        or by both. The first mistake that applies is the one named. Write it as a call of the reference or
        the key, and it is recognised on top of another mistake too.

        A mistake may show in any of the fields that it spoils, unless it `needs` certain ones to be wrong.
        """

        def add(function: Callable[..., Any]) -> None:
            named = misconception
            if isinstance(named, str):
                named = Misconception(named, function.__doc__ or named, deep)
            self.mistakes.append(Mistake(named, _forms(function, options), shown_by, fits, frozenset(needs)))

        return _tap(add)

    def also_right(self, **options: Iterable[Any]) -> Callable[[F], F]:
        """Another right answer, which the audit must see pass."""
        return _tap(lambda function: self.other_right.extend(_forms(function, options)))

    def also_wrong(self, **options: Iterable[Any]) -> Callable[[F], F]:
        """A wrong answer with no lesson of its own, which must fail without being given a name."""
        return _tap(lambda function: self.other_wrong.extend(_forms(function, options)))

    def stakes(self, function: F) -> F:
        """Says what a wrong answer does to the conclusion, in the student's own numbers."""
        self.describe_stakes = function
        return function

    def lesson(self, function: F) -> F:
        """Says what a right answer shows on the first case, and `require`s whatever it claims."""
        self.describe_lesson = function
        return function

    def plot(self, caption: str) -> Callable[[F], F]:
        """Draws the student's result for the first case on matplotlib axes."""
        return _tap(lambda function: self.plots.update({caption: function}))

    def question(self, text: str, *options: Option) -> None:
        """The multiple-choice question that `ANSWER` answers."""
        self.choice_prompt = ChoicePrompt(text, dict(zip("abcdefgh", options, strict=False)))

    def explanation(self, question: str, *, rubric: Sequence[str]) -> Callable[[F], F]:
        """The question that `EXPLANATION` answers. The function writes the model answer for the first case."""
        return _tap(
            lambda function: setattr(
                self, "explanation_prompt", ExplanationPrompt(question, rubric, function)
            )
        )


def _tap(record: Callable[[Callable[..., Any]], object]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        record(function)
        return function

    return decorate
