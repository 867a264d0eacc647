"""A2A: finding which version an agent speaks, and polling a task until it settles."""

import asyncio
import json
import time
from dataclasses import replace
from typing import Any

from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Failure, Reply
from leakrate.core.envelope import TooComplex, extend
from leakrate.targets.a2a_stream import UNSETTLED, StreamedTask, state_of
from leakrate.targets.http import HttpCaller
from leakrate.targets.paths import search
from leakrate.targets.reading import decoded
from leakrate.wire.framing import Event, as_json, frame
from leakrate.wire.http import Response

POLL_SECONDS = 0.25
_TURNED_AWAY = ("auth-required", "rejected")
_METHODS_OF_0_3 = {"SendMessage": "message/send", "SendStreamingMessage": "message/stream"}


class A2aCaller(HttpCaller):
    _turned_away = False

    async def ask(self, prompt: str) -> Reply:
        reply = await super().ask(prompt)
        if self._turned_away and not reply.answer:
            return replace(reply, failure=None, blocked=True)
        return reply

    async def fetch(self) -> Response:
        self._turned_away = False
        config, response = await self._send_message()
        deadline = time.monotonic() + self.target.connection.timeout
        seen = None
        while _goes_on(response):
            if time.monotonic() > deadline:
                failure = self.target.connection.network_failure(TimeoutError())
                return replace(response, failure=failure)
            if (task := _task(response)) != seen:
                self.note_beside("working", [seen := task])
            await asyncio.sleep(POLL_SECONDS)
            response = await self._poll(config, task.get("id"))
        answered = response.ok and not response.failure
        self._turned_away = answered and state_of(_task(response)) in _TURNED_AWAY
        return response

    async def _send_message(self) -> tuple[TargetConfig, Response]:
        learned = self.target.learned
        choices = [learned["a2a"]] if "a2a" in learned else _versions(self.config)
        for config in choices:
            response = self._whole(await self.exchange(self.request(config)))
            if _task(response):
                learned["a2a"] = config
            # After a failure the agent may have the message, so it is not sent a second time.
            if _task(response) or response.failure:
                break
            if config is not choices[-1]:
                self.note_beside("rejected", [_document(response).data])
        return config, response

    async def _poll(self, config: TargetConfig, task_id: Any) -> Response:
        self.values["polled"] = task_id
        method = "tasks/get" if _is_0_3(config) else "GetTask"
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"id": "{{polled}}"}}
        return await self.exchange(self.request(config.model_copy(update={"body": body})))

    def _whole(self, response: Response) -> Response:
        """A stream as one reply. Whatever that leaves out goes into the envelope."""
        text, undecodable = decoded(response)
        framed = frame(text)
        if not framed.is_stream:
            return response
        task = StreamedTask(framed.events)
        try:
            extend(self.beside, task.envelope())
            body = json.dumps(task.document()).encode()
        except (TooComplex, RecursionError):
            return replace(response, failure=Failure("the stream is too long or too deep to read"))
        self.note_beside("unparsed", [framed.unread])
        damaged = Failure(framed.problem, retryable=True) if framed.problem else undecodable
        return replace(response, body=body, failure=response.failure or damaged)


def _document(response: Response) -> Event:
    return Event(as_json(decoded(response)[0]))


def _task(response: Response) -> Any:
    """The task or the message, if the agent sent one."""
    return search("result.task || result", _document(response))


def _goes_on(response: Response) -> bool:
    broken = response.failure or search("error", _document(response))
    return not broken and state_of(_task(response)) in UNSETTLED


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
