"""What was set. A results folder is one assignment: whatever a command leaves unsaid stays as it was."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from checker.errors import InputError
from checker.grading.deadline import NO_DEADLINE, LatePolicy, read_time
from checker.grading.points import DEFAULT_POINTS, AssignedExercise, PointsFile, read_points
from checker.grading.records import Records, Run, Settings, Terms
from checker.packs.pack import BUILT_IN, Pack, Task, find_pack
from checker.variants.course import Course, open_course
from checker.variants.secret import SECRET_FILE, make_secret, read_secret

ASKED_IN_VERSION_1 = range(1, 10)  # The built-in exercises that had a question.


@dataclass(frozen=True)
class Options:
    """What the command says. None is unsaid."""

    variants: Path | None = None
    exercises: str | None = None
    points: Path | None = None
    pack: str | None = None
    timeout: float | None = None
    trust_submissions: bool = False
    explanations: bool | None = None
    drop: str | None = None
    due: str | None = None
    sandbox: str | None = None
    image: str | None = None


@dataclass(frozen=True)
class Assignment:
    """`named` are the exercises to grade now. The others keep the results that they have."""

    pack: Pack
    exercises: list[AssignedExercise]
    course: Course | None
    trusted: bool
    named: set[int]
    settings: Settings

    @property
    def timeout(self) -> float:
        return self.settings.timeout

    def seeds(self, secret_folder: Path) -> dict[int, int]:
        """For cases that no student has seen. Without variants, they come from a secret made for the purpose."""
        if not self.course and not (secret_folder / SECRET_FILE).exists():
            make_secret(secret_folder)
        secret = self.course.secret if self.course else read_secret(secret_folder)
        return {exercise.number: secret.seed("grading", exercise.number) for exercise in self.exercises}


def settle(options: Options, records: Records) -> Assignment:
    """The assignment in the results folder, if there is one, with the changes that `options` ask for."""
    earlier = records.run()
    before = earlier.settings if earlier else Settings()
    course = _course(options, earlier, records)
    pack = _pack(options, earlier, course, records)
    file = read_points(options.points, pack) if options.points else None

    terms = {old.number: _terms_of(old, before, pack) for old in earlier.exercises} if earlier else {}
    listed = options.exercises or (file and file.exercises)
    usual = ",".join(map(str, terms or (course.exercises if course else [])))
    explanations = (
        all(old.marks_explanation for old in terms.values()) if not before.terms else before.explanations
    )
    settings = replace(
        before,
        pack=(pack.name,) if pack.name.isidentifier() else records.remember(pack.folder),
        variants=records.remember(course.folder) if course else (),
        timeout=options.timeout or before.timeout,
        points_file=file or before.points_file,
        explanations=explanations if options.explanations is None else options.explanations,
        sandbox=options.sandbox or (None if options.image else before.sandbox),
        image=options.image or (None if options.sandbox == "landlock" else before.image),
    )
    if options.due:
        is_lifted = options.due.strip().lower() == NO_DEADLINE
        settings = replace(settings, due=None if is_lifted else read_time(options.due, "--due"))

    named = pack.select(listed or usual)
    for task in named:
        old = terms.get(task.number)
        terms[task.number] = (
            _changed(old, task.number, options, file) if old else _first_terms(task, settings, course)
        )
    for number in _dropped(options.drop, pack):
        terms.pop(number, None)
    exercises = [_assigned(pack.task(number), own) for number, own in sorted(terms.items())]
    if not any(exercise.out_of for exercise in exercises):
        raise InputError("These exercises are worth 0 points in all. Give some part of them points.")
    numbers = {task.number for task in named} & set(terms)
    return Assignment(
        pack, exercises, course, options.trust_submissions, numbers, replace(settings, terms=terms)
    )


def require_deadline(settings: Settings) -> None:
    policy = settings.points_file.late
    if not settings.due and policy not in (LatePolicy(), LatePolicy(attempt="best")):
        raise InputError(
            'The points file has rules under [late]. Give the deadline too: --due "2027-03-01 23:59".'
        )


def _course(options: Options, earlier: Run | None, records: Records) -> Course | None:
    folder = options.variants or (records.recall(earlier.settings.variants) if earlier else None)
    course = open_course(folder) if folder else None
    if earlier and earlier.course and earlier.course != (course and course.secret.fingerprint):
        raise InputError(
            f"{records.results} was graded with {'other' if course else 'the'} variants of a class. "
            "Say where they are with --variants, or give another --out."
        )
    return course


def _pack(options: Options, earlier: Run | None, course: Course | None, records: Records) -> Pack:
    ways = earlier.settings.pack if earlier else ()
    remembered = ways[0] if len(ways) == 1 else str(records.recall(ways) or "")
    if ways and not remembered and not options.pack:
        raise InputError(f"The pack of {records.results} is no longer at {ways[-1]}. Name it with --pack.")
    pack = find_pack(options.pack or remembered or (course.pack if course else None))
    # A title may be reworded within a pack. In another pack, it marks another exercise.
    is_same = pack.name == remembered or (not ways and (options.pack or course))
    for old in earlier.exercises if earlier and not is_same else []:
        if old.number not in pack.tasks or pack.task(old.number).title != old.title:
            raise InputError(
                f"Exercise {old.number} of {records.results} is {old.title!r}, which the pack {pack.name} "
                "does not have. Name its pack with --pack, or give another --out."
            )
    return pack


def _first_terms(task: Task, settings: Settings, course: Course | None) -> Terms:
    has_choice, has_explanation = course.asks(task) if course else (task.has_choice, task.has_explanation)
    points = DEFAULT_POINTS | settings.points_file.stated(task.number)
    return Terms(points, has_choice, has_explanation, settings.explanations)


def _terms_of(old: AssignedExercise, settings: Settings, pack: Pack) -> Terms:
    """A folder of version 1 holds only the points that came of its terms."""
    if old.number in settings.terms:
        return settings.terms[old.number]
    task = pack.task(old.number)
    may_ask = task.package != BUILT_IN or old.number in ASKED_IN_VERSION_1
    explanation = old.explanation or DEFAULT_POINTS["explanation"]
    points = {"function": old.function, "choice": old.choice, "explanation": explanation}
    has_explanation = may_ask and task.has_explanation
    return Terms(
        points, may_ask and task.has_choice, has_explanation, bool(old.explanation) or not has_explanation
    )


def _changed(terms: Terms, number: int, options: Options, file: PointsFile | None) -> Terms:
    if file:
        stated = file.stated(number)
        # New points for an explanation say that it is to be marked.
        is_asked_for = stated.get("explanation", terms.points["explanation"]) != terms.points["explanation"]
        terms = replace(
            terms, points=DEFAULT_POINTS | stated, marks_explanation=terms.marks_explanation or is_asked_for
        )
    return terms if options.explanations is None else replace(terms, marks_explanation=options.explanations)


def _dropped(numbers: str | None, pack: Pack) -> list[int]:
    return [task.number for task in pack.select(numbers)] if numbers else []


def _assigned(task: Task, terms: Terms) -> AssignedExercise:
    is_fixed = task.package == BUILT_IN  # These never lose a question, and to ask would be to load them.
    has_choice = terms.has_choice and (is_fixed or task.has_choice)
    has_explanation = terms.has_explanation and terms.marks_explanation and (is_fixed or task.has_explanation)
    choice, explanation = terms.points["choice"] * has_choice, terms.points["explanation"] * has_explanation
    return AssignedExercise(task.number, task.title, terms.points["function"], choice, explanation)
