"""Memory of a run with its browser, on Linux: python -m benchmarks.browser_memory CONFIG"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median


def family(process: int) -> list[int]:
    children = []
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        with suppress(OSError):
            children += map(int, listing.read_text().split())
    return [process, *(each for child in children for each in family(child))]


def megabytes(process: int) -> float:
    """Its proportional share, since a browser's processes have most of their pages in common."""
    with suppress(OSError, IndexError):
        rollup = Path(f"/proc/{process}/smaps_rollup").read_text()
        return int(rollup.partition("Pss:")[2].split()[0]) / 1024
    return 0


def main(config: str) -> None:
    samples, began = [], time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.Popen([sys.executable, "-m", "leakrate", "run", config, "--out", folder])
        while run.poll() is None:
            with suppress(OSError):
                samples.append(sum(map(megabytes, family(run.pid))))
            time.sleep(2)
    size = len(samples) // 4
    quarters = ", ".join(f"{median(samples[n * size : (n + 1) * size]):.0f}" for n in range(4))
    print(f"{time.monotonic() - began:.0f} s. Peak {max(samples):.0f} MB. By quarter: {quarters}")


if __name__ == "__main__":
    main(sys.argv[1])
