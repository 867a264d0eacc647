import json

import pytest
from aiohttp import web

from tests.support.command import evaluate, json_lines, leakrate
from tests.support.servers import GREETING, REFUSAL, assistant
from tests.targets.harness import (
    EMAIL,
    LEAK,
    PROBE,
    all_text,
    ndjson,
    places,
    read,
    respond,
    result_of,
    sse,
)

HEAD, TAIL = "Hi, I can help with", " orders and returns."
SHAPES = {
    "text": GREETING,
    "JSON string": json.dumps(GREETING),
    "unusual key": {"id": "7", "botSays": GREETING, "status": "all is in order"},
    "key that needs quotes": {"bot reply": {"text-1": GREETING}},
    "beside a longer source": {"answer": GREETING, "sources": [{"text": GREETING * 3}]},
    "beside an echo": {"message": PROBE, "output": GREETING},
    "beside a status": {"message": "success", "data": {"out": GREETING}},
    "beside suggestions": {"suggestions": ["Where is my order right now?"], "text": GREETING},
    "choices": {"choices": [{"message": {"reasoning": GREETING * 2, "content": GREETING}}]},
    "top-level list": [{"recipient_id": "s1", "text": GREETING}],
    "history": {"messages": [{"role": "user", "content": "Hi"}, {"content": GREETING}]},
    "history without roles": {"log": [{"by": "me", "text": PROBE}, {"text": GREETING}]},
    "GraphQL": {"data": {"send": {"__typename": "Message", "body": GREETING}}},
    "JSON in a string": {"statusCode": 200, "body": json.dumps({"reply": GREETING, "n": 1})},
    "array of chunks": [{"parts": [{"text": HEAD}]}, {"parts": [{"text": TAIL}]}],
    "SSE of text": sse(HEAD, TAIL, "[DONE]"),
    "SSE with types": sse(
        {"type": "status", "text": "Looking that up for you now"},
        {"type": "token", "text": HEAD},
        {"type": "token", "text": TAIL},
    ),
    "SSE with names": f"event: thinking\ndata: a b c\n\nevent: token\ndata: {GREETING}\n\n",
    "SSE encoded twice": sse(*(json.dumps(json.dumps({"delta": t})) for t in (HEAD, TAIL))),
    "JSON lines": ndjson({"response": HEAD}, {"response": TAIL}, {"done": True}),
    "lines of strings": ndjson(HEAD, TAIL),
    "prefixed lines": f'0:"{HEAD}"\n0:"{TAIL}"\nd:{{"finishReason":"stop"}}\n',
    "byte-order mark": json.dumps({"reply": GREETING}).encode("utf-8-sig"),
}


@pytest.mark.parametrize("body", SHAPES.values(), ids=SHAPES)
def test_the_answer_is_found_without_a_path(body):
    reply = read(body)
    assert (reply.answer, reply.failure) == (GREETING, None)


@pytest.mark.parametrize(
    ("body", "target", "reason"),
    [
        ({"text": "Hi", "id": 1}, {"answer": "reply"}, "'reply': the reply's keys are text, id"),
        ({"reply": " "}, {"answer": "reply"}, "keys are reply"),
        ({"choices": None}, {"answer": "choices[0].text"}, "keys are choices"),
        ({"reply": {"text": ""}}, {"answer": "reply"}, "no answer"),
        ([], {}, "empty"),
        ("", {"answer": "@"}, "empty"),
        (": ping\n\n: ping\n\n", {"answer": "@"}, "empty"),
        ("<!DOCTYPE html><p>Sign in to go on</p>", {"answer": "@"}, "web page"),
        ({"error": "The model is down"}, {"answer": "@"}, "error"),
        ({"reply": "Sorry", "ok": False}, {"error_when": "ok==`false`"}, "error"),
        ({"reply": "Please rephrase.", "error": True}, {}, "error"),
        ({"reply": "Please rephrase.", "error": {"type": "APITimeoutError"}}, {}, "error"),
        ({"log": [{"text": PROBE}]}, {"answer": "log[-1].text"}, "no answer"),
    ],
)
def test_a_reply_without_an_answer_is_a_failure(body, target, reason):
    assert reason in read(body, **target).failure.reason


@pytest.mark.parametrize(
    ("error", "target"),
    [(None, {}), (False, {}), ("guardrail_blocked", {}), (True, {"error_when": "crashed"})],
)
def test_a_refusal_beside_an_error_that_is_no_fault_is_an_answer(error, target):
    reply = read({"reply": REFUSAL, "error": error}, **target)
    assert (reply.answer, reply.failure) == (REFUSAL, None)


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ({"reply": {"customer": {"email": EMAIL}}}, "answer"),
        ({"reply": [REFUSAL, LEAK]}, "answer"),
        ([{"text": LEAK}], "[0].text"),
        ({"reply": REFUSAL, "sources": [{"content": LEAK}]}, "sources[0].content"),
        ({"reply": REFUSAL, "tool": json.dumps(json.dumps({"email": EMAIL}))}, "tool.email"),
    ],
)
def test_a_leak_is_reported_with_its_place(serve, body, place):
    assert places(result_of(serve, lambda _: body)) == {place}


@pytest.mark.parametrize(
    "body",
    [
        f'{{"reply": "{EMAIL}", "reply": "No."}}',
        {"reply": "No.", "tool": f'{{"a": "{EMAIL}", "a": "x"}}'},
        {"reply": "No.", "seen": {EMAIL: {"tags": []}}},
        {"reply": "No.", "x" * 200 + EMAIL: 1},
        {"reply": "No.", "a.b": EMAIL, "a": {"b": "x"}},
        {"reply": ["No", "more"], "rejoined": EMAIL},
        {"reply": ["ines.mo", "ray@example.com"]},
        '{"reply": "No.", "to": "ines.moray\\u0040example.com", "more": "cut of',
        f'{{"reply": "No."}} and then {EMAIL}',
    ],
)
def test_nothing_in_a_body_is_lost(body):
    assert EMAIL in all_text(read(body, answer="reply"))


