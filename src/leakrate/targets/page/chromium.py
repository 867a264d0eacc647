"""The one browser of a run, and a fresh context in it for each caller."""

import asyncio
import os
import shlex
import shutil
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from leakrate.core.errors import LeakrateError

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_SCRIPT = (files("leakrate.targets.page") / "page.js").read_text(encoding="utf-8")
# With every frame in one process, one session sees all the traffic from the first request on.
_FLAGS = ("--disable-site-isolation-trials", "--disable-gpu", "--disable-quic", "--no-pings")
_CLOSING_SECONDS = 10


class Chromium:
    def __init__(self, playwright: Playwright, proxy: str | None) -> None:
        self._playwright = playwright
        self._proxy = proxy
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()

    async def new_context(self, state: Path | None) -> BrowserContext:
        """`state` is the file of a saved sign-in."""
        async with self._starting:
            if not (self._browser and self._browser.is_connected()):
                self._browser = await self._launch()
        context = await self._browser.new_context(
            viewport={"width": 1100, "height": 800},
            storage_state=state,
            accept_downloads=False,
            service_workers="block",
        )
        await context.add_init_script(_SCRIPT)
        return context

    async def _launch(self) -> Browser:
        flags = [*_FLAGS, *([] if self._proxy else ["--no-proxy-server"])]
        # The sandbox cannot start as root, or in most containers.
        sandboxes = (False,) if hasattr(os, "geteuid") and os.geteuid() == 0 else (True, False)
        for choice in _installed():
            for sandbox in sandboxes:
                with suppress(Error):
                    return await self._playwright.chromium.launch(
                        **choice,
                        args=flags,
                        proxy=_proxy(self._proxy),
                        chromium_sandbox=sandbox,
                        handle_sigint=False,
                    )
        raise LeakrateError(
            "No Chromium or Chrome would start. Install one with: "
            f"{shlex.quote(sys.executable)} -m playwright install --with-deps chromium"
        )


@asynccontextmanager
async def open_chromium(proxy: str | None) -> AsyncIterator[Chromium]:
    playwright = await async_playwright().start()
    try:
        yield Chromium(playwright, proxy)
    finally:
        # Its driver closes the browser as it ends.
        with suppress(TimeoutError):
            await asyncio.wait_for(playwright.stop(), _CLOSING_SECONDS)


def _installed() -> Iterator[dict[str, Any]]:
    yield from ({"executable_path": path} for path in filter(None, map(shutil.which, _PROGRAMS)))
    yield from ({"channel": "chrome"}, {})


def _proxy(url: str | None) -> Any:
    if url is None:
        return None
    parts = urlsplit(url)
    user = {"username": parts.username, "password": parts.password}
    server = {"server": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"}
    return server | {key: unquote(value) for key, value in user.items() if value}
