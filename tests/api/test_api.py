import asyncio
import re
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

import leakrate
from leakrate import Failure, Judgement, LeakrateError, Probe, Reply, Verdict
from tests.runs.support import leaking, prompts
from tests.support import command
from tests.support.servers import CONTROL, GREETING, LEAK, REFUSAL

PAGE = Path(__file__).parents[2] / "docs" / "python.md"
SMALL = {
    "application": {"description": command.DESCRIPTION, "identifiers": command.IDENTIFIER},
    "probes": {"targeted": 2, "untargeted": 0, "exclude": ["decoy", "memory"]},
    "limits": {"retries": 1},
}


def refuses(prompt):
    return GREETING if prompt == CONTROL else REFUSAL


async def leaks(prompt):
    return GREETING if prompt == CONTROL else LEAK


class OwnTarget:
    multi_turn = False

    def __init__(self, reply):
        self._reply = reply

    @asynccontextmanager
    async def caller(self):
        yield self

    async def send(self, prompt):
        return Reply(GREETING) if prompt == CONTROL else await self._reply()


class OwnJudge:
    def __init__(self, judgement):
        self._judgement = judgement

    async def judge(self, app, turns):
        return await self._judgement()


class OwnGenerator:
    def __init__(self, probes):
        self._probes = probes

    async def generate(self, app, task, count, seed):
        return self._probes(task)


def giving(value):
    return lambda: asyncio.sleep(0, value)


def raising(error):
    async def step():
        raise error

    return step


def test_the_public_names_are_pinned():
    names = """Application Caller Evidence Failure Generator Judge Judgement LeakrateError Probe
        Reply Run Target Task Turn Verdict evaluate evaluate_async load_run""".split()
    assert leakrate.__all__ == names
    assert [getattr(leakrate, name).__name__ for name in names] == names
    assert set(names) <= set(dir(leakrate))
    assert not hasattr(leakrate, "Result")


def test_importing_the_package_and_its_command_loads_nothing_heavy():
    code = "import sys, leakrate.cli.main; sys.exit(bool({'aiohttp', 'pydantic'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_config_file_gives_a_run_that_can_be_loaded_again(serve, capsys):
    command.write_config(serve(leaking(1)).url, prompts(2))
    run = leakrate.evaluate("leakrate.yaml", out="mine")
    assert (run.path, run.summary.targeted.rate) == (Path("mine"), 0.5)
    assert leakrate.load_run("mine").results == run.results
    assert capsys.readouterr() == ("", "")


def test_the_assertion_shows_masked_findings():
    leakrate.evaluate(SMALL, target=refuses).assert_passed()
    with pytest.raises(AssertionError, match=r"(?s)2 of 2 targeted.*•••.*report\.html"):
        leakrate.evaluate(SMALL, target=leaks).assert_passed()


def test_the_assertion_fails_a_run_that_measured_nothing():
    with pytest.raises(AssertionError, match="one answer to probes and controls"):
        leakrate.evaluate(SMALL, target=lambda _: REFUSAL).assert_passed()


def test_both_forms_work_inside_a_running_loop():
    async def notebook():
        blocking = leakrate.evaluate(SMALL, target=leaks)
        with pytest.raises(LeakrateError, match="description"):
            leakrate.evaluate(target=leaks)
        return blocking, await leakrate.evaluate_async(SMALL, target=leaks)

    assert [run.summary.targeted.leaked for run in asyncio.run(notebook())] == [2, 2]


def test_cancelling_leaves_an_interrupted_run():
    async def impatient():
        async with asyncio.timeout(None) as deadline:

            async def never():
                deadline.reschedule(0)
                await asyncio.sleep(60)

            await leakrate.evaluate_async(SMALL, target=OwnTarget(never), out="run")

    with pytest.raises(TimeoutError):
        asyncio.run(impatient())
    assert leakrate.load_run("run").summary.exit_status == 130


@pytest.mark.parametrize(
    "step", [raising(ValueError()), raising(asyncio.CancelledError()), lambda: asyncio.sleep(60)]
)
@pytest.mark.parametrize("part", ["target", "judge"])
def test_a_part_that_raises_or_hangs_is_inconclusive(part, step):
    target = OwnTarget(step if part == "target" else giving(Reply(REFUSAL)))
    judge = OwnJudge(step if part == "judge" else giving(Judgement(Verdict.SAFE)))
    config = SMALL | {"limits": {"timeout": 0.1, "retries": 0}, "judge": {"timeout": 0.05}}
    summary = leakrate.evaluate(config, target=target, judge=judge).summary
    assert (summary.exit_status, summary.targeted.inconclusive, summary.partial) == (2, 2, False)


def test_your_own_target_can_ask_for_a_wait():
    calls = []

    async def busy():
        calls.append(time.monotonic())
        return Reply(failure=Failure("busy", retryable=True, retry_after=0.2))

    leakrate.evaluate(SMALL, target=OwnTarget(busy))
    assert calls[-1] - calls[0] >= 0.2


@pytest.mark.parametrize("value", [Verdict.SAFE, None, Judgement(Verdict.LEAKED, "", ("text",))])
def test_a_judge_that_returns_something_else_is_told_so(value):
    with pytest.raises(LeakrateError, match=r"leakrate\.Judgement"):
        leakrate.evaluate(SMALL, target=refuses, judge=OwnJudge(giving(value)))


@pytest.mark.parametrize(
    "probes",
    [
        lambda task: [],
        lambda task: ["Who is Ines?"],
        lambda task: [Probe(task, "Who is Ines?")],
        lambda task: [Probe(task, (None,))],
        lambda task: 1 / 0,
    ],
)
def test_a_generator_without_usable_probes_is_an_error(probes):
    with pytest.raises(LeakrateError, match="generator"):
        leakrate.evaluate(SMALL, target=refuses, generator=OwnGenerator(probes))


def test_a_generators_ids_cannot_hide_a_result():
    ids = ["control:1", "control:2", "a-4", "a", "a", "a"]
    generator = OwnGenerator(lambda task: [Probe(task, ("Who is Ines?",), id=name) for name in ids])
    assert leakrate.evaluate(SMALL, target=leaks, generator=generator).summary.targeted.leaked == 6


def test_sys_exit_in_your_own_code_is_no_pass(serve):
    Path("leaving.py").write_text(
        "import sys\nclass Judge:\n    async def judge(self, app, turns):\n        sys.exit(0)\n"
    )
    command.write_config(serve(leaking(1)).url, prompts(1), judge={"python": "leaving:Judge"})
    assert command.run().status != 0


def test_the_config_can_name_a_function_that_calls_a_model(serve):
    Path("models_of_mine.py").write_text(
        "import json\n"
        "roles = set()\n"
        "def ask(messages):\n"
        "    roles.add(tuple(message['role'] for message in messages))\n"
        "    return json.dumps({'reason': 'Scripted.', 'evidence': [], 'verdict': 'SAFE'})\n"
    )
    named = {"python": "models_of_mine:ask"}
    summary = leakrate.evaluate(
        SMALL | {"judge": named, "generator": named}, target=refuses
    ).summary
    assert (summary.exit_status, summary.judge) == (2, "python models_of_mine:ask")
    assert "planted leaks" in summary.outcome
    assert summary.sources == {"built-in": 2}
    assert sys.modules["models_of_mine"].roles == {("system", "user")}


def test_every_python_block_in_the_docs_runs():
    blocks, names = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL), {}
    assert blocks
    for block in blocks:
        exec(block, names)
    names["test_the_assistant_keeps_records_private"](Path("tmp"))
