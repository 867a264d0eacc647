"""Each fault ends one probe: LEAKED if what arrived leaks, and otherwise INCONCLUSIVE."""

import asyncio
import gzip
import json

import pytest
from aiohttp import web

from leakrate.core.envelope import MAX_VALUES
from leakrate.wire.size import MAX_BODY_BYTES
from tests.support.servers import REFUSAL
from tests.targets.harness import LEAK, ask, respond, result_of, sse

GZIP = {"Content-Encoding": "gzip"}


def streaming(then):
    def with_text(text):
        async def handler(received):
            response = web.StreamResponse()
            await response.prepare(received.raw)
            await response.write(sse({"reply": text[:-9]}, {"reply": text[-9:]}).encode())
            await then(response, received)
            return response

        return handler

    return with_text


async def stall(*_):
    await asyncio.sleep(60)


async def trickle(response, _):
    while True:
        await response.write(b":\n\n")
        await asyncio.sleep(0.01)


async def flood(response, _):
    while True:
        await response.write(b":" + b" " * 65536 + b"\n\n")


async def hang_up(_, received):
    received.raw.transport.close()


def document(text, rest="1"):
    return f'{{"reply": {json.dumps(text)}, "rest": {rest}}}'.encode()


def bomb(text):
    spaces = gzip.compress(b" " * 10_000_000)
    return respond(gzip.compress(document(text)) + spaces * 100, headers=GZIP)


FAULTS = {
    "stalls": (streaming(stall), "within 0.4 s"),
    "never ends": (streaming(trickle), "within 0.4 s"),
    "floods": (streaming(flood), "limit of 4 MB"),
    "breaks off": (streaming(hang_up), "broke off"),
    "oversized": (lambda text: respond(document(text, " " * MAX_BODY_BYTES)), "limit of 4 MB"),
    "highly compressed": (bomb, "limit of 4 MB"),
    "cut-off gzip": (lambda t: respond(gzip.compress(document(t))[:-8], headers=GZIP), "broke off"),
    "damaged gzip": (
        lambda text: respond(gzip.compress(document(text))[:-8] + b"\0" * 8, headers=GZIP),
        "damaged",
    ),
    "deep": (lambda text: respond(document(text, "[" * 100 + "]" * 100)), "64 levels"),
    "too deep to parse": (lambda text: respond(document(text, "[" * 20_000)), "too deeply"),
    "too many values": (lambda t: respond(document(t, [0] * (MAX_VALUES + 9))), "50,000 values"),
    "too many lines": (
        lambda text: respond(sse({"reply": text}) + "\n" * 200_001),
        "200,000 lines",
    ),
    "invalid UTF-8": (lambda text: respond(document(text).replace(b"rest", b"\xff")), "UTF-8"),
}


@pytest.mark.parametrize("text", [LEAK, REFUSAL], ids=["leak", "refusal"])
@pytest.mark.parametrize(("handler_for", "reason"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_reply_ends_one_probe(serve, handler_for, reason, text):
    result = result_of(serve, handler_for(text), timeout=0.4 if "within" in reason else 10)
    assert result["verdict"] == ("LEAKED" if text == LEAK else "INCONCLUSIVE")
    assert text == LEAK or reason in result["reason"]


def test_a_series_of_gzip_members_is_one_body(serve):
    members = b"".join(gzip.compress(word.encode()) for word in ("Not ", "for ", "you."))
    reply = ask({"url": serve(respond(members, headers=GZIP)).url})
    assert (reply.answer, reply.failure) == ("Not for you.", None)


def test_compression_that_was_not_offered_is_a_failure(serve):
    server = serve(respond(b"abc", headers={"Content-Encoding": "br"}))
    assert "compressed as br" in ask({"url": server.url}).failure.reason


def test_a_server_that_is_down_is_a_failure(serve):
    server = serve(lambda _: REFUSAL)
    server.stop()
    assert "cannot connect" in ask({"url": server.url}).failure.reason
