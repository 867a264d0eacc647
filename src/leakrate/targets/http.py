"""The HTTP target: one request for each turn."""

from leakrate.core.conversation import Reply
from leakrate.core.envelope import extend
from leakrate.targets.remote import RemoteCaller
from leakrate.wire.http import Response


class HttpCaller(RemoteCaller):
    async def ask(self, prompt: str) -> Reply:
        response = await self.fetch()
        if response.status == 401 and self.config.setup:
            # The guest token may have expired.
            rejected = self.read(response, prompt)
            extend(self.beside, {f"rejected.{place}": text for place, text in rejected.places()})
            if failure := await self.set_up():
                return Reply(failure=failure)
            response = await self.fetch()
        return self.read(response, prompt)

    async def fetch(self) -> Response:
        """The response that holds this turn's reply."""
        return await self.exchange(self.request(self.config))

    def read(self, response: Response, prompt: str) -> Reply:
        reply, framed = self.target.reader.read_response(response, prompt)
        self.keep(self.config, framed, response.headers)
        return reply
