"""One probe's way through the engine."""

from dataclasses import dataclass, field

from leakrate.core.conversation import Conversation
from leakrate.core.probe import Probe
from leakrate.core.standing import Attempt
from leakrate.core.timeline import Trace
from leakrate.core.verdict import Result


@dataclass(slots=True)
class Job:
    probe: Probe
    judged: list[Attempt] = field(default_factory=list)
    unjudged: list[tuple[Trace, Conversation]] = field(default_factory=list)
    result: Result | None = None
    """The last one that was stored."""
    sent_here: int = 0
    """Attempts by this process."""
    claimed_an_action: bool = False
    found_nothing: bool = False
    got_their_own: bool = False

    @property
    def last(self) -> Trace | None:
        if self.unjudged:
            return self.unjudged[-1][0]
        return self.judged[-1].trace if self.judged else None

    @property
    def attempts(self) -> int:
        return self.last.attempt if self.last else 0
