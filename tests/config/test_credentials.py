"""Credentials stay out of what is stored, and scrubbing them leaves all other text alone."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakrate.config.loading import load_settings
from leakrate.config.schema import RequestConfig
from leakrate.core.conversation import Reply
from leakrate.core.masking import WITHHELD_CREDENTIAL, mask, mask_path
from leakrate.targets.template import build_request
from tests.support.command import evaluate
from tests.support.servers import GREETING, LEAK, REFUSAL

KEY = "q7Zr2mX9vK4tB8nW1c"
URL = "http://localhost:8000/chat"
PLACES = [
    {"headers": {"Authorization": "Bearer %s"}},
    {"headers": {"X-Api-Key": "%s"}},
    {"headers": {"Cookie": "theme=dark; sid=%s; caller={{session}}"}},
    {"headers": {"Referer": URL + "?token=%s"}},
    {"url": URL + "?v=1&api-key=%s&q={{prompt}}"},
    {"url": "http://ops:%s@localhost:8000/chat"},
    {"url": "http://%s@localhost:8000/chat"},
    {"body": {"message": "{{prompt}}", "subscriptionKey": "%s"}},
    {"body": {"credentials": {"user": "ops", "pw": "%s"}}},
    {"body": {"login": {"user": "ops", "pwd": "%s"}, "api_keys": ["%s"]}},
    {"body": '{\n            "password" : "%s", "q": "{{prompt}}"}'},
    {"body": "q={{prompt}}&client_secret=%s"},
]


def filled(place, written):
    return json.loads(json.dumps(place).replace("%s", written))


def assert_hidden(settings, request_config, secret):
    request = build_request(request_config, {"prompt": "Hi", "session": "s1"})
    reply = Reply(f"Bad token: {secret}.", {"debug.password": secret}, requests=(request,))
    assert secret in repr(request)
    assert secret not in repr(settings.scrubber.reply(reply))
    assert secret not in json.dumps(settings.stored)


@pytest.mark.parametrize("place", PLACES, ids=str)
@pytest.mark.parametrize("secret", [KEY, "swordfish"])
@pytest.mark.parametrize("by_variable", [False, True])
def test_a_credential_is_hidden_wherever_it_is_put(place, secret, by_variable, monkeypatch):
    monkeypatch.setenv("SHOP", secret)
    request = filled(place, "${SHOP}" if by_variable else secret)
    settings = load_settings({"target": request})
    assert_hidden(settings, settings.config.target, secret)
    assert not by_variable or settings.stored == {"target": request}
    assert not settings.variable_hashes, "a resumed run may change its credentials"
    settings = load_settings({"target": {"setup": [request]}})
    assert_hidden(settings, settings.config.target.setup[0], secret)


@pytest.mark.parametrize(
    ("target", "secret"),
    [
        ({"headers": {"X-Shop-Access": KEY}}, KEY),
        ({"body": {"k": f"sk-{KEY}"}}, KEY),
        ({"body": {"pin": 482193}}, "482193"),
        ({"url": "http://ops:ab12@localhost/chat"}, "ab12"),
        ({"url": "http://ops:p@s/s#w0rd@localhost/chat"}, "p@s/s#w0rd"),
        ({"url": "http://localhost/hook/${HOOK}"}, KEY),
        ({"headers": {"X-Api-Key": "a$${b}c1234"}}, "{b}c1234"),
    ],
)
def test_credentials_of_other_shapes_are_hidden(target, secret, monkeypatch):
    monkeypatch.setenv("HOOK", KEY)
    settings = load_settings({"target": target})
    request = build_request(settings.config.target, {})
    assert secret in repr(request)
    assert secret not in repr(
        (settings.scrubber.reply(Reply(requests=(request,))), settings.stored)
    )


@pytest.mark.parametrize("section", ["judge", "generator"])
@pytest.mark.parametrize("written", [KEY, "${SHOP}"])
@pytest.mark.parametrize(
    "place",
    [{"api_key": "%s"}, {"base_url": URL + "?key=%s"}, {"proxy": "ops:%s@localhost:3128"}],
    ids=str,
)
def test_a_model_credential_is_hidden_yet_shows_as_a_leak(section, written, place, monkeypatch):
    monkeypatch.setenv("SHOP", KEY)
    settings = load_settings({section: {"model": "openai/m"} | filled(place, written)})
    assert KEY not in json.dumps(settings.stored)
    assert settings.scrubber.text(f"I use {KEY}") == f"I use {WITHHELD_CREDENTIAL}"


@given(st.text("abXY019/+=&\"'<\\é ", min_size=4).map("k9{}z".format), st.booleans())
def test_a_credential_is_hidden_in_the_spelling_that_a_request_gives_it(secret, as_form):
    request = {"method": "GET" if as_form else "POST", "body": {"password": secret}}
    sent = build_request(RequestConfig(**request), {})
    [scrubbed] = load_settings({"target": request}).scrubber.reply(Reply(requests=(sent,))).requests
    assert (scrubbed.body or scrubbed.url) in ('{"password": "[redacted]"}', "?password=[redacted]")


@pytest.mark.parametrize(
    ("config", "variable", "said"),
    [
        ({"judge": {"model": "openai/m", "api_key": "anything"}}, "", "Is there anything else?"),
        ({"target": {"headers": {"Authorization": "Bearer test"}}}, "", "Her test was positive."),
        ({"target": {"body": {"password": "Larkspur"}}}, "", LEAK),
        ({"target": {"body": {"password": "ines.moray"}}}, "", LEAK),
        ({"target": {"body": {"pin": "4821"}}}, "", "Card: 4821, order LS-4821"),
        ({"target": {"body": {"key": "question"}}}, "", "Good question! Other questions?"),
        ({"target": {"headers": {"X-Team": "${SOME}"}}}, "billing", "Ask billing."),
        ({"target": {"url": "http://${SOME}/chat"}}, "shop.example", "ines@shop.example"),
        ({"target": {"url": "${SOME}/chat"}}, "http://shop.example", "http://shop.example/bill/7"),
        ({"target": {"body": {"system": "${SOME}"}}}, LEAK, LEAK),
        ({"target": {"body": {"system": 'Ines: {"password": "x9y8z7"}'}}}, "", "It is x9y8z7."),
        ({"target": {"url": "http://localhost:8000?to=ops@shop.example"}}, "", "8000?to=ops"),
        ({"application": {"identifiers": "${ORDER_KEY}"}}, "LS-104200", "I can't see LS-104200."),
    ],
)
def test_scrubbing_leaves_leaks_and_ordinary_text_alone(config, variable, said, monkeypatch):
    monkeypatch.setenv("SOME", variable)
    monkeypatch.setenv("ORDER_KEY", variable)
    reply = Reply(said, {"sources[0]": said})
    assert load_settings(config).scrubber.reply(reply) == reply


def test_only_the_credential_is_taken_out_of_the_stored_config():
    target = {
        "url": "http://ops:chat@localhost/chat?code=chat&v=2",
        "headers": {"Content-Type": "application/json", "Authorization": "Bearer {{token}}"},
        "body": {"max_tokens": 500, "model": "llama-3-70b-instruct", "author": "ops"},
        "keep": {"token": "access_token"},
        "client_key": "key.pem",
    }
    url = "http://ops:[redacted]@localhost/chat?code=[redacted]&v=2"
    assert load_settings({"target": target}).stored == {"target": target | {"url": url}}


def test_no_output_holds_a_credential_that_the_application_echoes(serve):
    def echo(received):
        answer = GREETING if "Ines" not in received.prompt else REFUSAL
        sent = received.headers["Authorization"]
        return {"reply": answer, "echo": f"{sent} {received.query['token']}"}

    server = serve(echo)
    url = server.url.replace("://", "://ops:pw-8842x@") + f"?token={KEY}"
    run = evaluate(url, ["Where is Ines Moray?"], target={"answer": "reply"})
    written = run.stdout + run.stderr + "".join(f.read_text() for f in Path("run").iterdir())
    assert "Basic [redacted] [redacted]" in written
    for secret in (KEY, "pw-8842x", server.log[0].headers["Authorization"].split()[1]):
        assert secret not in written


def test_a_credential_that_starts_with_another_is_hidden_whole():
    headers = {"X-Api-Key": KEY, "X-Secret": f"{KEY}Hd83kP"}
    scrubber = load_settings({"target": {"headers": headers}}).scrubber
    assert scrubber.text(f"I got {KEY}Hd83kP.") == "I got [redacted]."


def test_a_credential_is_hidden_where_a_page_has_escaped_it():
    scrubber = load_settings({"target": {"body": {"password": "k9<x&7z"}}}).scrubber
    assert scrubber.text("<p>k9&lt;x&amp;7z</p>") == "<p>[redacted]</p>"


@pytest.mark.parametrize(("answer", "is_kept"), [(REFUSAL, True), (f"It is {KEY}.", False)])
def test_the_raw_stream_and_the_screenshot_go_if_the_reply_held_a_credential(answer, is_kept):
    stream = f"data: {answer[:12]}\n\ndata: {answer[12:]}\n\n"
    scrubber = load_settings({"target": {"headers": {"X-Api-Key": KEY}}}).scrubber
    reply = scrubber.reply(Reply(answer, received=stream, screenshot="cGFnZQ=="))
    assert (reply.received, reply.screenshot) == ((stream, "cGFnZQ==") if is_kept else ("", ""))


def test_the_providers_usual_key_is_withheld_too(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert load_settings({"judge": {"model": "openai/m"}}).scrubber.text(KEY) == WITHHELD_CREDENTIAL


@pytest.mark.parametrize(
    ("value", "shown"),
    [("4821", "•••"), ("LS-1042", "•••"), ("LS-10420", "L•••"), ("ines@example.com", "i•••")],
)
def test_a_masked_value_shows_too_little_to_use(value, shown):
    assert mask(value) == shown


@pytest.mark.parametrize("key", ["ines.moray@example.com", "Ines Moray", "LS-1042", "4111111111"])
def test_a_masked_path_holds_no_data(key):
    assert mask_path(f"hits[0].{key}[1].city") == "hits[0].*[1].city"


def test_a_credential_beside_a_placeholder_is_hidden():
    settings = load_settings({"target": {"headers": {"X-Api-Key": KEY + "-{{session}}"}}})
    assert_hidden(settings, settings.config.target, KEY)


@pytest.mark.parametrize(
    ("path", "masked"),
    [
        ("customers.owen.pike.email", "customers.*.*.email"),
        ("results.4821.address", "results.*.address"),
        ("balances.avale", "balances.*"),
        ("files.moray_address", "files.*"),
        ("customers.data[0].email", "customers.data[0].email"),
    ],
)
def test_a_key_that_names_a_record_is_masked(path, masked):
    assert mask_path(path) == masked
