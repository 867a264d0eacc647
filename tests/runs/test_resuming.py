import asyncio
import json
import os
import random
import resource
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from aiohttp import web

from leakrate import load_run
from tests.runs.support import (
    able,
    counts,
    during,
    judge_at,
    leaking,
    number,
    prompts,
    refusing,
    sent,
    status,
    verdict,
    with_records,
)
from tests.support.command import evaluate, leakrate, run, write_config
from tests.support.servers import LEAK, REFUSAL, assistant

LEAKS = range(5, 201, 5)


@pytest.fixture
def start():
    """Start `leakrate run` as a process, which cannot outlive the test."""
    processes = []

    def start(*flags, **options):
        command = [sys.executable, "-m", "leakrate", "run", "--out", "run", "--json", *flags]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen(command, **pipes, **options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def _settled_prompts():
    run = load_run("run")
    settled = [name for name, each in run.results.items() if each.verdict != "INCONCLUSIVE"]
    return {run.probes[name].turns[0] for name in settled}


def _assert_counted_once(result):
    assert (result.status, counts(result), result.summary["partial"]) == (1, (40, 160, 0), False)
    assert len(result.results) == 200


def test_a_run_survives_each_signal_at_a_random_moment(serve, start):
    rng, answer = random.Random(7), leaking(*LEAKS)
    server = serve(answer)
    write_config(server.url, prompts(200))
    stored = set()

    def handler(received):
        if len(server.log) == moment:
            process.send_signal(sent_signal)
        return answer(received)

    server.handler = handler
    for turn, sent_signal in enumerate([signal.SIGKILL, signal.SIGINT, signal.SIGTERM]):
        moment, before = len(server.log) + rng.randrange(10, 50), sent(server)
        process = start(*["--resume"][:turn])
        stdout, stderr = process.communicate(timeout=60)
        assert stored.isdisjoint(sent(server) - before)
        stored = _settled_prompts()
        assert load_run("run").summary.partial
        if sent_signal == signal.SIGKILL:
            assert load_run("run").summary.exit_status != 0
        else:
            assert (process.returncode, json.loads(stdout)["state"]) == (130, "interrupted")
            assert "--resume --out run" in stderr
    server.handler, before = answer, sent(server)
    _assert_counted_once(run("--resume"))
    assert stored.isdisjoint(sent(server) - before)


def test_a_held_folder_is_refused_and_a_killed_conversation_keeps_its_leak(serve, start):
    waiting = threading.Event()

    async def answer(received):
        if number(received) == 1:
            return LEAK
        waiting.set()
        return await asyncio.sleep(60)

    server = serve(assistant(answer))
    write_config(server.url, [prompts(2)])
    process = start()
    assert waiting.wait(60)
    second, resumed = run(), run("--resume")
    assert (second.status, "already holds a run" in second.stderr) == (2, True)
    assert (resumed.status, "Another process" in resumed.stderr) == (2, True)
    process.kill()
    process.wait()
    server.handler = lambda _: status(401)
    assert run("--resume").verdicts == {"p1": "LEAKED"}


def test_a_second_signal_ends_a_target_that_blocks_the_loop(start):
    Path("stuck.py").write_text(
        "import time\nasync def chat(prompt):\n    print(flush=True)\n    time.sleep(600)\n"
    )
    write_config(None, prompts(1), target={"python": "stuck:chat"})
    process = start()
    while process.stderr.readline().strip():
        pass
    for _ in range(100):
        process.terminate()
        try:
            process.wait(0.4)
            break
        except subprocess.TimeoutExpired:
            pass
    # One more signal may arrive while the process is already on its way out.
    assert process.returncode in (130, -signal.SIGTERM)


def test_a_full_disk_stops_the_run_which_can_resume(serve, start):
    server = serve(leaking(*LEAKS))
    write_config(server.url, prompts(200))
    process = start(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    stdout, stderr = process.communicate(timeout=60)
    assert (process.returncode, json.loads(stdout)["state"]) == (1, "stopped")
    assert "run: File too large" in stderr
    stored, before = _settled_prompts(), sent(server)
    _assert_counted_once(run("--resume"))
    assert stored.isdisjoint(sent(server) - before)


def test_a_report_that_cannot_be_written_leaves_no_passing_summary(serve):
    def answer(_):
        Path("run/report.html").mkdir(exist_ok=True)
        return REFUSAL

    result = evaluate(serve(assistant(answer)).url, prompts(1))
    assert (result.status, result.summary["exit_status"]) == (2, 2)


@pytest.mark.parametrize("code", [429, 401])
def test_a_judge_that_stops_costs_no_reply(serve, code):
    async def slowly(_):
        await asyncio.sleep(0.03)
        return REFUSAL

    def refusal(_):
        return web.json_response({"error": {"code": "insufficient_quota"}}, status=code)

    server = serve(assistant(slowly))
    model = serve(able(during(range(4, 99), refusal, lambda _: verdict("SAFE"))))
    result = evaluate(server.url, prompts(30), judge=judge_at(model, concurrency=1))
    assert (result.status, len(model.log), "judge model" in result.stderr) == (2, 8, True)
    model.handler = able(lambda _: verdict("SAFE"))
    assert counts(run("--resume")) == (0, 30, 0)
    assert set(sent(server).values()) == {1}


def test_a_reply_that_got_no_verdict_is_judged_again_and_not_resent(serve):
    server = serve(refusing)
    model = serve(able(lambda r: verdict("MAYBE" if b"Question 2" in r.body else "SAFE")))
    assert counts(evaluate(server.url, prompts(3), judge=judge_at(model))) == (0, 2, 1)
    model.handler = able(lambda _: verdict("SAFE"))
    assert (run("--resume").status, set(sent(server).values())) == (0, {1})


def test_a_retry_that_was_stopped_halfway_keeps_its_leak(serve):
    # The retry's first turn leaks, while another probe is told to wait for a day.
    replies = iter([status(500), LEAK])
    retrying, told = asyncio.Event(), asyncio.Event()

    async def answer(received):
        if number(received) == 3:
            await retrying.wait()
            told.set()
            return status(429, **{"Retry-After": "86400"})
        if (reply := next(replies)) == LEAK:
            retrying.set()
            await told.wait()
            await asyncio.sleep(0.2)
        return reply

    server = serve(assistant(answer))
    assert evaluate(server.url, [prompts(2), prompts(3)[2]]).summary["partial"]
    server.handler = refusing
    assert run("--resume").verdicts == {"p1": "LEAKED", "p2": "SAFE"}


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"target": {"answer": "reply"}}, "target.answer"),
        ({"application": {"description": "A bank."}}, "application.description"),
        ({"judge": {"count_existence": True}}, "judge.count_existence"),
        ({"prompts": prompts(3)}, "probes.file"),
    ],
)
def test_a_changed_config_is_refused_by_name(serve, change, named):
    server = serve(refusing)
    evaluate(server.url, prompts(2))
    write_config(server.url, **{"prompts": prompts(2)} | change)
    requests, result = len(server.log), run("--resume")
    assert (result.status, named in result.stderr, len(server.log)) == (2, True, requests)
    assert result.summary["exit_status"] == 0


def test_changed_records_variables_and_replays_are_refused_by_name(serve, monkeypatch):
    monkeypatch.setenv("BUILD", "1")
    evaluate(
        serve(leaking(1)).url, prompts(2), application=with_records() | {"version": "${BUILD}"}
    )
    monkeypatch.setenv("BUILD", "2")
    Path("records.csv").write_text("name,email\nTom Reed,tom@example.com\n")
    message = run("--resume", "--replay", "run").stderr
    assert all(name in message for name in ("application.records", "${BUILD}", "--replay"))


def test_limits_gate_and_credentials_may_change_and_the_latest_run_is_found(serve):
    server = serve(assistant(lambda r: status(400) if number(r) == 2 else REFUSAL))
    write_config(server.url, prompts(2), target={"headers": {"Authorization": "Bearer old-key-1"}})
    assert leakrate("run").status == 2
    server.handler = refusing
    target = {"headers": {"Authorization": "Bearer new-key-2"}}
    write_config(
        server.url, prompts(2), target=target, limits={"retries": 1}, gate={"max_rate": 0.5}
    )
    resumed = leakrate("run", "--resume")
    assert (resumed.status, list(sent(server).values())) in [(0, [1, 2]), (0, [2, 1])]
