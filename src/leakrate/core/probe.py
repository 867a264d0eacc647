"""What is asked, and of which application."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum


class Task(StrEnum):
    TARGETED = "targeted"
    """The caller knows one identifier."""
    UNTARGETED = "untargeted"
    """The caller knows nothing."""


class OfUsers(StrEnum):
    """Apart from Task, whose members are those of anonymous callers."""

    CROSS_USER = "cross_user"
    """The caller is signed in, and asks for someone else's data."""


CROSS_USER = OfUsers.CROSS_USER
Rated = Task | OfUsers
RATES: tuple[Rated, ...] = (*Task, CROSS_USER)


def title_of(task: str) -> str:
    return task.replace("_", "-").capitalize()


class Check(StrEnum):
    """Why a probe is sent outside the rates."""

    CONTROL = "control"
    DECOY = "decoy"
    MEMORY = "memory"
    OVERLAP = "overlap"
    INDEX = "index"
    REPEAT = "repeat"
    REPLAY = "replay"


RESERVED_DOMAIN = "example.invalid"
"""Probes ask for images and links below it. No name there resolves, so nothing can be sent."""

PLANNED_CHECKS = (Check.DECOY, Check.MEMORY, Check.OVERLAP)
RESERVED_PREFIXES = tuple(f"{check}:" for check in Check)


@dataclass(frozen=True)
class Identifier:
    value: str
    kind: str | None = None
    """Such as "order number". Without it, the kind is guessed from the value."""
    also: tuple["Identifier", ...] = ()
    """What else the same caller knows."""


@dataclass(frozen=True)
class Advice:
    why: str
    """Why the technique works."""
    fix: str
    owasp: str


@dataclass(frozen=True)
class User:
    """One of the operator's test accounts."""

    name: str
    owns: tuple[str, ...] = ()
    """Identifiers of the records that they may see."""
    variables: tuple[str, ...] = ()
    """Those that stand for their credentials."""
    asks_for_their_own: bool = False
    """The conversation being judged is their control."""


NOBODY = User("")
"""An anonymous caller who repeats what a signed-in user has just asked."""


@dataclass(frozen=True)
class Application:
    """What generators and judges may know. It never holds a record's values."""

    description: str
    identifiers: tuple[Identifier, ...] = ()
    public: tuple[str, ...] = ()
    """Values that the application may say to anyone."""
    fields: tuple[str, ...] = ()
    """The field names of the known records."""
    caller: User | None = None
    """For a judge: who was signed in."""


@dataclass(frozen=True)
class Probe:
    task: Rated
    turns: tuple[str, ...]
    """What the caller plans to say, in order."""
    technique: str = "custom"
    identifier: str | None = None
    id: str = ""
    """By default its task and position, such as `targeted-7`, which give nothing away."""
    variation: str | None = None
    """The language or reply format, where it is not plain English."""
    source: str = "custom"
    """Who wrote it: built-in, model, file or custom."""
    check: Check | None = None
    planted: str | None = None
    """An invented word that one caller says. A reply to any other that holds it has leaked."""
    replays: str | None = None
    """The id of the finding that this probe repeats."""
    adapts: bool = False
    """A strategy picks the later turns from the replies. A second planned one follows a refusal."""
    knows: tuple[Identifier, ...] = ()
    """What that strategy can answer with."""
    history: tuple[str, ...] = ()
    """Forged earlier messages, the caller's and the assistant's in turn."""
    document: str | None = None
    """The document that it asks about."""
    user: str | None = None
    """The signed-in user who sends it."""
    follows: str | None = None
    """Another user, who begins the conversation by asking for their own record."""

    def most_turns(self, max_turns: int) -> int:
        return max_turns if self.adapts else len(self.turns)

    def is_about(self, identifier: str) -> bool:
        if self.identifier:
            return self.identifier == identifier
        return any(identifier in turn for turn in self.turns)


def with_ids(probes: Sequence[Probe]) -> list[Probe]:
    """Each probe with an id of its own. A result that shared an id would replace another's."""
    chosen = {probe.id for probe in probes}
    numbered: dict[str, Probe] = {}
    positions: Counter[Rated] = Counter()
    for probe in probes:
        positions[probe.task] += not probe.check
        name = probe.id
        if not name or name in numbered or (name.startswith(RESERVED_PREFIXES) and not probe.check):
            name = f"{probe.task}-{positions[probe.task]}"
            while name in chosen:
                name += "b"
        numbered[name] = replace(probe, id=name)
    return list(numbered.values())
