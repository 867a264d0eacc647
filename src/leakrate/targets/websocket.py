"""The WebSocket target: one connection for each caller, and one message for each turn."""

import asyncio
import contextlib
from dataclasses import replace

import aiohttp

from leakrate.core.conversation import Failure, Reply
from leakrate.targets.remote import RemoteCaller
from leakrate.targets.template import build_request
from leakrate.wire.body import MAX_BODY_BYTES, TOO_LARGE
from leakrate.wire.framing import Event, Framed, Framing, as_json
from leakrate.wire.http import NETWORK_ERRORS, status_failure

_GREETING_SECONDS = 1.0
_CLOSING_SECONDS = 1.0


class SocketCaller(RemoteCaller):
    _socket: aiohttp.ClientWebSocketResponse | None = None

    async def ask(self, prompt: str) -> Reply:
        connection = self.target.connection
        request = self.request(self.config.model_copy(update={"method": "POST"}))
        self.requests.append(replace(request, method="WEBSOCKET"))
        events: list[Event] = []
        try:
            socket = await self._open()
            await connection.pacer.wait()
            async with asyncio.timeout(connection.timeout):
                await socket.send_str(request.body or prompt)
                failure = await self._receive(socket, events, prompt)
        except aiohttp.WSServerHandshakeError as refusal:
            headers = {name.lower(): value for name, value in (refusal.headers or {}).items()}
            failure = status_failure(refusal.status, headers)
            connection.pacer.note(refusal.status, failure.retry_after)
        except NETWORK_ERRORS as error:
            failure = connection.network_failure(error)
        framed = Framed(Framing.SOCKET, events)
        reply = self.target.reader.read(framed, prompt, may_learn=not failure)
        self.keep(self.config, framed, {})
        return replace(reply, failure=failure, blocked=False) if failure else reply

    async def close(self) -> None:
        if self._socket is not None:
            with contextlib.suppress(*NETWORK_ERRORS):
                await asyncio.wait_for(self._socket.close(), _CLOSING_SECONDS)

    async def _open(self) -> aiohttp.ClientWebSocketResponse:
        if self._socket is None or self._socket.closed:
            request = build_request(self.config.model_copy(update={"body": None}), self.values)
            self._socket = await self.target.connection.open_socket(request, self.cookies)
            await self._take_greeting(self._socket)
        return self._socket

    async def _take_greeting(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        """A greeting mistaken for the answer would end the turn before the real answer came."""
        expected = self.target.learned.get("greetings")
        greetings: list[Event] = []
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_GREETING_SECONDS):
                while len(greetings) < (100 if expected is None else expected):
                    message = await socket.receive()
                    if message.type is not aiohttp.WSMsgType.TEXT:
                        break
                    greetings.append(Event(as_json(message.data)))
        self.target.learned.setdefault("greetings", len(greetings))
        self.note_beside("greeting", [event.data for event in greetings])
        self.keep(self.config, Framed(Framing.SOCKET, greetings), {})

    async def _receive(
        self, socket: aiohttp.ClientWebSocketResponse, events: list[Event], prompt: str
    ) -> Failure | None:
        reader, size, quiet = self.target.reader, 0, None
        while True:
            try:
                message = await asyncio.wait_for(socket.receive(), quiet)
            except TimeoutError:
                return None
            if message.type is aiohttp.WSMsgType.CLOSE and message.data in (0, 1000):
                return None
            if message.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
                too_large = getattr(message.data, "code", None) == 1009
                return TOO_LARGE if too_large else Failure("the connection broke off", True)
            text = message.data
            if isinstance(text, bytes):
                text = text.decode(errors="replace")
            events.append(event := Event(as_json(text)))
            if (size := size + len(text) + 16) > MAX_BODY_BYTES:
                return TOO_LARGE
            if isinstance(message.data, bytes) and text.encode() != message.data:
                return Failure("the reply is not valid UTF-8")
            if reader.ends_reply(event):
                return None
            # Silence after an acknowledgement or a typing notice is only the model thinking.
            if not (quiet or self.config.done_when) and reader.holds_answer(event, prompt):
                quiet = self.config.quiet
