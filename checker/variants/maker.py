"""Make one student's variant: their data, their part of the key and their workspace."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from checker.authoring.cases import Redraw
from checker.checking.drawing import CaseSet, draw_case_set
from checker.errors import InputError
from checker.lms.student import Student
from checker.packs.pack import BUILT_IN, Pack, find_pack
from checker.storage import checksum, write_atomically
from checker.variants import student_pack
from checker.variants.answer_key import Variant, answers_to, write_student_key
from checker.variants.course import INSTRUCTOR, STUDENTS, VARIANTS
from checker.variants.drawing import as_saved, draw_dataset, verify
from checker.variants.manifest import Draw, Manifest, load_draws, save_draws
from checker.variants.questions import as_marked_now
from checker.variants.secret import Secret
from checker.workspace.folder import Workspace, parse_dataset
from checker.workspace.setup import create_workspace
from simulations.datasets import DATASETS


@dataclass(frozen=True)
class Plan:
    """All that a process needs to make variants. `modules` holds the student's copy of a private pack."""

    root: Path
    manifest: Manifest
    secret: Secret
    modules: Path


class Maker:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.manifest = plan, plan.manifest
        self.pack = find_pack(self.manifest.pack)
        self.is_private = self.pack.name != BUILT_IN
        # New data must also suit the exercises that are not set yet, so that they can be added later.
        self.users: dict[str, list[CaseSet]] = {name: [] for name in self.manifest.ranges}
        self.case_sets: list[CaseSet] = []
        self.shared: list[CaseSet] = []  # Those that are the same for everyone.
        for task in self.pack.tasks.values():
            example, is_set = task.load().worked_example, task.number in self.manifest.exercises
            if example and example.dataset in DATASETS:
                self.users.setdefault(example.dataset, []).append(case_set := draw_case_set(task))
            elif is_set:
                self.shared.append(case_set := draw_case_set(task))
            if is_set:
                self.case_sets.append(case_set)
        self.secret_sets = [case_set for case_set in self.case_sets if case_set.task.package != BUILT_IN]

    def __reduce__(self) -> tuple[type["Maker"], tuple[Plan]]:
        """A forked process inherits the drawn cases. A spawned one draws them again."""
        return Maker, (self.plan,)

    def ready(self) -> Callable[[Student], Variant]:
        return self.make

    def make(self, student: Student) -> Variant:
        folder = self.plan.root / INSTRUCTOR / VARIANTS / student.id
        workspace = Workspace(self.plan.root / STUDENTS / student.id, self.pack)
        earlier = load_draws(folder)
        draws, files = dict(earlier), {}
        own: dict[int, CaseSet] = {}
        for name in self.users | earlier:
            if name in earlier:
                files[name], case_sets = self.kept(folder / f"{name}.csv", earlier[name])
            else:
                draws[name], files[name], case_sets = self.drawn(student, name, workspace)
            own |= {case_set.task.number: case_set for case_set in case_sets if self.is_set(case_set)}
        for name, content in files.items():
            _refresh(folder / f"{name}.csv", content)
        if draws != earlier:
            save_draws(folder, draws)  # From here on, this student's data never change.

        pack = self.hand_out_pack(workspace, own) if self.is_private else self.pack
        options = {
            number: asked.in_order(self.plan.secret, student.id, number)
            for number, asked in self.manifest.asked.items()
        }
        create_workspace(
            workspace.root,
            pack,
            [pack.task(number) for number in self.manifest.exercises],
            datasets={name: parse_dataset(content) for name, content in files.items()},
            notebook=self.manifest.notebook,
            student=student.id,
            language=self.manifest.language,
            options={number: [option.text for option in listed] for number, listed in options.items()},
        )
        marked = {
            number: as_marked_now(options[number], self.pack.task(number))
            for number in self.manifest.exercises
        }
        rows = write_student_key(
            folder, student, draws, [answers_to(own[number]) for number in sorted(own)], marked
        )
        redraws = [reason for draw in draws.values() for reason in draw.redraws]
        return Variant(student, not earlier, redraws, rows)

    def is_set(self, case_set: CaseSet) -> bool:
        return case_set.task.number in self.manifest.exercises

    def drawn(self, student: Student, name: str, workspace: Workspace) -> tuple[Draw, bytes, list[CaseSet]]:
        ranges = self.manifest.ranges.get(name, {})
        draw, content, case_sets = draw_dataset(self.plan.secret, student.id, name, ranges, self.users[name])
        given = workspace.own_data / f"{name}.csv"
        if given.exists() and given.read_bytes() != content:
            raise InputError(
                f"{workspace.root} already holds other {name} data, of which {INSTRUCTOR}/ has no record. "
                f"Restore {INSTRUCTOR}/ from your backup, or move that workspace away."
            )
        return draw, content, case_sets

    def kept(self, path: Path, draw: Draw) -> tuple[bytes, list[CaseSet]]:
        """Data from an earlier run. They are verified again, since the exercises may have changed."""
        name = path.stem
        content = path.read_bytes() if path.exists() else b""
        if checksum(content) != draw.sha256:
            content = as_saved(name, draw.seed, draw.parameters)
        if checksum(content) != draw.sha256:
            raise InputError(
                f"{path} is missing or changed, and cannot be made again. Restore it from a backup."
            )
        try:
            return content, verify(
                list(filter(self.is_set, self.users.get(name, []))), name, parse_dataset(content)
            )
        except Redraw as redraw:
            raise InputError(
                f"{path} was made earlier and never changes, but on it this does not hold for {redraw}. "
                "Change that exercise, or set it in a new --out folder."
            ) from redraw

    @cached_property
    def handed_out(self) -> Pack:
        return find_pack(str(self.plan.modules))

    @cached_property
    def common_files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.plan.modules.iterdir() if path.is_file()}

    @cached_property
    def practice(self) -> dict[int, list[student_pack.RecordedCase]]:
        return {
            case_set.task.number: [
                student_pack.record_case(case_set, case) for case in case_set.cases[: student_pack.MOST_CASES]
            ]
            for case_set in self.secret_sets
        }

    def hand_out_pack(self, workspace: Workspace, own: dict[int, CaseSet]) -> Pack:
        folder = workspace.records.resolve() / "pack"
        for name, content in self.common_files.items():
            _refresh(folder / name, content)
        for number, practice in self.practice.items():
            first = (
                student_pack.record_case(own[number], own[number].cases[0]) if number in own else practice[0]
            )
            name = self.handed_out.task(number).path.with_suffix(".json").name
            _refresh(folder / name, student_pack.recording([first, *practice[1:]]))
        # The tasks stay those of the common copy, so that it is imported once and not for each student.
        return Pack(str(folder), folder, self.handed_out.tasks)


def _refresh(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
