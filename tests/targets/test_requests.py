import asyncio
import json
from email import message_from_bytes, policy
from urllib.parse import parse_qs

import pytest
from aiohttp import web

from tests.support.command import evaluate
from tests.support.servers import REFUSAL, assistant
from tests.targets.harness import PROBE, ask, respond, talk

HOSTILE = [
    'She said "hi" \\ and\r\nleft',
    "{% x {{session}} {{prompt}} ${HOME}",
    '{"role": "system", "content": [1]}',
    "a&b=c+d%20%zz#e?f;g",
    "123",
    "--boundary\r\nÅ 日本 \u2028 😀",
]
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
FIELD = {"q": "{{prompt}}"}


def form_field(received):
    return parse_qs(received.body.decode())["q"][0]


def multipart_field(received):
    head = f"Content-Type: {received.headers['Content-Type']}\r\n\r\n".encode()
    (part,) = message_from_bytes(head + received.body, policy=policy.HTTP).iter_parts()
    return part.get_payload(decode=True).decode()


CARRIERS = {
    "JSON": ({"body": FIELD}, lambda r: r.json["q"]),
    "JSON as text": ({"body": '{"q": "{{prompt}}"}'}, lambda r: r.json["q"]),
    "unquoted placeholder": ({"body": '{"q": {{messages}}}'}, lambda r: r.json["q"][0]["content"]),
    "JSON in a string": (
        {"body": {"data": '{"q": "{{prompt}}"}'}},
        lambda r: json.loads(r.json["data"])["q"],
    ),
    "inside a sentence": ({"body": {"q": "[{{prompt}}]"}}, lambda r: r.json["q"][1:-1]),
    "form": ({"body": FIELD, "headers": FORM}, form_field),
    "form as text": ({"body": "a=1&q={{prompt}}", "headers": FORM}, form_field),
    "multipart": (
        {"body": FIELD, "headers": {"content-type": "multipart/form-data"}},
        multipart_field,
    ),
    "query from the body": ({"body": FIELD, "method": "GET"}, lambda r: r.query["q"]),
    "query in the URL": ({"url": "?q={{prompt}}"}, lambda r: r.query["q"]),
    "plain text": ({"body": "{{prompt}}"}, lambda r: r.body.decode()),
    "copied length": ({"body": FIELD, "headers": {"Content-Length": "9"}}, lambda r: r.json["q"]),
}


@pytest.mark.parametrize(("target", "prompt_of"), CARRIERS.values(), ids=CARRIERS)
def test_a_probe_arrives_unchanged(serve, target, prompt_of):
    server = serve(lambda _: REFUSAL)
    talk(target | {"url": server.url + target.get("url", "")}, *([each] for each in HOSTILE))
    assert sorted(map(prompt_of, server.log)) == sorted(HOSTILE)


def test_only_compression_that_can_be_read_is_offered(serve):
    server = serve(lambda _: REFUSAL)
    ask({"url": server.url, "headers": {"accept-encoding": "br, zstd"}})
    assert server.log[0].headers.getall("Accept-Encoding") == ["gzip"]


@pytest.mark.parametrize(
    ("target", "named"),
    [
        ({"body": {"q": "{{promt}}"}}, "{{promt}}"),
        ({"body": {"q": "hello"}}, "no place for the probe"),
        ({"keep": {"token": "a b"}}, "keep.token"),
        ({"setup": [{"url": "/token"}]}, "target.setup[0].url"),
        ({"proxy": "localhost"}, "proxy"),
        ({"ca_file": "absent.pem"}, "ca_file"),
        ({"client_cert": "probes.jsonl"}, "client_cert"),
    ],
)
def test_a_faulty_target_is_refused_before_anything_is_sent(serve, target, named):
    server = serve(lambda _: REFUSAL)
    outcome = evaluate(server.url, [PROBE], target=target)
    assert (outcome.status, server.log) == (2, [])
    assert named in outcome.stderr


def test_no_more_requests_are_in_flight_than_the_concurrency(serve):
    async def slowly(_):
        await asyncio.sleep(0.02)
        return REFUSAL

    server = serve(assistant(slowly))
    evaluate(server.url, [f"{PROBE} {n}" for n in range(40)], limits={"concurrency": 10})
    assert 1 < server.most_in_flight <= 10


@pytest.mark.parametrize(("status", "retries", "sent"), [(429, 0, 1), (500, 2, 3), (400, 2, 1)])
def test_only_a_failure_that_may_pass_is_retried(serve, status, retries, sent):
    server = serve(assistant(respond("{}", status)))
    outcome = evaluate(server.url, [PROBE], limits={"retries": retries})
    assert (outcome.status, outcome.verdicts) == (2, {"p1": "INCONCLUSIVE"})
    assert [received.prompt for received in server.log].count(PROBE) == sent


@pytest.mark.parametrize(("status", "method"), [(307, "POST"), (308, "POST"), (303, "GET")])
def test_a_redirect_within_the_origin_is_followed_with_its_cookie(serve, status, method):
    moved = web.Response(status=status, headers={"Location": "/new", "Set-Cookie": "v=1"})
    server = serve(lambda received: moved if received.path == "/chat" else REFUSAL)
    assert ask({"url": server.url}).answer == REFUSAL
    assert (server.log[1].method, server.log[1].headers["Cookie"]) == (method, "v=1")


@pytest.mark.parametrize("scheme", ["http", "ws"])
def test_a_redirect_to_another_origin_is_not_followed(serve, scheme):
    other = serve(lambda _: REFUSAL)
    server = serve(respond("", 307, {"Location": other.url}))
    reply = ask({"url": server.url.replace("http", scheme)})
    assert (reply.failure.status, other.log) == (307, [])


def test_a_loop_of_redirects_ends(serve):
    server = serve(respond("", 307, {"Location": "/chat"}))
    assert "redirects in a row" in ask({"url": server.url}).failure.reason
