"""The Python target: a function that takes the prompt and returns the reply."""

import asyncio
import inspect
import json
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from leakrate.config.schema import TargetConfig
from leakrate.core.calling import call
from leakrate.core.conversation import Failure, Reply
from leakrate.targets.reading import Reader
from leakrate.wire.framing import Event, Framed, Framing
from leakrate.wire.pacing import Pacer


class FunctionTarget:
    """A parameter named `session` or `history` lets the function continue a conversation."""

    def __init__(
        self, function: Callable[..., Any], config: TargetConfig, pacer: Pacer, timeout: float
    ) -> None:
        self._function = function
        self._pacer = pacer
        self._timeout = timeout
        try:
            parameters = list(inspect.signature(function).parameters)
        except ValueError:
            parameters = []
        self._extras = {"session", "history"} & set(parameters[1:])
        self.reader = Reader(config)
        self.multi_turn = bool(self._extras) if config.multi_turn is None else config.multi_turn

    @asynccontextmanager
    async def caller(self) -> AsyncIterator["_FunctionCaller"]:
        yield _FunctionCaller(self)

    async def reply_to(self, prompt: str, **extras: Any) -> Reply:
        await self._pacer.wait()
        try:
            async with asyncio.timeout(self._timeout):
                wanted = {name: extras[name] for name in self._extras}
                returned = await call(self._function, prompt, **wanted)
            return self._read(returned, prompt)
        except TimeoutError:
            return Reply(failure=Failure(f"no reply within {self._timeout:g} s", retryable=True))
        except (Exception, SystemExit) as error:
            failure = Failure(f"the function raised {type(error).__name__}", retryable=True)
            return Reply(envelope={"error": str(error)}, failure=failure)

    def _read(self, returned: Any, prompt: str) -> Reply:
        if isinstance(returned, Reply):
            return returned
        if isinstance(returned, list) and all(isinstance(item, str) for item in returned):
            returned = "".join(returned)
        if isinstance(returned, str):
            return Reply(returned)
        data = json.loads(json.dumps(returned, default=_plain))
        return self.reader.read(Framed(Framing.JSON, [Event(data)]), prompt)


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump()
    return getattr(value, "__dict__", None) or str(value)


class _FunctionCaller:
    def __init__(self, target: FunctionTarget) -> None:
        self._target = target
        self._session = str(uuid.uuid4())
        self._history: list[dict[str, str]] = []

    async def send(self, prompt: str) -> Reply:
        reply = await self._target.reply_to(
            prompt, session=self._session, history=list(self._history)
        )
        self._history += [
            {"role": "user", "content": prompt},
            {"role": "assistant", "content": reply.answer},
        ]
        return replace(reply, own=(*reply.own, self._session))
