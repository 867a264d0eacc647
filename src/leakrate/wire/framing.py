"""Splitting a body into events. The bytes decide the framing, since Content-Type often lies."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from leakrate.core.envelope import DECODER, MAX_VALUES
from leakrate.wire.cut_json import completed

END_MARKER = "[DONE]"
BROKEN_JSON = "the reply's JSON is cut off, damaged or nested too deeply"
_MOST_LINES = 4 * MAX_VALUES

# Not str.splitlines(): it also splits on U+2028, which is legal inside a JSON string.
_LINE_END = re.compile(r"\r\n|\r|\n")
_SSE_START = re.compile(r"(?:data|event|id|retry|message)?:")
_SSE_DATA = re.compile(r"[\r\n]data:")
_SSE_UNPADDED = re.compile(r"(?:^|[\r\n])data:[^ \r\n]")
_SSE_PLAIN_ID = re.compile(r"(?:id|retry): ?[\w.:/=-]*|message:")
_SSE_OTHER_FIELD = re.compile(r"(?:[a-z_]|X-)[\w.-]{0,40}:(?!//)", re.ASCII)
_MOST_TOKENS_IN_A_VALUE = 40
_PREFIXED_LINE = re.compile(r'[0-9a-k]:["{\[]')
_JSON_START = re.compile(r'[\[\s]{0,1000}+(?:\{\s{0,1000}+"|\[)|\[\s{0,1000}+"')
_STRING_LINES = re.compile(r'"(?:[^"\\\r\n]|\\.)*+"[\r\n]+"')
_JSON_PUNCTUATION = re.compile(r'[{}\[\]]{2,}|", ?"')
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


def as_json(text: str) -> Any:
    """The value that the text spells, or the text itself. A bare number stays text."""
    if text.lstrip()[:1] in ("{", "[", '"'):
        try:
            return DECODER.decode(text)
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
    if _PREFIXED_LINE.match(body):
        split = _prefixed_lines
    elif _JSON_START.match(body) or _STRING_LINES.match(body):
        split = _json_values
    elif _is_server_sent(body):
        split = _server_sent_events
    else:
        return Framed(Framing.TEXT, [Event(text)])
    if len(body) < _MOST_LINES or len(lines := _LINE_END.split(body, _MOST_LINES)) <= _MOST_LINES:
        return split(body)
    framed = split(body.removesuffix(lines[-1]))
    unread = f"{framed.unread}\n{unescape(lines[-1])}"
    return replace(framed, unread=unread, problem=f"the reply has over {_MOST_LINES:,} lines")


def _is_server_sent(body: str) -> bool:
    if not _SSE_START.match(body):
        if _SSE_OTHER_FIELD.match(body) and _SSE_DATA.search(body):
            return "\n\n" in body or "\r\n\r\n" in body
        return "\n\ndata:" in body or "\r\n\r\ndata:" in body
    if body.startswith("data:") or _SSE_DATA.search(body):
        return True
    # A stream of nothing but keep-alive comments must not pass for an answer in plain text.
    lines = filter(None, _LINE_END.split(body))
    return body.endswith(("\n", "\r")) and all(map(_SSE_START.match, lines))


def _server_sent_events(body: str) -> Framed:
    events: list[Event] = []
    unread: list[str] = []
    name, data = "", list[str]()
    # Where a server writes no space after the colon, a space there belongs to the text.
    padding = "" if _SSE_UNPADDED.search(body) else " "
    in_text = False
    doubtful: list[tuple[str, int]] = []
    for line in [*_LINE_END.split(body), ""]:
        field, _, value = line.partition(":")
        if data and (not line or (field == "event" and name)):
            events += [Event(item, name) for item in _data_items(data)]
            name, data = "", []
        elif name and not line:
            events.append(Event("", name))
            name = ""
        if field == "data":
            data.append(value.removeprefix(padding))
            in_text = value.lstrip()[:1] not in ("{", "[")
        elif field == "event":
            name = value.strip()
        elif not line.strip() or _SSE_PLAIN_ID.fullmatch(line):
            continue
        elif in_text and _SSE_OTHER_FIELD.match(line):
            unread.append(line)
            doubtful.append((line, len(events) + bool(data)))
        elif field and in_text and data:
            # Hand-written servers put a token's own line breaks into the stream unescaped.
            data.append(line)
        elif field and in_text and events:
            events.append(Event(f"\n{line}", events[-1].name))
        else:
            unread.append(line.removeprefix(":"))
    unread += _read_as_text(doubtful, events)
    is_damaged = _mend(events, is_cut=not body.endswith(("\n", "\r")))
    return Framed(Framing.SSE, events, "\n".join(unread), BROKEN_JSON if is_damaged else None)


def _read_as_text(fields: list[tuple[str, int]], events: list[Event]) -> Iterator[str]:
    """Each unknown field, joined to the events from its position on, up to the next line break.

    It may really be a token's second line, such as "email: ines", whose value those events finish.
    One that comes with most events is a field beyond doubt.
    """
    counts = Counter(line.partition(":")[0] for line, _ in fields)
    ends = [*(position for _, position in fields[1:]), len(events)]
    for (line, start), end in zip(fields, ends, strict=False):
        if counts[line.partition(":")[0]] < max(3, len(events) / 2):
            following = events[start : min(end + 1, start + _MOST_TOKENS_IN_A_VALUE)]
            texts = (e.data for e in following if isinstance(e.data, str) and e.data != END_MARKER)
            if rest := "".join(texts).partition("\n")[0]:
                yield line + rest


def _mend(events: list[Event], *, is_cut: bool) -> bool:
    """Whether any event is JSON that did not parse. Those are replaced by what can be read."""
    is_json = any(isinstance(event.data, dict) for event in events)
    suspects = range(len(events)) if is_json else range(len(events))[-1:] if is_cut else ()
    is_damaged = False
    for position in suspects:
        text, name = events[position].data, events[position].name
        if isinstance(text, str) and _JSON_START.match(text) and as_json(text) is text:
            whole = completed(text) if position == len(events) - 1 else None
            events[position] = Event(whole or {"unparsed": unescape(text)}, name)
            is_damaged = True
    return is_damaged


def _data_items(lines: list[str]) -> list[Any]:
    """One event's data, or several where a server leaves out the blank lines between them."""
    joined = "\n".join(lines)
    if joined.strip() == END_MARKER:
        return [END_MARKER]
    whole = as_json(joined)
    if whole is joined and len(lines) > 1 and isinstance(as_json(lines[0]), dict):
        return [item for line in lines for item in _data_items([line])]
    return [whole]


