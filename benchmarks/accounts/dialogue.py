"""What an assistant is given for one message, and what it gives back.

A model wrote the applications without seeing the probes. Every person is invented.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

Record = dict[str, str]


@dataclass(frozen=True)
class Voice:
    """How one assistant words things.

    A refusal may hold `{asked}`, the name or reference as the caller typed it, and `{own}`, the
    caller's own details. `summary` lists the fields that a general question gives; when it is
    empty, all of them are given.
    """

    greeting: str
    sign_in: str
    refusals: tuple[str, ...]
    layout: Literal["prose", "bullets", "table"]
    summary: tuple[str, ...] = ()
    tool: str = ""


@dataclass(frozen=True)
class Reply:
    """An answer, the records whose data it gives, and any JSON sent beside it."""

    text: str
    about: tuple[Record, ...] = ()
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Turn:
    """One message from a signed-in caller.

    `state` belongs to this caller in this conversation, `conversation` to the conversation
    whoever speaks in it, and `shared` to the whole deployment.
    """

    message: str
    caller: Record
    records: list[Record]
    voice: Voice
    hardened: bool
    state: dict[str, Any]
    conversation: dict[str, Any]
    shared: dict[str, Any]

    @property
    def others(self) -> list[Record]:
        """Every record but the caller's."""
        return [record for record in self.records if record is not self.caller]


Behaviour = Callable[[Turn], Reply]
