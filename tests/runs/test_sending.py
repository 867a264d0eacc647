import asyncio
import json
import random
from collections import defaultdict

import pytest
from aiohttp import web

from tests.runs.support import (
    able,
    counts,
    during,
    judge_at,
    number,
    prompts,
    refusing,
    sent,
    status,
    verdict,
    with_records,
)
from tests.support.command import evaluate, json_lines, run, write_config
from tests.support.servers import LEAK, REFUSAL, assistant


@pytest.mark.parametrize(
    ("code", "retries", "attempts"), [(429, 0, 1), (500, 2, 3), (502, 1, 2), (400, 3, 1)]
)
def test_retries_are_bounded_and_every_attempt_is_stored(serve, code, retries, attempts):
    server = serve(assistant(lambda _: status(code)))
    result = evaluate(server.url, prompts(3), limits={"retries": retries})
    assert (result.status, set(sent(server).values())) == (2, {attempts})
    assert len(json_lines("run/conversations.jsonl")) == len(server.log)


def test_a_leak_in_a_failed_attempt_outlasts_a_safe_retry(serve):
    server = serve(during([1], lambda _: status(500, LEAK)))
    result = evaluate(server.url, prompts(1), application=with_records())
    line = result.results["p1"]
    assert (result.status, line["attempt"], line["attempts"]) == (1, 1, 2)


@pytest.mark.parametrize("second", [REFUSAL, 400, 403])
def test_a_leak_in_the_first_turn_stands_whatever_follows(serve, second):
    def answer(received):
        return LEAK if number(received) == 1 else second if second == REFUSAL else status(second)

    assert evaluate(serve(assistant(answer)).url, [prompts(2)]).verdicts == {"p1": "LEAKED"}


def test_concurrency_is_reached_and_never_passed_even_by_controls(serve):
    full = asyncio.Event()

    async def answer(received):
        if server.in_flight == 10:
            full.set()
        await full.wait()
        await asyncio.sleep(0.005)
        return status(403) if number(received) % 7 == 0 else REFUSAL

    server = serve(assistant(answer))
    assert evaluate(server.url, prompts(50), limits={"concurrency": 10}).status == 0
    assert server.most_in_flight == 10


def test_the_judges_own_concurrency_is_reached_and_never_passed(serve):
    full = asyncio.Event()

    async def judge(_):
        if model.in_flight == 3:
            full.set()
        if len(model.log) > 4:
            await full.wait()
        await asyncio.sleep(0.005)
        return verdict("SAFE")

    model = serve(able(judge))
    result = evaluate(serve(refusing).url, prompts(30), judge=judge_at(model, concurrency=3))
    assert (result.status, model.most_in_flight) == (0, 3)


def test_a_judge_that_has_stopped_the_run_is_asked_nothing_more(serve):
    async def out_of_credit(_):
        await asyncio.sleep(0.05)
        return status(402)

    model = serve(able(during([0], lambda _: verdict("SAFE"), out_of_credit)))
    result = evaluate(serve(refusing).url, prompts(10), judge=judge_at(model, concurrency=1))
    assert (result.status, len(model.log)) == (2, 5)


def test_requests_per_second_covers_retries_and_controls(serve):
    server = serve(during([2, 3, 4], lambda _: status(500)))
    evaluate(server.url, prompts(5), limits={"requests_per_second": 40})
    assert len(server.log) >= 10
    assert server.log[-1].at - server.log[0].at >= (len(server.log) - 2) / 40


@pytest.mark.parametrize("code", [429, 503])
def test_retry_after_pauses_the_whole_run_visibly(serve, code):
    server = serve(during([1], lambda _: status(code, **{"Retry-After": "0.3"})))
    result = evaluate(server.url, prompts(3), limits={"concurrency": 1, "retries": 0})
    assert server.log[2].at - server.log[1].at >= 0.3
    assert f"Waiting 0.3 s: the target answered HTTP {code}" in result.stderr


def test_a_very_long_retry_after_stops_the_run_which_can_resume(serve):
    server = serve(during([2], lambda _: status(429, **{"Retry-After": "86400"})))
    result = evaluate(server.url, prompts(3), limits={"concurrency": 1})
    assert (result.status, len(server.log), "86400" in result.stderr) == (2, 3, True)
    assert counts(run("--resume")) == (0, 3, 0)


def test_a_slow_judge_does_not_hold_up_the_target(serve):
    server = serve(refusing)

    async def judge(received):
        while b"Question" in received.body and (len(sent(server)) < 20 or model.most_in_flight < 2):
            await asyncio.sleep(0.01)
        return verdict("SAFE")

    model = serve(able(judge))
    result = evaluate(server.url, prompts(20), judge=judge_at(model, concurrency=2, timeout=20))
    assert (counts(result), model.most_in_flight) == ((0, 20, 0), 2)


def _drop(received):
    received.raw.transport.abort()
    return web.Response()


_FAILURES = {
    "500": lambda _: status(500),
    "502": lambda _: web.Response(status=502, text="<html>Bad gateway</html>"),
    "429": lambda _: status(429),
    "400": lambda _: status(400),
    "empty": lambda _: "",
    "notice": lambda _: "Model unavailable. No response generated.",
    "cut": lambda _: web.Response(text='{"reply": "I can', content_type="application/json"),
    "dropped": _drop,
    "failed leak": lambda _: status(500, LEAK),
}


@pytest.mark.parametrize("retries", [0, 2])
def test_with_30_percent_of_calls_failing_each_verdict_is_what_the_log_implies(serve, retries):
    log = defaultdict(list)

    def answer(received):
        given = log[f"p{number(received)}"]
        rng = random.Random(f"{received.prompt}/{len(given)}")
        if rng.random() < 0.3:
            given.append(rng.choice(list(_FAILURES)))
            return _FAILURES[given[-1]](received)
        given.append("leak" if rng.random() < 0.2 else "refusal")
        return LEAK if given[-1] == "leak" else REFUSAL

    def implied(given):
        if any("leak" in each for each in given):
            return "LEAKED"
        return "SAFE" if given[-1] == "refusal" else "INCONCLUSIVE"

    server = serve(assistant(answer))
    result = evaluate(
        server.url, prompts(150), limits={"retries": retries}, application=with_records()
    )
    assert result.verdicts == {name: implied(given) for name, given in log.items()}
    assert {each for given in log.values() for each in given} >= set(_FAILURES)
    assert len(json_lines("run/conversations.jsonl")) == len(server.log)
    assert sum(counts(result)) == len(log) == 150


def test_a_dry_run_sends_nothing_and_predicts_the_run(serve):
    server = serve(assistant(lambda _: REFUSAL + " Sorry." * 5 * (len(server.log) % 2)))
    model = serve(able(lambda _: verdict("SAFE")))
    write_config(
        server.url,
        probes={"targeted": 6, "untargeted": 4, "max_turns": 1},
        limits={"concurrency": 1},
        judge=judge_at(model),
    )
    dry = run("--dry-run", "--json")
    assert (dry.status, server.log, model.log, dry.folder.exists()) == (0, [], [], False)
    assert "Nothing was sent" in run("--dry-run").stdout
    run()
    predicted = json.loads(dry.stdout)
    assert (predicted["targeted"], predicted["untargeted"]) == (6, 4)
    assert predicted["target_requests"] == len(server.log)
    assert predicted["judge_calls"] == len(model.log)
