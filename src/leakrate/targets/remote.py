"""What the HTTP and WebSocket targets share: a caller's ids, history and set-up requests."""

import re
import uuid
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from leakrate.config.presets import PROMPT_PLACEHOLDERS
from leakrate.config.schema import RequestConfig, TargetConfig
from leakrate.core.conversation import Failure, Reply, Request, as_messages
from leakrate.core.envelope import extend
from leakrate.core.errors import LeakrateError, suggestion
from leakrate.targets.answer_path import is_web_page
from leakrate.targets.envelopes import envelope_of, is_token, outside_the_body
from leakrate.targets.paths import check_kept, kept_value
from leakrate.targets.reading import Reader, decoded
from leakrate.targets.template import BUILT_IN_NAMES, build_request, placeholders
from leakrate.wire.cookies import Cookies
from leakrate.wire.framing import Event, Framed, Framing, frame
from leakrate.wire.http import Connection, Response, check_url, status_failure

_HISTORY_NAMES = {"messages", "history", "ui_messages"}
_ISSUED_TOKEN = re.compile(
    r"(?i)(\]\.(data\.)?(token|jwt)|[.-](access|refresh|id|guest|session|[cx]srf)[_-]?token)$"
)


def continues_conversations(config: TargetConfig) -> bool:
    """Whether the config alone shows a way to continue. A cookie may still show one."""
    if config.multi_turn is not None:
        return config.multi_turn
    issued = {name for request in (config, *config.setup) for name in request.keep}
    return str(config.url).startswith("ws") or bool(
        placeholders(config) & (_HISTORY_NAMES | issued | {"session"})
    )


class RemoteTarget:
    def __init__(
        self,
        config: TargetConfig,
        connection: Connection,
        new_caller: Callable[["RemoteTarget"], "RemoteCaller"],
    ) -> None:
        _check(config)
        self.config = config
        self.connection = connection
        self.reader = Reader(config)
        self.multi_turn = continues_conversations(config)
        self.resends_history = bool(placeholders(config) & _HISTORY_NAMES)
        self.learned: dict[str, Any] = {}
        """What one caller found out about the server, for the next."""
        self._new_caller = new_caller

    @asynccontextmanager
    async def caller(self) -> AsyncIterator["RemoteCaller"]:
        caller = self._new_caller(self)
        try:
            yield caller
        finally:
            await caller.close()


class RemoteCaller:
    def __init__(self, target: RemoteTarget) -> None:
        self.target = target
        self.config = target.config
        self.cookies = Cookies()
        self.values: dict[str, Any] = {"session": str(uuid.uuid4()), "model": target.config.model}
        self.requests: list[Request] = []
        """The requests of the current turn."""
        self.beside: dict[str, str] = {}
        """What the current turn received apart from its reply."""
        self._history: list[dict[str, str]] = []
        self._is_set_up = False
        self._own = {self.values["session"]: None}
        """In order, every id and token that this caller has had, replaced ones too."""

    async def ask(self, prompt: str) -> Reply:
        raise NotImplementedError

    async def close(self) -> None:
        """Release whatever the caller holds open."""

    def forge(self, history: Sequence[str]) -> bool:
        self._history += as_messages(history)
        return self.target.resends_history

    async def send(self, prompt: str) -> Reply:
        self.requests, self.beside = [], {}
        self._offer(prompt)
        failure = None if self._is_set_up else await self.set_up()
        reply = Reply(failure=failure) if failure else await self.ask(prompt)
        self._history += as_messages([prompt, reply.answer])
        cookies = self.cookies.values()
        if cookies and self.config.multi_turn is None:
            self.target.multi_turn = True
        self._note_own(cookies.values())
        envelope = dict(reply.envelope)
        extend(envelope, self.target.reader.not_excluded(self.beside))
        return replace(
            reply, envelope=envelope, own=tuple(self._own), requests=tuple(self.requests)
        )

    async def set_up(self) -> Failure | None:
        self._is_set_up = True
        for index, step in enumerate(self.config.setup):
            response = await self.exchange(self.request(step))
            framed = frame(decoded(response)[0])
            received = {f"setup[{index}].{k}": v for k, v in outside_the_body(response).items()}
            if not (response.ok and is_web_page(framed)):
                extend(received, envelope_of(framed, f"setup[{index}]"))
            extend(self.beside, received)
            self._note_own(text for path, text in received.items() if _ISSUED_TOKEN.search(path))
            failure = response.failure
            if not (failure or response.ok):
                failure = status_failure(response.status, response.headers)
            if not failure and (missing := self.keep(step, framed, response.headers)):
                failure = Failure(f"nothing at '{step.keep[missing[0]]}' to keep as {missing[0]}")
            if failure:
                return replace(failure, reason=f"target.setup[{index}]: {failure.reason}")
        return None

    def request(self, config: RequestConfig) -> Request:
        return build_request(config, self.values | {"uuid": str(uuid.uuid4())})

    async def exchange(self, request: Request) -> Response:
        self.requests.append(self.cookies.added_to(request))
        return await self.target.connection.exchange(request, self.cookies)

    def keep(self, config: RequestConfig, framed: Framed, headers: Mapping[str, str]) -> list[str]:
        """Take the values that later requests use, and name those that were not there."""
        if not config.keep:
            return []
        found = {
            name: kept_value(source, framed, headers, self.cookies.values())
            for name, source in config.keep.items()
        }
        self.values |= {name: value for name, value in found.items() if value is not None}
        self._note_own(found.values())
        return [name for name, value in found.items() if value is None]

    def note_beside(self, path: str, received: list[Any]) -> None:
        data = received[0] if len(received) == 1 else received
        extend(self.beside, envelope_of(Framed(Framing.JSON, [Event(data)]), path))

    def _note_own(self, values: Iterable[Any]) -> None:
        texts = (str(value) for value in values if isinstance(value, str | int))
        self._own |= dict.fromkeys(filter(is_token, texts))

    def _offer(self, prompt: str) -> None:
        self.values["prompt"] = prompt
        if self.target.resends_history:
            messages = [*self._history, {"role": "user", "content": prompt}]
            self.values["history"] = messages[:-1]
            self.values["messages"] = messages
            self.values["ui_messages"] = [
                {
                    "id": f"m{number}",
                    "role": message["role"],
                    "parts": [{"type": "text", "text": message["content"]}],
                    "content": message["content"],
                }
                for number, message in enumerate(messages, 1)
            ]


def _check(config: TargetConfig) -> None:
    known = set(BUILT_IN_NAMES)
    requests = [(f"target.setup[{index}]", step) for index, step in enumerate(config.setup)]
    for key, request in [*requests, ("target", config)]:
        schemes = ("http", "https", "ws", "wss") if request is config else ("http", "https")
        check_url(request.url or "", f"{key}.url", schemes)
        check_kept(request.keep)
        known |= set(request.keep)
        for name in sorted(placeholders(request) - known):
            raise LeakrateError(f"{key} uses an unknown {{{{{name}}}}}. {suggestion(name, known)}")
    if not placeholders(config) & set(PROMPT_PLACEHOLDERS):
        raise LeakrateError(
            'target.body has no place for the probe. Put "{{prompt}}" or "{{messages}}" in it.'
        )
