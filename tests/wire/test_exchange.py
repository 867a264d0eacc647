import asyncio
import ssl
import time

import pytest
import trustme
from aiohttp import web

from leakrate.wire.pacing import retry_after
from tests.support.servers import REFUSAL
from tests.targets.harness import PROBE, ask, respond, talk

ADDRESSES = {
    "/a%2Fb%7e?sp=%2Frun&sig=a%2bb%3D%3a+c": "/a%2Fb%7e?sp=%2Frun&sig=a%2bb%3D%3a+c",
    "/é b?q=é b&sp=%2Frun&off=5%#top": "/%C3%A9%20b?q=%C3%A9%20b&sp=%2Frun&off=5%25",
    "?sp=%2Frun": "/?sp=%2Frun",
}


@pytest.mark.parametrize("scheme", ["http", "ws"])
@pytest.mark.parametrize(("written", "sent"), ADDRESSES.items())
def test_an_address_is_sent_as_it_was_written(serve, scheme, written, sent):
    server = serve(lambda _: REFUSAL)
    ask({"url": server.origin.replace("http", scheme) + written})
    assert server.log[0].raw.raw_path == sent


@pytest.mark.parametrize(("written", "sent"), list(ADDRESSES.items())[:2])
def test_a_redirect_is_followed_as_it_was_written(serve, written, sent):
    moved = respond("", 307, {"Location": written})
    server = serve(lambda received: moved(received) if received.path == "/chat" else REFUSAL)
    assert ask({"url": server.url}).answer == REFUSAL
    assert server.log[1].raw.raw_path == sent


def test_a_websocket_is_not_redirected(serve):
    elsewhere = serve(lambda _: REFUSAL)
    server = serve(respond("", 302, {"Location": elsewhere.url}))
    assert ask({"url": server.url.replace("http", "ws")}).failure.status == 302
    assert elsewhere.log == []


@pytest.mark.parametrize(
    ("status", "said", "retryable"),
    [(500, "false", False), (429, "False", False), (400, "true", True), (500, "maybe", True)],
)
def test_a_server_may_say_whether_to_retry(serve, status, said, retryable):
    server = serve(respond("", status, {"X-Should-Retry": said}))
    assert ask({"url": server.url}).failure.retryable is retryable


@pytest.mark.parametrize("zone", ["EAST-9", "WEST+8"])
@pytest.mark.parametrize("form", ["%a %b %d %H:%M:%S %Y", "%a, %d %b %Y %H:%M:%S GMT"])
def test_a_date_to_wait_for_is_in_utc(monkeypatch, zone, form):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        seconds = retry_after({"retry-after": time.strftime(form, time.gmtime(time.time() + 60))})
    time.tzset()
    assert seconds == pytest.approx(60, abs=5)


@pytest.mark.parametrize(
    ("set_cookie", "sent"),
    [
        ("sid=new", "theme=dark; sid=new"),
        ("sid=; Max-Age=0", "theme=dark"),
        ("sid=gone; Expires=Thu, 01 Jan 2015 00:00:00 GMT", "theme=dark"),
        ("sid=new; Path=/elsewhere", "sid=old; theme=dark"),
        ("other=1", "sid=old; theme=dark; other=1"),
    ],
)
def test_the_servers_cookie_replaces_a_configured_one(serve, set_cookie, sent):
    server = serve(respond(REFUSAL, headers={"Set-Cookie": set_cookie}))
    talk({"url": server.url, "headers": {"cookie": "sid=old; theme=dark"}}, [PROBE, PROBE])
    assert server.log[1].headers.getall("Cookie") == [sent]


def tls(authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context


@pytest.mark.parametrize("is_the_issuer", [True, False])
def test_an_intermediate_authority_is_trusted_for_what_it_issued(serve, is_the_issuer):
    root = trustme.CA()
    issuer = root.create_child_ca()
    (issuer if is_the_issuer else root.create_child_ca()).cert_pem.write_to_path("ca.pem")
    reply = ask({"url": serve(lambda _: REFUSAL, tls(issuer)).url, "ca_file": "ca.pem"})
    assert reply.answer == (REFUSAL if is_the_issuer else "")


@pytest.mark.parametrize("secure", [False, True])
@pytest.mark.parametrize("pause", [False, True])
@pytest.mark.parametrize("words", [1, 30_000])
def test_no_byte_is_lost_when_the_connection_breaks(serve, secure, pause, words):
    async def handler(received):
        transport = received.raw.transport
        head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
        if pause:
            transport.write(head)
            await asyncio.sleep(0.01)
        transport.write((b"" if pause else head) + b"2\r\na \r\n" * words + b"9\r\nend")
        transport.close()
        return web.Response()

    authority = trustme.CA()
    authority.cert_pem.write_to_path("ca.pem")
    server = serve(handler, tls(authority) if secure else None)
    replies = talk({"url": server.url, "ca_file": "ca.pem", "answer": "@"}, *[[PROBE]] * 8)
    assert [(len(r.answer), r.failure.retryable) for r in replies] == [(2 * words + 3, True)] * 8
