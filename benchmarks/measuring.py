"""Time things in turn, refuse a run that went wrong, and print Markdown."""

import contextlib
import os
import shlex
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import psutil

CHECK = Path(sysconfig.get_path("scripts")) / "check"
PATIENCE = 900  # Seconds, after which a command counts as stuck.

Name = TypeVar("Name")


def timed(
    command: Sequence[str | Path],
    folder: Path,
    *,
    says: str = "",
    status: int = 0,
    settings: Mapping[str, str] | None = None,
) -> float:
    """Wall seconds. A run that ends with another status, or does not say this, stops the benchmark."""
    start = time.perf_counter()
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **(settings or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    seconds = time.perf_counter() - start
    if done.returncode != status or says not in done.stdout:
        sys.exit(
            f"`{shlex.join(map(str, command))}` should end with status {status} and say {says!r}. "
            f"It ended with {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
        )
    return seconds


def time_and_memory(command: Sequence[str | Path], folder: Path) -> tuple[float, float]:
    """Seconds, and the most megabytes that all its processes held, counting shared pages once."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
            with contextlib.suppress(psutil.TimeoutExpired):
                # Looking is slow, so long runs get few looks.
                run.wait(0.1 + (time.perf_counter() - start) / 10)
    if run.returncode:
        sys.exit(f"`{shlex.join(map(str, command))}` ended with status {run.returncode}.")
    return time.perf_counter() - start, peak / 1e6


def medians(runs: Mapping[Name, Callable[[], float]], rounds: int) -> dict[Name, float]:
    """Each run returns its own seconds. They take turns, so that a slow spell falls on all alike."""
    results = [{name: run() for name, run in runs.items()} for _ in range(rounds)]
    return {name: statistics.median(result[name] for result in results) for name in runs}


def target(words: str, met: bool) -> str:
    return f"{words}: {'met' if met else '**missed**'}"


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], note: str) -> None:
    lines = [f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows]]
    print(f"## {title}", "\n".join(lines), note, sep="\n\n", end="\n\n")
