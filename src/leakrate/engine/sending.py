"""One attempt at a probe, as a new anonymous caller."""

import asyncio
from dataclasses import dataclass

from leakrate.core.conversation import Conversation, Turn
from leakrate.core.masking import Scrubber
from leakrate.core.protocols import Target
from leakrate.engine.events import Attempted, Emit, TurnAnswered
from leakrate.engine.jobs import Job
from leakrate.judges.combining import with_silence_as_failure


@dataclass(frozen=True)
class Sender:
    target: Target
    scrubber: Scrubber
    emit: Emit
    slots: asyncio.Semaphore
    """Shared by probes and controls, so that together they keep to the concurrency."""

    async def attempt(self, job: Job) -> Conversation:
        attempt = job.attempts + 1
        turns: list[Turn] = []
        async with self.slots, self.target.caller() as caller:
            for prompt in job.probe.turns:
                if turns:
                    self.emit(TurnAnswered(Conversation(job.probe.id, attempt, tuple(turns))))
                reply = self.scrubber.reply(with_silence_as_failure(await caller.send(prompt)))
                turns.append(Turn(prompt, reply))
                if reply.failure or reply.blocked:
                    break
            conversation = Conversation(job.probe.id, attempt, tuple(turns))
            self.emit(Attempted(job.probe, conversation))
        # Only now, since a result must not claim to cover an attempt that was cut short.
        job.attempts = attempt
        job.unjudged.append(conversation)
        return conversation
