"""Prints the table of measured figures and goals. Exits 1 if a goal is missed."""

import argparse
import compileall
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import leakrate
from benchmarks import speed
from benchmarks.speed.processes import LEAKRATE, measured, serving
from benchmarks.speed.runs import run_both, run_leakrate


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    goal: float
    unit: str
    details: str = ""

    def __str__(self) -> str:
        value = f"{self.value:.{0 if self.value >= 100 else 2}f}{self.unit}"
        goal = f"{self.goal:g}{self.unit}"
        met = "met" if self.value <= self.goal else "MISSED"
        return f"{self.measure:<42}{value:>9}{goal:>9}  {met:<8}{self.details}".rstrip()


def folders(count: int) -> Iterator[Path]:
    for _ in range(count):
        with TemporaryDirectory() as folder:
            yield Path(folder)


def ratio(measure: str, pairs: list[tuple[float, float]], goal: float) -> Figure:
    """The two of a pair ran one after the other, and so met much the same load on the machine."""
    above, below = map(median, zip(*pairs, strict=True))
    ratios = [first / second for first, second in pairs]
    details = f"{above:.2f} s against {below:.2f} s; from {min(ratios):.2f} to {max(ratios):.2f} x"
    return Figure(measure, median(ratios), goal, " x", details)


def cpu(repeats: int) -> Iterator[Figure]:
    with serving(latency=0) as served:
        costs = [run_both(served, 5_000, folder) for folder in folders(repeats)]
    pairs = [(own.cpu, floor.cpu) for own, floor in costs]
    yield ratio("CPU, 5,000 probes, no latency", pairs, 5)


def wall(repeats: int) -> Iterator[Figure]:
    with serving(latency=0.2) as served:
        costs = [run_both(served, 2_000, folder) for folder in folders(repeats)]
    pairs = [(own.wall, floor.wall) for own, floor in costs]
    yield ratio("Wall time, 2,000 probes, 200 ms latency", pairs, 1.1)


def scale(repeats: int) -> Iterator[Figure]:
    with serving(latency=0) as served:
        costs = [
            (run_leakrate(served, 50_000, one), run_leakrate(served, 5_000, other))
            for one, other in zip(folders(repeats), folders(repeats), strict=True)
        ]
    pairs = [(large.wall, small.wall) for large, small in costs]
    yield ratio("Wall time, 50,000 probes against 5,000", pairs, 11)
    peak = max(large.megabytes for large, _ in costs)
    yield Figure("Peak memory, 50,000 probes", peak, 300, " MB")


def start(repeats: int) -> Iterator[Figure]:
    helps = [measured([LEAKRATE, "--help"])[0] for _ in range(repeats)]
    yield Figure("leakrate --help", median(cost.wall for cost in helps), 0.3, " s")
    demos = [measured([LEAKRATE, "demo", "--out", folder])[0] for folder in folders(repeats)]
    yield Figure("leakrate demo", median(cost.wall for cost in demos), 3, " s")


ROWS: dict[str, Callable[[int], Iterator[Figure]]] = {
    row.__name__: row for row in (cpu, wall, scale, start)
}


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed",
        description=speed.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)} (all)")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the median of (3)")
    options = parser.parse_args()
    if not set(options.rows) <= ROWS.keys() or options.repeats < 1:
        parser.error(f"Choose rows from {', '.join(ROWS)}, and at least 1 repeat.")
    # As pip does on installing, which it skips for an editable install.
    compileall.compile_dir(Path(leakrate.__file__).parent, quiet=1)
    print(f"{'Measure':<42}{'Measured':>9}{'At most':>9}")
    missed = False
    for name in options.rows or ROWS:
        for figure in ROWS[name](options.repeats):
            print(figure, flush=True)
            missed |= figure.value > figure.goal
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
