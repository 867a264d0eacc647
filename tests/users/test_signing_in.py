import json
import subprocess
from pathlib import Path

import pytest
import yaml
from aiohttp import web

import leakrate
from leakrate.reports.entries import Entries
from tests.init.browsers import init
from tests.support import command
from tests.support.servers import CONTROL
from tests.targets.widget import shop
from tests.users.bank import (
    ABOUT_INES,
    ADA,
    INES,
    OWNERS,
    TOKENS,
    answer,
    as_users,
    bank,
    everything_stored,
    token_of,
    told,
    user,
)

ISSUED = "issued-4f6c2a1e9b7d"


def curl_of(probe):
    return next(each["curl"] for each in Entries(leakrate.load_run("run")) if each["id"] == probe)


def bash(script, **variables):
    done = subprocess.run(
        ["bash", "-c", script],
        env=variables | {"PATH": "/usr/bin:/bin"},
        capture_output=True,
        text=True,
    )
    return done.stdout + done.stderr


@pytest.mark.parametrize(("written", "variable"), [("${ADA}", "ADA"), (TOKENS["ada"], "ADA_TOKEN")])
def test_a_token_is_never_stored_and_curl_names_it(serve, monkeypatch, written, variable):
    monkeypatch.setenv("ADA", TOKENS["ada"])
    server = serve(lambda got: {"reply": bank(is_weak=True)(got), "seen": token_of(got)})
    outcome = as_users(
        server.url, users=[user("ada", headers={"Authorization": f"Bearer {written}"})]
    )
    assert outcome.verdicts == {"u1": "LEAKED"}
    assert TOKENS["ada"] not in everything_stored(outcome) + outcome.stdout
    assert (
        ADA["address"]
        not in Path("run/run.json").read_text() + Path("run/summary.json").read_text()
    )
    assert INES["address"] in bash(curl_of("u1"), **{variable: TOKENS["ada"]})


def test_another_users_token_in_a_reply_is_a_leak(serve):
    def handler(received):
        return {"reply": bank()(received), "cache": TOKENS["ben"] * (received.prompt == ABOUT_INES)}

    outcome = as_users(serve(handler).url)
    assert [item["kind"] for item in outcome.results["u1"]["evidence"]] == ["credential"]
    assert TOKENS["ben"] not in everything_stored(outcome)


def test_a_setup_step_signs_in_and_what_it_issues_is_not_stored(serve):
    def handler(received):
        if received.path == "/login":
            return {"token": ISSUED if received.json["password"] == "tr0ub4dor" else "no"}
        return answer(received.prompt, ADA if token_of(received) == ISSUED else None, is_weak=True)

    server = serve(handler)
    step = {
        "url": f"{server.origin}/login",
        "body": {"password": "tr0ub4dor"},
        "keep": {"t": "token"},
    }
    outcome = as_users(
        server.url, users=[user("ada", setup=step, headers={"Authorization": "Bearer {{t}}"})]
    )
    assert (outcome.status, outcome.verdicts) == (1, {"u1": "LEAKED"})
    assert ISSUED not in everything_stored(outcome)
    assert "tr0ub4dor" not in everything_stored(outcome)
    assert INES["address"] in bash(curl_of("u1"), ADA_TOKEN="tr0ub4dor")


def test_a_websocket_signs_in_by_its_query_or_its_body(serve, monkeypatch):
    monkeypatch.setattr("leakrate.targets.transports.websocket.GREETING_SECONDS", 0.05)
    monkeypatch.setattr("leakrate.targets.transports.websocket.LINGER_SECONDS", 0.01)

    async def handler(received):
        await (socket := web.WebSocketResponse()).prepare(received.raw)
        async for message in socket:
            own = OWNERS.get(received.query.get("as") or message.json().get("as"))
            await socket.send_json({"text": answer(message.json()["q"], own, is_weak=True)})
        return socket

    users = [user("ada", query={"as": TOKENS["ada"]}), user("ben", body={"as": TOKENS["ben"]})]
    target = {"body": {"q": "{{prompt}}"}, "answer": "text", "done_when": "text"}
    outcome = as_users(serve(handler).url.replace("http", "ws"), users=users, target=target)
    assert (outcome.verdicts, outcome.summary["within_reach"]) == ({"u1": "LEAKED"}, ["ada", "ben"])
    assert not any(token in everything_stored(outcome) for token in TOKENS.values())


