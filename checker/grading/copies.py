"""Likely copies. Short right functions are alike by nature, so only what is a student's own is compared."""

import contextlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from checker.errors import InputError
from checker.grading.assignment import Assignment
from checker.grading.lines import Line
from checker.grading.records import Likeness, Records
from checker.grading.sent_work import judged_code
from checker.grading.tally import Tally
from checker.languages import LANGUAGES
from checker.lms.student import id_key

FEWEST_WORDS, FEWEST_TOKENS = 12, 60
LEAST_SHARE = 0.6  # Of the longer text.
MOST_SHARING = 30  # What more students than this have in common was given to them.
RARE_SLIP = 3  # Students.
MOST_CHANCE = 0.01  # That some classmate's numbers would fit by luck.
COMMENT = re.compile(r"(?:^|(?<=\s))#+(.*)", re.MULTILINE)
STRING = re.compile(r'"""(?s:.*?)"""|' r"'''(?s:.*?)'''|" r'"[^"]*"|' r"'[^'\n]*'")
Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Answer:
    """One student's work on one exercise."""

    student: str
    line: Line
    code: str

    def written(self, part: str) -> str:
        return str((self.line.report["explanation"] or {}).get(part, ""))

    @cached_property
    def comments(self) -> list[Phrase]:
        """Those in words, and not code that was switched off."""
        lines = (line for line in COMMENT.findall(self.code) if not re.search(r"\w\(|\w\[|=|<-", line))
        return [words for line in lines if len(words := _words(line)) > 2]


def find_likenesses(tallies: list[Tally], assignment: Assignment, records: Records) -> list[Likeness]:
    found, given = list(_workspaces(tallies)), _handed_out(assignment)
    for place, exercise in enumerate(assignment.exercises):
        lines = [(tallied.student.id, tallied.lines[place]) for tallied in tallies if tallied.attempt]
        answers = [Answer(student, line, judged_code(line, records)) for student, line in lines]
        models = given.union(*(_phrases(_words(answer.written("model_answer"))) for answer in answers))
        for evidence, is_prose, pairs in [
            ("the same explanation", True, _same_explanation(answers, models)),
            ("the other's numbers", True, _others_numbers(answers)),
            ("the same comments", False, _same_comments(answers, given)),
            ("the same rare slip in the same code", False, _same_slip(answers)),
        ]:
            for one, other in pairs:
                texts = (one.written("text"), other.written("text")) if is_prose else (one.code, other.code)
                found.append(Likeness((one.student, other.student), evidence, exercise.number, texts))
    return list({(one.students, one.evidence, one.texts): one for one in reversed(found)}.values())[::-1]


def _workspaces(tallies: list[Tally]) -> Iterator[Likeness]:
    ids = {id_key(tallied.student.id): tallied.student.id for tallied in tallies}
    for tallied in tallies:
        sender = tallied.student.id
        owners = {id_key(owner) for attempt in tallied.arrival.attempts for owner in attempt.owners}
        for owner in sorted((owners & set(ids)) - {id_key(sender)}):
            yield Likeness((sender, ids[owner]), f"{sender} sent the workspace of {ids[owner]}")


def _handed_out(assignment: Assignment) -> set[Phrase]:
    """Every phrase of the prompts, hints, options, starters and solutions."""
    texts = [task.source for task in assignment.pack.tasks.values()]
    for exercise in assignment.exercises:
        task = assignment.pack.task(exercise.number)
        for language in LANGUAGES.values():
            with contextlib.suppress(InputError):
                texts += [
                    language.starter(task, task.load(), notebook=notebook) for notebook in (False, True)
                ]
                texts += [language.prompt(task), *language.hints(task), language.solution(task)]
    return {phrase for text in texts for phrase in _phrases(_words(text))}


def _same_explanation(answers: list[Answer], given: set[Phrase]) -> Iterator[tuple[Answer, Answer]]:
    own = [_phrases(_words(answer.written("text"))) - given for answer in answers]
    return _alike(answers, [dict.fromkeys(phrases, 1) for phrases in own], FEWEST_WORDS - 2)


