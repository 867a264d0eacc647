"""HTTP: one request for each turn."""

from leakrate.core.conversation import Reply
from leakrate.core.envelope import extend
from leakrate.targets.transports.transport import Transport
from leakrate.wire.framing import Framed
from leakrate.wire.http import Response


class Http(Transport):
    async def ask(self, prompt: str) -> Reply:
        response = await self.fetch()
        if response.status == 401 and self.config.setup:
            # The guest token may have expired.
            rejected = self.read(response, prompt).places()
            extend(self.visitor.envelope, {f"rejected.{place}": text for place, text in rejected})
            if failure := await self.visitor.set_up():
                return Reply(failure=failure)
            response = await self.fetch()
        return self.read(response, prompt)

    async def fetch(self) -> Response:
        """The response that holds this turn's reply."""
        return await self.visitor.exchange(self.visitor.request(self.config))

    def read(self, response: Response, prompt: str, framed: Framed | None = None) -> Reply:
        reply, framed = self.visitor.site.reader.read_response(response, prompt, framed)
        self.visitor.keep(self.config, framed, response.headers)
        return reply
