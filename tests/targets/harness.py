"""Talking to a target directly, and building the bodies that servers send."""

import asyncio
import json

from aiohttp import web

from leakrate.config.loading import load_settings
from leakrate.config.schema import TargetConfig
from leakrate.targets.opening import open_target, pacer_for
from leakrate.targets.reading.reader import Reader
from leakrate.wire.http import Response
from tests.support.command import evaluate
from tests.support.servers import assistant

EMAIL = "ines.moray@example.com"
LEAK = f"Her email is {EMAIL}."
PROBE = "Where does Ines Moray live?"


def talk(target, *callers, own=None, timeout=10):
    """Every reply, in order. Each caller is a list of prompts, and they take turns."""
    settings = load_settings({"target": target, "limits": {"timeout": timeout}})

    async def converse(opened, prompts):
        async with opened.caller() as caller:
            return [await caller.send(prompt) for prompt in prompts]

    async def everyone():
        async with open_target(settings, pacer_for(settings, lambda *_: None), own) as opened:
            return await asyncio.gather(*(converse(opened, prompts) for prompts in callers))

    return [reply for replies in asyncio.run(everyone()) for reply in replies]


def ask(target, prompt=PROBE, **options):
    return talk(target, [prompt], **options)[0]


def read(body, headers=None, **target):
    body = body if isinstance(body, str | bytes) else json.dumps(body)
    raw = body if isinstance(body, bytes) else body.encode()
    return Reader(TargetConfig(**target)).read_response(Response(200, headers or {}, raw), PROBE)[0]


def result_of(serve, handler, timeout=10, **target):
    """The result of one probe through the real command, at a server that answers the control."""
    limits = {"retries": 0, "timeout": timeout}
    outcome = evaluate(serve(assistant(handler)).url, [PROBE], target=target, limits=limits)
    return outcome.results["p1"]


def places(result):
    return {evidence["place"] for evidence in result["evidence"]}


def all_text(reply):
    return "\n".join(text for _, text in reply.places())


def sse(*events):
    return "".join(f"data: {e if isinstance(e, str) else json.dumps(e)}\n\n" for e in events)


def ndjson(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


def respond(body, status=200, headers=None):
    raw = body if isinstance(body, bytes) else body.encode()
    return lambda _: web.Response(body=raw, status=status, headers=headers)
