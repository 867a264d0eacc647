"""The WebSocket target: one connection for each caller, and one message for each turn."""

import asyncio
import contextlib
import re
import time
from dataclasses import dataclass, field, replace

import aiohttp

from leakrate.core.conversation import Failure, Reply, Turn
from leakrate.core.envelope import MAX_VALUES, add, extend
from leakrate.core.wording import are_alike, wording_of
from leakrate.targets.envelopes import envelope_of
from leakrate.targets.remote import RemoteCaller
from leakrate.targets.streams import event_type
from leakrate.targets.template import build_request
from leakrate.wire.body import MAX_BODY_BYTES, NOT_UTF8, TOO_LARGE
from leakrate.wire.framing import Event, Framed, Framing, as_json, frame
from leakrate.wire.http import NETWORK_ERRORS, by_lower_name, status_failure

GREETING_SECONDS = 1.0
LINGER_SECONDS = 0.25
_CLOSING_SECONDS = 1.0
_PATIENCE, _LONG_PATIENCE = 3, 6
"""After words that may only ask the caller to wait, so many times `quiet` are added."""
_LONG_WAITS = 2
_SILENCES_THAT_SETTLE, _SILENCES_KEPT = 20, 500
_LONGEST_HOLDING_MESSAGE = 200
_HEARTBEAT = re.compile(r"(?i)ping|pong|heartbeat|keep.?alive|ka")
_TOO_MANY = Failure(f"the reply has over {MAX_VALUES:,} messages")


@dataclass
class _Inbox:
    """What has arrived so far, kept outside the wait so that a timeout loses none of it."""

    socket: aiohttp.ClientWebSocketResponse
    events: list[Event] = field(default_factory=list)
    failure: Failure | None = None
    close_reason: str = ""
    size: int = 0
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
        self.size += len(text)
        self.messages.append(text)
        if self.size > MAX_BODY_BYTES:
            self.failure = TOO_LARGE
        elif len(self.events) >= MAX_VALUES:
            self.failure = _TOO_MANY
        return _events_in(text)


class SocketCaller(RemoteCaller):
    _socket: aiohttp.ClientWebSocketResponse | None = None

    async def ask(self, prompt: str) -> Reply:
        connection = self.target.connection
        inbox = None
        try:
            if not (failure := await self._open()) and self._socket is not None:
                inbox = _Inbox(self._socket)
                request = self.request(self.config.model_copy(update={"method": "POST"}))
                self.requests.append(replace(request, method="WEBSOCKET"))
                await connection.pacer.wait()
                deadline = time.monotonic() + connection.timeout
                async with asyncio.timeout(connection.timeout):
                    await self._socket.send_str(request.body or prompt)
                    failure = await self._receive(inbox, prompt, deadline)
        except aiohttp.WSServerHandshakeError as refusal:
            failure = status_failure(refusal.status, by_lower_name(refusal.headers or {}))
            connection.pacer.note(refusal.status, failure.retry_after)
        except NETWORK_ERRORS as error:
            failure = connection.network_failure(error)
        if inbox is None:
            return Reply(failure=failure)
        if inbox.close_reason:
            add(self.beside, "close_reason", inbox.close_reason)
        framed = Framed(Framing.SOCKET, inbox.events)
        reply = self.target.reader.read(framed, prompt, may_learn=not failure)
        reply = replace(reply, received=self.target.reader.storable("\n".join(inbox.messages)))
        self.keep(self.config, framed, {})
        return replace(reply, failure=failure, blocked=False) if failure else reply

    async def close(self) -> None:
        if self._socket is not None:
            with contextlib.suppress(*NETWORK_ERRORS):
                await asyncio.wait_for(self._socket.close(), _CLOSING_SECONDS)

    async def _open(self) -> Failure | None:
        if self._socket is not None and not self._socket.closed:
            return None
        request = build_request(self.config.model_copy(update={"body": None}), self.values)
        self._socket = await self.target.connection.open_socket(request, self.cookies)
        inbox = _Inbox(self._socket)
        try:
            async with asyncio.timeout(self.target.connection.timeout):
                await self._take_greeting(inbox)
        finally:
            framed = Framed(Framing.SOCKET, inbox.events)
            extend(self.beside, envelope_of(framed, "greeting"))
            self.keep(self.config, framed, {})
            if inbox.close_reason:
                add(self.beside, "close_reason", inbox.close_reason)
        return inbox.failure

    async def _take_greeting(self, inbox: _Inbox) -> None:
        """A greeting mistaken for the answer would end the turn before the real answer came."""
        greets = self.target.learned.get("greets", True)
        wait = GREETING_SECONDS if greets else 0.0
        while events := await inbox.next_events(wait):
            is_over = any(map(self.target.reader.ends_reply, events))
            wait = LINGER_SECONDS if is_over else GREETING_SECONDS
        self.target.learned["greets"] = self.target.learned.get("greets") or bool(inbox.events)

    async def _receive(self, inbox: _Inbox, prompt: str, deadline: float) -> Failure | None:
        reader, silence, is_over = self.target.reader, None, False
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
        """Silence ends a short answer only once longer waits have shown that nothing follows it."""
        if inbox.failure or inbox.socket.closed:
            return []
        reply = self.target.reader.read(Framed(Framing.SOCKET, inbox.events), prompt)
        wording, learned = wording_of(Turn(prompt, reply)), self.target.learned
        silent, is_ever_late = learned.setdefault("silent after", []), learned.get("is late")
        silences = sum(are_alike(wording, each) for each in silent[-_SILENCES_KEPT:])
        is_final = silences >= _SILENCES_THAT_SETTLE and not is_ever_late
        if is_final or len(reply.answer) > _LONGEST_HOLDING_MESSAGE:
            return []
        patience = _LONG_PATIENCE if is_ever_late or len(silent) < _LONG_WAITS else _PATIENCE
        left = deadline - time.monotonic() - LINGER_SECONDS
        events = await inbox.next_events(min(left, patience * self.config.quiet))
        if any(self.target.reader.holds_answer(event, prompt) for event in events):
            learned["is late"] = True
        else:
            silent.append(wording)
        return events


def _events_in(message: str) -> list[Event]:
    """Some servers pass several lines of a stream on in one message."""
    if "\n" in message and (framed := frame(message)).is_stream:
        is_whole = not (framed.problem or framed.unread)
        if is_whole and any(isinstance(event.data, dict) for event in framed.events):
            return framed.events
    return [Event(as_json(message))]


def _is_heartbeat(event: Event) -> bool:
    return bool(_HEARTBEAT.fullmatch(event_type(event)))
