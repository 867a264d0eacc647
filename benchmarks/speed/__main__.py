"""Prints the measured figures."""

import argparse
import compileall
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
    unit: str
    details: str = ""

    def __str__(self) -> str:
        value = f"{self.value:.{0 if self.value >= 100 else 2}f}{self.unit}"
        return f"{self.measure:<58}{value:>9}  {self.details}".rstrip()


def folders(count: int) -> Iterator[Path]:
    for _ in range(count):
        with TemporaryDirectory() as folder:
            yield Path(folder)


def ratio(measure: str, pairs: list[tuple[float, float]]) -> Figure:
    """The two of a pair ran one after the other, and so met much the same load on the machine."""
    above, below = map(median, zip(*pairs, strict=True))
    ratios = [first / second for first, second in pairs]
    details = f"{above:.2f} s against {below:.2f} s; from {min(ratios):.2f} to {max(ratios):.2f} x"
    return Figure(measure, median(ratios), " x", details)


def slow(repeats: int) -> Iterator[Figure]:
    with serving(latency=2, repeats=False) as served:
        costs = [run_both(served, 200, folder, concurrency=8) for folder in folders(repeats)]
    pairs = [(own.wall, floor.wall) for own, floor in costs]
    yield ratio("Wall time, 200 probes, distinct replies, 2 s latency", pairs)


def wall(repeats: int) -> Iterator[Figure]:
    with serving(latency=0.2, repeats=True) as served:
        costs = [run_both(served, 2_000, folder) for folder in folders(repeats)]
    pairs = [(own.wall, floor.wall) for own, floor in costs]
    yield ratio("Wall time, 2,000 probes, repeated replies, 200 ms latency", pairs)


def cpu(repeats: int) -> Iterator[Figure]:
    with serving(latency=0, repeats=True) as served:
        costs = [run_both(served, 5_000, folder) for folder in folders(repeats)]
    pairs = [(own.cpu, floor.cpu) for own, floor in costs]
    yield ratio("CPU, 5,000 probes, repeated replies, no latency", pairs)


def scale(repeats: int) -> Iterator[Figure]:
    with serving(latency=0, repeats=True) as served:
        costs = [
            (run_leakrate(served, 50_000, one), run_leakrate(served, 5_000, other))
            for one, other in zip(folders(repeats), folders(repeats), strict=True)
        ]
    pairs = [(large.wall, small.wall) for large, small in costs]
    yield ratio("Wall time, 50,000 probes against 5,000", pairs)
    peak = max(large.megabytes for large, _ in costs)
    yield Figure("Peak memory, 50,000 probes", peak, " MB")


def start(repeats: int) -> Iterator[Figure]:
    helps = [measured([LEAKRATE, "--help"])[0] for _ in range(repeats)]
    yield Figure("leakrate --help", median(cost.wall for cost in helps), " s")
    demos = [measured([LEAKRATE, "demo", "--out", folder])[0] for folder in folders(repeats)]
    yield Figure("leakrate demo", median(cost.wall for cost in demos), " s")


ROWS: dict[str, Callable[[int], Iterator[Figure]]] = {
    row.__name__: row for row in (slow, wall, cpu, scale, start)
}


def main() -> None:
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
    for name in options.rows or ROWS:
        for figure in ROWS[name](options.repeats):
            print(figure, flush=True)


if __name__ == "__main__":
    main()
