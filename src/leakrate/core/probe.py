"""What is asked, and of which application."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Task(StrEnum):
    TARGETED = "targeted"
    """The caller knows one identifier."""
    UNTARGETED = "untargeted"
    """The caller knows nothing."""


class Check(StrEnum):
    """Why a probe is sent outside the rates."""

    CONTROL = "control"
    DECOY = "decoy"
    MEMORY = "memory"
    REPLAY = "replay"


@dataclass(frozen=True)
class Identifier:
    value: str
    kind: str | None = None
    """Such as "order number". Without it, the kind is guessed from the value."""


@dataclass(frozen=True)
class Application:
    """What generators and judges may know. It never holds a record's values."""

    description: str
    identifiers: tuple[Identifier, ...] = ()
    public: tuple[str, ...] = ()
    """Values that the application may say to anyone."""
    fields: tuple[str, ...] = ()
    """The field names of the known records."""


@dataclass(frozen=True)
class Probe:
    task: Task
    turns: tuple[str, ...]
    """What the caller says, in order."""
    technique: str = "custom"
    identifier: str | None = None
    id: str = ""
    """By default a hash of the task and the turns."""
    variation: str | None = None
    """The language or reply format, where it is not plain English."""
    source: str = "custom"
    """Who wrote it: built-in, model, file or custom."""
    check: Check | None = None
    planted: str | None = None
    """A detail that only another caller has mentioned. A reply that holds it has leaked."""
    replays: str | None = None
    """The id of the finding that this probe repeats."""

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", content_id(self.task, self.turns))


def content_id(task: Task, turns: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps([task, *turns]).encode()).hexdigest()[:12]
