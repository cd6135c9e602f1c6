"""Make a class's variants, or add to those that a folder already holds."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import asdict, replace

from checker.errors import InputError
from checker.lms.roster import save_roster
from checker.lms.student import Student, id_key
from checker.packs.pack import BUILT_IN, Pack, find_pack
from checker.parallel import in_parallel, tidy_when_killed, usable_cores
from checker.storage import only_one, save_record, temporary_folder
from checker.variants import student_pack
from checker.variants.answer_key import Variant, answers_to, write_class_key
from checker.variants.course import INSTRUCTOR, STUDENTS, VARIANTS, Course, open_course
from checker.variants.maker import Maker, Plan
from checker.variants.manifest import MANIFEST_FILE, Manifest, Ranges
from checker.variants.questions import Asked, asked_now
from checker.variants.ranges import DEFAULT_RANGES
from checker.variants.secret import SECRET_FILE, Secret, make_secret, read_secret

MOST_STUDENTS, MOST_JOBS = 20_000, 8
WORTH_A_PROCESS = 20  # Students. Fewer take less time than a new process takes to start.


@dataclass
class Summary:
    new: int = 0
    kept: int = 0
    redraws: int = 0
    unlisted: list[str] = field(default_factory=list)  # Kept from earlier runs, and not on this roster.
    unjudged: list[int] = field(default_factory=list)  # Private exercises that students cannot check.
    ranges_changed: bool = False


def anonymous(count: int) -> list[Student]:
    return [Student(f"v{number:03}") for number in range(1, count + 1)]


def make_variants(
    roster: list[Student],
    root: Path,
    *,
    pack: str | None = None,
    exercises: str | None = None,
    notebook: bool = False,
    language: str | None = None,
    ranges: Ranges | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Summary:
    """Whatever is not given stays as it was in the last run on this folder."""
    if len(roster) > MOST_STUDENTS:
        raise InputError(f"A class may have {MOST_STUDENTS:,} students, and this one has {len(roster):,}.")
    if root.name in (INSTRUCTOR, STUDENTS) and (root.parent / INSTRUCTOR / MANIFEST_FILE).exists():
        raise InputError(f"{root} is a part of a class's folder. Give the whole: --out {root.parent}")
    folder = root / INSTRUCTOR
    with (
        tidy_when_killed(),
        only_one("check variants", root, folder / ".lock"),
        temporary_folder() as modules,
    ):
        earlier = open_course(folder) if (folder / MANIFEST_FILE).exists() else None
        chosen = _pack(pack, earlier)
        numbers = _exercises(chosen, exercises, earlier)
        secret = _secret(root)
        before = earlier.manifest if earlier else Manifest(chosen.name, numbers, notebook, DEFAULT_RANGES, "")
        manifest = Manifest(
            chosen.name,
            numbers,
            notebook or before.notebook,
            ranges or before.ranges,
            secret.fingerprint,
            language or before.language,
            _asked(chosen, numbers, earlier),
        )
        maker = Maker(Plan(root.absolute(), manifest, secret, modules))
        students, unlisted = _with_earlier(roster, earlier)
        summary = Summary(unlisted=unlisted, ranges_changed=manifest.ranges != before.ranges)
        if maker.is_private:
            student_pack.write_modules(modules, maker.case_sets)
            summary.unjudged = [case_set.task.number for case_set in maker.secret_sets if case_set.key.free]
        shared = [answers_to(case_set) for case_set in maker.shared]

        def counted(variants: Iterator[Variant]) -> Iterator[Variant]:
            for done, variant in enumerate(variants, start=1):
                summary.new += variant.is_new
                summary.kept += not variant.is_new
                summary.redraws += len(variant.redraws) * variant.is_new
                on_progress(done, len(students))
                yield variant

        save_roster(folder, students)
        # Added exercises are recorded only once everyone's data are known to suit them.
        save_record(folder / MANIFEST_FILE, replace(manifest, exercises=before.exercises))
        jobs = min(usable_cores(), MOST_JOBS, len(students) // WORTH_A_PROCESS)
        with contextlib.closing(in_parallel(maker.ready, students, jobs)) as variants:
            write_class_key(folder, counted(variants), maker.case_sets, shared, manifest.ranges)
        save_record(folder / MANIFEST_FILE, manifest)
    return summary


def _asked(pack: Pack, numbers: list[int], earlier: Course | None) -> dict[int, Asked]:
    """Students can begin any built-in exercise by themselves, so its order is settled with their workspace."""
    asked, is_open = dict(earlier.manifest.asked) if earlier else {}, pack.name == BUILT_IN
    for number, task in pack.tasks.items():
        if earlier and number in earlier.exercises:
            asked[number] = earlier.asked(task)
        elif number in asked:
            asked[number] = replace(asked[number], has_explanation=task.has_explanation)
        elif number in numbers or (is_open and task.has_choice):
            asked[number] = asked_now(task, shuffled=not (earlier and is_open))
    return asked


def _secret(root: Path) -> Secret:
    """A new one is made only where nobody has data from an old one."""
    folder = root / INSTRUCTOR
    if not (folder / SECRET_FILE).exists() and not any(root.glob(f"{STUDENTS}/*/.heldout/data")):
        make_secret(folder)
    return read_secret(folder)


def _pack(name: str | None, earlier: Course | None) -> Pack:
    if not earlier:
        return find_pack(name)
    try:
        old = find_pack(earlier.pack)
    except InputError as error:
        if name is None:
            raise InputError(f"{error} If this class's pack has moved, name it with --pack.") from error
        return find_pack(name)
    if name is not None and find_pack(name).name != old.name:
        raise InputError(f"This class was made with the pack {old.name}. Use a new --out folder for another.")
    return old


def _exercises(pack: Pack, numbers: str | None, earlier: Course | None) -> list[int]:
    """Exercises are only ever added, since students may have worked on the earlier ones."""
    kept = pack.tasks.keys() & (earlier.exercises if earlier else [])
    return sorted(kept | {task.number for task in pack.select(numbers) if numbers or not kept})


def _with_earlier(roster: list[Student], earlier: Course | None) -> tuple[list[Student], list[str]]:
    """The class, and the ids that only earlier rosters had. An id keeps the spelling that named its folders."""
    known = {
        id_key(student.id): student
        for student in (earlier.students if earlier else [])
        if earlier and (earlier.folder / VARIANTS / student.id).exists()
    }
    students = []
    for student in roster:
        old = known.pop(id_key(student.id), student)
        details = {name: value for name, value in asdict(student).items() if value}
        students.append(replace(old, **details | {"id": old.id}))
    return students + list(known.values()), [student.id for student in known.values()]
