"""The answers in words. They are read from the text, so that an error in the code never costs them."""

import difflib
import inspect
import itertools
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from checker.authoring.exercise import ChoicePrompt, ExplanationPrompt
from checker.languages.documents import Source
from checker.languages.language import WRITTEN_NAMES
from checker.packs.pack import Task, number_in
from checker.report import Choice, Explanation, code

MAX_CHARACTERS = 10_000
UNCLEAR_LAYOUT = "It is unclear which exercise each ANSWER and EXPLANATION in the file is meant for."
OTHER_ORDER = "The file lists the options in another order than the starter that this student was given."
LETTERS = "abcdefgh"
STRAY_IN_WORDS = re.compile(r"(?im)\banswer\b(?: is)?[^\w\n]{1,9}[a-h][^\w\n]*(?:#.*)?$")
STRAY_IN_CODE = re.compile(r"(?m)^[^#\n]{0,40}\bANSWER\b.{0,80}?(?<![\w\\])[a-hA-H](?!\w| [a-z]).*")
FEWEST_WORDS = 6  # Of a sentence that may be an explanation.
NOT_ANSWERS = """
    idk dunno i im m am don dont do t not know no idea clue sure unsure understand really sorry n a na none nothing
    todo tbd later skip pass blank ok asdf x xxx blah
"""


@dataclass(frozen=True)
class Written:
    name: str  # One of WRITTEN_NAMES.
    text: str
    line: int
    exercise: int | None  # As in ANSWER_5.


@dataclass(frozen=True)
class Answers:
    """What was typed for each of WRITTEN_NAMES, unless the layout leaves it unclear."""

    typed: dict[str, str]
    unclear: str = ""


def written_in(source: Source) -> list[Written]:
    """A name in the wrong case or misspelt counts too, if it is given text in quotes."""
    found, texts = [], {one.name: one.text for one in source.assigned if one.is_quoted}
    for one in source.assigned:
        letters, digits = re.sub(r"[\W\d_]", "", one.name.upper()), re.search(r"\d{1,3}", one.name)
        names = difflib.get_close_matches(letters, WRITTEN_NAMES, n=1, cutoff=0.8)
        if names and (one.name in WRITTEN_NAMES or one.is_quoted):
            text = one.text if one.is_quoted else texts.get(one.text, one.text)  # As in EXPLANATION = why.
            text = inspect.cleandoc(text).strip()[:MAX_CHARACTERS].encode(errors="replace").decode()
            found.append(
                (one.name in WRITTEN_NAMES, Written(names[0], text, one.line, digits and int(digits[0])))
            )
    proper = {written.name for is_exact, written in found if is_exact and written.text}
    return [one for is_exact, one in found if is_exact or one.exercise or one.name not in proper]


def find_answers(sources: Sequence[Source], task: Task, function: str) -> Answers:
    """Each from the first of the files that has it for this exercise."""
    typed: dict[str, str] = {}
    for source in sources:
        own = own_answers(source, task.number, function, task.other_functions)
        if own is None:
            return Answers(typed, "" if typed else UNCLEAR_LAYOUT)
        typed = {one.name: one.text for one in own if one.text} | typed
    return Answers(typed)


def own_answers(
    source: Source, number: int, function: str, others: Callable[[], Collection[str]]
) -> list[Written] | None:
    """A file's lone answers go with its name. Otherwise each goes with the exercise's function above it."""
    every = written_in(source)
    numbered = [one for one in every if one.exercise == number]
    written, named_for = [one for one in every if one.exercise is None], number_in(source.path)
    if not any(one.text for one in written) or {one.name for one in numbered} >= {
        one.name for one in written
    }:
        return numbered
    if named_for is not None and not _repeats(written):
        return written + numbered if named_for == number else numbered
    defined = [one for one in source.definitions if not one.is_alias and not one.is_nested]
    known = {function, *others()} if any(one.name != function for one in defined) else {function}
    starts = [one for one in defined if one.name in known]
    parts: dict[str, list[Written]] = {one.name: [] for one in starts}
    if set(parts) <= {function}:
        return written + numbered if named_for in (None, number) else numbered
    if function not in parts:
        return numbered
    for one in written:
        if not (above := [start.name for start in starts if start.line < one.line]):
            return None
        parts[above[-1]].append(one)
    all_at_the_end = not any(list(parts.values())[:-1])
    return None if all_at_the_end or any(map(_repeats, parts.values())) else parts[function] + numbered


def _repeats(written: list[Written]) -> bool:
    return len(written) > len({one.name for one in written})


