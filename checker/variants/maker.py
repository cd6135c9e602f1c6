"""Make one student's variant: their data, their part of the key and their workspace."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from checker.authoring.cases import Redraw
from checker.classroom.roster import Student
from checker.classroom.stored import checksum
from checker.errors import InputError
from checker.files import write_atomically
from checker.packs.draws import Paper, draw_paper
from checker.packs.pack import BUILT_IN, Pack, find_pack
from checker.variants import student_pack
from checker.variants.answer_key import Variant, answers_to, write_student_key
from checker.variants.course import INSTRUCTOR, STUDENTS, VARIANTS
from checker.variants.drawing import as_saved, draw_dataset, verify
from checker.variants.manifest import Draw, Manifest, load_draws, save_draws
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
        self.users: dict[str, list[Paper]] = {name: [] for name in self.manifest.ranges}
        self.papers: list[Paper] = []
        self.shared: list[Paper] = []  # Those that are the same for everyone.
        for card in self.pack.cards.values():
            example, is_set = card.load().worked_example, card.number in self.manifest.exercises
            if example and example.dataset in DATASETS:
                self.users.setdefault(example.dataset, []).append(paper := draw_paper(card))
            elif is_set:
                self.shared.append(paper := draw_paper(card))
            if is_set:
                self.papers.append(paper)

    def __reduce__(self) -> tuple[type["Maker"], tuple[Plan]]:
        """A forked process inherits the drawn papers. A spawned one draws them again."""
        return Maker, (self.plan,)

    def make(self, student: Student) -> Variant:
        folder = self.plan.root / INSTRUCTOR / VARIANTS / student.id
        workspace = Workspace(self.plan.root / STUDENTS / student.id, self.pack)
        earlier = load_draws(folder)
        draws, files = dict(earlier), {}
        own: dict[int, Paper] = {}
        for name in self.users | earlier:
            if name in earlier:
                files[name], papers = self.kept(folder / f"{name}.csv", earlier[name])
            else:
                draws[name], files[name], papers = self.drawn(student, name, workspace)
            own |= {paper.card.number: paper for paper in papers if self.is_set(paper)}
        for name, content in files.items():
            _refresh(folder / f"{name}.csv", content)
        if draws != earlier:
            save_draws(folder, draws)  # From here on, this student's data never change.

        pack = self.hand_out_pack(workspace, own) if self.is_private else self.pack
        create_workspace(
            workspace.root,
            pack,
            [pack.card(number) for number in self.manifest.exercises],
            datasets={name: parse_dataset(content) for name, content in files.items()},
            notebook=self.manifest.notebook,
            student=student.id,
        )
        rows = write_student_key(folder, student, draws, [answers_to(own[number]) for number in sorted(own)])
        redraws = [reason for draw in draws.values() for reason in draw.redraws]
        return Variant(student, not earlier, redraws, rows)

    def is_set(self, paper: Paper) -> bool:
        return paper.card.number in self.manifest.exercises

    def drawn(self, student: Student, name: str, workspace: Workspace) -> tuple[Draw, bytes, list[Paper]]:
        ranges = self.manifest.ranges.get(name, {})
        draw, content, papers = draw_dataset(self.plan.secret, student.id, name, ranges, self.users[name])
        given = workspace.own_data / f"{name}.csv"
        if given.exists() and given.read_bytes() != content:
            raise InputError(
                f"{workspace.root} already holds other {name} data, of which {INSTRUCTOR}/ has no record. "
                f"Restore {INSTRUCTOR}/ from your backup, or move that workspace away."
            )
        return draw, content, papers

    def kept(self, path: Path, draw: Draw) -> tuple[bytes, list[Paper]]:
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
    def practice(self) -> dict[int, list[student_pack.RecordedCase]]:
        return {
            paper.card.number: [
                student_pack.record_case(paper, case) for case in paper.cases[: student_pack.MOST_CASES]
            ]
            for paper in self.papers
        }

    def hand_out_pack(self, workspace: Workspace, own: dict[int, Paper]) -> Pack:
        folder = workspace.records.resolve() / "pack"
        for number, card in self.handed_out.cards.items():
            cases = self.practice[number]
            if paper := own.get(number):
                cases = [student_pack.record_case(paper, paper.cases[0]), *cases[1:]]
            _refresh(folder / card.path.name, card.source.encode())
            _refresh(folder / f"{card.path.stem}.json", student_pack.recording(cases))
        # The cards stay those of the common copy, so that it is imported once and not for each student.
        return Pack(str(folder), folder, self.handed_out.cards)


def _refresh(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