def _same_comments(answers: list[Answer], given: set[Phrase]) -> Iterator[tuple[Answer, Answer]]:
    def is_own(comment: Phrase) -> bool:
        return 2 * len(_phrases(comment) & given) <= len(_phrases(comment))

    own = [{line: len(line) for line in filter(is_own, answer.comments)} for answer in answers]
    return _alike(answers, own, FEWEST_WORDS)


def _alike(
    answers: list[Answer], weights: list[dict[Phrase, int]], least: int
) -> Iterator[tuple[Answer, Answer]]:
    """Pairs with most of their phrases in common. In a large ring, each is paired with the first few."""
    holders, most = _holders(weights), min(MOST_SHARING, max(10, len(answers) // 5))
    sizes = [sum(size for phrase, size in own.items() if len(holders[phrase]) <= most) for own in weights]
    for at, own in enumerate(weights):
        shared: Counter[int] = Counter()
        for phrase, size in own.items():
            if len(holders[phrase]) <= most:
                shared.update({other: size for other in holders[phrase] if other < at})
        for other, size in shared.most_common(3):
            if size >= max(least, LEAST_SHARE * max(sizes[at], sizes[other])):
                yield answers[other], answers[at]


def _others_numbers(answers: list[Answer]) -> Iterator[tuple[Answer, Answer]]:
    """Right code, and an explanation that quotes none of its numbers but several of a classmate's."""
    own = [_numbers(answer.written("model_answer")) for answer in answers]
    holders = _holders(own)
    for at, answer in enumerate(answers):
        quoted = {
            number
            for number in _numbers(answer.written("text"))
            if 2 * len(holders[number]) <= max(len(own), 2)
        }
        if quoted & own[at] or answer.line.report["status"] != "passed":
            continue
        for other, count in Counter(other for number in quoted for other in holders[number]).most_common(1):
            # Three digits leave a classmate's figure some thirty values to take, and each further digit ten times that.
            chances = [
                max((len(holders[number]) - 1) / len(own), 30 / 10 ** _digits(number))
                for number in quoted & own[other]
            ]
            if count > 1 and (len(own) - 1) * math.prod(chances) < MOST_CHANCE:
                yield answers[other], answer


def _same_slip(answers: list[Answer]) -> Iterator[tuple[Answer, Answer]]:
    """Wrong in no catalogued way, and the same from token to token but for the names."""
    wrong = [
        one for one in answers if one.line.report["status"] == "failed" and not one.line.report["mistakes"]
    ]
    for skeleton, places in _holders([[_skeleton(answer.code)] for answer in wrong]).items():
        if isinstance(skeleton, tuple) and len(skeleton) >= FEWEST_TOKENS and len(places) <= RARE_SLIP:
            yield from ((wrong[places[0]], wrong[other]) for other in places[1:])


def _holders(owned: Iterable[Collection[Hashable]]) -> dict[Hashable, list[int]]:
    holders = defaultdict(list)
    for at, things in enumerate(owned):
        for thing in things:
            holders[thing].append(at)
    return holders


def _words(text: str) -> Phrase:
    return tuple(re.findall(r"[^\W_]+(?:\.\d+)?", text.casefold()))


def _phrases(words: Phrase) -> set[Phrase]:
    return set(zip(words, words[1:], words[2:], strict=False))


def _numbers(text: str) -> set[str]:
    return {number for number in re.findall(r"\b\d{1,9}\.\d{1,9}\b", text) if _digits(number) > 2}


def _digits(number: str) -> int:
    return len(number.replace(".", "").lstrip("0"))


def _skeleton(code: str) -> tuple[str | int, ...]:
    code = re.sub(r"(?m)^(ANSWER|EXPLANATION)\b.*", "", STRING.sub("", COMMENT.sub("", code)))
    names: dict[str, int] = {}
    tokens = re.findall(r"\w+|\S", code)
    return tuple(names.setdefault(token, len(names)) if token.isidentifier() else token for token in tokens)