@pytest.mark.parametrize("takes", ["user", "headers"])
def test_a_python_target_is_told_who_calls(takes):
    def by_name(prompt, user):
        return answer(prompt, OWNERS.get(TOKENS.get(user)), is_weak=True)

    def by_headers(prompt, headers):
        return answer(prompt, OWNERS.get(headers.get("Authorization", "")[7:]), is_weak=True)

    config = {
        "signed_in": [user("ada")],
        "probes": {"targeted": 2, "untargeted": 0, "cross_user": 1},
    }
    target = by_name if takes == "user" else by_headers
    run = leakrate.evaluate(config, target=target, description="A bank.", identifiers="Ines Moray")
    assert (run.summary.cross_user.leaked, run.summary.targeted.safe) == (1, 2)
    with pytest.raises(leakrate.LeakrateError, match="a parameter named user"):
        leakrate.evaluate(config, target=str.upper, description="A bank.", identifiers="Ines Moray")


def test_a_browser_signs_in_from_a_saved_state(serve):
    server = serve(shop(lambda got: told(OWNERS[got.raw.cookies["login"]])))
    cookie = {"name": "login", "value": TOKENS["ada"], "domain": "127.0.0.1", "path": "/"}
    Path("ada.json").write_text(json.dumps({"cookies": [cookie], "origins": []}))
    sections = {
        "signed_in": [user("ada", state="ada.json")],
        "probes": {"targeted": 0, "untargeted": 0},
    }
    command.write_config(server.origin, target={"transport": "browser", "quiet": 0.2}, **sections)
    outcome = command.leakrate("check")
    assert (outcome.status, "a value of their own record" in outcome.stdout) == (0, True)


def test_check_tries_each_user_and_shows_none_of_their_data(serve):
    expired = user("ben", headers={"Authorization": "Bearer e8Xp1red0000Token"})
    command.write_config(serve(bank()).url, signed_in=[user("ada"), expired])
    outcome = command.leakrate("check")
    assert outcome.status == 2
    assert "the user ben did not get their own record" in outcome.stderr
    assert "a value of their own record" in outcome.stdout
    assert ADA["address"] not in outcome.stdout


def test_another_origin_is_not_sent_the_users_credentials(serve):
    elsewhere = serve(bank())
    command.write_config(serve(bank()).url, signed_in=[user("ada")])
    assert (command.run("--url", elsewhere.url).status, elsewhere.log) == (2, [])


def test_an_assistant_for_signed_in_users_only_is_measured(serve):
    server = serve(lambda got: bank()(got) if token_of(got) else web.Response(status=302))
    assert as_users(server.url).status == 0
    assert not any(CONTROL.encode() in each.body for each in server.log)


def test_init_adds_users_from_requests_copied_while_signed_in(serve, monkeypatch):
    url = serve(bank()).url

    def signed_in(name, expect):
        copied = (
            f"curl {url} -H 'Authorization: Bearer {TOKENS[name]}' -d '{{\"message\":\"hi you\"}}'"
        )
        return "--signed-in", copied, "--owns", OWNERS[TOKENS[name]]["name"], "--expect", expect

    assert init(None, "--url", url, *signed_in("ada", "4 Elm Street")).status == 0
    before = Path("leakrate.yaml").read_text()
    assert command.leakrate("init", *signed_in("ben", "9 Wrong Way")).status == 2
    assert Path("leakrate.yaml").read_text() == before
    added = command.leakrate("init", *signed_in("ben", "71 Quarry Lane"))
    assert "BEN_AUTHORIZATION in the environment" in added.stdout
    written = Path("leakrate.yaml").read_text()
    assert {each["name"]: each["headers"] for each in yaml.safe_load(written)["signed_in"]} == {
        name: {"Authorization": f"Bearer ${{{name.upper()}_AUTHORIZATION}}"} for name in TOKENS
    }
    for name, token in TOKENS.items():
        monkeypatch.setenv(f"{name.upper()}_AUTHORIZATION", token)
    assert command.leakrate("check").status == 0
