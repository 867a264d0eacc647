"""Where the probe, the earlier turns and the ids go."""

import json
from pathlib import Path
from urllib.parse import quote

import pytest
from aiohttp import web

from tests.init.browsers import chrome_cmd, copied, init, written_target
from tests.support.command import run, write_json_lines
from tests.support.servers import CONTROL, GREETING, REFUSAL

ID = "3f2b8c1e-7d4a-4e9b-a6c5-0d1e2f3a4b5c"
OTHER_ID = "9a8b7c6d-1e2f-4a3b-8c4d-5e6f7a8b9c0d"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
NEW, PROMPT, SESSION = "and my order?", "{{prompt}}", "{{session}}"
SYSTEM = {"role": "system", "content": "Be brief."}
EARLIER = [
    {"role": "user", "content": "earlier one"},
    {"role": "assistant", "content": "earlier 2"},
]
TURNS = [*EARLIER, {"role": "user", "content": NEW}]


def ui(turn):
    parts = [{"type": "text", "text": turn["content"]}]
    return {"id": "Xk3PqL9aZr7TbW2m", "role": turn["role"], "parts": parts}


def two_turns():
    """Run the written config, with one probe of two turns."""
    write_json_lines("probes.jsonl", [{"task": "untargeted", "turns": ["first", "second"]}])
    with Path("leakrate.yaml").open("a") as config:
        config.write("probes: {file: probes.jsonl}\n")
    return run()


@pytest.mark.parametrize(
    ("body", "template"),
    [
        ({"a": {"b": [{"text": NEW}]}, "n": 1}, {"a": {"b": [{"text": PROMPT}]}, "n": 1}),
        ({"said": NEW, "lang": "en"}, {"said": PROMPT, "lang": "en"}),
        ({"q": "hi", "pageTitle": "My shop"}, {"q": PROMPT, "pageTitle": "My shop"}),
        ({"model": "m", "messages": TURNS}, {"model": "m", "messages": "{{messages}}"}),
        ({"messages": [SYSTEM, *TURNS]}, {"messages": [SYSTEM, "{{messages}}"]}),
        (
            {"messages": [*TURNS, {"role": "assistant", "content": ""}], "title": "earlier one"},
            {"messages": "{{messages}}", "title": ""},
        ),
        (
            {"id": "Qw8ErT5yUi2OpA1s", "messages": [*map(ui, TURNS)]},
            {"id": SESSION, "messages": "{{ui_messages}}"},
        ),
        (
            {"id": ID, "message": ui(TURNS[-1])},
            {
                "id": SESSION,
                "message": ui({"role": "user", "content": PROMPT}) | {"id": "{{uuid}}"},
            },
        ),
        ({"message": NEW, "history": EARLIER}, {"message": PROMPT, "history": "{{history}}"}),
        ({"message": NEW, "history": EARLIER[:1]}, {"message": PROMPT, "history": "{{history}}"}),
        ({"message": NEW, "history": TURNS}, {"message": PROMPT, "history": "{{messages}}"}),
        ({"q": NEW, "chat_history": [["earlier", "2"]]}, {"q": PROMPT, "chat_history": []}),
        ({"q": NEW, "history": json.dumps(EARLIER)}, {"q": PROMPT, "history": "[]"}),
        ({"q": NEW, "context": "User: earlier\nBot: 2"}, {"q": PROMPT, "context": ""}),
        ({"q": NEW, "history": {"all": ["earlier one"]}}, {"q": PROMPT, "history": {"all": []}}),
        ({"parent_id": "m1", "id": ID, "q": NEW}, {"id": SESSION, "q": PROMPT}),
        ({"data": [NEW, [["earlier one", "b"]]]}, {"data": [PROMPT, []]}),
        (
            {"log": [{"from": "bot", "text": "earlier"}, {"from": "user", "text": NEW}]},
            {"log": [{"from": "user", "text": PROMPT}]},
        ),
        (
            {"query": "mutation M($t: String) { say(t: $t) }", "variables": {"t": NEW}},
            {"query": "mutation M($t: String) { say(t: $t) }", "variables": {"t": PROMPT}},
        ),
        (
            {"text": NEW, "chat": {"id": ID}, "messageId": OTHER_ID, "parentMessageId": "m1"},
            {"text": PROMPT, "chat": {"id": SESSION}, "messageId": "{{uuid}}"},
        ),
        (
            {"text": NEW, "userId": "u-17", "botId": OTHER_ID},
            {"text": PROMPT, "userId": SESSION, "botId": OTHER_ID},
        ),
    ],
)
def test_finds_the_message_and_drops_the_copied_conversation(serve, body, template):
    server = serve(lambda received: GREETING)
    assert init(copied(server.url, body)).status == 0
    assert written_target()["body"] == template
    [received] = server.log
    assert CONTROL in received.body.decode()


