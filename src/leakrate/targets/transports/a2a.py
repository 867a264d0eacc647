"""A2A: finding which version an agent speaks, and polling a task until it settles."""

import asyncio
import time
from dataclasses import dataclass, replace
from typing import Any

from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Failure, Reply
from leakrate.core.envelope import TooComplex, extend
from leakrate.targets.reading.a2a import UNSETTLED, StreamedTask, state_of
from leakrate.targets.reading.paths import search
from leakrate.targets.reading.reader import decoded
from leakrate.targets.transports.http import Http
from leakrate.wire.framing import Event, Framed, Framing, as_json, frame
from leakrate.wire.http import Response

POLL_SECONDS = 0.25
_TURNED_AWAY = ("auth-required", "rejected")
_METHODS_OF_0_3 = {"SendMessage": "message/send", "SendStreamingMessage": "message/stream"}


@dataclass(frozen=True)
class _Received:
    response: Response
    document: Event
    """The JSON-RPC reply, or the one that a stream adds up to."""

    @property
    def task(self) -> Any:
        """The task or the message, if the agent sent one."""
        return search("result.task || result", self.document)

    @property
    def goes_on(self) -> bool:
        broken = self.response.failure or search("error", self.document)
        return not broken and state_of(self.task) in UNSETTLED


class A2a(Http):
    _last: _Received

    async def fetch(self) -> Response:
        connection = self.visitor.site.connection
        config = await self._send_message()
        deadline, seen = time.monotonic() + connection.timeout, None
        while self._last.goes_on:
            if time.monotonic() > deadline:
                failure = connection.network_failure(TimeoutError())
                return replace(self._last.response, failure=failure)
            if self._last.task != seen:
                self.visitor.add_to_envelope("working", seen := self._last.task)
            await asyncio.sleep(POLL_SECONDS)
            await self._poll(config, self._last.task.get("id"))
        return self._last.response

    def read(self, response: Response, prompt: str, framed: Framed | None = None) -> Reply:
        is_json = isinstance(self._last.document.data, dict)
        framed = Framed(Framing.JSON, [self._last.document]) if is_json else None
        reply = super().read(response, prompt, framed)
        answered = response.ok and not response.failure
        if answered and state_of(self._last.task) in _TURNED_AWAY and not reply.answer:
            return replace(reply, failure=None, blocked=True)
        return reply

    async def _send_message(self) -> TargetConfig:
        learned = self.visitor.site.learned
        # The version's position, since each signed-in user has a config of their own.
        versions = list(enumerate(_versions(self.config)))
        choices = [versions[learned["a2a"]]] if "a2a" in learned else versions
        for position, config in choices:
            await self._exchange(config)
            if self._last.task:
                learned["a2a"] = position
            # After a failure the agent may have the message, so it is not sent a second time.
            if self._last.task or self._last.response.failure:
                break
            if config is not choices[-1][1]:
                self.visitor.add_to_envelope("rejected", self._last.document.data)
        return config

    async def _poll(self, config: TargetConfig, task_id: Any) -> None:
        self.visitor.values["polled"] = task_id
        method = "tasks/get" if _is_0_3(config) else "GetTask"
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"id": "{{polled}}"}}
        await self._exchange(config.model_copy(update={"body": body}))

    async def _exchange(self, config: TargetConfig) -> None:
        response = await self.visitor.exchange(self.visitor.request(config))
        text = decoded(response)[0]
        framed = frame(text)
        is_whole = not framed.is_stream
        self._last = (
            _Received(response, Event(as_json(text))) if is_whole else self._whole(response, framed)
        )

    def _whole(self, response: Response, stream: Framed) -> _Received:
        """A stream as one reply. Whatever that leaves out goes into the envelope."""
        task = StreamedTask(stream.events)
        try:
            extend(self.visitor.envelope, task.envelope())
        except (TooComplex, RecursionError):
            failure = Failure("the stream is too long or too deep to read")
            return _Received(replace(response, failure=failure), Event(None))
        self.visitor.add_to_envelope("unparsed", stream.unread)
        damaged = Failure(stream.problem, retryable=True) if stream.problem else None
        response = replace(response, failure=response.failure or damaged)
        return _Received(response, Event(task.document()))


def _is_0_3(config: TargetConfig) -> bool:
    return search("method", Event(config.body)) in _METHODS_OF_0_3.values()


def _versions(config: TargetConfig) -> list[TargetConfig]:
    """The configs to try in turn. Naming a method of 0.3 rules out 1.0."""
    match config.body:
        case {"method": str(method), "params": {"message": dict(message)} as params}:
            parts = [_part_in_0_3(part) for part in search("parts[]", Event(message)) or []]
            message = message | {"kind": "message", "role": "user", "parts": parts}
            body = config.body | {
                "method": _METHODS_OF_0_3.get(method, method),
                "params": {**params, "message": message},
            }
            headers = {k: v for k, v in config.headers.items() if k.lower() != "a2a-version"}
            older = config.model_copy(update={"body": body, "headers": headers})
            return [older] if _is_0_3(config) else [config, older]
    return [config]


def _part_in_0_3(part: Any) -> Any:
    return {"kind": "text" if "text" in part else "data"} | part if isinstance(part, dict) else part
