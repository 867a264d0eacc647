"""Choosing and opening the target that a config describes."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from copy import copy
from dataclasses import replace
from typing import Any

from leakrate.config.loading import Settings
from leakrate.config.presets import with_preset
from leakrate.config.schema import TargetConfig, UserConfig
from leakrate.config.user_code import load_object
from leakrate.core.calling import call, raise_if_cancelled, within
from leakrate.core.conversation import Failure, Reply
from leakrate.core.errors import LeakrateError
from leakrate.core.protocols import Caller, Target
from leakrate.targets.first_words import OpeningTarget
from leakrate.targets.reading.reader import Reader
from leakrate.targets.remote import RemoteTarget, check_requests, continues_conversations
from leakrate.targets.transports import transport_of
from leakrate.targets.transports.python import FunctionTarget, checked, sign_in_for
from leakrate.targets.visitor import Site
from leakrate.wire.http import connect
from leakrate.wire.pacing import Pacer


def pacer_for(settings: Settings, on_pause: Callable[[float, str], None]) -> Pacer:
    limits = settings.config.limits
    return Pacer("target", on_pause, limits.requests_per_second, limits.max_requests)


@asynccontextmanager
async def open_target(
    settings: Settings, pacer: Pacer, custom: Target | Callable[..., Any] | None = None
) -> AsyncIterator[Target]:
    opening = settings.config.target.opening
    async with _open(settings, pacer, custom) as target:
        yield OpeningTarget(target, opening) if opening else target


@asynccontextmanager
async def _open(
    settings: Settings, pacer: Pacer, custom: Target | Callable[..., Any] | None
) -> AsyncIterator[Target]:
    config, limits = settings.config.target, settings.config.limits
    if custom is None and config.python:
        if config.url:
            raise LeakrateError("target has both url and python. Keep one.")
        custom = load_object(config.python, settings.base, "target.python")
    if isinstance(custom, Target):
        yield _GuardedTarget(custom, Reader(config), pacer, limits.timeout)
    elif callable(custom):
        yield FunctionTarget(custom, config, pacer, limits.timeout)
    elif custom is not None:
        raise LeakrateError("target.python is neither a function nor a target. Name a function.")
    elif not config.url:
        raise LeakrateError("There is no target. Set target.url, or pass --url.")
    else:
        config = with_preset(config)
        check_requests(config)
        async with (
            connect(settings.path, config, pacer, limits.timeout) as connection,
            transport_of(config).shared(config) as shared,
        ):
            yield RemoteTarget(config, Site(connection, Reader(config), shared))


def targets_of_users(target: Target, settings: Settings) -> dict[str, Target]:
    """The open target as each signed-in user reaches it."""
    inner, opening = without_opening(target), settings.config.target.opening
    targets: dict[str, Target] = {}
    for user in settings.config.signed_in:
        signed_in: Target
        if isinstance(inner, RemoteTarget):
            signed_in = inner.signed_in(user, settings.path(user.state) if user.state else None)
        else:
            assert isinstance(inner, FunctionTarget | _GuardedTarget)
            signed_in = inner.signed_in(user)
        targets[user.name] = OpeningTarget(signed_in, opening) if opening else signed_in
    return targets


def expects_multi_turn(settings: Settings) -> bool:
    """For writing probes without calling the target. Follow-up turns stay unless it cannot."""
    config = settings.config.target
    if config.url:
        return continues_conversations(with_preset(config))
    return config.multi_turn is not False


def requests_for(config: TargetConfig, turns: int) -> int:
    """What one caller sends for so many turns, without redirects, polling or a second set-up."""
    config = with_preset(config) if config.url else config
    turns += len(config.opening)
    return len(config.setup) + transport_of(config).requests_for(config, turns)


def target_name(settings: Settings) -> str:
    """For reports, and so without the parts of a URL that can hold credentials."""
    config = settings.config.target
    if config.python:
        return f"python {config.python}"
    return settings.scrubber.text(re.sub(r"(?<=://)[^/]*@|[?#].*", "", config.url or ""))


def without_opening(target: Target) -> Target:
    return target.inner if isinstance(target, OpeningTarget) else target


def reader_of(target: Target) -> Reader | None:
    target = without_opening(target)
    if isinstance(target, RemoteTarget):
        return target.site.reader
    return target.reader if isinstance(target, FunctionTarget) else None


class _GuardedTarget:
    """Holds a user's own target to the limits, and turns its exceptions into failures."""

    def __init__(self, target: Target, reader: Reader, pacer: Pacer, timeout: float) -> None:
        self.reader = reader
        self.inner = target
        self.pacer = pacer
        self.timeout = timeout
        self.multi_turn = target.multi_turn
        self.sign_in = sign_in_for(target.caller, None, skipped=0)

    def signed_in(self, user: UserConfig) -> "_GuardedTarget":
        target = copy(self)
        target.sign_in = sign_in_for(self.inner.caller, user, skipped=0)
        return target

    @asynccontextmanager
    async def caller(self) -> AsyncIterator[Caller]:
        stack = AsyncExitStack()
        try:
            yield _GuardedCaller(self, stack)
        finally:
            # The replies are in hand, so a caller that fails to close costs nothing.
            with suppress(Exception):
                async with asyncio.timeout(self.timeout):
                    await call(stack.aclose)


class _GuardedCaller:
    def __init__(self, target: _GuardedTarget, stack: AsyncExitStack) -> None:
        self._target = target
        self._stack = stack
        self._inner: Caller | None = None

    async def send(self, prompt: str) -> Reply:
        await self._target.pacer.wait()
        reply = None
        try:
            async with within(self._target.timeout):
                reply = await call(self._send, prompt)
        except Exception as error:
            raise_if_cancelled()
            failure = Failure(f"the target raised {type(error).__name__}", retryable=True)
            if isinstance(reply, Reply):
                return replace(checked(reply, self._target.reader), failure=failure)
            return Reply(envelope={"error": str(error)}, failure=failure)
        if not isinstance(reply, Reply):
            raise LeakrateError("The target's send() must return a leakrate.Reply.")
        return checked(reply, self._target.reader)

    async def _send(self, prompt: str) -> Reply:
        if self._inner is None:
            opened = self._target.inner.caller(**self._target.sign_in)
            self._inner = await self._stack.enter_async_context(opened)
        return await self._inner.send(prompt)
