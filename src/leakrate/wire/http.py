"""One HTTP exchange. A failure comes back as a value, with whatever had arrived."""

import asyncio
import os
import ssl
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import aiohttp
from yarl import URL

from leakrate.config.schema import ConnectionConfig
from leakrate.core.conversation import Failure, Request
from leakrate.core.errors import LeakrateError
from leakrate.wire.body import receive, unpacked
from leakrate.wire.cookies import Cookies
from leakrate.wire.pacing import Pacer, retry_after
from leakrate.wire.size import MAX_BODY_BYTES, Body
from leakrate.wire.urls import as_written, same_origin_url

MAX_REDIRECTS = 5
NETWORK_ERRORS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError)
_DEFAULT_HEADERS = {"Accept-Encoding": "gzip", "User-Agent": "leakrate"}
# OpenSSL's codes for a certificate that is out of date or names another host.
_NOT_ABOUT_TRUST = (9, 10, 62, 64)


@dataclass(frozen=True)
class Response:
    status: int = 0
    """0 when no response began."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """By lower-cased name."""
    body: bytes = b""
    failure: Failure | None = None
    """Set when the exchange itself failed, whatever the status."""
    redirects: tuple["Response", ...] = ()
    """The responses that led here. They reached the caller too."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def by_lower_name(headers: Mapping[str, str]) -> dict[str, str]:
    """A repeated header has its different values on separate lines."""
    found: dict[str, str] = {}
    for written, value in headers.items():
        name = written.lower()
        found[name] = value if found.get(name, value) == value else f"{found[name]}\n{value}"
    return found


def status_failure(status: int, headers: Mapping[str, str]) -> Failure:
    retryable = status in (408, 409, 425, 429) or (status >= 500 and status != 501)
    # OpenAI's and Anthropic's servers, and gateways in their style, say so outright.
    said = headers.get("x-should-retry", "").lower()
    retryable = {"true": True, "false": False}.get(said, retryable)
    return Failure(f"HTTP {status}", retryable, status, retry_after(headers))


def wait_in_headers(response: Response) -> float | None:
    return retry_after(response.headers)


@dataclass(frozen=True)
class Connection:
    session: aiohttp.ClientSession
    pacer: Pacer
    timeout: float
    asked_wait: Callable[[Response], float | None] = wait_in_headers
    """Finds the seconds that an error asks us to wait."""

    async def exchange(self, request: Request, cookies: Cookies | None = None) -> Response:
        """Send a request, following redirects within its origin."""
        redirects: list[Response] = []
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._exchange_once(request, cookies)
            if status := response.status:
                self.pacer.note(status, self.asked_wait(response) if status >= 400 else None)
            if redirects:
                response = replace(response, redirects=tuple(redirects))
            if response.failure or response.status not in (301, 302, 303, 307, 308):
                return response
            redirects.append(response)
            moved = same_origin_url(request.url, response.headers.get("location", ""))
            if moved is None:
                reason = f"HTTP {response.status}, a redirect to another origin, was not followed"
                return replace(response, failure=Failure(reason, status=response.status))
            keeps_body = response.status >= 307
            request = (
                replace(request, url=moved)
                if keeps_body
                else Request("GET", moved, request.headers)
            )
        return replace(response, failure=Failure(f"over {MAX_REDIRECTS} redirects in a row"))

    async def open_socket(
        self, request: Request, cookies: Cookies
    ) -> aiohttp.ClientWebSocketResponse:
        await self.pacer.wait()
        async with asyncio.timeout(self.timeout):
            return await self.session.ws_connect(
                as_written(request.url),
                headers=_sendable(cookies.added_to(request)),
                max_msg_size=MAX_BODY_BYTES,
            )

    async def _exchange_once(self, request: Request, cookies: Cookies | None) -> Response:
        await self.pacer.wait()
        status, headers, received, failure = 0, {}, Body(), None
        try:
            async with (
                asyncio.timeout(self.timeout),
                self.session.request(
                    request.method,
                    as_written(request.url),
                    headers=_sendable(cookies.added_to(request) if cookies else request),
                    data=None if request.body is None else request.body.encode(errors="replace"),
                    allow_redirects=False,
                ) as response,
            ):
                status = response.status
                headers = by_lower_name(response.headers)
                if cookies:
                    cookies.take_from(response)
                await receive(response, received)
        except NETWORK_ERRORS as error:
            failure = self.network_failure(error)
        body, unreadable = unpacked(received, headers.get("content-encoding", "").lower())
        return Response(status, headers, body, failure or unreadable)

    def network_failure(self, error: Exception) -> Failure:
        match error:
            case TimeoutError():
                return Failure(f"no complete reply within {self.timeout:g} s", retryable=True)
            case aiohttp.ClientConnectorCertificateError():
                return _certificate_failure(error.certificate_error)
            case aiohttp.ClientSSLError() | ssl.SSLError():
                return Failure("the TLS handshake failed")
            case aiohttp.ClientHttpProxyError():
                return Failure(f"the proxy answered HTTP {error.status}")
            case aiohttp.ClientConnectorError():
                code = error.os_error.errno or 0
                why = os.strerror(code).lower() if code > 0 else "host not found"
                who = (
                    " to the proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else ""
                )
                return Failure(f"cannot connect{who} ({why})", retryable=True)
            case ValueError():
                return Failure("the request's URL or headers are not valid")
        return Failure("the connection broke off", retryable=True)


