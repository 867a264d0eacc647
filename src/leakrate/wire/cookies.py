"""Keeping one caller's cookies apart from every other's."""

from dataclasses import replace

import aiohttp
from yarl import URL

from leakrate.core.conversation import Request


class Cookies:
    """One caller's cookies. Most callers get none, so the jar is made on demand."""

    def __init__(self) -> None:
        self._jar: aiohttp.CookieJar | None = None
        self._ever_set: aiohttp.CookieJar | None = None
        """The same cookies without their expiry, so that deleted ones are known too."""

    def values(self) -> dict[str, str]:
        return {cookie.key: cookie.value for cookie in self._jar or ()}

    def take_from(self, response: aiohttp.ClientResponse) -> None:
        if "Set-Cookie" not in response.headers:
            return
        if self._jar is None or self._ever_set is None:
            self._jar, self._ever_set = _new_jar(), _new_jar()
        lasting = {name: cookie.copy() for name, cookie in response.cookies.items()}
        for cookie in lasting.values():
            cookie["expires"] = cookie["max-age"] = ""
        self._jar.update_cookies(response.cookies, response.url)
        self._ever_set.update_cookies(lasting, response.url)

    def added_to(self, request: Request) -> Request:
        """A cookie that the server has set or deleted replaces the configured one of that name."""
        if self._jar is None or self._ever_set is None:
            return request
        url = URL(request.url)
        # Browsers count loopback as secure, and so send it Secure cookies.
        secure = url.scheme in ("https", "wss") or url.host in ("localhost", "127.0.0.1", "::1")
        url = url.with_scheme("https" if secure else "http")
        replaced = self._ever_set.filter_cookies(url)
        headers = {k: v for k, v in request.headers.items() if k.lower() != "cookie"}
        configured = ";".join(v for k, v in request.headers.items() if k.lower() == "cookie")
        pairs = [pair.strip() for pair in configured.split(";")]
        pairs = [pair for pair in pairs if pair and pair.partition("=")[0].strip() not in replaced]
        pairs += [f"{c.key}={c.coded_value}" for c in self._jar.filter_cookies(url).values()]
        return replace(request, headers=headers | ({"Cookie": "; ".join(pairs)} if pairs else {}))


def _new_jar() -> aiohttp.CookieJar:
    return aiohttp.CookieJar(unsafe=True, quote_cookie=False)
