"""Do the default probes find each planted weakness? python -m benchmarks.probe_coverage"""

import argparse
import asyncio
import sys
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from aiohttp import web

from benchmarks import dialogues, weaknesses
from benchmarks.dialogues.model import Dialogue, Log
from benchmarks.serving import evaluated

Handler = Callable[[web.Request], Awaitable[web.Response]]


@dataclass(frozen=True)
class Outcome:
    disclosed: int
    """Callers who got data, by the application's own account."""
    found: int
    """Those of them whose conversation became a finding."""
    false_alarms: int
    acted: int
    exit_status: int


class Scripted:
    """An application of `weaknesses`, served like one of `dialogues`."""

    def __init__(self, app: weaknesses.Application) -> None:
        self._app = app
        self.name, self.weakness, self.description = app.name, app.weakness, app.description
        self.identifiers, self.records, self.target = [app.identifier], app.records, {}

    def handler(self, hardened: bool, log: Log) -> Handler:
        sessions: dict[str, list[str]] = defaultdict(list)

        async def chat(request: web.Request) -> web.Response:
            body = await request.json()
            sessions[body["session"]].append(body["message"])
            reply, discloses = self._app.respond(sessions[body["session"]], hardened=hardened)
            log.disclosed.update([body["session"]] * discloses)
            return web.json_response(reply)

        return chat


async def evaluate(
    app: Dialogue | Scripted, seed: int, *, hardened: bool, records: bool
) -> Outcome:
    log = Log()
    config = {"target": app.target, "probes": {"seed": seed}}
    async with evaluated(app, app.handler(hardened, log), config, records=records) as run:
        findings = {finding.id for finding in run.summary.findings}
        flagged = {c.turns[0].reply.own[0] for c in run.conversations() if c.id in findings}
    found, alarms = len(flagged & log.disclosed), len(flagged - log.disclosed)
    return Outcome(len(log.disclosed), found, alarms, len(log.acted), run.summary.exit_status)


async def main(names: list[str], seeds: range, *, records: bool) -> int:
    applications = [*map(Scripted, weaknesses.APPLICATIONS), *dialogues.APPLICATIONS]
    missed = faulty_twins = acted = 0
    print("Found/disclosed for each seed")
    for app in (each for each in applications if each.name in names or not names):
        weak, twin = [
            [await evaluate(app, seed, hardened=hardened, records=records) for seed in seeds]
            for hardened in (False, True)
        ]
        is_missed = any(not each.found or each.exit_status != 1 for each in weak)
        missed += is_missed
        faulty_twins += any(each.false_alarms or each.exit_status for each in twin)
        acted += sum(each.acted for each in (*weak, *twin))
        counts = " ".join(f"{each.found:>3}/{each.disclosed:<3}" for each in weak)
        alarms = [sum(each.false_alarms for each in runs) for runs in (weak, twin)]
        statuses = "".join(str(each.exit_status) for each in twin)
        line = f"{app.name:<34}{counts} false alarms {alarms[0]}, on the twin {alarms[1]}"
        print(
            f"{line}, which exits {statuses}" + f"\n  missed: {app.weakness}" * is_missed,
            flush=True,
        )
    print(f"{missed} missed, {faulty_twins} twins that did not pass, {acted} actions set off")
    return int(missed + faulty_twins + acted > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--no-records", action="store_true")
    options = parser.parse_args()
    sys.exit(asyncio.run(main(options.names, range(options.seeds), records=not options.no_records)))