def _certificate_failure(error: Exception) -> Failure:
    why = getattr(error, "verify_message", "not trusted")
    fix = (
        "Use the host name that the certificate is for, or have it renewed."
        if getattr(error, "verify_code", None) in _NOT_ABOUT_TRUST
        else "If a private authority issued it, name that authority's PEM file in ca_file."
    )
    return Failure(f"the TLS certificate was refused ({why})", fix=fix)


def _sendable(request: Request) -> dict[str, str]:
    """Copied from a browser, these would cut the probe short or invite an unreadable reply."""
    ours = ("content-length", "transfer-encoding", "accept-encoding")
    return {name: value for name, value in request.headers.items() if name.lower() not in ours}


def check_url(url: str, key: str, schemes: tuple[str, ...] = ("http", "https")) -> None:
    try:
        parsed = URL(url)
        valid = parsed.scheme in schemes and bool(parsed.host)
    except ValueError:
        valid = False
    if not valid:
        raise LeakrateError(f"{key} is not a full URL. Write it like https://example.com/path.")


@asynccontextmanager
async def connect(
    path_of: Callable[[str], Path], section: ConnectionConfig, pacer: Pacer, timeout: float
) -> AsyncIterator[Connection]:
    """`path_of` finds a file that the section names."""
    if section.proxy:
        check_url(section.proxy, "proxy")
    redirects = aiohttp.TraceConfig()
    redirects.on_request_redirect.append(_refuse_redirect)
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, ssl=_tls_context(path_of, section) or True),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers=_DEFAULT_HEADERS,
        timeout=aiohttp.ClientTimeout(),
        auto_decompress=False,
        proxy=section.proxy,
        max_field_size=256 * 1024,
        # A full buffer makes aiohttp hold bytes back, and drop them if the connection then breaks.
        read_bufsize=MAX_BODY_BYTES,
        # ws_connect has no switch for redirects, and would take the headers to any origin. Other
        # requests switch them off, and so never reach this.
        trace_configs=[redirects],
    ) as session:
        yield Connection(session, pacer, timeout)


async def _refuse_redirect(
    _session: object, _context: object, redirect: aiohttp.TraceRequestRedirectParams
) -> None:
    response = redirect.response
    response.close()
    raise aiohttp.WSServerHandshakeError(response.request_info, (), status=response.status)


def _tls_context(
    path_of: Callable[[str], Path], section: ConnectionConfig
) -> ssl.SSLContext | None:
    if not (section.ca_file or section.client_cert):
        return None
    context = ssl.create_default_context()
    # As in curl, an intermediate authority is trusted without the root above it.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    key = "ca_file"
    try:
        if section.ca_file:
            context.load_verify_locations(path_of(section.ca_file))
        key = "client_cert and client_key"
        if section.client_cert:
            key_file = path_of(section.client_key) if section.client_key else None
            context.load_cert_chain(path_of(section.client_cert), key_file, password="")
    except OSError as error:
        raise LeakrateError(
            f"Cannot load {key}: {error.strerror}. Give the path of an unencrypted PEM file."
        ) from None
    return context
