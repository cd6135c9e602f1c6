"""The questions as they were handed out, so that a letter keeps its meaning whatever becomes of the pack."""

from collections import defaultdict
from pathlib import Path

from msgspec import Struct

from checker.authoring import Option
from checker.errors import InputError
from checker.lms.student import id_key
from checker.packs.pack import Task
from checker.tables.sheet import open_sheet
from checker.variants.secret import Secret

# Version 1 of the manifest has no questions. These are the built-in ones of its time, by their right letters.
FIRST_RELEASE = {number: {letter, "model answer"} for number, letter in enumerate("bdcadbcab", start=1)}


class Asked(Struct):
    """Besides the function. There are no options if there was no question."""

    options: list[Option]
    has_explanation: bool
    is_shuffled: bool

    def in_order(self, secret: Secret, student_id: str, number: int) -> list[Option]:
        def place(at: int) -> float:
            return secret.share("option", id_key(student_id), number, at) if self.is_shuffled else at

        return [self.options[at] for at in sorted(range(len(self.options)), key=place)]


def asked_now(task: Task, *, shuffled: bool) -> Asked:
    question = task.load().choice_prompt
    return Asked(list(question.options.values()) if question else [], task.has_explanation, shuffled)


def as_marked_now(handed_out: list[Option], task: Task) -> tuple[Option, ...]:
    """The pack has the last word on an option that it still holds, so that a wrong key can be mended."""
    current = {option.text: option for option in asked_now(task, shuffled=False).options}
    options = tuple(current.get(option.text, option) for option in handed_out) if current else ()
    rights = [sum(option.right for option in group) for group in (options, handed_out, current.values())]
    if rights[0] not in rights[1:]:
        raise _changed(task, "Put back their wording")
    return options


def read_first_key(table: Path) -> dict[int, set[str]] | None:
    """Each exercise's right letters, and "model answer" if it had one, from the key of a version 1 folder."""
    if not table.is_file():
        return None
    found: dict[int, set[str]] = defaultdict(set)
    for row in open_sheet(table).rows():
        number, item = row.cell(1).removeprefix("exercise "), row.cell(2)
        if number.isdecimal() and item in ("ANSWER", "model answer"):
            found[int(number)].add(row.cell(3) if item == "ANSWER" else item)
    return found


def asked_at_first(task: Task, key: dict[int, set[str]] | None) -> Asked:
    now, question = asked_now(task, shuffled=False), task.load().choice_prompt
    if key is None:
        return now
    listed = key.get(task.number, set())
    letters = listed - {"model answer"}
    if (
        letters
        and question
        and letters != {letter for letter, option in question.options.items() if option.right}
    ):
        raise _changed(task, "Put them back in their order")
    return Asked(now.options if letters else [], "model answer" in listed, is_shuffled=False)


def _changed(task: Task, remedy: str) -> InputError:
    return InputError(
        f"The options of exercise {task.number} have changed since they were handed out, so it is unclear which "
        f"letter is right. {remedy} in {task.path}."
    )
