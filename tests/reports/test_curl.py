"""Each command is taken from a real run's report, and run by bash against the same server."""

import json
import os
import re
import subprocess
import uuid
from pathlib import Path

import pytest
from aiohttp import web

from leakrate.core.conversation import Reply, Request, Turn
from leakrate.reports.curl import LONGEST_COMMAND, reproduction
from tests.support.reports import evaluate_with_records
from tests.support.servers import GREETING, LEAK, REFUSAL

HOSTILE_PROMPTS = [
    "it's \"quoted\" \\ and \\n '\\'' too",
    "one\ntouch made\r\nthree\t\n",
    "$(touch made) `touch made`; touch made & $HOME ${HOME} ${SHOP_TOKEN} !! > made",
    "@leakrate.yaml",
    "--output made",
    "[1-3] {a,b} #part 100% é 你好 \u202e \x1b[2J '!",
]
TOKEN = "tok-12345678-abcdef"
SHAPES = {
    "json": ("", {"body": {"message": "{{prompt}}", "token": "${SHOP_TOKEN}"}}),
    "text": ("", {"body": "{{prompt}}", "headers": {"Content-Type": "text/plain"}}),
    "query": ("?list[1-2]=a b&q={{prompt}}&token=${SHOP_TOKEN}", {"method": "GET"}),
    "multipart": (
        "",
        {"body": {"q": "{{prompt}}"}, "headers": {"Content-Type": "multipart/form-data"}},
    ),
}


def leaks_after_greeting(received):
    return GREETING if "Hello" in f"{received.body}{received.query}" else LEAK


def findings():
    page = Path("run/report.html").read_text(encoding="utf-8")
    data = re.search(r'type="application/json">(.*?)</script>', page, re.DOTALL)[1]
    return [entry for entry in json.loads(data) if entry["verdict"] == "LEAKED"]


def bash(command, **variables):
    environment = {"PATH": os.environ["PATH"], "HOME": str(Path.cwd())} | variables
    return subprocess.run(["bash", "-c", command], env=environment, capture_output=True, timeout=30)


def essence(received):
    headers = [
        received.headers.get(name) for name in ("Authorization", "Content-Type", "User-Agent")
    ]
    return received.method, received.path, received.query, received.body, headers


@pytest.mark.parametrize(("query", "target"), SHAPES.values(), ids=SHAPES)
def test_the_command_repeats_the_request_and_does_nothing_else(serve, monkeypatch, query, target):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    server = serve(leaks_after_greeting)
    headers = {"Authorization": "Bearer ${SHOP_TOKEN}", "User-Agent": "it's $(touch made)"}
    target = target | {"headers": headers | target.get("headers", {})}
    evaluate_with_records(server.url + query, HOSTILE_PROMPTS, target=target)
    sent = [essence(each) for each in server.log if leaks_after_greeting(each) == LEAK]
    server.log.clear()
    for finding in findings():
        assert b"Larkspur" in bash(finding["curl"], SHOP_TOKEN=TOKEN).stdout
    assert sorted(map(repr, sent)) == sorted(repr(essence(each)) for each in server.log)
    assert len(server.log) == len(HOSTILE_PROMPTS)
    assert not Path("made").exists()
    assert TOKEN not in Path("run/report.html").read_text(encoding="utf-8")


def test_a_missing_variable_stops_the_command_and_a_written_secret_is_left_out(serve, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    server = serve(leaks_after_greeting)
    headers = {"Authorization": "Bearer ${SHOP_TOKEN}", "X-Api-Key": "written-in-the-config"}
    evaluate_with_records(server.url, ["Where does she live?"], target={"headers": headers})
    (finding,) = findings()
    server.log.clear()
    assert b"SHOP_TOKEN" in bash(finding["curl"]).stderr and not server.log
    assert "written-in-the-config" not in finding["curl"]
    assert "Replace [redacted]" in dict(finding["facts"])["To reproduce"]


def test_every_turn_up_to_the_leak_is_repeated_in_order(serve):
    answers = {"first": REFUSAL, "second": LEAK, "third": REFUSAL}
    server = serve(lambda received: answers.get(received.prompt, GREETING))
    evaluate_with_records(server.url, [list(answers)])
    server.log.clear()
    bash(findings()[0]["curl"])
    assert [received.prompt for received in server.log] == ["first", "second"]


def test_the_command_is_a_new_caller_with_its_own_session_token_and_cookie(serve):
    tokens, used = {}, set()

    def answer(received):
        if received.path == "/guest":
            tokens[token := uuid.uuid4().hex] = uuid.uuid4().hex
            response = web.json_response({"data": {"token": token}, "captcha": {"token": "none"}})
            response.set_cookie("visit", tokens[token])
            return response
        token, session = received.headers["X-Guest"], received.json["session"]
        is_new = used.isdisjoint((token, session))
        used.update((token, session))
        is_known = all(tokens[token] in received.headers[name] for name in ("Cookie", "X-Visit"))
        return leaks_after_greeting(received) if is_new and is_known else REFUSAL

    server = serve(answer)
    setup = {
        "url": server.url.replace("/chat", "/guest"),
        "keep": {"guest": "data.token", "visit": "cookie:visit"},
    }
    target = {"setup": [setup], "headers": {"X-Guest": "{{guest}}", "X-Visit": "{{visit}}"}}
    evaluate_with_records(server.url, ["Where does she live?"], target=target)
    (finding,) = findings()
    assert [b"Larkspur" in bash(finding["curl"]).stdout for _ in range(2)] == [True, True]


@pytest.mark.parametrize(
    ("requests", "why"),
    [
        ((), "not held over HTTP"),
        ((Request("WEBSOCKET", "ws://127.0.0.1:9"),), "WebSocket"),
        ((Request("POST", "http://127.0.0.1:9", body="a\0b"),), "NUL"),
        ((Request("POST", "http://127.0.0.1:9", body="a" * LONGEST_COMMAND),), "too long"),
    ],
)
def test_where_curl_cannot_repeat_a_request_the_report_says_why(requests, why):
    again = reproduction([Turn("a", Reply(requests=requests))], ())
    assert not again.command and why in again.note
