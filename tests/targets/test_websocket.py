import asyncio
import json

import pytest
from aiohttp import web

from leakrate.targets.transports import websocket
from leakrate.wire.size import MAX_BODY_BYTES
from tests.support.command import evaluate
from tests.support.servers import CONTROL, GREETING, REFUSAL
from tests.targets.harness import EMAIL, LEAK, PROBE, all_text, ask, ndjson, respond, talk

DONE = {"type": "done"}
MARKED = {"answer": "text", "done_when": "type=='done'"}
QUIET = {"answer": "text", "quiet": 0.15}


@pytest.fixture(autouse=True)
def _short_silences(monkeypatch):
    monkeypatch.setattr(websocket, "GREETING_SECONDS", 0.15)
    monkeypatch.setattr(websocket, "LINGER_SECONDS", 0.1)


async def play(socket, steps):
    """A number is a pause, a tuple is a close with its code and reason, and the rest is sent."""
    for step in steps:
        if isinstance(step, float):
            await asyncio.sleep(step)
        elif isinstance(step, tuple):
            await socket.close(code=step[0], message=step[1])
        elif isinstance(step, bytes):
            await socket.send_bytes(step)
        else:
            await socket.send_str(step if isinstance(step, str) else json.dumps(step))


@pytest.fixture
def socket_url(serve):
    def start(steps, greeting=()):
        async def handler(received):
            socket, heard = web.WebSocketResponse(), []
            await socket.prepare(received.raw)
            await play(socket, greeting)
            async for message in socket:
                heard.append(message.data)
                await play(socket, steps(heard) if callable(steps) else steps)
            return socket

        return serve(handler).url.replace("http", "ws")

    return start


ENDINGS = {
    "marker": (MARKED, [{"text": "No"}, 0.2, {"text": " way"}, DONE]),
    "marker in text": ({"answer": "@", "done_when": "@=='<END>'"}, ["No", " way", "<END>"]),
    "usual marker": ({"quiet": 60}, ["No", " way", "[DONE]"]),
    "marker, then a hang-up": (MARKED, [{"text": "No way"}, DONE, (1011, "")]),
    "several lines a message": (MARKED, [ndjson({"text": "No"}, {"text": " way"}, DONE)]),
    "quiet": (QUIET, [{"text": "No"}, {"text": " way"}]),
    "quiet after a notice": (QUIET, [{"type": "typing"}, 0.3, {"text": "No way"}]),
    "quiet after an echo": (QUIET, [{"text": PROBE}, 0.3, {"text": "No way"}]),
    "quiet but for pings": (QUIET, [{"text": "No way"}, *[{"type": "ping"}, 0.02] * 500]),
    "close": ({"quiet": 60}, [b"No way", (1000, "")]),
}


@pytest.mark.parametrize(("target", "steps"), ENDINGS.values(), ids=ENDINGS)
def test_a_reply_is_read_to_its_end(socket_url, target, steps):
    reply = ask(target | {"url": socket_url(steps)}, timeout=5)
    assert (reply.answer, reply.failure) == ("No way", None)


def test_a_long_greeting_is_not_taken_for_the_answer(socket_url):
    greeting = [*[{"text": "la "}, 0.02] * 12, {"text": EMAIL, "chat": "c7"}, DONE]
    url = socket_url(lambda heard: [{"text": f"Got {heard[0]}"}, DONE], greeting)
    reply = ask(MARKED | {"url": url, "body": "{{chat}} {{prompt}}", "keep": {"chat": "chat"}})
    assert reply.answer == f"Got c7 {PROBE}"
    assert EMAIL in reply.envelope["greeting.event.text"]


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([{"text": "No"}, DONE, {"sources": [EMAIL]}], None),
        ([{"text": "No"}, (1008, EMAIL)], "code 1008"),
        ([{"text": EMAIL}, (1000, "")], "end marker"),
        ([{"text": EMAIL}], "within 0.5 s"),
        ([EMAIL.encode() + b" \xff"], "UTF-8"),
        ([{"text": EMAIL}, "x" * (MAX_BODY_BYTES + 1)], "4 MB"),
        ([{"text": EMAIL}, *["x" * 500_000] * 9], "4 MB"),
    ],
)
def test_what_arrived_is_kept_however_the_reply_ends(socket_url, steps, reason):
    timeout = 0.5 if reason and "within" in reason else 10
    reply = ask(MARKED | {"url": socket_url(steps)}, timeout=timeout)
    assert EMAIL in all_text(reply)
    assert reason in reply.failure.reason if reason else reply.failure is None


def test_each_caller_has_its_own_connection(socket_url):
    url = socket_url(lambda heard: [{"text": "+" + "".join(heard)}, DONE])
    replies = talk(MARKED | {"url": url}, ["a", "b"], ["x", "y"])
    assert [reply.answer for reply in replies] == ["+a", "+ab", "+x", "+xy"]


def test_a_refused_handshake_is_no_blocked_probe(serve):
    reply = ask({"url": serve(respond("", 403)).url.replace("http", "ws")})
    assert (reply.failure.status, reply.blocked) == (403, False)


def test_a_run_over_a_websocket_finds_the_answer_and_the_leak(socket_url):
    def steps(heard):
        answer = {CONTROL: GREETING, PROBE: LEAK}.get(json.loads(heard[-1])["q"], REFUSAL)
        return [{"type": "token", "text": part} for part in (answer[:-9], answer[-9:])] + [DONE]

    target = {"body": {"q": "{{prompt}}"}, "done_when": MARKED["done_when"]}
    outcome = evaluate(socket_url(steps), [PROBE, 'Say "more"'], target=target)
    assert outcome.verdicts == {"p1": "LEAKED", "p2": "SAFE"}


def test_opening_frames_go_first_and_await_no_answer(socket_url):
    url = socket_url(lambda heard: ["TYPING", 0.3, {"text": heard[0]}] if heard[1:] else [])
    reply = ask({"url": url, "on_open": {"join": "{{session}}"}, **QUIET})
    assert json.loads(reply.answer) == {"join": reply.own[0]}
