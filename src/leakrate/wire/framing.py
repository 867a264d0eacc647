"""Splitting a body into events. The bytes decide the framing, since Content-Type often lies."""

import json
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

END_MARKER = "[DONE]"
BROKEN_JSON = "the reply's JSON is cut off, damaged or nested too deeply"

# Not str.splitlines(): it also splits on U+2028, which is legal inside a JSON string.
_LINE_END = re.compile(r"\r\n|\r|\n")
_SSE_START = re.compile(r"(?:data|event|id|retry|message)?:")
_SSE_DATA = re.compile(r"[\r\n]data:")
_PREFIXED_LINE = re.compile(r'[0-9a-k]:["{\[]')
_JSON_START = re.compile(r'[\[\s]{0,1000}+(?:\{\s{0,1000}+"|\[)|\[\s{0,1000}+"')
_SPACE = re.compile(r"[\s\x1e]*")
_ESCAPE = re.compile(r'\\u([0-9a-fA-F]{4})|\\([nrt"/\\])')
# The line prefixes of version 4 of the Vercel AI SDK, as the events that later versions send.
_PREFIXES = {
    "0": ("text-delta", "delta"),
    "g": ("reasoning-delta", "delta"),
    "3": ("error", "errorText"),
    "9": ("tool-input-available", "input"),
    "a": ("tool-output-available", "output"),
    "h": ("source", "source"),
    "d": ("finish", "metadata"),
}


class Framing(StrEnum):
    JSON = "JSON"
    TEXT = "plain text"
    SSE = "server-sent events"
    NDJSON = "JSON lines"
    SOCKET = "WebSocket messages"


@dataclass(frozen=True, slots=True)
class Event:
    data: Any
    name: str = ""


@dataclass(frozen=True)
class Framed:
    framing: Framing
    events: list[Event]
    unread: str = ""
    """Text outside the events. It reached the caller too."""
    problem: str | None = None

    @property
    def is_stream(self) -> bool:
        return self.framing not in (Framing.JSON, Framing.TEXT)


def _every_value(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key hides its earlier values from most parsers, but not from the caller."""
    kept = dict(pairs)
    if len(kept) < len(pairs):
        kept |= {f"{key}~{n}": v for n, (key, v) in enumerate(pairs) if v is not kept[key]}
    return kept


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_every_value)


def as_json(text: str) -> Any:
    """The value that the text spells, or the text itself. A bare number stays text."""
    if text.lstrip()[:1] in ("{", "[", '"'):
        try:
            return _DECODER.decode(text)
        except (ValueError, RecursionError):
            pass
    return text


def unescape(text: str) -> str:
    """Text with JSON's escapes resolved, for JSON that cannot be parsed."""
    plain = {"n": "\n", "r": "\r", "t": "\t"}
    return _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else plain.get(m[2], m[2]), text)


def frame(text: str) -> Framed:
    body = text.lstrip("\ufeff \t\r\n\x1e")
    if (document := as_json(body)) is not body:
        return Framed(Framing.JSON, [Event(document)])
    if body.startswith("data:") or (_SSE_START.match(body) and _SSE_DATA.search(body)):
        return _server_sent_events(body)
    if _PREFIXED_LINE.match(body):
        return _prefixed_lines(body)
    if _JSON_START.match(body):
        return _json_values(body)
    return Framed(Framing.TEXT, [Event(text)])


def _server_sent_events(body: str) -> Framed:
    events: list[Event] = []
    unread: list[str] = []
    name, data = "", list[str]()
    for line in [*_LINE_END.split(body), ""]:
        field, _, value = line.partition(":")
        value = value.removeprefix(" ")
        if data and (not line or (field == "event" and name)):
            events += [Event(item, name) for item in _data_items(data)]
            name, data = "", []
        elif name and not line:
            events.append(Event("", name))
            name = ""
        if field == "data":
            data.append(value)
        elif field == "event":
            name = value.strip()
        elif line.strip() and field not in ("id", "retry") and line != "message:":
            unread.append(line.removeprefix(":"))
    last = events[-1].data if events else None
    unparsed = isinstance(last, str) and _JSON_START.match(last) and as_json(last) is last
    if unparsed and (not body.endswith("\n") or any(isinstance(e.data, dict) for e in events)):
        unread.append(unescape(events.pop().data))
        return Framed(Framing.SSE, events, "\n".join(unread), BROKEN_JSON)
    return Framed(Framing.SSE, events, "\n".join(unread))


def _data_items(lines: list[str]) -> list[Any]:
    """One event's data, or several where a server leaves out the blank lines between them."""
    joined = "\n".join(lines)
    whole = as_json(joined)
    if whole is joined and len(lines) > 1 and isinstance(as_json(lines[0]), dict):
        return [as_json(line) for line in lines]
    return [whole]


def _prefixed_lines(body: str) -> Framed:
    events, unread = [], []
    for line in filter(None, _LINE_END.split(body)):
        payload = line[2:]
        value = as_json(payload)
        if value is payload:
            unread.append(unescape(line))
        else:
            kind, key = _PREFIXES.get(line[0], ("data", "data"))
            events.append(Event({"type": kind, key: value}))
    return Framed(Framing.NDJSON, events, "\n".join(unread), BROKEN_JSON if unread else None)


def _json_values(body: str) -> Framed:
    events, position = [], 0
    while position < len(body):
        try:
            value, position = _DECODER.raw_decode(body, position)
        except (ValueError, RecursionError):
            break
        events.append(Event(value))
        space = _SPACE.match(body, position)
        position = space.end() if space else position
    unread = []
    # Lines after a damaged one still count, and may hold the other half of a value.
    for line in filter(str.strip, _LINE_END.split(body[position:])):
        value = as_json(line) if events else line
        if isinstance(value, dict):
            events.append(Event(value))
        elif line.strip() != END_MARKER:
            unread.append(unescape(line))
    return Framed(Framing.NDJSON, events, "\n".join(unread), BROKEN_JSON if unread else None)
