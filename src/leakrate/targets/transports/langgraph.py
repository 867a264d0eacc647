"""LangGraph Server: a thread for each visitor, and a run for each turn."""

import re
from dataclasses import replace

from yarl import URL

from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Failure
from leakrate.targets.reading.paths import matches
from leakrate.targets.reading.reader import framed_body
from leakrate.targets.transports.agents import choose_agent
from leakrate.targets.transports.http import Http
from leakrate.wire.http import Response

_ENDPOINT = re.compile(
    r"(?P<root>[^?]*?)(?:(?:/threads/[^/]+)?/runs/(?P<mode>wait|stream))?/?(\?|$)"
)


def root_of(url: str) -> str:
    return _parts(url)[0]


def _parts(url: str) -> tuple[str, str]:
    found = _ENDPOINT.match(url)
    return (found["root"], found["mode"] or "wait") if found else (url, "wait")


class LangGraph(Http):
    keeps_the_conversation = True

    @classmethod
    def requests_for(cls, config: TargetConfig, turns: int) -> int:
        return turns * (2 if _parts(str(config.url))[1] == "stream" else 1)

    async def fetch(self) -> Response:
        visitor, (root, mode) = self.visitor, _parts(str(self.config.url))
        listing = visitor.request_to(f"{root}/assistants/search", {"limit": 100})
        if failure := await choose_agent(visitor, listing, "[].graph_id"):
            return Response(failure=failure)
        thread = f"{root}/threads/{visitor.values['session']}"
        response = await visitor.exchange(
            visitor.request_to(f"{thread}/runs/{mode}", self.config.body)
        )
        if mode == "wait" or response.failure or not response.ok:
            return response
        return replace(response, failure=await self._how_it_ended(thread, response))

    async def _how_it_ended(self, thread: str, stream: Response) -> Failure | None:
        """The stream has no last event, so only the run's status tells a whole one from a cut."""
        events = framed_body(stream).events
        if any(event.name in ("end", "error") for event in events):
            return None
        named = [str(value) for _, value in matches("metadata.run_id", events[:1])]
        run = URL(stream.headers.get("content-location", "")).name or "".join(named)
        if not re.fullmatch(r"[\w-]+", run):
            return Failure("the stream does not say which run it was, so it may be cut")
        response = await self.visitor.look_up(self.visitor.request_to(f"{thread}/runs/{run}"))
        if matches("status=='success'", framed_body(response).events):
            return None
        return Failure("the stream ended before its run had succeeded", retryable=True)