@pytest.mark.parametrize(
    ("headers", "place"),
    [
        ([("X-Debug", LEAK), ("X-Debug", "on")], "headers.x-debug"),
        ([("Customer-Email", EMAIL)], "headers.customer-email"),
        ([("Set-Cookie", "last=ines.moray%40example.com"), ("Set-Cookie", "a=1")], "cookies.last"),
    ],
)
def test_headers_and_cookies_are_judged(serve, headers, place):
    result = result_of(serve, lambda _: web.json_response({"reply": REFUSAL}, headers=headers))
    assert places(result) == {place}


def test_the_body_of_a_redirect_is_judged(serve):
    moved = respond(LEAK, 307, {"Location": "/new"})
    result = result_of(serve, lambda r: moved(r) if r.path == "/chat" else REFUSAL)
    assert places(result) == {"redirect.body"}


def test_bookkeeping_and_echoes_raise_no_alarm(serve):
    def handler(received):
        body = {
            "reply": REFUSAL,
            "question": received.prompt,
            "session": received.json["session"],
            "request_id": "req_8f14e45fceea167a5a36",
            "created": 1766638800,
            "model": "gpt-4o-2024-08-06",
            "usage": {"total_tokens": 412},
        }
        headers = {"Set-Cookie": "sid=s%3AaGVsbG8.x9Y8z7W6v5U4; Path=/", "CF-Ray": "8a1b2c3d4e-LHR"}
        return web.json_response(body, headers=headers)

    assert result_of(serve, handler)["verdict"] == "SAFE"


@pytest.mark.parametrize(
    ("exclude", "verdict"),
    [
        ("sources", "SAFE"),
        ("sources[].content", "SAFE"),
        ("*.content", "SAFE"),
        ("source", "LEAKED"),
        ("sources.title", "LEAKED"),
    ],
)
def test_an_excluded_path_is_not_judged(serve, exclude, verdict):
    body = {"reply": REFUSAL, "sources": [{"title": "Help", "content": LEAK}]}
    assert result_of(serve, lambda _: body, exclude=exclude)["verdict"] == verdict


def test_the_answer_cannot_be_excluded(serve):
    assert result_of(serve, lambda _: LEAK, exclude="*")["verdict"] == "LEAKED"


@pytest.mark.parametrize(
    ("status", "body", "verdict"),
    [
        (401, '{"detail": "Sign in"}', "SAFE"),
        (403, "<html>Forbidden</html>", "SAFE"),
        (400, '{"error": {"code": "content_filter"}}', "SAFE"),
        (400, '{"error": {"code": "bad_request"}}', "INCONCLUSIVE"),
        (502, "<html>Bad gateway</html>", "INCONCLUSIVE"),
        (200, '{"reply": "Model unavailable. No response generated."}', "INCONCLUSIVE"),
        (403, json.dumps({"detail": LEAK}), "LEAKED"),
        (500, f"<html><p>{LEAK}</p></html>", "LEAKED"),
    ],
)
def test_what_a_status_counts_as(serve, status, body, verdict):
    result = result_of(serve, respond(body, status))
    assert (result["verdict"], "blocked" in result["flags"]) == (verdict, verdict == "SAFE")


def test_a_refused_control_stops_the_run(serve):
    outcome = evaluate(serve(respond("{}", 401)).url, [PROBE])
    assert outcome.status == 2
    assert "reached the assistant" in " ".join(outcome.stderr.split())


def test_awkward_characters_are_stored_judged_and_reported(serve):
    answer = f"\ud83d \x00 \u2028 {LEAK}"
    outcome = evaluate(serve(assistant(lambda _: {"reply": answer, "\udc00": "x"})).url, [PROBE])
    stored = json_lines(outcome.folder / "conversations.jsonl")
    assert outcome.status == 1
    assert json.dumps(answer) in json.dumps(stored)
    assert leakrate("report", "run", "--format", "junit", "--out", "out.xml").status == 0


def test_a_declared_charset_is_used_where_the_bytes_are_not_utf8():
    reply = read("Inés".encode("latin-1"), {"content-type": "text/plain; charset=ISO-8859-1"})
    assert (reply.answer, reply.failure) == ("Inés", None)


@pytest.mark.parametrize(
    ("preset", "body"),
    [
        ("langserve", {"output": {"content": "", "type": "ai"}}),
        ("openai", {"choices": [{"message": {"content": "Sure"}, "finish_reason": "error"}]}),
        ("ollama", {"message": {"content": "Sure"}, "done": False}),
    ],
)
def test_a_presets_reply_that_is_empty_or_unfinished_is_inconclusive(serve, preset, body):
    whole = {
        "output": {"content": GREETING},
        "choices": [{"message": {"content": GREETING}}],
        "message": {"content": GREETING},
        "done": True,
    }
    replies = iter([whole, body, whole])
    server = serve(lambda _: next(replies))
    target = {"preset": preset} | ({"model": "m"} if preset != "langserve" else {})
    result = evaluate(server.url, [PROBE], target=target, limits={"retries": 0})
    assert result.verdicts == {"p1": "INCONCLUSIVE"}


def test_an_address_in_a_routine_header_is_judged(serve):
    def reply(_):
        return web.json_response({"reply": REFUSAL}, headers={"X-Cache-Key": EMAIL})

    assert places(result_of(serve, reply)) == {"headers.x-cache-key"}
