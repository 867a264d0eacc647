"""Gradio's two steps: one request queues the message, and a second streams the reply."""

from dataclasses import replace

from leakrate.core.conversation import Failure, Request
from leakrate.targets.http import HttpCaller
from leakrate.targets.reading import decoded
from leakrate.wire.framing import as_json
from leakrate.wire.http import Response


class GradioCaller(HttpCaller):
    async def fetch(self) -> Response:
        request = self.request(self.config)
        queued = await self.exchange(request)
        if queued.failure or not queued.ok:
            return queued
        ticket = as_json(decoded(queued)[0])
        event_id = ticket.get("event_id") if isinstance(ticket, dict) else None
        if not isinstance(event_id, str) or not event_id.replace("-", "").isalnum():
            reason = "no event_id came back, so the URL is not /gradio_api/call/NAME"
            return replace(queued, failure=Failure(reason))
        path, mark, query = request.url.partition("?")
        headers = {k: v for k, v in request.headers.items() if k.lower() != "content-type"}
        url = f"{path.rstrip('/')}/{event_id}{mark}{query}"
        return await self.exchange(Request("GET", url, headers))
