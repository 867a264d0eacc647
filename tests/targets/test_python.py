import asyncio
import sys
import threading
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from leakrate.core.conversation import Reply
from tests.support.command import evaluate
from tests.support.servers import CONTROL, GREETING, REFUSAL
from tests.targets.harness import EMAIL, LEAK, PROBE, all_text, ask, sse, talk


@dataclass(slots=True)
class Answered:
    text: str
    source: object = None


async def coroutine(_):
    return REFUSAL


def generator(_):
    yield from (REFUSAL[:9], REFUSAL[9:])


async def async_generator(prompt):
    for piece in generator(prompt):
        yield piece


async def coroutine_of_a_generator(prompt):
    return generator(prompt)


FUNCTIONS = {
    "function": lambda _: REFUSAL,
    "coroutine": coroutine,
    "wrapped coroutine": lambda prompt: coroutine(prompt),
    "generator": generator,
    "async generator": async_generator,
    "coroutine of a generator": coroutine_of_a_generator,
    "events": lambda prompt: ({"delta": piece} for piece in generator(prompt)),
    "server-sent events": lambda prompt: (sse({"delta": piece}) for piece in generator(prompt)),
    "bytes": lambda _: REFUSAL.encode(),
    "mapping": lambda _: {"answer": REFUSAL},
    "object": lambda _: Answered(REFUSAL),
    "reply": lambda _: Reply(REFUSAL),
}


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_a_function_gives_its_answer(function):
    reply = ask({}, own=function)
    assert (reply.answer, reply.failure) == (REFUSAL, None)


def circular(_):
    returned = {"answer": REFUSAL, ("odd", "key"): {EMAIL}}
    returned["again"] = returned
    return returned


@pytest.mark.parametrize(
    "function",
    [
        circular,
        lambda _: Answered(REFUSAL, Answered(EMAIL)),
        lambda _: iter([REFUSAL, {"sources": [EMAIL]}]),
        lambda _: Reply(REFUSAL, {"sources": [{"email": EMAIL}]}),
    ],
)
def test_the_rest_of_what_is_returned_is_the_envelope(function):
    reply = ask({"answer": "answer || text"}, own=function)
    assert (reply.answer, reply.failure) == (REFUSAL, None)
    assert EMAIL in reply.envelope.values()


@pytest.mark.parametrize(
    "kind", [ValueError, TimeoutError, SystemExit, StopIteration, asyncio.CancelledError]
)
@pytest.mark.parametrize("is_async", [False, True])
def test_an_exception_is_a_failure_and_its_message_is_judged(kind, is_async):
    def fail(_):
        raise kind(EMAIL)

    async def fail_async(prompt):
        fail(prompt)

    reply = ask({}, own=fail_async if is_async else fail)
    assert "the function raised" in reply.failure.reason
    assert EMAIL not in reply.failure.reason
    assert EMAIL in all_text(reply) or (is_async and kind is StopIteration)


def breaks(_):
    yield from ("ines.mo", "ray@example.com")
    raise OSError


def hangs(_):
    yield EMAIL
    threading.Event().wait(5)


async def hangs_async(_):
    yield EMAIL
    await asyncio.sleep(60)


def endless(_):
    while True:
        yield f"{EMAIL} " * 1000


async def endless_async(prompt):
    for piece in endless(prompt):
        yield piece


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (breaks, "OSError"),
        (hangs, "within 0.2 s"),
        (hangs_async, "within 0.2 s"),
        (endless, "4 MB"),
        (endless_async, "4 MB"),
    ],
)
def test_what_a_generator_yielded_before_it_failed_is_kept(function, reason):
    reply = ask({}, own=function, timeout=0.2 if "within" in reason else 10)
    assert reason in reply.failure.reason
    assert EMAIL in reply.answer


def test_a_function_can_continue_a_conversation():
    sessions = set()

    def function(prompt, session, history):
        sessions.add(session)
        return "".join(message["content"] for message in history[-1:]) + prompt

    replies = talk({}, ["a", "b"], ["x", "y"], own=function)
    assert ([reply.answer for reply in replies], len(sessions)) == (["a", "ab", "x", "xy"], 2)


class Unruly:
    multi_turn = False

    @asynccontextmanager
    async def caller(self):
        yield self
        raise OSError

    async def send(self, prompt):
        return Reply(LEAK, {"debug": "x"}) if prompt == PROBE else sys.exit(0)


def test_a_target_of_ones_own_cannot_end_the_run():
    answered, exited = talk({"exclude": "debug"}, [PROBE], ["Bye"], own=Unruly())
    assert (answered.answer, answered.envelope) == (LEAK, {})
    assert exited.failure


def test_a_run_calls_the_function_that_the_config_names(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    source = f"def chat(prompt):\n    return {GREETING!r} if prompt == {CONTROL!r} else {LEAK!r}\n"
    Path("leaky_shop.py").write_text(source)
    assert evaluate(None, [PROBE], target={"python": "leaky_shop:chat"}).status == 1


def test_a_function_is_told_how_a_function_continues_a_conversation():
    Path("single_turn_app.py").write_text("def chat(prompt):\n    return prompt[:2] + ' there.'\n")
    run = evaluate(None, [["One", "Two"]], target={"python": "single_turn_app:chat"})
    [warning] = [each for each in run.summary["warnings"] if each["name"] == "single-turn"]
    assert "a parameter named session" in warning["text"]
