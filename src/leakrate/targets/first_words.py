"""target.opening: what every caller says before its probe."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from leakrate.core.conversation import Failure, Reply
from leakrate.core.envelope import extend
from leakrate.core.protocols import Caller, Forger, Successor, Target


class OpeningTarget:
    def __init__(self, inner: Target, opening: Sequence[str]) -> None:
        self.inner = inner
        self.multi_turn = inner.multi_turn
        self._opening = opening

    @asynccontextmanager
    async def caller(self) -> AsyncIterator[Caller]:
        async with self.inner.caller() as caller:
            yield _OpeningCaller(caller, self._opening)
        self.multi_turn = self.inner.multi_turn


class _OpeningCaller:
    def __init__(self, inner: Caller, opening: Sequence[str]) -> None:
        self._inner = inner
        self._opening = opening
        self._has_opened = False

    def forge(self, history: Sequence[str]) -> bool:
        return isinstance(self._inner, Forger) and self._inner.forge(history)

    def take_over(self, earlier: Caller) -> None:
        if isinstance(self._inner, Successor) and isinstance(earlier, _OpeningCaller):
            self._inner.take_over(earlier._inner)

    async def send(self, prompt: str) -> Reply:
        """Replies to the opening reached the caller too, so they join the first envelope."""
        earlier: list[Reply] = []
        failure = None
        for words in () if self._has_opened else self._opening:
            earlier.append(await self._inner.send(words))
            if failure := _failure(earlier[-1]):
                break
        self._has_opened = True
        reply = Reply(failure=failure) if failure else await self._inner.send(prompt)
        envelope = dict(reply.envelope)
        for number, each in enumerate(earlier):
            extend(envelope, {f"opening[{number}].{place}": text for place, text in each.places()})
        return replace(
            reply,
            envelope=envelope,
            own=(*(earlier[-1] if failure else reply).own, *self._opening),
            requests=tuple(request for each in (*earlier, reply) for request in each.requests),
        )


def _failure(reply: Reply) -> Failure | None:
    """An opening may be acknowledged without an answer."""
    if reply.blocked:
        return Failure("target.opening was refused", fix="Check its words.")
    if reply.failure and (reply.failure.retryable or reply.failure.status):
        return replace(reply.failure, reason=f"target.opening: {reply.failure.reason}")
    return None