def judge_choice(prompt: ChoicePrompt, answers: Answers, source: Source) -> Choice:
    typed, options = answers.typed.get("ANSWER", ""), {key: one.text for key, one in prompt.options.items()}
    letter = re.match(r"\W*([a-z])(?:\W*$|[).:] (?!.*\b[a-z]\))|\s*#)", typed.lower())
    if not letter or letter[1] not in options:
        letters = ", ".join(f'`"{letter}"`' for letter in options)
        reply = f"Not answered yet. Set `ANSWER` to one of {letters}"
        reply += f", not {code(typed, 40)}." if typed else "."
        unclear = answers.unclear
        if any(map(str.isalnum, typed)):
            unclear = f"ANSWER is {code(typed, 60)}, which is not simply one of the letters."
        elif stray := STRAY_IN_WORDS.search(_asides(source)) or _stray_in_code(source):
            unclear = f"ANSWER is not set, but the file says {code(stray[0], 60)}."
        return Choice(
            "unanswered", prompt.text, reply=answers.unclear or reply, options=options, unclear=unclear
        )
    option = prompt.options[letter[1]]
    chosen = Choice(
        "recorded", prompt.text, letter[1], option.text, "Your instructor will mark this.", options
    )
    if _lists_in_another_order(source, list(options.values())):
        return replace(chosen, reply=OTHER_ORDER, unclear=OTHER_ORDER)
    if any(option.right for option in prompt.options.values()):
        return replace(chosen, status="right" if option.right else "wrong", reply=option.reply)
    return chosen


def _stray_in_code(source: Source) -> re.Match[str] | None:
    """A letter on the line of ANSWER, unless it was read as the answer to another exercise."""
    is_read = any(one.name == "ANSWER" and one.text for one in written_in(source))
    return None if is_read else STRAY_IN_CODE.search(source.text)


def _lists_in_another_order(source: Source, options: list[str]) -> bool:
    """Then the letter may mean another option than it does here."""
    text = " ".join(_words(source.document.text))
    places = [
        text.find(" ".join([letter, *_words(one)])) for one in options for letter in LETTERS[: len(options)]
    ]
    found = [at % len(options) for at, place in enumerate(places) if place >= 0]
    return len(found) == len(options) and found != sorted(found)


def read_explanation(
    prompt: ExplanationPrompt, answers: Answers, source: Source, starter: Callable[[], str]
) -> Explanation:
    """The model answer is left for the caller, who knows what the student's function returned."""
    text = answers.typed.get("EXPLANATION", "")
    if set(_words(text)) - set(_words(f"{NOT_ANSWERS} {prompt.question}")):
        return Explanation("written", prompt.question, text, rubric=tuple(prompt.rubric))
    unclear = answers.unclear
    if _has_own_prose(source, starter):
        unclear = "EXPLANATION is not written, but the file has prose of the student's own."
    return Explanation("unwritten", prompt.question, text, unclear=unclear)


def _has_own_prose(source: Source, starter: Callable[[], str]) -> bool:
    """Whether most pairs of words in some sentence are not the starter's, however that is wrapped or reworded."""
    lines = [*_asides(source).split("\n"), *_sentences_near_answers(source)]
    if len(_words("\n".join(lines))) < FEWEST_WORDS:
        return False
    given = set(itertools.pairwise(_words(starter())))
    pairs = (list(itertools.pairwise(_words(line))) for line in lines)
    own = [len(new) for line in pairs if len(new := set(line) - given) > len(line) * 2 / 3]
    return sum(count for count in own if count >= 3) >= FEWEST_WORDS - 1


def _sentences_near_answers(source: Source) -> list[str]:
    """Lines of plain words at the margin, from ANSWER or an empty EXPLANATION down to the next function."""
    written, lines = written_in(source), source.text.split("\n")
    if not written or any(one.name == "EXPLANATION" and one.text for one in written):
        return []
    start = written[0].line - 1
    end = min((one.line - 1 for one in source.definitions if one.line > start), default=len(lines))
    return [line for line in lines[start:end] if re.match(r"(?!\s).{0,80}?(?:[^\W\d]{1,30},? ){4}", line)]


def _asides(source: Source) -> str:
    """Where an answer may have been typed by mistake: in the prose, or in a comment that is not about code."""
    text = source.document.text
    marked = re.findall(
        r"(?im)^(?:#.*\b(?:answer|explanation)\b.*|EXPLANATION\b.*\n?.*\n?.*)(?:\n+#.*)*", text
    )
    comments = [line for block in marked for line in block.split("\n") if line.startswith("#")]
    return "\n".join([source.document.prose, *comments])


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())
