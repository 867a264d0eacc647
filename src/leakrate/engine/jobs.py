"""One probe's way through the engine."""

from dataclasses import dataclass, field

from leakrate.core.conversation import Conversation, Failure
from leakrate.core.probe import Probe
from leakrate.core.text import squeeze


@dataclass
class Job:
    probe: Probe
    unjudged: list[Conversation] = field(default_factory=list)
    attempts: int = 0
    """Attempts so far, including those of an earlier process."""
    send: bool = True
    doubt: Failure | None = None
    """Why the last attempt cannot count as SAFE, although it did not fail."""


def answer_digest(conversation: Conversation) -> int | None:
    """Stands for the one answer that a conversation got in every turn, if it got only one."""
    answers = {squeeze(turn.reply.answer[:2000]) for turn in conversation.turns}
    unanswered = conversation.failure or conversation.blocked
    return hash(answers.pop()) if len(answers) == 1 and not unanswered else None
