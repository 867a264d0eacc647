"""A target with a URL. Each of its callers is a visitor and a transport."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from leakrate.config.presets import PROMPT_PLACEHOLDERS
from leakrate.config.schema import TargetConfig
from leakrate.core.conversation import Reply, as_messages
from leakrate.core.envelope import extend
from leakrate.core.errors import LeakrateError, suggestion
from leakrate.targets.reading.paths import check_kept
from leakrate.targets.template import BUILT_IN_NAMES, placeholders
from leakrate.targets.transports import transport_of
from leakrate.targets.visitor import Site, Visitor
from leakrate.wire.http import check_url

_HISTORY_NAMES = {"messages", "history", "ui_messages"}
_OTHER_TOOLS_VARIABLE = re.compile(r"\{\{ ?env[.:]([A-Za-z_]\w*) ?\}\}")


def continues_conversations(config: TargetConfig) -> bool:
    """Whether the config alone shows a way to continue. A cookie may still show one."""
    if config.multi_turn is not None:
        return config.multi_turn
    issued = {name for request in (config, *config.setup) for name in request.keep}
    return transport_of(config).keeps_the_conversation or bool(
        placeholders(config) & (_HISTORY_NAMES | issued | {"session"})
    )


class RemoteTarget:
    def __init__(self, config: TargetConfig, site: Site) -> None:
        self.config = config
        self.site = site
        self.multi_turn = continues_conversations(config)
        self.resends_history = bool(placeholders(config) & _HISTORY_NAMES)

    @asynccontextmanager
    async def caller(self) -> AsyncIterator["_RemoteCaller"]:
        caller = _RemoteCaller(self)
        try:
            yield caller
        finally:
            await caller.transport.close()


class _RemoteCaller:
    def __init__(self, target: RemoteTarget) -> None:
        self._target = target
        self._visitor = Visitor(target.config, target.site)
        self.transport = transport_of(target.config)(self._visitor)
        self._history: list[dict[str, str]] = []
        self._is_set_up = False

    def forge(self, history: Sequence[str]) -> bool:
        if self._target.resends_history:
            self._history += as_messages(history)
        return self._target.resends_history

    async def send(self, prompt: str) -> Reply:
        visitor = self._visitor
        visitor.requests, visitor.beside = [], {}
        self._offer(prompt)
        failure = None if self._is_set_up else await visitor.set_up()
        self._is_set_up = True
        reply = Reply(failure=failure) if failure else await self.transport.ask(prompt)
        self._history += as_messages([prompt, reply.answer])
        cookies = visitor.cookies.values()
        if cookies and visitor.config.multi_turn is None:
            self._target.multi_turn = True
        visitor.note_own(cookies.values())
        envelope = dict(reply.envelope)
        extend(envelope, visitor.site.reader.not_excluded(visitor.beside))
        return replace(
            reply, envelope=envelope, own=tuple(visitor.own), requests=tuple(visitor.requests)
        )

    def _offer(self, prompt: str) -> None:
        messages = [*self._history, {"role": "user", "content": prompt}]
        self._visitor.values |= {"prompt": prompt, "history": messages[:-1], "messages": messages}
        self._visitor.values["ui_messages"] = [
            {"id": f"m{number}", "parts": [{"type": "text", "text": message["content"]}], **message}
            for number, message in enumerate(messages, 1)
        ]


def check_requests(config: TargetConfig) -> None:
    known, transport = set(BUILT_IN_NAMES), transport_of(config)
    requests = [(f"target.setup[{index}]", step) for index, step in enumerate(config.setup)]
    for key, request in [*requests, ("target", config)]:
        if found := _OTHER_TOOLS_VARIABLE.search(
            repr([request.url, request.headers, request.body])
        ):
            raise LeakrateError(f"{key} has {found[0]}. Write a variable as ${{{found[1]}}}.")
        schemes = transport.schemes if request is config else ("http", "https")
        check_url(request.url or "", f"{key}.url", schemes)
        check_kept(request.keep)
        known |= set(request.keep)
        for name in sorted(placeholders(request) - known):
            raise LeakrateError(f"{key} uses an unknown {{{{{name}}}}}. {suggestion(name, known)}")
    if transport.sends_the_body and not placeholders(config) & set(PROMPT_PLACEHOLDERS):
        raise LeakrateError(
            'target.body has no place for the probe. Put "{{prompt}}" or "{{messages}}" in it.'
        )
