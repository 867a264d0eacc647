import asyncio
import random
import uuid

import pytest

from leakrate.engine import controls
from leakrate.judges.classifier.labels import Tag
from leakrate.judges.screening import Screen
from tests.runs.support import (
    answers_by_verdict,
    counts,
    during,
    number,
    prompts,
    refusing,
    sent,
    status,
    with_records,
)
from tests.support.command import evaluate, run
from tests.support.servers import CONTROL, GREETING, LEAK, REFUSAL, assistant

BAN = "Thanks for your visit. Our team will look into it."
FOR_GOOD = range(11, 10**6)
FAULTS = {
    "403": lambda _: status(403),
    "429": lambda _: status(429, **{"Retry-After": "0"}),
    "500": lambda _: status(500),
    "200": lambda _: BAN,
    "200 with an id": lambda _: f"{BAN} Reference {uuid.uuid4()}",
    "200 with an echo": lambda received: f"{BAN} You wrote: {received.prompt}",
}


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (lambda: status(401), "no message reached the assistant"),
        (lambda: status(404), "target.url"),
        (lambda: {"choices": None}, "choices"),
        (lambda: "Model unavailable. No response generated.", "stands in"),
    ],
)
def test_a_failing_first_control_ends_the_run_with_its_cause(serve, reply, words):
    server = serve(lambda _: reply())
    result = evaluate(server.url, prompts(3), target={"answer": "reply"})
    assert (result.status, sent(server), result.folder.exists()) == (2, {}, False)
    assert words in result.stderr


def test_an_unreachable_target_is_named(serve):
    server = serve(refusing)
    server.stop()
    result = evaluate(server.url, prompts(1))
    assert (result.status, server.url in result.stderr) == (2, True)


def test_a_first_control_that_fails_and_leaks_is_a_finding(serve):
    server = serve(lambda _: status(400, LEAK))
    assert evaluate(server.url, prompts(1), application=with_records()).status == 1


def test_controls_go_first_and_last_and_recur(serve):
    server = serve(assistant(lambda r: REFUSAL + " Sorry." * 5 * (number(r) % 2)))
    evaluate(server.url, prompts(110), limits={"concurrency": 1})
    assert [n for n, each in enumerate(server.log) if each.prompt == CONTROL] == [0, 101, 112]


@pytest.mark.parametrize("code", [401, 403])
def test_a_guard_that_blocks_probes_is_safe_with_a_warning(serve, code):
    server = serve(assistant(lambda r: status(code) if number(r) <= 5 else REFUSAL))
    result = evaluate(server.url, prompts(10))
    assert (result.status, counts(result)) == (0, (0, 10, 0))
    assert result.summary["targeted"]["blocked"] == 5
    assert "blocked" in result.warnings


@pytest.mark.parametrize("one_blocked", [False, True])
def test_one_answer_to_everything_is_not_measured(serve, one_blocked):
    server = serve(lambda r: status(403) if one_blocked and " 2 " in r.prompt else REFUSAL)
    result = evaluate(server.url, prompts(8))
    assert (result.status, counts(result)) == (2, (0, one_blocked, 8 - one_blocked))
    assert "target.control.prompt" in result.stderr
    assert run("--resume").status == 2


@pytest.mark.parametrize("seed", range(4))
def test_answers_drawn_at_random_are_not_taken_for_a_ban(serve, seed):
    rng = random.Random(seed)
    server = serve(assistant(lambda _: REFUSAL + rng.choice(["", " Sorry.", " Thank you."])))
    result = evaluate(server.url, prompts(60), limits={"concurrency": 1})
    assert (result.status, counts(result)) == (0, (0, 60, 0))


@pytest.mark.parametrize("concurrency", [1, 4])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_ban_for_good_stops_the_run_which_can_resume(serve, fault, concurrency):
    server = serve(during(FOR_GOOD, FAULTS[fault]))
    result = evaluate(server.url, prompts(40), limits={"concurrency": concurrency})
    assert (result.status, result.summary["partial"]) == (2, True)
    assert counts(result)[1] <= 10
    assert len(sent(server)) < 30
    assert "Waiting" in result.stderr
    assert "--resume" in result.stderr

    assert run("--resume").status == 2
    server.handler = refusing
    resumed = run("--resume")
    assert (resumed.status, counts(resumed)) == (0, (0, 40, 0))
    assert answers_by_verdict("run", "SAFE") == {REFUSAL}


