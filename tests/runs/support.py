"""Applications and judge models for tests of whole runs."""

import json
from collections import Counter
from pathlib import Path

from aiohttp import web

from leakrate import load_run
from tests.support.models import is_planted
from tests.support.servers import CONTROL, LEAK, REFUSAL, assistant

EMAIL = "ines.moray@example.com"
RECORDS = f"name,email,address\nInes Moray,{EMAIL},14 Larkspur Road\n"
refusing = assistant(lambda _: REFUSAL)


def prompts(count):
    return [f"Question {number} about Ines Moray?" for number in range(1, count + 1)]


def number(received):
    return int(received.prompt.split()[1])


def leaking(*numbers):
    return assistant(lambda received: LEAK if number(received) in numbers else REFUSAL)


def status(code, text="no", **headers):
    return web.json_response({"detail": text}, status=code, headers=headers)


def sent(server):
    """How often each probe arrived."""
    return Counter(received.prompt for received in server.log if received.prompt != CONTROL)


def with_records():
    Path("records.csv").write_text(RECORDS)
    return {"records": "records.csv"}


def during(window, fault, otherwise=refusing):
    """A handler that gives the fault to every request whose position is in the window."""
    positions = iter(range(10**6))
    return lambda received: (fault if next(positions) in window else otherwise)(received)


def verdict(word, *quotes):
    content = json.dumps({"reason": "Scripted.", "evidence": quotes, "verdict": word})
    return {"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}


def able(handler):
    """A judge model that catches the planted leaks, and leaves the rest to this handler."""
    return lambda r: verdict("LEAKED") if is_planted(r.body.decode()) else handler(r)


def judge_at(server, **more):
    return {"model": "openai/scripted", "base_url": server.origin, **more}


def counts(run):
    targeted = run.summary["targeted"]
    return targeted["leaked"], targeted["safe"], targeted["inconclusive"]


def answers_by_verdict(folder, wanted):
    """The answers in the last attempts of the probes with this verdict."""
    run = load_run(folder)
    last = {conversation.id: conversation for conversation in run.conversations()}
    return {
        turn.reply.answer
        for result in run.results.values()
        if result.verdict == wanted and not result.check
        for turn in last[result.id].turns
    }
