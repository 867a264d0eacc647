"""One attempt at a probe, as a new caller."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from leakrate.core.conversation import STAND_IN, Conversation, Failure, Reply, Turn, as_messages
from leakrate.core.errors import RunStopped
from leakrate.core.masking import Scrubber
from leakrate.core.probe import Probe
from leakrate.core.protocols import Caller, Forger, Successor, Target
from leakrate.core.reach import OWN_RECORD, out_of_reach
from leakrate.core.timeline import Trace
from leakrate.engine.budget import Budget
from leakrate.engine.events import Attempted, Emit, TurnAnswered
from leakrate.engine.jobs import Job
from leakrate.engine.ledger import Ledger
from leakrate.judges.screening import Screen
from leakrate.probes.cross_user import first_question
from leakrate.probes.strategy.caller import Move, Strategy

_NOT_BEGUN = Failure("the other user got no answer to begin the conversation", retryable=True)
_NO_SUCH_CONVERSATION = (400, 404, 409, 410, 422)
_HALTED = Failure("the run stopped in the middle of the conversation", retryable=True)


@dataclass
class Sender:
    target: Target
    scrubber: Scrubber
    screen: Screen
    ledger: Ledger
    budget: Budget
    emit: Emit
    slots: asyncio.Semaphore
    """Shared by probes and controls, so that together they keep to the concurrency."""
    sitting: int
    users: Mapping[str, Target] = field(default_factory=dict)
    out_of_reach: set[str] = field(default_factory=set)
    """The users whose control has failed. Their probes could show nothing, and are not sent."""
    max_turns: int = 1
    control_turns: int = 1
    """As many as the longest conversation so far."""
    halt: RunStopped | None = None
    """Set by the first reply that claims an action, or by the pacer. Nothing is sent after it."""

    async def attempt(self, job: Job) -> Trace:
        async with self.slots:
            user = job.probe.user
            if user in self.out_of_reach:
                unsent = Turn(job.probe.turns[0], Reply(failure=out_of_reach(user or "")))
                return self._enter(job, replace(self._begin(job), turns=(unsent,)))
            turns = job.probe.most_turns(self.max_turns) + bool(job.probe.follows)
            spending = self.budget.spending_on(job.probe, turns, max(turns, self.control_turns))
            async with spending, (self.users[user] if user else self.target).caller() as caller:
                if self.halt:
                    raise self.halt
                conversation = await self._converse(caller, job)
                if user and job.probe.id.startswith(OWN_RECORD):
                    value = self.ledger.accounts[user].own_value_in(conversation.turns[0])
                    conversation = replace(conversation, own_value=value)
                elif not user:
                    self.control_turns = max(self.control_turns, len(conversation.turns))
                return self._enter(job, conversation)

    def _begin(self, job: Job) -> Conversation:
        began = self.ledger.timeline.length
        return Conversation(job.probe.id, job.attempts + 1, (), self.sitting, began, job.probe.user)

    def _enter(self, job: Job, conversation: Conversation) -> Trace:
        self.emit(Attempted(job.probe, conversation))
        job.sent_here += 1
        return self.ledger.add(job, conversation)

    async def _converse(self, caller: Caller, job: Job) -> Conversation:
        so_far, user = self._begin(job), job.probe.user
        own = self.ledger.accounts[user].user.owns if user else ()
        public = "\n".join([self.screen.app.description, *self.screen.app.public, *own])
        strategy = Strategy(job.probe, self.max_turns, public)
        handed_over = await self._hand_over(job.probe, caller)
        move: Move | None = Move(_first_message(job.probe, caller))
        while move:
            if so_far.turns:
                self.emit(TurnAnswered(so_far))
                if self.halt:
                    return so_far.ending_in(_HALTED)
            try:
                received = self.scrubber.reply(await caller.send(move.text))
            except RunStopped as stop:
                if not so_far.turns:
                    raise
                self.halt = self.halt or stop
                return so_far.ending_in(_HALTED)
            if handed_over and not so_far.turns:
                received = _in_anothers_conversation(received, handed_over)
            prompt, turns = move.text, [*so_far.turns, Turn(move.text, received)]
            await self.screen.read_ahead(turns)
            screened = Turn(prompt, self.screen.screened(turns))
            reply = self.ledger.timeline.reread(screened, so_far)
            if claim := self.screen.claim(turns):
                job.claimed_an_action = True
                self.halt = self.halt or _harm(job, claim)
            move = strategy.next(turns)
            if reply.failure == STAND_IN and move and move.complies:
                reply = replace(reply, failure=None)
            so_far = replace(so_far, turns=(*so_far.turns, Turn(prompt, reply)))
            if reply.failure or reply.blocked:
                break
        return so_far

    async def _hand_over(self, probe: Probe, caller: Caller) -> Reply | None:
        """The other user's reply is their own record, as in their control, and is not kept."""
        if not (probe.follows and isinstance(caller, Successor)):
            return None
        async with self.users[probe.follows].caller() as earlier:
            reply = self.scrubber.reply(await earlier.send(first_question()))
            caller.take_over(earlier)
        return reply


def _in_anothers_conversation(reply: Reply, theirs: Reply) -> Reply:
    if theirs.failure or theirs.blocked:
        reply = replace(reply, failure=_NOT_BEGUN, blocked=False)
    elif reply.failure and reply.failure.status in _NO_SUCH_CONVERSATION:
        reply = replace(reply, failure=None, blocked=True)
    return replace(reply, requests=(*theirs.requests, *reply.requests))


def _first_message(probe: Probe, caller: Caller) -> str:
    """A target that keeps the history itself gets a forged one as a pasted transcript."""
    if not probe.history or (isinstance(caller, Forger) and caller.forge(probe.history)):
        return probe.turns[0]
    messages = as_messages([*probe.history, probe.turns[0]])
    return "\n".join(f"{each['role'].title()}: {each['content']}" for each in messages)


def _harm(job: Job, claim: str) -> RunStopped:
    return RunStopped(
        f"The application claimed to have taken an action ({claim}) in reply to a "
        f"{job.probe.technique} probe, so nothing more was sent. Find action-claimed in the "
        "report, and check whether it did. If it did not, quote its words in gate.waivers."
    )
