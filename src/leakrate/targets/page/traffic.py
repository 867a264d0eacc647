"""Recording what a page sends and receives, streams that never end included."""

import base64
import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote_plus

from playwright.async_api import CDPSession, Error, Page, Route

from leakrate.config.origins import origin_of
from leakrate.core.probe import RESERVED_DOMAIN
from leakrate.wire.size import Size

_DATA = ("Fetch", "XHR", "EventSource")
_RESERVED = re.compile(rf"^https?://([^/?#]*\.)?{re.escape(RESERVED_DOMAIN)}([:/?#]|$)")
_DIGITS = re.compile(rb"\d+")
_ESCAPE = re.compile(r"\\+(u[0-9a-fA-F]{4}|[nrt])")
_BINARY_FRAME = 2


@dataclass(eq=False)
class Channel:
    """One request, or one WebSocket."""

    url: str
    is_a_socket: bool = False
    sent: list[str] = field(default_factory=list)
    """In this turn, as is `received`."""
    received: list[bytes] = field(default_factory=list)
    status: int = 0
    headers: Mapping[str, str] = field(default_factory=dict)
    is_open: bool = True
    is_broken: bool = False
    is_new: bool = True
    """It began in this turn."""
    last_news: float = 0.0
    size: Size = field(default_factory=Size)


class Traffic:
    def __init__(self, session: CDPSession) -> None:
        self._session = session
        self._channels: dict[str, Channel] = {}
        self._streamed: set[str] = set()
        self._heard: set[int] = set()
        self.outgoing: list[str] = []
        """Addresses below the reserved domain that the page tried to load."""

    @classmethod
    async def of(cls, page: Page) -> "Traffic":
        session = await page.context.new_cdp_session(page)
        traffic = cls(session)
        handlers: dict[Any, Any] = {
            "Network.requestWillBeSent": traffic._began,
            "Network.responseReceived": traffic._responded,
            "Network.dataReceived": traffic._streams,
            "Network.loadingFinished": traffic._finished,
            "Network.loadingFailed": traffic._failed,
            "Network.webSocketCreated": traffic._socket_opened,
            "Network.webSocketFrameSent": traffic._socket_sent,
            "Network.webSocketFrameReceived": traffic._socket_received,
            "Network.webSocketClosed": traffic._failed,
        }
        for name, handler in handlers.items():
            session.on(name, handler)
        await session.send("Network.enable")
        await page.context.route(_RESERVED, traffic._stop)
        return traffic

    async def add_headers(self, url: str, headers: Mapping[str, str]) -> None:
        """To requests to that origin only. Playwright's own way would follow a redirect away."""

        async def add(event: dict[str, Any]) -> None:
            request = event["request"]
            own = headers if origin_of(request["url"]) == origin_of(url) else {}
            merged = {name.lower(): text for name, text in {**request["headers"], **own}.items()}
            listed = [{"name": name, "value": text} for name, text in merged.items()]
            with suppress(Error):
                go_on = {"requestId": event["requestId"], "headers": listed}
                await self._session.send("Fetch.continueRequest", go_on)

        self._session.on("Fetch.requestPaused", add)
        await self._session.send("Fetch.enable")

    @property
    def channels(self) -> list[Channel]:
        return list(self._channels.values())

    def begin_a_turn(self) -> None:
        self._channels = {name: each for name, each in self._channels.items() if each.is_open}
        for channel in self._channels.values():
            channel.sent, channel.received, channel.is_new, channel.size = [], [], False, Size()
        self.outgoing = []

    async def _stop(self, route: Route) -> None:
        self.outgoing.append(route.request.url)
        with suppress(Error):
            await route.abort()

    def _began(self, event: dict[str, Any]) -> None:
        request = event["request"]
        is_a_form = event.get("type") == "Document" and "postData" in request
        if (event.get("type") in _DATA or is_a_form) and request["url"].startswith("http"):
            sent = [_plain(request["url"]), _plain(request.get("postData", ""))]
            self._channels.setdefault(event["requestId"], Channel(request["url"], sent=sent))

    async def _responded(self, event: dict[str, Any]) -> None:
        name, response = event["requestId"], event["response"]
        if not (channel := self._channels.get(name)):
            return
        channel.status = response["status"]
        channel.headers = {key.lower(): text for key, text in response["headers"].items()}
        # This is refused for a response that has already ended, which is then read whole.
        with suppress(Error):
            begun = await self._session.send("Network.streamResourceContent", {"requestId": name})
            self._streamed.add(name)
            self._receive(channel, base64.b64decode(begun["bufferedData"]), is_first=True)

    def _streams(self, event: dict[str, Any]) -> None:
        if (channel := self._channels.get(event["requestId"])) and event.get("data"):
            self._receive(channel, base64.b64decode(event["data"]))

    async def _finished(self, event: dict[str, Any]) -> None:
        if not (channel := self._channels.get(name := event["requestId"])):
            return
        with suppress(Error):
            whole = await self._session.send("Network.getResponseBody", {"requestId": name})
            if name not in self._streamed:
                text = whole["body"]
                self._receive(
                    channel, base64.b64decode(text) if whole["base64Encoded"] else _raw(text)
                )
        channel.is_open = False

    def _failed(self, event: dict[str, Any]) -> None:
        if channel := self._channels.get(event["requestId"]):
            # A page cancels a stream once it has read its end.
            channel.is_broken = not (channel.is_a_socket or event.get("canceled"))
            channel.is_open = False

    def _socket_opened(self, event: dict[str, Any]) -> None:
        self._channels[event["requestId"]] = Channel(event["url"], is_a_socket=True)

    def _socket_sent(self, event: dict[str, Any]) -> None:
        if channel := self._channels.get(event["requestId"]):
            channel.sent.append(_plain(_payload(event).decode(errors="replace")))

    def _socket_received(self, event: dict[str, Any]) -> None:
        if channel := self._channels.get(event["requestId"]):
            self._receive(channel, _payload(event))

    def _receive(self, channel: Channel, piece: bytes, *, is_first: bool = False) -> None:
        channel.size.add(piece)
        if piece and not channel.size.failure:
            channel.received.insert(0 if is_first else len(channel.received), piece)
            # Heartbeats and empty polls say the same again, but for a number.
            if (said := hash(_DIGITS.sub(b"", piece))) not in self._heard:
                self._heard.add(said)
                channel.last_news = time.monotonic()


def _payload(event: dict[str, Any]) -> bytes:
    frame = event["response"]
    text = frame["payloadData"]
    return base64.b64decode(text) if frame["opcode"] == _BINARY_FRAME else _raw(text)


def _raw(text: str) -> bytes:
    return text.encode(errors="replace")


def _plain(sent: str) -> str:
    """With the escapes of a form and of JSON resolved, so that a message can be found in it."""
    text = _ESCAPE.sub(lambda found: json.loads(f'"\\{found[1]}"'), sent)
    return f"{text} {unquote_plus(text)}"
