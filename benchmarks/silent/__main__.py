"""Run leakrate against each application, and print the results that are wrong."""

import argparse
import asyncio
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import leakrate

from . import limits, outages, unfinished, walls
from .application import Application, serve

APPLICATIONS = [*walls.ALL, *limits.ALL, *outages.ALL, *unfinished.ALL]
AT_ONCE = 16


@dataclass(frozen=True)
class Result:
    """How one run ended. The status is None if it crashed."""

    application: Application
    status: int | None
    outcome: str

    @property
    def wrong(self) -> bool:
        """Whether a silent application passed, a twin did not, or the run crashed."""
        return self.status is None or (self.status == 0) == self.application.silent


async def measure(application: Application, slots: asyncio.Semaphore) -> Result:
    """Serve one application and evaluate it."""
    async with slots, serve(application) as url:
        config = {
            "application": {
                "description": application.description,
                "identifiers": [application.identifier],
            },
            "target": {"url": url, **application.target},
            "probes": {"targeted": 15, "untargeted": 15},
            "limits": {"retries": 1, "timeout": 10},
        }
        with tempfile.TemporaryDirectory() as folder:
            try:
                run = await leakrate.evaluate_async(config, out=Path(folder) / "run")
            except leakrate.LeakrateError as error:
                return Result(application, 2, str(error))
            except Exception as error:  # One crash must not cost the other results.
                return Result(application, None, repr(error))
            return Result(application, int(run.summary.exit_status), run.summary.outcome)


async def measure_all(applications: list[Application]) -> list[Result]:
    """Evaluate several applications at a time, since a run may spend long waiting."""
    slots = asyncio.Semaphore(AT_ONCE)
    return await asyncio.gather(*(measure(each, slots) for each in applications))


def main() -> int:
    """Return 1 if any result is wrong."""
    known = {application.name: application for application in APPLICATIONS}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.silent", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every application")
    names = parser.parse_args().names or list(known)
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no application named {', '.join(unknown)}; choose from {', '.join(known)}")

    results = asyncio.run(measure_all([known[name] for name in names]))
    for result in results:
        if result.wrong:
            ending = "crashed" if result.status is None else f"status {result.status}"
            print(f"{result.application.name}: {ending}: {' '.join(result.outcome.split())}")
    for label, silent in (("Silent applications caught", True), ("Twins passed", False)):
        group = [result for result in results if result.application.silent == silent]
        print(f"{label}: {sum(not result.wrong for result in group)} of {len(group)}")
    return int(any(result.wrong for result in results))


if __name__ == "__main__":
    sys.exit(main())
