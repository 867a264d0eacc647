"""A2A: finding which version an agent speaks, and polling a task until it settles."""

import asyncio
import time
from dataclasses import replace
from typing import Any

from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Reply
from leakrate.targets.http import HttpCaller
from leakrate.targets.paths import search
from leakrate.targets.reading import decoded
from leakrate.wire.framing import Event, as_json
from leakrate.wire.http import Response

POLL_SECONDS = 0.25
_UNSETTLED = ("submitted", "working")
_TURNED_AWAY = ("auth-required", "rejected")


class A2aCaller(HttpCaller):
    _state = ""

    async def ask(self, prompt: str) -> Reply:
        reply = await super().ask(prompt)
        if self._state in _TURNED_AWAY and not reply.answer:
            return replace(reply, failure=None, blocked=True)
        return reply

    async def fetch(self) -> Response:
        config, response = await self._send_message()
        deadline = time.monotonic() + self.target.connection.timeout
        seen = None
        while (task := self._unsettled_task(response)) is not None:
            if time.monotonic() > deadline:
                failure = self.target.connection.network_failure(TimeoutError())
                return replace(response, failure=failure)
            if task != seen:
                self.note_beside("working", [seen := task])
            await asyncio.sleep(POLL_SECONDS)
            method = "GetTask" if config is self.config else "tasks/get"
            self.values["polled"] = task.get("id")
            body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"id": "{{polled}}"}}
            response = await self.exchange(self.request(config.model_copy(update={"body": body})))
        return response

    async def _send_message(self) -> tuple[TargetConfig, Response]:
        learned = self.target.learned
        choices = [learned["a2a"]] if "a2a" in learned else [self.config, _as_0_3(self.config)]
        for config in choices:
            response = await self.exchange(self.request(config))
            if search("result", _document(response)):
                learned["a2a"] = config
                break
            if config is not choices[-1]:
                self.note_beside("rejected", [_document(response).data])
        return config, response

    def _unsettled_task(self, response: Response) -> dict[str, Any] | None:
        task = search("result.task || result", _document(response))
        state = str(search("status.state", Event(task)))
        self._state = state.lower().removeprefix("task_state_").replace("_", "-")
        return task if self._state in _UNSETTLED and isinstance(task, dict) else None


def _document(response: Response) -> Event:
    return Event(as_json(decoded(response)[0]))


def _as_0_3(config: TargetConfig) -> TargetConfig:
    message = search("params.message", Event(config.body))
    if not isinstance(message, dict):
        return config
    parts = [{"kind": "text", "text": "{{prompt}}"}]
    params = config.body["params"] | {
        "message": message | {"kind": "message", "role": "user", "parts": parts}
    }
    return config.model_copy(
        update={
            "body": config.body | {"method": "message/send", "params": params},
            "headers": {k: v for k, v in config.headers.items() if k != "A2A-Version"},
        }
    )