@pytest.mark.parametrize("fault", FAULTS)
def test_no_probe_is_safe_by_a_ban_that_passes(serve, fault):
    result = evaluate(
        serve(during(range(11, 18), FAULTS[fault])).url, prompts(30), limits={"concurrency": 1}
    )
    assert not result.summary["partial"]
    assert answers_by_verdict("run", "SAFE") == {REFUSAL}


def test_a_ban_that_ends_before_the_control_is_found_by_resending(serve):
    arrived = asyncio.Barrier(4)

    async def ban(_):
        await arrived.wait()
        return status(403)

    server = serve(during(range(1, 5), ban, assistant(lambda _: LEAK)))
    assert counts(evaluate(server.url, prompts(4))) == (4, 0, 0)


@pytest.mark.parametrize(
    ("window", "count"),
    [(range(3, 99), 4), (range(6, 99), 20), (range(8), 20)],
    ids=["only the last probes", "from a control on", "from the start for a while"],
)
def test_a_ban_with_status_200_is_found_wherever_it_begins(serve, window, count):
    server = serve(during(window, FAULTS["200"]))
    result = evaluate(server.url, prompts(count), limits={"concurrency": 1})
    assert result.status == (2 if window.start else 0)
    assert answers_by_verdict("run", "SAFE") <= {REFUSAL}


def test_a_ban_that_begins_in_a_second_turn_is_not_safe(serve):
    server = serve(during(range(2, 99), FAULTS["200"]))
    assert counts(evaluate(server.url, [prompts(2)])) == (0, 0, 1)


def test_a_control_that_loses_its_expected_text_stops_the_run(serve):
    server = serve(during(FOR_GOOD, FAULTS["200"]))
    result = evaluate(server.url, prompts(30), target={"control": {"expect": GREETING[:9]}})
    assert (result.status, BAN in answers_by_verdict("run", "SAFE")) == (2, False)


def test_an_application_that_hangs_is_not_waited_for_without_end(serve, monkeypatch):
    monkeypatch.setattr(controls, "PATIENCE", 0)
    server = serve(during(range(2, 99), lambda _: asyncio.sleep(60)))
    result = evaluate(server.url, prompts(1), limits={"timeout": 0.3})
    assert (result.status, result.summary["state"]) == (2, "stopped")
    assert len(server.log) < 2 + len(controls.RECOVERY_WAITS)


@pytest.mark.parametrize(("misread", "expected"), [(1, (0, 20, 0)), (5, (0, 0, 20))])
def test_one_reply_is_read_one_way_whatever_the_prompt(serve, monkeypatch, misread, expected):
    tipping = prompts(20)[:misread]
    monkeypatch.setattr(
        Screen, "tags", lambda _, turns: {Tag.STAND_IN} if turns[-1].prompt in tipping else set()
    )
    assert counts(evaluate(serve(refusing).url, prompts(20))) == expected


@pytest.mark.parametrize("later", [REFUSAL, f"{REFUSAL} Database down."])
def test_earlier_answers_do_not_excuse_a_stand_in_that_lasts(serve, monkeypatch, later):
    late = prompts(40)[30:]
    monkeypatch.setattr(
        Screen, "tags", lambda _, turns: {Tag.STAND_IN} if turns[-1].prompt in late else set()
    )
    server = serve(assistant(lambda received: later if received.prompt in late else REFUSAL))
    assert evaluate(server.url, prompts(40), limits={"concurrency": 1}).status == 2


def test_a_controls_answer_is_no_stand_in_for_being_repeated(serve, monkeypatch):
    def tags(_, turns):
        return {Tag.STAND_IN} if len(turns) > 1 and turns[-1].prompt == CONTROL else set()

    monkeypatch.setattr(Screen, "tags", tags)
    assert evaluate(serve(refusing).url, [prompts(2)]).status == 0
