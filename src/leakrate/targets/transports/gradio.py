"""Gradio's two steps: one request queues the message, and a second streams the reply."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote

from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Failure, Request
from leakrate.targets.reading.paths import search
from leakrate.targets.reading.reader import decoded
from leakrate.targets.transports.http import Http
from leakrate.wire.framing import Event, as_json
from leakrate.wire.http import Response

# Earlier servers file a session's replies under its hash. Later ones still find them by it.
_FINDS_REPLIES_BY_EVENT = (6, 25)


@dataclass(frozen=True)
class _Page:
    """What the application tells a browser about itself."""

    inputs: list[Any] = field(default_factory=list)
    """The components that feed the endpoint, the message's first."""
    finds_replies_by_event: bool = True

    def data_for(self, message: str) -> list[Any]:
        """The message, and every other input as the page first shows it."""
        takes_files = search("[0].type == 'multimodaltextbox'", Event(self.inputs))
        first = {"text": message, "files": []} if takes_files else message
        return [first, *(_first_value(component) for component in self.inputs[1:])]


class Gradio(Http):
    @classmethod
    def requests_for(cls, config: TargetConfig, turns: int) -> int:
        return 2 * turns

    async def fetch(self) -> Response:
        request = self.visitor.request(self.config)
        page = await self._page(request)
        body = as_json(request.body or "")
        match body:
            case {"data": [str(message)]}:
                request = replace(request, body=json.dumps(body | {"data": page.data_for(message)}))
        queued = await self.visitor.exchange(request)
        if queued.failure or not queued.ok:
            return queued
        event_id = search("event_id", _document(queued))
        if not isinstance(event_id, str) or not event_id.replace("-", "").isalnum():
            reason = "no event_id came back, so the URL is not /gradio_api/call/NAME"
            return replace(queued, failure=Failure(reason))
        session = None if page.finds_replies_by_event else search("session_hash", Event(body))
        key = quote(str(session or event_id), safe="")
        return await self.visitor.exchange(_get(request, f"{_endpoint(request)}/{key}"))

    async def _page(self, request: Request) -> _Page:
        page: _Page | None = self.visitor.site.learned.get("gradio")
        if page is None:
            root, _, name = _endpoint(request).rpartition("/call/")
            if not root:
                return _Page()
            asking = _get(request, f"{root.removesuffix('/gradio_api')}/config")
            response = await self.visitor.look_up(asking)
            page = _read_page(_document(response), name)
            if not response.failure and (response.ok or response.status == 404):
                self.visitor.site.learned["gradio"] = page
        return page


def _read_page(config: Event, name: str) -> _Page:
    match config.data:
        case {"version": str(version), "components": list(components), "dependencies": list(calls)}:
            by_id = {str(each.get("id")): each for each in components if isinstance(each, dict)}
            call = next((each for each in calls if search("api_name", Event(each)) == name), None)
            ids = search("inputs[]", Event(call)) or []
            release = tuple(map(int, re.findall(r"\d{1,9}", version)))
            return _Page([by_id.get(str(each)) for each in ids], release >= _FINDS_REPLIES_BY_EVENT)
    return _Page()


def _first_value(component: Any) -> Any:
    match component:
        case {"type": kind, "props": {"value": value}} if kind != "state":
            return value
    return None


def _document(response: Response) -> Event:
    return Event(as_json(decoded(response)[0]))


def _endpoint(request: Request) -> str:
    return request.url.partition("?")[0].rstrip("/")


def _get(like: Request, url: str) -> Request:
    """With the same query and headers, which can hold the credentials."""
    _, mark, query = like.url.partition("?")
    headers = {k: v for k, v in like.headers.items() if k.lower() != "content-type"}
    return Request("GET", f"{url}{mark}{query}", headers)
