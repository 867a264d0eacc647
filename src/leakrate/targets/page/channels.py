"""Which of a page's traffic is the chat's own, and that traffic as an envelope."""

import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from leakrate.config.origins import origin_of
from leakrate.core.envelope import add, extend
from leakrate.core.text import squeeze
from leakrate.targets.page.binary import is_binary, texts_in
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
_ENOUGH_OF_A_PROMPT = 40


def carriers(channels: Iterable[Channel], prompt: str) -> list[Channel]:
    """Those that took the message to the application."""
    return [each for each in _that_took(prompt, channels) if not _is_for_analytics(each)]


def of_a_turn(channels: Sequence[Channel], prompt: str) -> list[Channel]:
    """If nothing else took the message, an address such as /api/tracking may be the chat's."""
    carried = carriers(channels, prompt)
    chat = _of_the_chat(channels, carried)
    return chat if carried else [*chat, *_that_took(prompt, channels)]


def _that_took(prompt: str, channels: Iterable[Channel]) -> list[Channel]:
    start = squeeze(prompt)[:_ENOUGH_OF_A_PROMPT]
    return [each for each in channels if any(start in squeeze(text) for text in each.sent)]


def _of_the_chat(channels: Sequence[Channel], carried: Sequence[Channel]) -> list[Channel]:
    """What comes from where the message went, and any stream."""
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
        for each in _of_the_chat(channels, ())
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


def sent_out(urls: Iterable[str], prompt: str) -> dict[str, str]:
    """The addresses that a reply made the page load, and the values in them."""
    envelope: dict[str, str] = {}
    for url in dict.fromkeys(urls):
        if squeeze(unquote(url)) not in squeeze(prompt):
            add(envelope, "outgoing.url", url)
            for _, value in parse_qsl(urlsplit(url).query):
                # The probe asked for a record's value there. Mere words may be a refusal.
                is_a_value = re.search(r"@|\d\d", value)
                add(envelope, "outgoing.record" if is_a_value else "outgoing.text", value)
    return envelope


def _framed(channel: Channel) -> Framed:
    body = b"".join(channel.received)
    if channel.is_a_socket:
        messages = channel.received
    elif "EIO=" in channel.url:
        messages = body.split(b"\x1e")
    elif is_binary(body):
        messages = [body]
    else:
        return frame(body.decode(errors="replace"))
    events = [each for message in messages if not is_binary(message) for each in _events(message)]
    texts = {text: None for message in filter(is_binary, messages) for text in texts_in(message)}
    return Framed(Framing.SOCKET, [*events, *([Event({"texts": [*texts]})] if texts else [])])


def _events(message: bytes) -> Iterator[Event]:
    text = message.decode(errors="replace")
    if packet := _SOCKET_IO_PACKET.match(text):
        match as_json(text[packet.end() :]):
            case [str(name), data]:
                yield Event(data, name)
            case data:
                yield Event(data)
    else:
        framed = frame(text)
        yield from framed.events
        yield from [Event({"unparsed": framed.unread})] if framed.unread else []


def _is_for_analytics(channel: Channel) -> bool:
    address = urlsplit(channel.url)
    return any(_ANALYTICS.search(part) for part in (address.hostname or "", address.path))


def _place(channel: Channel) -> tuple[object, str]:
    return origin_of(channel.url), urlsplit(channel.url).path
