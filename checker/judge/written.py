"""The answers in words. They are read from the text, so that an error in the code never costs them."""

import ast
import contextlib
import inspect
import io
import re
import tokenize
import warnings

from checker.authoring.cases import Attempt
from checker.authoring.exercise import ChoicePrompt, ExplanationPrompt
from checker.report import Choice, Explanation, code

MAX_CHARACTERS = 10_000


def assigned_text(name: str, source: str) -> str:
    """What the last `name = ...` line assigns. Anything but a plain literal is taken as typed."""
    assignments = list(re.finditer(rf"(?m)^[ \t]*{name}[ \t]*(?::[ \w]+)?=(?!=)[ \t]*", source))
    if not assignments:
        return ""
    rest = source[assignments[-1].end() :][: 2 * MAX_CHARACTERS]
    typed = rest.partition("\n")[0]
    with contextlib.suppress(
        SyntaxError, ValueError, TypeError, RecursionError, MemoryError, tokenize.TokenError
    ):
        tokens = tokenize.generate_tokens(io.StringIO(rest).readline)
        last_line = next((token.end[0] for token in tokens if token.type == tokenize.NEWLINE), 1)
        typed = "\n".join(rest.split("\n")[:last_line])
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(re.sub("^f(?=[\"'])", "", typed))
        typed = "" if value in (None, ...) else str(value)
    return inspect.cleandoc(typed).strip()[:MAX_CHARACTERS].encode(errors="replace").decode()


def judge_choice(question: ChoicePrompt, source: str) -> Choice:
    typed = assigned_text("ANSWER", source)
    letter = re.match(r"\W*([a-z])(?:\W*$|[).:] (?!.*\b[a-z]\))|\s*#)", typed.lower())
    if not letter or letter[1] not in question.options:
        letters = ", ".join(f'`"{letter}"`' for letter in question.options)
        reply = f"Not answered yet. The options are in your file. Set `ANSWER` to one of {letters}" + (
            f", not {code(typed, 40)}." if typed else "."
        )
        return Choice("unanswered", question.text, reply=reply)
    option = question.options[letter[1]]
    if not any(option.right for option in question.options.values()):
        return Choice("recorded", question.text, letter[1], option.text, "Your instructor will mark this.")
    return Choice("right" if option.right else "wrong", question.text, letter[1], option.text, option.reply)


def read_explanation(explanation_prompt: ExplanationPrompt, source: str, example: Attempt) -> Explanation:
    text = assigned_text("EXPLANATION", source)
    if not any(character.isalpha() for character in text):
        return Explanation("unwritten", explanation_prompt.question)
    return Explanation(
        "written",
        explanation_prompt.question,
        text,
        explanation_prompt.model_answer(example),
        tuple(explanation_prompt.rubric),
    )
