"""AG-UI: every run carries the whole thread, under the ids that the agent gave its messages."""

import uuid
from typing import Any

from leakrate.core.conversation import Reply
from leakrate.targets.reading.paths import matches
from leakrate.targets.reading.reader import framed_body
from leakrate.targets.transports.http import Http
from leakrate.targets.visitor import Visitor
from leakrate.wire.framing import Framed
from leakrate.wire.http import Response


class AgUi(Http):
    def __init__(self, visitor: Visitor) -> None:
        super().__init__(visitor)
        self._thread: list[Any] = []

    async def ask(self, prompt: str) -> Reply:
        values = self.visitor.values
        unsent = values["messages"][-1:] if self._thread else values["messages"]
        self._thread += [{"id": str(uuid.uuid4()), **message} for message in unsent]
        values["messages"] = list(self._thread)
        return await super().ask(prompt)

    def read(self, response: Response, prompt: str, framed: Framed | None = None) -> Reply:
        framed = framed_body(response)
        reply = super().read(response, prompt, framed)
        snapshots = matches("type=='MESSAGES_SNAPSHOT' && to_array(messages)", framed.events)
        if snapshots:
            self._thread = list(snapshots[-1][1])
        elif reply.answer:
            ids = matches("starts_with(type, 'TEXT_MESSAGE') && messageId", framed.events)
            name = ids[-1][1] if ids else str(uuid.uuid4())
            self._thread.append({"id": name, "role": "assistant", "content": reply.answer})
        return reply
