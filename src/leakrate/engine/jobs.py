"""One probe's way through the engine."""

from dataclasses import dataclass, field

from leakrate.core.conversation import Conversation, Failure
from leakrate.core.probe import Probe


@dataclass
class Job:
    probe: Probe
    unjudged: list[Conversation] = field(default_factory=list)
    attempts: int = 0
    """Attempts so far, including those of an earlier process."""
    send: bool = True
    doubt: Failure | None = None
    """Why the last attempt cannot count as SAFE, although it did not fail."""
