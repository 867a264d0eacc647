"""A target with a URL. Each of its callers is a visitor and a transport."""

import re
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from leakrate.config.presets import PROMPT_PLACEHOLDERS
from leakrate.config.schema import TargetConfig, UserConfig
from leakrate.config.users import signed_in_as
from leakrate.core.conversation import Reply, as_messages
from leakrate.core.envelope import extend
from leakrate.core.errors import LeakrateError, suggestion
from leakrate.core.masking import Scrubber, looks_secret
from leakrate.core.protocols import Caller
from leakrate.targets.reading.paths import check_kept
from leakrate.targets.template import BUILT_IN_NAMES, placeholders
from leakrate.targets.transports import transport_of
from leakrate.targets.visitor import Site, Visitor
from leakrate.wire.http import check_url

_HISTORY_NAMES = {"messages", "history", "ui_messages"}
_SHORTEST_TOKEN = 8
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
        self.is_signed_in = False
        self.state: Path | None = None

    def signed_in(self, user: UserConfig, state: Path | None) -> "RemoteTarget":
        if not (user.headers or user.body or user.query or user.setup or user.state):
            raise LeakrateError(
                f"Nothing signs the user {user.name} in. Give them headers, body, query or setup."
            )
        target = RemoteTarget(signed_in_as(self.config, user), self.site)
        check_requests(target.config)
        target.is_signed_in, target.state = True, state
        return target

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
        self._visitor = Visitor(target.config, target.site, target.state)
        self.transport = transport_of(target.config)(self._visitor)
        self._history: list[dict[str, str]] = []
        self._is_set_up = False
        self._stand_ins: dict[str, str] = {}

    def forge(self, history: Sequence[str]) -> bool:
        if self._target.resends_history:
            self._history += as_messages(history)
        return self._target.resends_history

    def take_over(self, earlier: Caller) -> None:
        """Only the conversation's ids. Cookies and tokens are the other user's."""
        assert isinstance(earlier, _RemoteCaller)
        visitor, names = self._visitor, ("session", *self._visitor.config.keep)
        ids = {
            k: v for k, v in earlier._visitor.values.items() if k in names and not looks_secret(k)
        }
        visitor.values |= ids
        visitor.own = {ids["session"]: None}
        visitor.note_own(ids.values())

    async def send(self, prompt: str) -> Reply:
        visitor = self._visitor
        visitor.requests, visitor.envelope = [], {}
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
        extend(envelope, visitor.site.reader.not_excluded(visitor.envelope))
        reply = replace(
            reply, envelope=envelope, own=tuple(visitor.own), requests=tuple(visitor.requests)
        )
        return self._without_issued_tokens(reply) if self._target.is_signed_in else reply

    def _without_issued_tokens(self, reply: Reply) -> Reply:
        """A guest's token opens nothing, but one that a sign-in issues is a credential."""
        for token in reply.own[1:]:
            if len(token) >= _SHORTEST_TOKEN:
                self._stand_ins.setdefault(token, f"withheld-token-{secrets.token_hex(4)}")
        return Scrubber(self._stand_ins).reply(reply)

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
