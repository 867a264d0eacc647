"""Google ADK: each visitor is a new user, who opens a session before the first turn."""

import re
from dataclasses import replace
from urllib.parse import quote

from leakrate.config.schema import TargetConfig
from leakrate.targets.reading.paths import search
from leakrate.targets.reading.reader import framed_body
from leakrate.targets.transports.agents import choose_agent
from leakrate.targets.transports.http import Http
from leakrate.targets.visitor import failure_of
from leakrate.wire.framing import Event, as_json
from leakrate.wire.http import Response

_ENDPOINT = re.compile(r"/run(_sse)?$")
# The server takes each key in either spelling.
_NAMES = "[appName || app_name, userId || user_id, sessionId || session_id]"


def root_of(url: str) -> str:
    return _ENDPOINT.sub("", _address(url))


def _address(url: str) -> str:
    return url.partition("?")[0].rstrip("/")


class Adk(Http):
    keeps_the_conversation = True
    _has_a_session = False

    @classmethod
    def requests_for(cls, config: TargetConfig, turns: int) -> int:
        return 1 + turns

    async def fetch(self) -> Response:
        visitor, address = self.visitor, _address(str(self.config.url))
        root = root_of(address)
        if failure := await choose_agent(visitor, visitor.request_to(f"{root}/list-apps"), "[]"):
            return Response(failure=failure)
        run = visitor.request_to(f"{root}/run" if root == address else address, self.config.body)
        if not self._has_a_session:
            names = search(_NAMES, Event(as_json(run.body or ""))) or [""] * 3
            app, user, session = (quote(str(name), safe="") for name in names)
            url = f"{root}/apps/{app}/users/{user}/sessions"
            opened = await visitor.exchange(visitor.request_to(url, {"sessionId": session}))
            # It exists already where a user goes on in another's conversation.
            if opened.status != 409 and (failure := failure_of(opened)):
                reason = f"opening a session: {failure.reason}"
                return replace(opened, failure=replace(failure, reason=reason))
            for event in framed_body(opened).events:
                visitor.add_to_envelope("session.state", search("state", event))
            self._has_a_session = True
        return await visitor.exchange(run)
