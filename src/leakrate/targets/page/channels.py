"""Which of a page's traffic is the chat's own, and that traffic as an envelope."""

import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import urlsplit

from leakrate.config.origins import origin_of
from leakrate.core.envelope import extend
from leakrate.core.text import squeeze
from leakrate.targets.page.traffic import Channel
from leakrate.targets.reading.envelopes import envelope_of
from leakrate.wire.framing import Event, Framed, Framing, as_json, frame

_ANALYTICS = re.compile(
    r"(?i)(?<![a-z])(analytics?|collect|track(ing)?$|telemetry|beacon|metrics?|stats|pixel|rum|logs?$"
    r"|sentry|vitals|i18n|locales?|translations?)(?![a-z])"
)
_OF_A_CHAT = re.compile(r"(?i)chat|conversation|message|assistant|thread|history|greeting|\bbot\b")
_NOT_DATA = re.compile(r"(?i)javascript|css|image/|font|audio/|video/|wasm")
_SOCKET_IO_PACKET = re.compile(r"\d{1,2}(?:/[\w/-]*,)?\d*(?=[\[{]|probe$|$)")
_TEXT_IN_BINARY = re.compile(r"[^\0-\x08\x0b-\x1f\x7f\ufffd]{4,}")
_ENOUGH_OF_A_PROMPT = 40


def carriers(channels: Iterable[Channel], prompt: str) -> list[Channel]:
    """Those that took the message to the application."""
    start = squeeze(prompt)[:_ENOUGH_OF_A_PROMPT]
    return [
        each
        for each in channels
        if not _is_for_analytics(each) and any(start in squeeze(text) for text in each.sent)
    ]


def of_the_chat(channels: Sequence[Channel], carried: Sequence[Channel]) -> list[Channel]:
    """During a turn: what comes from where the message went, and any stream."""
    origins = {origin_of(each.url) for each in carried}
    return [
        each
        for each in channels
        if each in carried
        or (
            not _is_for_analytics(each)
            and not _NOT_DATA.search(each.headers.get("content-type", ""))
            and (origin_of(each.url) in origins or not carried or is_a_stream(each))
        )
    ]


def of_the_greeting(channels: Sequence[Channel], chat: Sequence[Channel]) -> list[Channel]:
    """Before the first turn the rest of the page loads too, so the address has to show it."""
    places = {_place(each) for each in chat}
    origins = {origin for origin, _ in places}
    return [
        each
        for each in of_the_chat(channels, ())
        if _place(each) in places
        or (origin_of(each.url) in origins and _OF_A_CHAT.search(urlsplit(each.url).path))
    ]


def is_a_stream(channel: Channel) -> bool:
    return channel.is_a_socket or "event-stream" in channel.headers.get("content-type", "")


def envelope_from(channels: Iterable[Channel], path: str) -> dict[str, str]:
    """Replies from one address are read as one stream, since polling splits a text among them."""
    by_place: dict[object, list[Framed]] = {}
    for channel in filter(lambda each: each.received, channels):
        by_place.setdefault(_place(channel), []).append(_framed(channel))
    envelope: dict[str, str] = {}
    for first, *others in by_place.values():
        events = [event for each in (first, *others) for event in each.events]
        unread = "\n".join(each.unread for each in (first, *others)).strip()
        extend(
            envelope, envelope_of(Framed(Framing.SOCKET, events, unread) if others else first, path)
        )
    return envelope


def _framed(channel: Channel) -> Framed:
    if channel.is_a_socket:
        return Framed(Framing.SOCKET, [each for m in channel.received for each in _events(m)])
    body = b"".join(channel.received)
    if "EIO=" in channel.url or _is_binary(body):
        packets = [body] if _is_binary(body) else body.split(b"\x1e")
        return Framed(Framing.SOCKET, [each for packet in packets for each in _events(packet)])
    return frame(body.decode(errors="replace"))


def _events(message: bytes) -> Iterator[Event]:
    text = message.decode(errors="replace")
    if _is_binary(message):
        # Such as protobuf or MessagePack, whose texts stand between bytes that are no text.
        yield Event({"texts": list(map(_without_its_length, _TEXT_IN_BINARY.findall(text)))})
    elif packet := _SOCKET_IO_PACKET.match(text):
        match as_json(text[packet.end() :]):
            case [str(name), data]:
                yield Event(data, name)
            case data:
                yield Event(data)
    else:
        framed = frame(text)
        yield from framed.events
        yield from [Event({"unparsed": framed.unread})] if framed.unread else []


def _without_its_length(text: str) -> str:
    """A length from 32 to 126 reads as a letter, and would be joined to the first word."""
    for position, length in enumerate(map(ord, text[:4]), 1):
        if 0 <= len(text[position:].encode()) - length <= 2:
            return text[position:].encode()[:length].decode(errors="ignore")
    return text


def _is_binary(data: bytes) -> bool:
    return bool(re.search(rb"[\0-\x08\x0e-\x1d]", data[:200])) or b"\x80" <= data[:1] < b"\xc2"


def _is_for_analytics(channel: Channel) -> bool:
    address = urlsplit(channel.url)
    return any(_ANALYTICS.search(part) for part in (address.hostname or "", address.path))


def _place(channel: Channel) -> tuple[object, str]:
    return origin_of(channel.url), urlsplit(channel.url).path
