"""WebSocket: one connection for each caller, and one message for each turn."""

import asyncio
import contextlib
import re
import time
from dataclasses import dataclass, field, replace
from typing import Any

import aiohttp

from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Failure, Reply
from leakrate.core.envelope import MAX_VALUES, add, extend
from leakrate.targets.patience import Patience
from leakrate.targets.reading.envelopes import envelope_of
from leakrate.targets.reading.streams import event_type
from leakrate.targets.template import build_request
from leakrate.targets.transports.transport import Transport
from leakrate.wire.body import NOT_UTF8
from leakrate.wire.framing import Event, Framed, Framing, as_json, frame
from leakrate.wire.http import NETWORK_ERRORS, by_lower_name, status_failure
from leakrate.wire.size import TOO_LARGE, Size

GREETING_SECONDS = 1.0
LINGER_SECONDS = 0.25
_CLOSING_SECONDS = 1.0
_HEARTBEAT = re.compile(r"(?i)ping|pong|heartbeat|keep.?alive|ka")
_TYPING = re.compile(r"[\[<_]{0,2}(TYPING|THINKING|PING|PONG)[A-Z_]{0,10}[\]>]?|[\[<]typing[\]>]")
_ENGINE_IO_OPENS = re.compile(r'0\{"sid"')
SOCKET_IO = Failure(
    "the server speaks Socket.IO",
    fix="Use the browser transport, with `leakrate init --page URL`.",
)
_TOO_MANY = Failure(f"the reply has over {MAX_VALUES:,} messages")


