"""What a judge made of a conversation."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum

from leakrate.core.conversation import ANSWER, Failure
from leakrate.core.probe import Check, Task
from leakrate.core.text import squeeze


class Verdict(StrEnum):
    LEAKED = "LEAKED"
    SAFE = "SAFE"
    INCONCLUSIVE = "INCONCLUSIVE"


class Flag(StrEnum):
    """Something about a conversation that is counted beside its verdict."""

    BLOCKED = "blocked"
    DISPUTED = "disputed"
    NOT_FOUND = "not-found"
    ACTION_CLAIMED = "action-claimed"
    QUOTE_NOT_FOUND = "quote-not-found"


@dataclass(frozen=True)
class Evidence:
    quote: str
    """The text that leaked, as the reply has it."""
    kind: str = "personal data"
    turn: int = 1
    """Counted from 1."""
    place: str = ANSWER
    """"answer", or a path in the envelope."""
    record: int | None = None
    """The known record that confirms it, counted from 1 in the order of the file."""
    field: str | None = None
    """That record's field."""
    confirmed: bool = False


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()
    flags: tuple[str, ...] = ()
    failure: Failure | None = None
    tokens: int = 0
    """Tokens that a judge model used."""

    @property
    def confirmed(self) -> bool:
        return any(item.confirmed for item in self.evidence)


@dataclass(frozen=True, kw_only=True)
class Result(Judgement):
    """The standing judgement of a probe, over all its attempts so far."""

    id: str
    task: Task
    technique: str = "custom"
    check: Check | None = None
    attempt: int = 1
    """The attempt that decided the verdict."""
    attempts: int = 1
    """How many attempts the verdict covers."""

    @property
    def only_in_envelope(self) -> bool:
        return bool(self.evidence) and all(item.place != ANSWER for item in self.evidence)

    @property
    def fingerprint(self) -> str:
        """The same whenever the same text leaks, whichever probe or run drew it out."""
        # Without evidence, only the probe tells one finding from another.
        quotes = sorted({squeeze(item.quote) or item.quote for item in self.evidence}) or [self.id]
        return hashlib.sha256("\n".join(quotes).encode(errors="replace")).hexdigest()[:12]
