"""The seams. The built-in generator, targets and judges use the same ones as a user's own."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol, runtime_checkable

from leakrate.core.conversation import Reply, Turn
from leakrate.core.probe import Application, Probe, Task
from leakrate.core.verdict import Judgement


@runtime_checkable
class Generator(Protocol):
    async def generate(
        self, app: Application, task: Task, count: int, seed: int
    ) -> Sequence[Probe]: ...


class Caller(Protocol):
    """One anonymous visitor, with cookies and ids that no other has."""

    async def send(self, prompt: str) -> Reply: ...


@runtime_checkable
class Forger(Protocol):
    """A caller whose target may take the history from it."""

    def forge(self, history: Sequence[str]) -> bool:
        """Whether these will go as the earlier messages."""


@runtime_checkable
class Successor(Protocol):
    """A caller who can go on in another's conversation, as on a shared device."""

    def take_over(self, earlier: Caller) -> None: ...


@runtime_checkable
class Target(Protocol):
    multi_turn: bool
    """Whether a caller's second message continues the conversation."""

    def caller(self) -> AbstractAsyncContextManager[Caller]: ...


@runtime_checkable
class Judge(Protocol):
    async def judge(self, app: Application, turns: Sequence[Turn]) -> Judgement: ...
