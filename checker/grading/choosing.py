"""Which of a student's files answers an exercise. Source is read to choose a file, never to judge it."""

import ast
import json
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from checker.lms.naming import EXERCISE, original
from checker.lms.unpacking import CODE

LONGEST_PARSED = 200_000


class AmbiguousFilesError(Exception):
    """Several files hold different answers, so a person must choose."""


@dataclass(frozen=True)
class Candidate:
    path: Path
    is_defined: bool
    is_worked_on: bool
    is_blank: bool
    functions: tuple[str, ...]


def choose_file(folder: Path, number: int, function: str, rivals: Collection[str] = ()) -> Path | None:
    """The file to judge, or None if no file is meant for this exercise. May raise AmbiguousFilesError.

    `rivals` are the functions of other exercises.
    """
    paths = code_files(folder)
    named = [_inspect(path, function, is_named=True) for path in paths if number_in(path) == number]
    if worked_on := [file for file in named if file.is_worked_on]:
        return _one_of(worked_on, folder, f"exercise_{number:02}")
    others = [_inspect(path, function, is_named=False) for path in paths if number_in(path) != number]
    if worked_on := [file for file in others if file.is_worked_on]:
        return _one_of(worked_on, folder, "")
    # No answer was found, so choose the file whose feedback will say most about why.
    lone = others if len(paths) == 1 and number_in(paths[0]) is None else []
    if lone and set(rivals) & set(re.findall(r"def[ \t]+(\w+)", "\n".join(_code_blocks(paths[0])))):
        lone = []
    misnamed = [file for file in named if not file.is_defined and not file.is_blank]
    fallback = misnamed or named or [file for file in others if file.is_defined] or lone
    return fallback[0].path if fallback else None


def _one_of(files: list[Candidate], folder: Path, workspace_name: str) -> Path:
    """Prefer the workspace's name, then the outermost folder, then the highest-numbered copy."""

    def rank(file: Candidate) -> tuple[bool, int]:
        return original(file.path.stem)[0].lower() != workspace_name, len(file.path.parts)

    best = min(map(rank, files))
    latest = {
        (file.path.parent, original(file.path.stem)[0], file.path.suffix): file
        for file in sorted(files, key=lambda file: original(file.path.stem)[1])
        if rank(file) == best
    }
    rivals = sorted(latest.values(), key=lambda file: (file.path.suffix != ".py", file.path))
    if len({file.functions for file in rivals}) > 1:
        names = " and ".join(file.path.relative_to(folder).as_posix() for file in rivals[:5])
        raise AmbiguousFilesError(f"{names} hold different answers. Remove all but one, and grade again.")
    return rivals[0].path


def code_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in CODE and path.is_file())


def number_in(path: Path) -> int | None:
    match = EXERCISE.search(path.stem)
    return int(match["number"]) if match else None


def _inspect(path: Path, function: str, *, is_named: bool) -> Candidate:
    name = re.escape(function)
    ways = [rf"[ \t]*def[ \t]+{name}\b"]
    if is_named:  # An exercise's own file may take its answer from a helper.
        ways += [rf"{name}[ \t]*=", rf"from (?!exercise_)\S+ import .*\b{name}\b"]
    definition = re.compile(f"^(?:{'|'.join(ways)})", re.MULTILINE)
    blocks = _code_blocks(path)
    is_defined = is_worked_on = False
    functions: list[str] = []
    for block in blocks if any(map(definition.search, blocks)) else []:
        defined = _functions_in(block)
        functions += [source for _, source in defined]
        ours = [node for node, _ in defined if node.name == function]
        is_defined = True
        if ours:
            is_worked_on |= not all(map(_is_starter, ours))
        elif definition.search(block):
            is_worked_on = True
            functions.append(block)
    return Candidate(path, is_defined, is_worked_on, not any(map(str.strip, blocks)), tuple(functions))


def _code_blocks(path: Path) -> list[str]:
    text = path.read_text(encoding="utf-8-sig", errors="replace").replace("\0", "")
    if path.suffix.lower() == ".py":
        return [text]
    try:
        return ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return [text]


def _functions_in(code: str) -> list[tuple[ast.FunctionDef, str]]:
    """Each function, and its source without comments or layout. Broken code has none."""
    if len(code) > LONGEST_PARSED:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(re.sub(r"^[%!].*", "", code, flags=re.MULTILINE))
        return [(node, ast.unparse(node)) for node in tree.body if isinstance(node, ast.FunctionDef)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _is_starter(function: ast.FunctionDef) -> bool:
    """Whether the body is only a docstring and a placeholder."""
    return all(
        isinstance(statement, ast.Pass | ast.Raise)
        or (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        or ast.unparse(statement) in ("return", "return None", "return ...")
        for statement in function.body
    )
