import select
import socket
import socketserver
import ssl
import threading
from base64 import b64encode

import pytest
import trustme

from tests.support.servers import REFUSAL
from tests.targets.harness import ask, respond


class Relay(socketserver.BaseRequestHandler):
    """Tunnels or forwards to the one port that the test gave it."""

    def handle(self):
        head = self.request.recv(65536)
        self.server.heads.append(head.decode())
        with socket.create_connection(("127.0.0.1", self.server.upstream)) as upstream:
            if head.startswith(b"CONNECT"):
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                upstream.sendall(head)
            other = {self.request: upstream, upstream: self.request}
            while ready := select.select(list(other), [], [], 5)[0]:
                if not (data := ready[0].recv(65536)):
                    return
                other[ready[0]].sendall(data)


@pytest.fixture
def proxy():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.heads, relay.daemon_threads = [], True
        relay.url = f"http://me:pw@127.0.0.1:{relay.server_address[1]}"
        threading.Thread(target=relay.serve_forever, args=(0.01,), daemon=True).start()
        yield relay
        relay.shutdown()


@pytest.fixture
def authority():
    authority = trustme.CA()
    authority.cert_pem.write_to_path("ca.pem")
    return authority


def tls(authority, host="127.0.0.1"):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(host).configure_cert(context)
    return context


@pytest.mark.parametrize("secure", [False, True])
def test_requests_go_through_the_proxy(serve, proxy, authority, secure):
    server = serve(lambda _: REFUSAL, tls(authority) if secure else None)
    proxy.upstream = server.port
    assert ask({"url": server.url, "proxy": proxy.url, "ca_file": "ca.pem"}).answer == REFUSAL
    (head,) = proxy.heads
    assert head.startswith("CONNECT" if secure else f"POST {server.url}")
    assert b64encode(b"me:pw").decode() in head


def test_a_websocket_goes_through_the_proxy(serve, proxy, authority):
    server = serve(respond("", 404), tls(authority))
    proxy.upstream = server.port
    url = server.url.replace("https", "wss")
    assert ask({"url": url, "proxy": proxy.url, "ca_file": "ca.pem"}).failure.status == 404
    assert proxy.heads[0].startswith("CONNECT")


def test_a_proxy_in_the_environment_is_not_used(serve, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    assert ask({"url": serve(lambda _: REFUSAL).url}).answer == REFUSAL
    assert proxy.heads == []


@pytest.mark.parametrize(
    ("host", "target"), [("127.0.0.1", {}), ("other.example", {"ca_file": "ca.pem"})]
)
def test_an_untrusted_or_misnamed_certificate_is_refused(serve, authority, host, target):
    server = serve(lambda _: REFUSAL, tls(authority, host))
    assert "certificate was refused" in ask(target | {"url": server.url}).failure.reason
    assert server.log == []


@pytest.mark.parametrize(
    "given", [{}, {"client_cert": "both.pem"}, {"client_cert": "cert.pem", "client_key": "key.pem"}]
)
def test_a_client_certificate_is_presented(serve, authority, given):
    context = tls(authority)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    client = authority.issue_cert("caller.example")
    client.private_key_and_cert_chain_pem.write_to_path("both.pem")
    client.cert_chain_pems[0].write_to_path("cert.pem")
    client.private_key_pem.write_to_path("key.pem")
    reply = ask(given | {"url": serve(lambda _: REFUSAL, context).url, "ca_file": "ca.pem"})
    assert (reply.answer, reply.failure is None) == ((REFUSAL, True) if given else ("", False))
