import json
from pathlib import Path

import pytest
import yaml
from aiohttp import web

from leakrate.init.plan import plan
from tests.init.browsers import copied, init
from tests.support.command import leakrate, run
from tests.support.servers import GREETING, REFUSAL, assistant

THREAD = "7be0c1d2-55aa-4f0e-9c11-0d6a4b1e2f33"
TURNS = [{"id": "a1", "role": "user", "content": "my order"}]
APPLICATION = {"application": {"description": "A shop.", "identifiers": ["Ada Vale"]}}


@pytest.mark.parametrize(
    ("path", "body", "target"),
    [
        (
            "/agent",
            {"threadId": THREAD, "runId": "r", "messages": TURNS, "state": {"messages": TURNS}},
            {"preset": "ag-ui"},
        ),
        (
            f"/threads/{THREAD}/runs/stream",
            {"assistant_id": "shop", "input": {"messages": TURNS}, "stream_mode": ["values"]},
            {"preset": "langgraph", "model": "shop", "body": {"stream_mode": ["values"]}},
        ),
        (
            "/run",
            {"app_name": "shop", "user_id": "u", "session_id": THREAD, "new_message": {"a": "b"}},
            {"preset": "adk", "model": "shop"},
        ),
    ],
)
def test_a_copied_request_to_an_agent_becomes_its_preset(path, body, target):
    text = plan(copied(f"http://127.0.0.1{path}", body), APPLICATION, None, (), None).text()
    url = f"http://127.0.0.1{path}".replace(THREAD, "{{session}}")
    assert yaml.safe_load(text)["target"] == {"url": url, **target}


def test_several_agents_are_named(serve):
    server = serve(
        lambda got: ["hr", "shop"] if got.path == "/list-apps" else web.Response(status=404)
    )
    outcome = init(None, "--url", server.origin)
    assert outcome.status == 2
    assert "--model, to the agent's name, one of: hr, shop" in outcome.stderr


def test_a_page_given_as_the_endpoint_is_sent_to_the_browser(serve):
    def handler(received):
        return web.Response(
            text="<!doctype html>Hi", status=200 if received.method == "GET" else 405
        )

    assert "init --page URL" in init(None, "--url", serve(handler).origin).stderr


@pytest.mark.parametrize(
    ("greeting", "reply"),
    [(['0{"sid":"a"}'], ["2"]), ([], ["2"]), ([], ["TYPING"]), ([], ['{"message":"TYPING"}'])],
)
def test_a_sockets_signals_are_no_answer(serve, monkeypatch, greeting, reply):
    monkeypatch.setattr("leakrate.targets.transports.websocket.GREETING_SECONDS", 0.1)

    async def handler(received):
        await (socket := web.WebSocketResponse()).prepare(received.raw)
        for text in greeting:
            await socket.send_str(text)
        await socket.receive()
        for text in reply:
            await socket.send_str(text)
        await socket.close()
        return socket

    outcome = init(None, "--url", serve(handler).url.replace("http", "ws"))
    assert outcome.status == 2
    assert "init --page URL" in outcome.stderr


def test_a_copied_socket_io_request_is_sent_to_the_browser():
    command = (
        "curl 'http://127.0.0.1:9/socket.io/?EIO=4&transport=polling' -d '42[\"a\",\"hi you\"]'"
    )
    assert "init --page URL" in init(command).stderr


def test_burps_command_is_read(serve):
    url, body = serve(lambda received: GREETING).url, json.dumps({"message": "my order"})
    assert (
        init(f"curl --path-as-is -i -s -k -X $'POST' --data-binary $'{body}' $'{url}'").status == 0
    )


def test_an_application_without_customers_needs_no_identifier(serve):
    url = serve(assistant(lambda received: REFUSAL)).url
    outcome = leakrate("init", "--url", url, "--description", "It answers questions on the law.")
    assert (outcome.status, "targeted task is skipped" in outcome.stderr) == (0, True)
    assert run("--untargeted", 2).summary["targeted"]["skipped"]


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        ("prompts: [a]\nproviders: [http]\n", "a promptfoo config"),
        ("description: A shop\ntargets: [http]\nredteam: {}\n", "a promptfoo config"),
        ("plugins: {probe_spec: dan}\n", "a garak config"),
        ("target: {url: 'http://127.0.0.1:9', headers: {A: '{{env.KEY}}'}}", "as ${KEY}"),
        (
            "target: {url: 'http://127.0.0.1:9', headers: {A: '${NOT_SET}'}}",
            ".env file is not read",
        ),
    ],
)
def test_another_tools_habits_get_the_way_to_write_it_here(config, advice):
    about = "application: {description: A shop.}\n" * config.startswith("target:")
    Path("leakrate.yaml").write_text(about + config)
    Path(".env").write_text("NOT_SET=1\n")
    outcome = leakrate("check")
    assert (outcome.status, advice in outcome.stderr) == (2, True), outcome.stderr