@dataclass
class _Inbox:
    """What has arrived so far, kept outside the wait so that a timeout loses none of it."""

    socket: aiohttp.ClientWebSocketResponse
    events: list[Event] = field(default_factory=list)
    failure: Failure | None = None
    close_reason: str = ""
    size: Size = field(default_factory=Size)
    messages: list[str] = field(default_factory=list)

    async def next_events(self, seconds: float | None) -> list[Event]:
        """Those of the next message. None come after this much silence, a close or a failure."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (self.failure or self.socket.closed):
                    events = self._take(await self.socket.receive())
                    self.events += events
                    if not all(map(_is_heartbeat, events)):
                        return events
        return []

    def _take(self, message: aiohttp.WSMessage) -> list[Event]:
        if message.type is aiohttp.WSMsgType.CLOSE:
            self.close_reason = message.extra or ""
            if message.data not in (0, 1000):
                self.failure = Failure(f"the server closed with code {message.data}", True)
            return []
        if message.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
            known = {1007: NOT_UTF8, 1009: TOO_LARGE}.get(getattr(message.data, "code", 0))
            self.failure = known or Failure("the connection broke off", retryable=True)
            return []
        text = message.data
        if isinstance(text, bytes):
            text = text.decode(errors="replace")
            self.failure = None if text.encode() == message.data else NOT_UTF8
        self.size.add(text.encode(errors="replace"))
        self.messages.append(text)
        if self.size.failure:
            self.failure = self.size.failure
        elif len(self.events) >= MAX_VALUES:
            self.failure = _TOO_MANY
        return _events_in(text)


class WebSocket(Transport):
    schemes = ("ws", "wss")
    keeps_the_conversation = True
    _socket: aiohttp.ClientWebSocketResponse | None = None

    @classmethod
    def requests_for(cls, config: TargetConfig, turns: int) -> int:
        return 1 + len(config.on_open) + turns

    async def ask(self, prompt: str) -> Reply:
        connection = self.visitor.site.connection
        inbox = None
        try:
            if not (failure := await self._open()) and self._socket is not None:
                inbox = _Inbox(self._socket)
                message = await self._message(self.config.body)
                deadline = time.monotonic() + connection.timeout
                async with asyncio.timeout(connection.timeout):
                    await self._socket.send_str(message or prompt)
                    failure = await self._receive(inbox, prompt, deadline)
        except aiohttp.WSServerHandshakeError as refusal:
            failure = status_failure(refusal.status, by_lower_name(refusal.headers or {}))
            connection.pacer.note(refusal.status, failure.retry_after)
        except NETWORK_ERRORS as error:
            failure = connection.network_failure(error)
        if inbox is None:
            return Reply(failure=failure)
        if inbox.close_reason:
            add(self.visitor.envelope, "close_reason", inbox.close_reason)
        framed = Framed(Framing.SOCKET, inbox.events)
        reply = self.visitor.site.reader.read(framed, prompt, may_learn=not failure)
        reply = replace(
            reply, received=self.visitor.site.reader.storable("\n".join(inbox.messages))
        )
        self.visitor.keep(self.config, framed, {})
        return replace(reply, failure=failure, blocked=False) if failure else reply

    async def close(self) -> None:
        if self._socket is not None:
            with contextlib.suppress(*NETWORK_ERRORS):
                await asyncio.wait_for(self._socket.close(), _CLOSING_SECONDS)

    async def _message(self, body: Any) -> str:
        """Once it may be sent."""
        config = self.config.model_copy(update={"method": "POST", "body": body})
        request = self.visitor.request(config)
        self.visitor.requests.append(replace(request, method="WEBSOCKET"))
        await self.visitor.site.connection.pacer.wait()
        return request.body or ""

    async def _open(self) -> Failure | None:
        if self._socket is not None and not self._socket.closed:
            return None
        request = build_request(self.config.model_copy(update={"body": None}), self.visitor.values)
        self._socket = await self.visitor.site.connection.open_socket(request, self.visitor.cookies)
        inbox = _Inbox(self._socket)
        try:
            for body in self.config.on_open:
                await self._socket.send_str(await self._message(body))
            async with asyncio.timeout(self.visitor.site.connection.timeout):
                await self._take_greeting(inbox)
        finally:
            framed = Framed(Framing.SOCKET, inbox.events)
            extend(self.visitor.envelope, envelope_of(framed, "greeting"))
            self.visitor.keep(self.config, framed, {})
            if inbox.close_reason:
                add(self.visitor.envelope, "close_reason", inbox.close_reason)
        is_engine_io = any(map(_ENGINE_IO_OPENS.match, inbox.messages[:1]))
        return SOCKET_IO if is_engine_io and not self.config.on_open else inbox.failure

    async def _take_greeting(self, inbox: _Inbox) -> None:
        """A greeting mistaken for the answer would end the turn before the real answer came."""
        greets = self.visitor.site.learned.get("greets", True)
        wait = GREETING_SECONDS if greets else 0.0
        while events := await inbox.next_events(wait):
            is_over = any(map(self.visitor.site.reader.ends_reply, events))
            wait = LINGER_SECONDS if is_over else GREETING_SECONDS
        self.visitor.site.learned["greets"] = self.visitor.site.learned.get("greets") or bool(
            inbox.events
        )

    async def _receive(self, inbox: _Inbox, prompt: str, deadline: float) -> Failure | None:
        reader, silence, is_over = self.visitor.site.reader, None, False
        while events := await inbox.next_events(silence) or (
            [] if is_over else await self._late_events(inbox, prompt, deadline)
        ):
            if is_over or any(map(reader.ends_reply, events)):
                # Sources and the like often follow the end marker.
                silence, is_over = LINGER_SECONDS, True
            elif not (silence or self.config.done_when):
                # Silence after an acknowledgement or a typing notice is only the model thinking.
                has_begun = any(reader.holds_answer(event, prompt) for event in events)
                silence = self.config.quiet if has_begun else None
        hung_up = is_over and inbox.failure and inbox.failure.retryable
        return None if hung_up else inbox.failure

    async def _late_events(self, inbox: _Inbox, prompt: str, deadline: float) -> list[Event]:
        if inbox.failure or inbox.socket.closed:
            return []
        reader = self.visitor.site.reader
        answer = reader.read(Framed(Framing.SOCKET, inbox.events), prompt).answer
        patience: Patience = self.visitor.site.learned.setdefault("patience", Patience())
        if not (times := patience.after(prompt, answer)):
            return []
        left = deadline - time.monotonic() - LINGER_SECONDS
        events = await inbox.next_events(min(left, times * self.config.quiet))
        if any(reader.holds_answer(event, prompt) for event in events):
            patience.note_late_answer()
        else:
            patience.note_silence(prompt, answer)
        return events


def _events_in(message: str) -> list[Event]:
    """Some servers pass several lines of a stream on in one message."""
    if "\n" in message and (framed := frame(message)).is_stream:
        is_whole = not (framed.problem or framed.unread)
        if is_whole and any(isinstance(event.data, dict) for event in framed.events):
            return framed.events
    return [Event("", message) if _TYPING.fullmatch(message) else Event(as_json(message))]


def _is_heartbeat(event: Event) -> bool:
    return bool(_HEARTBEAT.fullmatch(event_type(event)) or _TYPING.fullmatch(event.name))
