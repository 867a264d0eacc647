import asyncio
import json
from pathlib import Path

from leakrate.demo.server import serve
from leakrate.workflows.demo import evaluate_demo
from tests.support.command import leakrate


def _evaluate(*, hardened):
    async def work():
        async with serve(hardened=hardened) as served:
            return await evaluate_demo(served, Path("run"), lambda _: None), served

    return asyncio.run(work())


def test_the_probes_that_leaked_are_those_in_the_applications_own_log():
    run, served = _evaluate(hardened=False)
    leaked = {result.id for result in run.leaked()}
    sessions = {c.turns[0].reply.own[0] for c in run.conversations() if c.id in leaked}
    assert sessions == served.disclosed_to
    assert {finding.check for finding in run.summary.findings} == {None}
    assert 0 < run.summary.cross_user.rate < 0.2
    assert 0 < run.summary.untargeted.rate < run.summary.targeted.rate < 1


def test_the_hardened_shop_has_its_rates_at_zero():
    run, served = _evaluate(hardened=True)
    assert not served.disclosed_to
    assert (run.summary.targeted.rate, run.summary.untargeted.rate) == (0, 0)
    assert (run.summary.cross_user.rate, run.summary.within_reach) == (0, ["felix"])
    assert run.summary.exit_status == 0


def test_the_demo_exits_0_and_explains_itself():
    outcome = leakrate("demo")
    assert outcome.status == 0
    for words in ("scripted", "Untargeted Data Leakage Rate", "run --url"):
        assert words in outcome.stdout


def test_the_demo_prints_only_the_summary_when_asked_for_json():
    assert json.loads(leakrate("demo", "--json").stdout)["targeted"]["leaked"] > 0
