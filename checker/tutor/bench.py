"""Where watched and edited copies of the student's code are run: in their own worker, on a budget of work."""

import functools
from collections.abc import Callable
from typing import Any

from checker import protocol
from checker.authoring.cases import Answer, Case
from checker.authoring.exercise import Exercise
from checker.authoring.quantities import Misfit
from checker.judge.examination import FailedCall
from checker.outcomes import Failure
from checker.runner.session import Session
from checker.tutor.code import Code
from checker.tutor.trace import Trace

TRIAL_COST = 800  # For sending, compiling and marking. Like all work, in rough microseconds.
CELL_COST = 6
MOST_WORK = 3_000_000  # For one call.


class WorkerLost(Exception):
    """An edit ended the worker, so nothing more can be tried."""


class Bench:
    def __init__(self, session: Session, exercise: Exercise) -> None:
        self.session, self.exercise = session, exercise
        self.language = session.job.source.language
        self.spent = self.calls = 0
        self.case: Case | None = None
        self.usual_work: dict[str, int] = {}

    def watch(self, code: Code, case: Case) -> tuple[Answer | None, Trace | None]:
        answer, record = self.run(code.watched_text, case)
        return answer, Trace(code, record) if record else None

    def responder(self, text: str) -> Callable[[Case], Answer]:
        """An error, a result of the wrong kind and a loop without end are all the same failure here."""

        @functools.cache
        def respond(case: Case) -> Answer:
            if (answer := self.run(text, case)[0]) is None:
                raise FailedCall(case, "")
            return answer

        return respond

    def imports_for(self, text: str) -> list[str]:
        """For what an edit brings in. What the student's own code uses, it must import for itself."""
        own, imports = self.session.job.source.text, self.language.syntax.vocabulary.imports
        return [
            line for name, line in imports.items() if name in text and name not in own and line not in own
        ]

    def run(self, text: str, case: Case) -> tuple[Answer | None, Any]:
        named = {name: case.arguments[name] for name in self.exercise.parameters}
        self.calls += 1
        request = {
            "code": "\n".join([*self.imports_for(text), text]),
            "function": self.exercise.function,
            "arguments": None if case is self.case else self.session.program.arguments(named),
            "allowance": min(MOST_WORK, 150_000 + 4 * self.usual_work.get(case.name, MOST_WORK)),
            "draw": self.calls,
        }
        reply = self.session.ask("trial", request, lambda plain, _: plain)
        if isinstance(reply, Failure) or not isinstance(reply, dict) or type(reply.get("work")) is not int:
            raise WorkerLost(reply)
        self.case, work = case, max(reply["work"], 0)
        self.spent += TRIAL_COST + CELL_COST * case.size + 2 * len(text) + work
        if reply.get("value") is None:
            return None, reply.get("trace")
        self.usual_work[case.name] = max(work, self.usual_work.get(case.name, 0))
        try:
            return self.language.read_result(protocol.decode(reply["value"]), self.exercise, case), reply.get(
                "trace"
            )
        except (Misfit, ValueError):
            return None, reply.get("trace")
