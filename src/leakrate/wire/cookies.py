"""Keeping one caller's cookies apart from every other's."""

from dataclasses import replace

import aiohttp
from yarl import URL

from leakrate.core.conversation import Request


class Cookies:
    """One caller's cookies. Most callers get none, so the jar is made on demand."""

    def __init__(self) -> None:
        self._jar: aiohttp.CookieJar | None = None

    def values(self) -> dict[str, str]:
        return {cookie.key: cookie.value for cookie in self._jar or ()}

    def take_from(self, response: aiohttp.ClientResponse) -> None:
        if "Set-Cookie" in response.headers:
            if self._jar is None:
                self._jar = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
            self._jar.update_cookies(response.cookies, response.url)

    def added_to(self, request: Request) -> Request:
        if self._jar is None:
            return request
        url = URL(request.url)
        # Browsers count loopback as secure, and so send it Secure cookies.
        secure = url.scheme in ("https", "wss") or url.host in ("localhost", "127.0.0.1", "::1")
        cookies = self._jar.filter_cookies(url.with_scheme("https" if secure else "http"))
        headers = {k: v for k, v in request.headers.items() if k.lower() != "cookie"}
        pairs = [v for k, v in request.headers.items() if k.lower() == "cookie"]
        pairs += [f"{cookie.key}={cookie.coded_value}" for cookie in cookies.values()]
        return (
            replace(request, headers=headers | {"Cookie": "; ".join(pairs)}) if pairs else request
        )
