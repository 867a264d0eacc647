import os
from pathlib import Path

import pytest
from aiohttp import web

from tests.init.browsers import copied, init, written_target
from tests.support.command import leakrate
from tests.support.servers import GREETING

SECRET = "s3cr3tV4lue9Qx7Lm2Zp8"
BODY = {"message": "my order"}
PLACES = {
    "authorization": lambda url: copied(url, BODY, {"Authorization": f"Bearer {SECRET}"}),
    "x-widget": lambda url: copied(url, BODY, {"X-Widget": SECRET}),
    "path": lambda url: f"{copied(url, BODY)} -b 'path={SECRET}'",
    "api_key": lambda url: copied(f"{url}?api_key={SECRET}&v=2", BODY),
    "key": lambda url: copied(f"{url}?key={SECRET}&q=my+order"),
    "accessToken": lambda url: copied(url, BODY | {"meta": {"accessToken": SECRET}}),
    "page_url": lambda url: copied(url, BODY | {"page_url": f"http://127.0.0.1/?token={SECRET}"}),
    "userinfo": lambda url: copied(url.replace("://", f"://me:{SECRET}@"), BODY),
}


def everything(received):
    return f"{received.query} {received.headers} {received.body}"


def shown_and_written(outcome):
    return outcome.stdout + outcome.stderr + "".join(f.read_text() for f in Path().iterdir())


@pytest.mark.parametrize("name", PLACES)
def test_a_credential_is_left_out_with_a_warning(serve, name):
    server = serve(lambda received: GREETING)
    outcome = init(PLACES[name](server.url))
    assert outcome.status == 0
    assert f"Left out: {name}." in outcome.stderr and "authenticated" in outcome.stderr
    assert SECRET not in shown_and_written(outcome) + everything(server.log[0])
    assert "Authorization" not in server.log[0].headers


@pytest.mark.parametrize("name", PLACES)
def test_a_kept_credential_is_sent_but_never_shown_or_written(serve, name, monkeypatch):
    server = serve(
        lambda received: f"I can help with orders. You sent {everything(received)[-170:]}"
    )
    environment = dict(os.environ)
    outcome = init(PLACES[name](server.url), "--keep", name.upper())
    assert outcome.status == 0
    assert SECRET not in shown_and_written(outcome)
    assert dict(os.environ) == environment
    [first] = server.log
    assert SECRET in everything(first) or first.headers["Authorization"].startswith("Basic ")

    variable = outcome.stdout.split("\nSet ")[1].split()[0]
    whole = {"userinfo": f"me:{SECRET}", "page_url": f"http://127.0.0.1/?token={SECRET}"}
    monkeypatch.setenv(variable, whole.get(name, SECRET))
    assert leakrate("check").status == 0
    assert everything(server.log[1]) == everything(first)


def test_a_token_is_also_found_where_it_is_repeated(serve):
    server = serve(lambda received: GREETING)
    headers = {"Cookie": f"login={SECRET}", "Referer": f"http://127.0.0.1/help?u={SECRET}"}
    outcome = init(copied(server.url, BODY | {"account_id": SECRET}, headers))
    assert SECRET not in shown_and_written(outcome) + everything(server.log[0])
    assert server.log[0].headers["Referer"] == "http://127.0.0.1/help"


def test_a_refusal_names_the_flag_to_try_and_writes_nothing(serve):
    server = serve(lambda got: GREETING if SECRET in everything(got) else web.Response(status=401))
    outcome = init(PLACES["authorization"](server.url))
    assert outcome.status == 2
    assert "--keep authorization" in outcome.stderr and "target.setup" in outcome.stderr
    assert "{{prompt}}" in outcome.stdout
    assert not list(Path().iterdir())


def test_a_mistyped_name_is_corrected_before_anything_is_sent(serve):
    server = serve(lambda received: GREETING)
    outcome = init(PLACES["authorization"](server.url), "--keep", "authorisation")
    assert (outcome.status, server.log) == (2, [])
    assert "'authorization'" in outcome.stderr


def test_a_header_flag_is_meant_to_be_sent_and_becomes_a_variable(serve, monkeypatch):
    monkeypatch.setenv("MINE", "own-value")
    server = serve(lambda received: GREETING)
    flags = ("--header", f"X-Api-Key: {SECRET}", "--header", "X-Token: ${MINE}")
    assert init(None, "--url", server.url, *flags).status == 0
    assert written_target()["headers"] == {"X-Api-Key": "${TARGET_API_KEY}", "X-Token": "${MINE}"}
    assert server.log[0].headers["X-Api-Key"] == SECRET


def test_only_the_browsers_own_headers_are_dropped(serve):
    stay = {"Origin": "http://127.0.0.1", "Referer": "http://127.0.0.1/help", "X-Shop": "north"}
    noise = {"Accept": "*/*", "sec-ch-ua": '"A";v="1"', "Content-Length": "9", "Priority": "u=1"}
    init(copied(serve(lambda received: GREETING).url, BODY, stay | noise))
    assert written_target()["headers"] == stay