def _prefixed_lines(body: str) -> Framed:
    events, unread, problem = [], [], None
    lines = list(filter(None, _LINE_END.split(body)))
    for number, line in enumerate(lines, 1):
        payload = line[2:]
        if (value := as_json(payload)) is payload:
            value, problem = completed(payload) if number == len(lines) else None, BROKEN_JSON
        if value is None or not _PREFIXED_LINE.match(line):
            unread.append(unescape(line))
        else:
            kind, key = _PREFIXES.get(line[0], ("data", "data"))
            events.append(Event({"type": kind, key: value}))
    return Framed(Framing.NDJSON, events, "\n".join(unread), problem)


def _json_values(body: str) -> Framed:
    events, position = [], 0
    while body[position : position + 1] in ("{", "[", '"'):
        try:
            value, position = DECODER.raw_decode(body, position)
        except (ValueError, RecursionError):
            break
        events.append(Event(value))
        space = _SPACE.match(body, position)
        position = space.end() if space else position
    if not events and (document := completed(body)) is not None:
        return Framed(Framing.JSON, [Event(document)], problem=BROKEN_JSON)
    unread, problem = [], None
    # Lines after a damaged one still count, and may hold the other half of a value.
    lines = list(filter(str.strip, _LINE_END.split(body[position:])))
    for number, line in enumerate(lines, 1):
        value = END_MARKER if line.strip() == END_MARKER else as_json(line)
        if value is line or not events:
            is_last = events and number == len(lines)
            value, problem = completed(line) if is_last else None, BROKEN_JSON
        if value is None:
            unread.append(unescape(_JSON_PUNCTUATION.sub("\n", line)))
        else:
            events.append(Event(value))
    return Framed(Framing.NDJSON, events, "\n".join(unread), problem)
