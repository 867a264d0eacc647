"""A real browser, for a chat that has no request that could be sent again."""

import shlex
import sys
from contextlib import AbstractAsyncContextManager
from importlib.util import find_spec
from typing import Any

from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Reply
from leakrate.core.errors import LeakrateError
from leakrate.targets.transports.transport import Transport
from leakrate.targets.visitor import Visitor

_NOT_FOR_A_PAGE = ("body", "answer", "preset", "error_when", "done_when", "keep", "on_open")
_CERTIFICATES = ("ca_file", "client_cert")


class Browser(Transport):
    """Playwright is an extra, so what needs it is imported only here."""

    keeps_the_conversation = True
    sends_the_body = False

    def __init__(self, visitor: Visitor) -> None:
        from leakrate.targets.page.visit import Visit

        super().__init__(visitor)
        self._visit = Visit(visitor)

    async def ask(self, prompt: str) -> Reply:
        return await self._visit.ask(prompt)

    async def close(self) -> None:
        await self._visit.close()

    @classmethod
    def requests_for(cls, config: TargetConfig, turns: int) -> int:
        return 1 + turns

    @classmethod
    def shared(cls, config: TargetConfig) -> AbstractAsyncContextManager[Any]:
        for key in filter(lambda key: getattr(config, key), _NOT_FOR_A_PAGE):
            raise LeakrateError(f"target.{key} has no effect in a browser. Remove it.")
        for key in filter(lambda key: getattr(config, key), _CERTIFICATES):
            raise LeakrateError(
                f"The browser cannot use target.{key}. Put the certificate in Chromium's own store."
            )
        if not find_spec("playwright"):
            raise LeakrateError(
                "The browser needs the extra leakrate[browser]. Install it with: "
                f'{shlex.quote(sys.executable)} -m pip install "leakrate[browser]"'
            )
        from leakrate.targets.page.chromium import open_chromium

        return open_chromium(config.proxy)
