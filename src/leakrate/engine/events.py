"""What the engine reports. Each event is handled before the engine goes on."""

from collections.abc import Callable
from dataclasses import dataclass

from leakrate.core.conversation import Conversation
from leakrate.core.probe import Probe
from leakrate.core.verdict import Result


@dataclass(frozen=True)
class Planned:
    total: int
    """Probes and checks in the run, without controls."""
    done: int
    """How many of them already have their verdict."""
    leaked: int = 0


@dataclass(frozen=True)
class TurnAnswered:
    """A conversation has more turns to come. What it has so far must survive a crash."""

    conversation: Conversation


@dataclass(frozen=True)
class Attempted:
    probe: Probe
    conversation: Conversation


@dataclass(frozen=True)
class Judged:
    """A probe's attempts so far are judged. Its verdict may still wait for a control."""

    probe: Probe


@dataclass(frozen=True)
class Settled:
    result: Result


@dataclass(frozen=True)
class Waiting:
    seconds: float
    reason: str


Event = Planned | TurnAnswered | Attempted | Judged | Settled | Waiting
Emit = Callable[[Event], None]
