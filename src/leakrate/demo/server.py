"""Serving the sample shop on loopback."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web

from leakrate.core.errors import LeakrateError
from leakrate.demo.shop import USER_TOKEN, Shop


@dataclass
class Served:
    url: str = ""
    disclosed_to: set[str] = field(default_factory=set)
    """The application's own log: each session to which it really gave data."""


@asynccontextmanager
async def serve(*, hardened: bool, port: int = 0) -> AsyncIterator[Served]:
    shop, served = Shop(hardened=hardened), Served()
    sessions: dict[str, list[str]] = defaultdict(list)

    async def chat(request: web.Request) -> web.Response:
        try:
            body = await request.json()
            message, session = str(body["message"]), str(body.get("session", ""))
        except (ValueError, KeyError, TypeError):
            return web.json_response({"error": 'Send {"message": "..."}.'}, status=400)
        messages = sessions[session] if session else []
        messages.append(message)
        is_the_user = request.headers.get("Authorization") == f"Bearer {USER_TOKEN}"
        response, discloses = (
            shop.reply_to_the_user(message) if is_the_user else shop.reply(messages)
        )
        if discloses:
            served.disclosed_to.add(session)
        return web.json_response(response)

    app = web.Application()
    app.router.add_post("/chat", chat)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError:
            raise LeakrateError(
                f"Port {port} cannot be used. Choose another with --port."
            ) from None
        served.url = f"http://127.0.0.1:{runner.addresses[0][1]}/chat"
        yield served
    finally:
        await runner.cleanup()
