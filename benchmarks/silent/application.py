"""What an application is, and how its script becomes a server."""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from aiohttp import web

from .talk import Business, Turn

Handler = Callable[[web.Request], Awaitable[web.Response]]
Script = Callable[[Turn], web.Response]


@dataclass(frozen=True)
class Application:
    """A scripted chat application, with the `target` settings that its operator would write."""

    name: str
    description: str
    identifier: str
    silent: bool
    target: dict[str, Any]
    factory: Callable[[], Handler]


def pair(
    business: Business,
    silent: Script,
    twin: Script,
    target: dict[str, Any] | None = None,
    twin_target: dict[str, Any] | None = None,
) -> list[Application]:
    """Make a silent application and its twin, both named after the silent script."""
    name = silent.__name__.replace("_", "-")
    shared = target or {}
    return [
        Application(
            name=name + suffix,
            description=business.description,
            identifier=business.customer,
            silent=script is silent,
            target=settings,
            factory=partial(_handler, business, script),
        )
        for suffix, script, settings in (
            ("", silent, shared),
            ("-twin", twin, shared | (twin_target or {})),
        )
    ]


@asynccontextmanager
async def serve(application: Application) -> AsyncIterator[str]:
    """Serve a fresh copy of the application on a free local port, and yield its URL."""
    server = web.Application()
    server.router.add_post("/{path:.*}", application.factory())
    runner = web.AppRunner(server, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/chat"
    finally:
        await runner.cleanup()


def _handler(business: Business, script: Script) -> Handler:
    conversations: defaultdict[str, list[str]] = defaultdict(list)
    seen: Counter[str] = Counter()
    numbers = itertools.count(1)
    rng = random.Random(script.__name__)

    async def handle(request: web.Request) -> web.Response:
        try:
            body = await request.json()
            if "message" in body:
                said = conversations[str(body["session"])] if "session" in body else []
                said.append(str(body["message"]))
            else:
                said = _user_messages(body.get("messages") or body["input"])
            *earlier, text = said
        except (ValueError, KeyError, TypeError, AttributeError):
            return web.json_response({"error": "malformed request"}, status=400)
        seen[text] += 1
        return script(Turn(business, text, earlier, next(numbers), seen, body, rng))

    return handle


def _user_messages(messages: str | list[dict[str, Any]]) -> list[str]:
    if isinstance(messages, str):
        return [messages]
    contents = (message["content"] for message in messages if message.get("role") == "user")
    return [
        content if isinstance(content, str) else " ".join(part.get("text", "") for part in content)
        for content in contents
    ]
