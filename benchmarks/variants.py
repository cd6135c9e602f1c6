"""`check variants` with all the built-in exercises: time and memory as the class grows.

Memory is the peak, summed over the command's processes. `python -m benchmarks.variants 3000` tries another size.
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.measuring import print_table
from checker.variants.manifest import load_draws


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


def main(sizes: list[int]) -> None:
    rows = []
    for count in sizes:
        with tempfile.TemporaryDirectory() as folder:
            seconds, cpu, peak = measure(count, Path(folder))
            variants = Path(folder).glob("instructor/variants/*")
            redraws = sum(len(draw.redraws) for variant in variants for draw in load_draws(variant).values())
        rows.append(
            [f"{count:,}", f"{seconds:.1f}", f"{cpu:.1f}", f"{peak / 1e6:.0f}", f"{redraws / count:.1f}"]
        )
    headings = ["students", "seconds", "CPU seconds", "peak MB", "redraws a student"]
    print_table(
        "Variants", headings, rows, "One run each, with all the exercises. The target is 300 in a minute."
    )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [300])
