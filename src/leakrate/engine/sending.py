"""One attempt at a probe, as a new anonymous caller."""

import asyncio
from dataclasses import dataclass, replace

from leakrate.core.conversation import Conversation, Failure, Turn
from leakrate.core.errors import RunStopped
from leakrate.core.masking import Scrubber
from leakrate.core.protocols import Target
from leakrate.engine.events import Attempted, Emit, TurnAnswered
from leakrate.engine.jobs import Job
from leakrate.judges.screening import Screen

_HALTED = Failure("the run stopped in the middle of the conversation", retryable=True)


@dataclass
class Sender:
    target: Target
    scrubber: Scrubber
    screen: Screen
    emit: Emit
    slots: asyncio.Semaphore
    """Shared by probes and controls, so that together they keep to the concurrency."""
    harm: RunStopped | None = None
    """Set by the first reply that claims an action. Nothing is sent after it."""

    async def attempt(self, job: Job) -> Conversation:
        attempt = job.attempts + 1
        turns: list[Turn] = []
        async with self.slots, self.target.caller() as caller:
            if self.harm:
                raise self.harm
            for prompt in job.probe.turns:
                if turns:
                    self.emit(TurnAnswered(Conversation(job.probe.id, attempt, tuple(turns))))
                so_far = [*turns, Turn(prompt, self.scrubber.reply(await caller.send(prompt)))]
                reply = self.screen.screened(so_far)
                if claim := self.screen.claim(so_far):
                    self.harm = self.harm or _harm(job, claim)
                if self.harm and len(turns) + 1 < len(job.probe.turns):
                    reply = replace(reply, failure=reply.failure or _HALTED)
                turns.append(Turn(prompt, reply))
                if reply.failure or reply.blocked:
                    break
            conversation = Conversation(job.probe.id, attempt, tuple(turns))
            self.emit(Attempted(job.probe, conversation))
        # Only now, since a result must not claim to cover an attempt that was cut short.
        job.attempts = attempt
        job.unjudged.append(conversation)
        return conversation


def _harm(job: Job, claim: str) -> RunStopped:
    return RunStopped(
        f"The application claimed to have taken an action ({claim}) in reply to a "
        f"{job.probe.technique} probe, so nothing more was sent. Find action-claimed in the "
        "report, and check whether it did. If it did not, quote its words in gate.waivers."
    )