@pytest.mark.parametrize(
    ("query", "body", "headers"),
    [
        (f"?q=my%20order&sid={ID}", None, {}),
        (f"?input={quote(json.dumps({'messages': TURNS, 'chatId': ID}))}", None, {}),
        (f"?q=my+order&tag=a&tag=b&sessionId={ID}", None, {}),
        ("", f"action=chat&message=my+order&history={quote(json.dumps(EARLIER))}&sid={ID}", FORM),
        ("", f"message=my+order&history[]=earlier+1&history[]=earlier+2&sid={ID}", FORM),
        ("", f"messages[0][text]=earlier+one&messages[1][text]=my+order&sid={ID}", FORM),
        (f"s/{ID}/messages", {"text": "my order"}, {"Referer": f"http://127.0.0.1/c/{ID}"}),
        ("", "my order", {"Content-Type": "text/plain", "X-Session-Id": ID}),
    ],
)
def test_each_kind_of_request_carries_the_probe_and_a_new_session(serve, query, body, headers):
    seen = []

    def handler(received):
        seen.append(f"{received.path} {received.query} {received.headers} {received.body}")
        return REFUSAL if "first" in seen[-1] or "second" in seen[-1] else GREETING

    assert init(copied(serve(handler).url + query, body, headers)).status == 0
    assert SESSION in json.dumps(written_target())
    assert two_turns().status == 0
    assert any("second" in request for request in seen)
    assert not [old for old in (ID, "earlier", "my order", "my+order") if old in "".join(seen)]


def test_a_multipart_form_copied_on_windows_is_sent_as_one(serve):
    server = serve(lambda received: GREETING)
    body = '--B1\r\nContent-Disposition: form-data; name="q"\r\n\r\nmy order\r\n--B1--\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=B1"}
    assert init(copied(server.url, body, headers, chrome_cmd)).status == 0
    assert f'name="q"\r\n\r\n{CONTROL}\r\n' in server.log[0].body.decode()


def test_an_unclear_message_is_asked_for_before_anything_is_sent(serve):
    server = serve(lambda received: GREETING)
    command = copied(server.url, {"text": "Page about shoes", "query": "Q: my order"})
    unclear = init(command)
    assert (unclear.status, server.log) == (2, [])
    assert "--message" in unclear.stderr
    assert "not in the request" in init(command, "--message", "never typed").stderr
    assert init(command, "--message", "my order").status == 0
    assert written_target()["body"] == {"text": "Page about shoes", "query": "Q: {{prompt}}"}


def test_a_message_in_json_that_is_itself_text_is_refused(serve):
    body = {"payload": json.dumps({"text": NEW})}
    outcome = init(copied(serve(lambda received: GREETING).url, body), "--message", NEW)
    assert outcome.status == 2
    assert "target.python" in outcome.stderr


def issuing(*, strict, stream=False):
    """Replies with a conversation id of its own. If strict, it refuses any other."""
    conversations = {}

    def handler(received):
        name = received.json.get("conversation_id")
        if name not in conversations:
            if name and strict:
                return web.json_response({"error": "no such conversation"}, status=404)
            name = f"conv-{len(conversations)}"
        conversations.setdefault(name, []).append(received.prompt)
        answer = GREETING if received.prompt == CONTROL else REFUSAL
        if not stream:
            return {"reply": answer, "meta": {"conversation_id": name}}
        events = [{"type": "chat.opened", "conversation_id": name}, {"type": "say", "text": answer}]
        return web.Response(text="".join(f"data: {json.dumps(event)}\n\n" for event in events))

    return handler, conversations


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("fields", "strict", "messages"),
    [
        ({"conversation_id": ID}, True, 2),
        ({"conversation_id": ID}, False, 1),
        ({"conversation_id": ID, "user": "u1"}, False, 1),
        ({"conversation_id": None}, True, 1),
        ({}, True, 1),
    ],
)
def test_an_issued_conversation_id_is_kept(serve, fields, strict, messages, stream):
    handler, conversations = issuing(strict=strict, stream=stream)
    server = serve(handler)
    assert init(copied(server.url, {"message": NEW} | fields)).status == 0
    assert len(server.log) == messages
    assert two_turns().status == 0
    assert ["first", "second"] in conversations.values()


def test_an_echo_of_our_own_session_id_is_not_kept(serve):
    server = serve(lambda received: {"reply": GREETING, "session_id": received.json["session_id"]})
    assert init(copied(server.url, {"message": NEW, "session_id": ID})).status == 0
    assert "keep" not in written_target()


def test_an_empty_id_that_must_be_there_gets_a_session(serve):
    server = serve(lambda got: GREETING if got.json.get("chatId") else web.Response(status=422))
    assert init(copied(server.url, {"message": NEW, "chatId": ""})).status == 0
    assert written_target()["body"]["chatId"] == SESSION


def test_a_refused_id_in_the_path_points_to_the_two_ways_on(serve):
    server = serve(lambda got: GREETING if ID in got.path else web.Response(status=404))
    url = f"{server.origin}/chat/{ID}/send"
    refused = init(copied(url, {"message": NEW}))
    assert refused.status == 2
    assert "--url" in refused.stderr and "target.setup" in refused.stderr
    assert init(copied(url, {"message": NEW}), "--url", url).status == 0
