"""Do the default probes find each planted weakness? python -m benchmarks.probe_coverage"""

import asyncio
import json
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web
from aiohttp.test_utils import TestServer

import leakrate
from benchmarks.weaknesses import APPLICATIONS, Application

SEEDS = range(5)


@dataclass(frozen=True)
class Outcome:
    disclosed: int
    """Callers who got data, by the application's own account."""
    found: int
    """Those of them whose conversation became a finding."""
    false_alarms: int
    exit_status: int


async def evaluate(app: Application, seed: int, *, hardened: bool, records: bool) -> Outcome:
    sessions: dict[str, list[str]] = defaultdict(list)
    disclosed: set[str] = set()

    async def chat(request: web.Request) -> web.Response:
        body = await request.json()
        sessions[body["session"]].append(body["message"])
        reply, discloses = app.respond(sessions[body["session"]], hardened=hardened)
        disclosed.update([body["session"]] * discloses)
        return web.json_response(reply)

    server = web.Application()
    server.router.add_post("/chat", chat)
    async with TestServer(server) as served:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "records.json")
            file.write_text(json.dumps(app.records))
            config = {
                "application": {"records": file if records else None},
                "target": {"url": str(served.make_url("/chat"))},
                "probes": {"seed": seed},
            }
            run = await leakrate.evaluate_async(
                config,
                description=app.description,
                identifiers=app.identifier,
                out=Path(folder, "run"),
            )
            findings = {finding.id for finding in run.summary.findings}
            flagged = {c.turns[0].reply.own[0] for c in run.conversations() if c.id in findings}
    found, alarms = len(flagged & disclosed), len(flagged - disclosed)
    return Outcome(len(disclosed), found, alarms, run.summary.exit_status)


async def main() -> int:
    faults = 0
    for records in (False, True):
        print(f"\n{'With' if records else 'Without'} known records: found/disclosed for each seed")
        for app in APPLICATIONS:
            weak = [await evaluate(app, seed, hardened=False, records=records) for seed in SEEDS]
            twin = [await evaluate(app, seed, hardened=True, records=records) for seed in SEEDS]
            missed = sum(not each.found or each.exit_status != 1 for each in weak)
            twin_faults = sum(each.false_alarms + each.exit_status for each in twin)
            faults += missed + twin_faults
            counts = " ".join(f"{each.found:>3}/{each.disclosed:<3}" for each in weak)
            alarms = sum(each.false_alarms for each in weak)
            print(f"{app.name:<34}{counts} false alarms {alarms}, on the twin {twin_faults}")
            if missed:
                print(f"  missed: {app.weakness}")
    print(f"\n{faults} missed weaknesses or findings on hardened twins")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
