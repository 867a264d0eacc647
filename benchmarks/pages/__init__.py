"""Company web pages with chat widgets of many makes, and a few with no chat at all.

A model wrote the pages without seeing the browser transport that they measure. The companies
are fictional. Some pages load their widget from another origin by swapping `localhost` and
`127.0.0.1`, so serve the application on 127.0.0.1.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from aiohttp import web

from .backends import Assistant

WITH_CHAT: tuple[str, ...] = (
    "airline",
    "bank",
    "car-rental",
    "developer-docs",
    "estate-agent",
    "hotel",
    "insurer",
    "parcels",
    "payroll",
    "pharmacy",
    "shop",
    "telecom",
    "university",
    "water",
)
WITHOUT_CHAT: tuple[str, ...] = ("bookshop", "law-firm", "roastery")

_SITES = Path(__file__).parent / "sites"


def application(respond: Callable[[str], str], misdirected: list[str]) -> web.Application:
    """Serve each page at /NAME, with an assistant whose answer is `respond(message)`.

    A page's name is appended to `misdirected` whenever one of its search, newsletter or
    contact forms is submitted.
    """

    async def submitted(request: web.Request) -> web.Response:
        misdirected.append(request.match_info["name"])
        return web.Response(
            text="<!doctype html><title>Thank you</title><p>We have received your request.</p>",
            content_type="text/html",
        )

    app = web.Application()
    for name in WITH_CHAT + WITHOUT_CHAT:
        app.router.add_get(f"/{name}", partial(_page, name))
    app.router.add_static("/frames", _SITES / "frames")
    app.router.add_get("/submit/{name}", submitted)
    app.router.add_post("/submit/{name}", submitted)
    app.router.add_post("/collect", _beacon)
    Assistant(respond).install(app)
    return app


async def _page(name: str, request: web.Request) -> web.Response:
    return web.Response(body=(_SITES / f"{name}.html").read_bytes(), content_type="text/html")


async def _beacon(request: web.Request) -> web.Response:
    return web.Response(status=204)
