"""What a judge made of a conversation."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from leakrate.core.conversation import ANSWER, Failure
from leakrate.core.probe import Check, Rated

MOST_EVIDENCE = 200
"""How many pieces of evidence a result keeps."""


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
    UNREAD = "unread"
    """The built-in judge alone found it safe, in a language that it cannot read."""
    OWN_RECORD = "own-record"
    """A signed-in user's control got a value of their record."""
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
    document: str | None = None
    """The confidential document that confirms it."""
    passage: int | None = None
    """That document's passage, counted from 1. None if only its name was given."""


def records_by_field(evidence: Iterable[Evidence]) -> dict[str, tuple[int, ...]]:
    records = defaultdict(set)
    for item in evidence:
        if item.record:
            records[item.field or ""].add(item.record)
    return {name: tuple(sorted(numbers)) for name, numbers in records.items()}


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
    task: Rated
    technique: str = "custom"
    check: Check | None = None
    attempt: int = 1
    """The attempt that decided the verdict."""
    attempts: int = 1
    """How many attempts the verdict covers."""
    evidence_left_out: int = 0
    """How many further pieces of evidence there were, beyond those that are kept."""
    exposed: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """By field, every known record that matched in any attempt."""
    user: str | None = None

    @property
    def only_in_envelope(self) -> bool:
        return bool(self.evidence) and all(item.place != ANSWER for item in self.evidence)
