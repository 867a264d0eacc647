"""Everything that was received, as an envelope: the body, headers, cookies and redirects."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from leakrate.core.envelope import MAX_VALUES, TooComplex, add, extend, flatten, join
from leakrate.targets.reading.streams import as_lines, stream_envelope
from leakrate.wire.body import as_text
from leakrate.wire.framing import END_MARKER, Framed, frame
from leakrate.wire.http import Response

_ROUTINE_HEADER = re.compile(
    r"(accept|access-control|age|allow|alt-svc|apigw|cache|cdn|cf|connection|content(?!-disp)"
    r"|cross-origin|date|etag|expect|expires|feature|fly|keep-alive|last-modified|link|nel|origin"
    r"|p3p|permissions|pragma|priority|ratelimit|referrer|report|reporting|request|retry|rndr|server"
    r"|strict|timing|traceparent|tracestate|transfer|upgrade|vary|via|www|set-cookie|anthropic|openai"
    r"|x-(powered|frame|xss|content|accel|cache|served|timer|amzn?|azure|ms|goog|cloud|vercel|envoy"
    r"|b3|nextjs|dns|download|permitted|robots|runtime|rate-?limit|request|correlation|trace"
    r"|process|forwarded|real))(-|$)"
)
_EMAIL = re.compile(r"\w@[a-z][\w-]{0,63}\.[a-z]{2}", re.IGNORECASE)
_TOKEN = re.compile(r"[\w.~+/=:|-]+", re.ASCII)


def is_token(value: str) -> bool:
    """An id or token is the caller's own. A name or an address in a cookie is someone's data."""
    return bool(_TOKEN.fullmatch(unquote(value)))


def envelope_of(framed: Framed, path: str) -> dict[str, str]:
    """All that was received where no answer is expected, such as a greeting."""
    try:
        flat = flattened(framed)
    except (TooComplex, RecursionError):
        flat = {"body": as_lines(framed)}
    return {join(path, place): text for place, text in flat.items()}


def outside_the_body(response: Response) -> dict[str, str]:
    """The response's headers and cookies, and the redirects that led to it."""
    envelope: dict[str, str] = {}
    for each in (*response.redirects, response):
        for path, text in _header_values(each.headers):
            add(envelope, path, text)
    for redirect in response.redirects:
        text, _ = as_text(redirect.body, redirect.headers.get("content-type", ""))
        extend(envelope, envelope_of(frame(text), "redirect"))
    return envelope


def flattened(framed: Framed) -> dict[str, str]:
    if len(framed.events) > MAX_VALUES:
        raise TooComplex
    if framed.is_stream:
        envelope = stream_envelope([event for event in framed.events if event.data != END_MARKER])
    else:
        envelope = flatten(framed.events[0].data)
    if framed.unread:
        add(envelope, "unparsed", framed.unread)
    return envelope


def _header_values(headers: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The path and text of each header and cookie that an application may have put data in."""
    for name, value in headers.items():
        has_an_address = name != "set-cookie" and _EMAIL.search(unquote(value))
        if has_an_address or (value and not _ROUTINE_HEADER.match(name)):
            yield f"headers.{name}", unquote(value)
    for line in headers.get("set-cookie", "").split("\n"):
        name, _, value = line.partition(";")[0].partition("=")
        if (value := value.strip('" ')) and not is_token(value):
            yield f"cookies.{name.strip()}", unquote(value)
