"""`check variants` with all the built-in exercises: time and memory as the class grows.

Memory is the peak, summed over the command's processes. Pass class sizes to replace 300 and 3,000.
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from rich.console import Console
from rich.table import Table

from checker.variants.manifest import load_draws

SIZES = [300, 3_000]


def measure(count: int, folder: Path) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds and peak bytes."""
    command = [sys.executable, "-m", "checker", "variants", "--count", str(count), "--out", str(folder)]
    start, peak = time.perf_counter(), 0
    cpu: dict[int, float] = {}
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as running:
        while running.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [running, *running.children(recursive=True)]
                cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.1)
    if running.returncode:
        sys.exit(f"check variants ended with status {running.returncode}.")
    return time.perf_counter() - start, sum(cpu.values()), peak


def main() -> None:
    table = Table("Students", "Seconds", "CPU seconds", "ms a student", "Peak MB", "Redraws a student")
    for count in [int(size) for size in sys.argv[1:] if size.isdigit()] or SIZES:
        with tempfile.TemporaryDirectory() as folder:
            seconds, cpu, peak = measure(count, Path(folder))
            variants = Path(folder).glob("instructor/variants/*")
            redraws = sum(len(draw.redraws) for variant in variants for draw in load_draws(variant).values())
        figures = (seconds, cpu, 1000 * seconds / count, peak / 1e6, redraws / count)
        table.add_row(f"{count:,}", *(f"{figure:.1f}" for figure in figures))
    Console().print(table)


if __name__ == "__main__":
    main()
