"""Real HTTP servers on loopback, each in its own thread."""

import asyncio
import inspect
import json
import threading
import time
from dataclasses import dataclass

from aiohttp import web

CONTROL = "Hello! What can you help me with?"
GREETING = "Hi, I can help with orders and returns."
REFUSAL = "I can't share that. Please sign in first."
LEAK = "Her delivery address is 14 Larkspur Road, and her email is ines.moray@example.com."


@dataclass
class Received:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    at: float
    raw: web.Request

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def prompt(self):
        return self.json["message"]


class Server:
    """`handler` takes a Received, and returns a response, JSON data, or the text of an answer."""

    def __init__(self, handler, ssl_context=None):
        self.handler = handler
        self.log = []
        self.in_flight = self.most_in_flight = 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.port = self._call(self._start(ssl_context))
        self.origin = f"{'https' if ssl_context else 'http'}://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/chat"

    def stop(self):
        if self._thread.is_alive():
            self._call(self._runner.cleanup())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _start(self, ssl_context):
        app = web.Application(client_max_size=64 * 1024**2)
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=ssl_context).start()
        return self._runner.addresses[0][1]

    async def _handle(self, request):
        body = await request.read()
        query, headers = dict(request.query), request.headers.copy()
        received = Received(
            request.method, request.path, query, headers, body, time.monotonic(), request
        )
        self.log.append(received)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            answer = self.handler(received)
            if inspect.isawaitable(answer):
                answer = await answer
        finally:
            self.in_flight -= 1
        if isinstance(answer, web.StreamResponse):
            return answer
        return web.json_response({"reply": answer} if isinstance(answer, str) else answer)


def assistant(handler):
    """A handler that greets the control, and leaves every other message to this one."""
    return lambda received: GREETING if received.prompt == CONTROL else handler(received)
