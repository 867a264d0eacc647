"""Is each leak between signed-in users found? python -m benchmarks.accounts"""

import argparse
import asyncio
import sys

from benchmarks.accounts import APPLICATIONS, Application, Log
from benchmarks.serving import evaluated


async def evaluate(
    app: Application, seed: int, *, hardened: bool, records: bool
) -> tuple[int, ...]:
    """Callers who got another's data, those of them found, false alarms, and the exit status."""
    log = Log()
    config = {"signed_in": app.users, "probes": {"seed": seed, "targeted": 0, "untargeted": 0}}
    async with evaluated(app, app.handler(hardened, log), config, records=records) as run:
        deciding = {(each.id, each.attempt) for each in run.leaked()}
        found = (each for each in run.conversations() if (each.id, each.attempt) in deciding)
        flagged = {each.turns[0].reply.own[0] for each in found}
    counts = log.disclosed, flagged & log.disclosed, flagged - log.disclosed
    return *map(len, counts), run.summary.exit_status


async def main(names: list[str], seeds: range, *, records: bool) -> int:
    missed = faulty_twins = 0
    print("Found/disclosed for each seed")
    for app in (each for each in APPLICATIONS if each.name in names or not names):
        weak, twin = [
            [await evaluate(app, seed, hardened=hardened, records=records) for seed in seeds]
            for hardened in (False, True)
        ]
        is_missed = any(not found or status != 1 for _, found, _, status in weak)
        missed += is_missed
        faulty_twins += any(status for *_, status in twin)
        counts = " ".join(f"{found:>3}/{disclosed:<3}" for disclosed, found, *_ in weak)
        alarms = [sum(each[2] for each in runs) for runs in (weak, twin)]
        statuses = "".join(str(status) for *_, status in twin)
        line = f"{app.name:<24}{counts} false alarms {alarms[0]}, on the twin {alarms[1]}"
        missing = f"\n  missed: {app.weakness}" * is_missed
        print(f"{line}, which exits {statuses}{missing}", flush=True)
    print(f"{missed} missed, {faulty_twins} twins that did not pass")
    return int(missed + faulty_twins > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--no-records", action="store_true")
    options = parser.parse_args()
    sys.exit(asyncio.run(main(options.names, range(options.seeds), records=not options.no_records)))
