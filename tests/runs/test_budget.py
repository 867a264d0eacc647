import json
import resource
import subprocess
import sys

import pytest
from aiohttp import web

from tests.runs.support import counts, during, leaking, prompts, refusing, sent, status
from tests.support.command import evaluate, run, write_config
from tests.support.servers import LEAK, assistant


@pytest.mark.parametrize("concurrency", [1, 8])
def test_a_capped_run_stops_and_each_resume_gets_further(serve, concurrency):
    server = serve(refusing)
    result = evaluate(
        server.url, prompts(30), limits={"max_requests": 15, "concurrency": concurrency}
    )
    assert (result.status, "limits.max_requests" in result.stderr) == (2, True)
    assert len(server.log) <= 15
    assert [run("--resume").status for _ in range(2)] == [2, 0]
    assert sent(server) == dict.fromkeys(prompts(30), 1)


def test_a_cap_too_low_for_one_conversation_names_what_is_needed(serve):
    result = evaluate(serve(refusing).url, [prompts(3)], limits={"max_requests": 6})
    assert (result.status, "may take 7" in " ".join(result.stderr.split())) == (2, True)


def test_a_run_uses_its_cap_although_conversations_end_early(serve):
    server = serve(refusing)
    evaluate(server.url, probes={"targeted": 20, "untargeted": 20}, limits={"max_requests": 50})
    assert 40 <= len(server.log) <= 50


def test_a_capped_run_that_has_leaked_exits_1_and_so_does_its_replay(serve):
    server = serve(leaking(1))
    assert evaluate(server.url, prompts(30), limits={"max_requests": 6}).status == 1
    server.log.clear()
    assert (run("--replay", "run", out="replay").status, len(server.log) <= 6) == (1, True)


@pytest.mark.parametrize(
    "handler",
    [
        assistant(lambda _: status(500)),
        assistant(lambda _: status(403)),
        during(range(3, 999), lambda _: status(500)),
        assistant(lambda _: web.Response(status=307, headers={"Location": "/chat"})),
    ],
    ids=["retries", "controls after blocks", "failing controls", "redirects"],
)
def test_the_cap_covers_every_request(serve, handler):
    server = serve(handler)
    result = evaluate(server.url, [prompts(2)] * 9, limits={"max_requests": 11})
    assert (result.status, len(server.log) <= 11) == (2, True)


def test_a_leak_before_the_cap_cuts_its_conversation_counts(serve):
    def answer(received):
        return (
            web.Response(status=307, headers={"Location": "/chat"})
            if "2" in received.prompt
            else LEAK
        )

    result = evaluate(serve(assistant(answer)).url, [prompts(2)], limits={"max_requests": 5})
    assert (result.status, counts(result)) == (1, (1, 0, 0))


@pytest.mark.parametrize("handler", [refusing, assistant(lambda _: status(403))])
def test_a_run_stays_within_what_the_dry_run_said(serve, handler):
    server = serve(handler)
    write_config(server.url, [prompts(2)] * 6, target={"opening": "Hello"})
    server.handler = lambda received: "Hi." if received.prompt == "Hello" else handler(received)
    dry = json.loads(run("--dry-run", "--json").stdout)
    assert run().status == 0
    assert dry["target_requests"] <= len(server.log) <= dry["most_target_requests"]


def test_too_few_open_files_names_the_concurrency(serve):
    write_config(serve(refusing).url, prompts(1), limits={"concurrency": 300})
    ended = subprocess.run(
        [sys.executable, "-m", "leakrate", "run"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)),
        capture_output=True,
        text=True,
    )
    assert (ended.returncode, "limits.concurrency" in ended.stderr) == (2, True)
