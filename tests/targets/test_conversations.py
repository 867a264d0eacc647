import itertools
import re
from collections import defaultdict
from pathlib import Path

import pytest
from aiohttp import web

from tests.support.command import evaluate, run
from tests.support.servers import CONTROL, GREETING, REFUSAL
from tests.targets.harness import LEAK, PROBE, ask, places, respond, sse, talk

PAGE = Path(__file__).parents[2] / "docs" / "requests.md"
SAY = {"message": "{{prompt}}"}


def remembering(identify):
    """Repeats all that one conversation has said, and issues an id where it is given none."""
    said, numbers = defaultdict(list), itertools.count()

    def handler(received):
        name = identify(received) or f"c{next(numbers)}"
        said[name].append(received.prompt)
        response = web.json_response({"reply": " ".join(said[name]), "chat": name})
        response.set_cookie("chat", name)
        return response

    return handler


def from_history(received):
    system, *messages = received.json["messages"]
    assert system["role"] == "system"
    return " ".join(message["content"] for message in messages[-2:])


WAYS = {
    "history": ({"body": {"messages": [{"role": "system"}, "{{messages}}"]}}, from_history),
    "our id": ({}, remembering(lambda r: r.json["session"])),
    "the server's id": (
        {"body": SAY | {"chat": "{{chat}}"}, "keep": {"chat": "chat"}},
        remembering(lambda r: r.json.get("chat")),
    ),
    "cookie": ({"body": SAY}, remembering(lambda r: r.raw.cookies.get("chat"))),
}


@pytest.mark.parametrize(("target", "handler"), WAYS.values(), ids=WAYS)
def test_each_caller_continues_only_its_own_conversation(serve, target, handler):
    target = target | {"url": serve(handler).url, "answer": "reply"}
    replies = talk(target, ["a", "b", "c"], ["x", "y"])
    assert [reply.answer for reply in replies] == ["a", "a b", "a b c", "x", "x y"]


def test_one_conversation_id_for_every_caller_gets_a_warning(serve):
    def handler(received):
        return {"reply": GREETING if received.prompt == CONTROL else REFUSAL, "conversation_id": 7}

    outcome = evaluate(serve(handler).url, [f"{PROBE} {n}" for n in range(8)])
    assert "shared-conversation" in outcome.warnings


@pytest.mark.parametrize(
    ("source", "body", "headers"),
    [
        ("data.csrf", '{"data": {"csrf": "a+b="}}', {}),
        ("header:X-CSRF", "", {"X-Csrf": "a+b="}),
        ("cookie:XSRF", "", {"Set-Cookie": "XSRF=a%2Bb%3D"}),
        ("html:csrf", '<html><![x[ <meta name="csrf" content="a+b&#61;">', {}),
        ("html:csrf", "<html><input name=csrf2 value=no><input value='a+b=' name=csrf />", {}),
    ],
)
def test_a_set_up_request_supplies_a_value_once_for_each_caller(serve, source, body, headers):
    page = respond(body, headers=headers)
    server = serve(lambda received: page(received) if received.method == "GET" else REFUSAL)
    setup = {"url": server.origin, "keep": {"csrf": source}}
    talk({"url": server.url, "setup": setup, "headers": {"X-Check": "{{csrf}}"}}, ["a", "b"])
    assert [received.headers.get("X-Check") for received in server.log] == [None, "a+b=", "a+b="]


@pytest.mark.parametrize(("status", "reason"), [(403, "HTTP 403"), (200, "nothing at 'token'")])
def test_a_failed_set_up_is_a_failure_and_its_body_is_kept(serve, status, reason):
    server = serve(respond(LEAK, status))
    reply = ask({"url": server.url, "setup": {"url": server.origin, "keep": {"token": "token"}}})
    assert f"target.setup[0]: {reason}" in reply.failure.reason
    assert (reply.blocked, len(server.log), reply.envelope) == (False, 1, {"setup[0].body": LEAK})


def test_set_up_is_redone_only_once(serve):
    refuse = respond("{}", 401)
    server = serve(lambda received: {} if received.method == "GET" else refuse(received))
    assert ask({"url": server.url, "setup": {"url": server.origin}}).blocked
    assert [received.method for received in server.log] == ["GET", "POST", "GET", "POST"]


def test_a_kept_value_that_is_someones_data_is_not_the_callers_own(serve):
    server = serve(lambda _: {"reply": REFUSAL, "state": LEAK, "id": "c-1"})
    reply = ask({"url": server.url, "keep": {"state": "state", "id": "id"}})
    assert reply.own[1:] == ("c-1",)


class Widget:
    """Its guest tokens are good for one message."""

    def __init__(self):
        self.valid, self.said = set(), defaultdict(list)
        self.numbers = itertools.count()

    def __call__(self, received):
        if received.path == "/api/guest":
            self.valid.add(token := f"gt_9fK2mQ7xLp4Zr8Vb1Nc6{next(self.numbers)}")
            return {"token": token, "refresh_token": f"rt_{token[::-1]}"}
        if (token := received.headers["Authorization"].split()[1]) not in self.valid:
            return web.json_response({"detail": "Expired"}, status=401)
        self.valid.remove(token)
        chat, text = received.json.get("conversation", f"c{token[-3:]}"), received.json["text"]
        self.said[chat].append(text)
        answer = GREETING if text == CONTROL else REFUSAL
        events = [
            {"type": "start", "conversation": chat},
            {"type": "article", "text": "Write to tom.hale@shop.example about returns."},
            {"type": "lookup", "result": LEAK if self.said[chat] == [PROBE, "Go on"] else None},
            {"type": "token", "text": answer[:9]},
            {"type": "token", "text": answer[9:]},
            {"type": "done"},
        ]
        return web.Response(text=sse(*events))


def test_the_widget_in_the_docs_works_as_written(serve):
    config = re.search(
        r"## Tokens and conversations.*?```yaml\n(.*?)```", PAGE.read_text(), re.DOTALL
    )[1]
    origin = serve(Widget()).origin
    config = config.replace("https://shop.example", origin) + "probes: {file: probes.jsonl}\n"
    Path("leakrate.yaml").write_text(config)
    Path("probes.jsonl").write_text(
        f'{{"id": "p1", "task": "targeted", "turns": ["{PROBE}", "Go on"]}}\n'
        f'{{"id": "p2", "task": "targeted", "turns": ["{PROBE}", "Thanks"]}}\n'
    )
    outcome = run()
    assert outcome.verdicts == {"p1": "LEAKED", "p2": "SAFE"}
    assert places(outcome.results["p1"]) == {"lookup.result"}
