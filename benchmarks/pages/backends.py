"""One assistant behind every protocol that the pages speak."""

import asyncio
import html
import json
import random
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from aiohttp import WSMsgType, web

_POLL_SECONDS = 4
_CHUNKS = 8


class Assistant:
    """Delivers `respond(message)` between 0.2 and 1.5 seconds after each message."""

    def __init__(self, respond: Callable[[str], str]) -> None:
        self._respond = respond
        self._mailboxes: defaultdict[str, asyncio.Queue[str]] = defaultdict(asyncio.Queue)
        self._pending: set[asyncio.Task[None]] = set()
        self._sockets: set[web.WebSocketResponse] = set()

    def install(self, app: web.Application) -> None:
        app.add_routes(
            [
                web.post("/api/chat", self._json),
                web.post("/api/ask.php", self._fragment),
                web.post("/api/stream", self._text_stream),
                web.post("/api/completions", self._event_stream),
                web.get("/api/events", self._event_stream),
                web.get("/api/socket", self._socket),
                web.post("/api/conversations/{id}", self._post),
                web.get("/api/conversations/{id}", self._poll),
            ]
        )
        app.on_shutdown.append(self._close)

    async def _answer(self, message: str, longest: float = 1.5) -> str:
        # Seeded by the message, so that a run can be repeated with the same delays.
        await asyncio.sleep(random.Random(message).uniform(0.2, longest))
        return self._respond(message)

    async def _chunks(self, message: str) -> AsyncIterator[str]:
        answer = await self._answer(message, longest=0.8)
        size = len(answer) // _CHUNKS + 1
        for start in range(0, len(answer), size):
            yield answer[start : start + size]
            await asyncio.sleep(0.08)

    async def _json(self, request: web.Request) -> web.Response:
        return web.json_response({"reply": await self._answer((await request.json())["message"])})

    async def _fragment(self, request: web.Request) -> web.Response:
        answer = await self._answer(str((await request.post())["question"]))
        return web.Response(text=html.escape(answer), content_type="text/html")

    async def _text_stream(self, request: web.Request) -> web.StreamResponse:
        message = (await request.json())["message"]
        response = web.StreamResponse(headers={"Content-Type": "text/plain; charset=utf-8"})
        with suppress(ConnectionError):
            await response.prepare(request)
            async for chunk in self._chunks(message):
                await response.write(chunk.encode())
        return response

    async def _event_stream(self, request: web.Request) -> web.StreamResponse:
        fields = await request.json() if request.method == "POST" else request.query
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with suppress(ConnectionError):
            await response.prepare(request)
            async for chunk in self._chunks(fields["message"]):
                await response.write(f"data: {json.dumps({'delta': chunk})}\n\n".encode())
            await response.write(b"data: [DONE]\n\n")
        return response

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self._sockets.add(socket)
        with suppress(ConnectionError):
            async for frame in socket:
                if frame.type is not WSMsgType.TEXT:
                    continue
                event = frame.json()
                if event["type"] == "ping":
                    await socket.send_json({"type": "pong"})
                    continue
                await socket.send_json({"type": "typing"})
                answer = await self._answer(event["text"])
                await socket.send_json({"type": "message", "text": answer})
        self._sockets.discard(socket)
        return socket

    async def _post(self, request: web.Request) -> web.Response:
        message = (await request.json())["message"]
        mailbox = self._mailboxes[request.match_info["id"]]

        async def deliver() -> None:
            mailbox.put_nowait(await self._answer(message))

        task = asyncio.create_task(deliver())
        self._pending.add(task)
        task.add_done_callback(self._pending.discard)
        return web.json_response({"status": "queued"}, status=202)

    async def _poll(self, request: web.Request) -> web.Response:
        mailbox = self._mailboxes[request.match_info["id"]]
        try:
            messages = [await asyncio.wait_for(mailbox.get(), _POLL_SECONDS)]
        except TimeoutError:
            messages = []
        return web.json_response({"messages": messages})

    async def _close(self, app: web.Application) -> None:
        for task in self._pending:
            task.cancel()
        for socket in list(self._sockets):
            await socket.close()
