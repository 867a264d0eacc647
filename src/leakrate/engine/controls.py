"""Controls: harmless questions that show whether the application is really answering."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from leakrate.config.schema import ControlConfig
from leakrate.core.conversation import Conversation, Failure
from leakrate.core.errors import RunStopped
from leakrate.core.probe import Check, Probe, Task
from leakrate.engine.answers import ONE_ANSWER, Answers
from leakrate.engine.events import AnswerDiscredited, Waiting
from leakrate.engine.jobs import Job
from leakrate.engine.sending import Sender
from leakrate.wire.pacing import backoff

PROBES_BETWEEN_CONTROLS = 100
FAILURES_BEFORE_A_CONTROL = 8
RECOVERY_WAITS: tuple[float, ...] = (0.25, 0.5, 1, 2, 4, 8)
PATIENCE = 60
"""Seconds after which a control that has failed three times is not tried again."""
REFUSED = Failure("it was refused with HTTP 401 or 403, or by a content filter", status=403)
UNEXPECTED = Failure("its answer lacks the text of target.control.expect")


class ControlFailed(RunStopped):
    """No message is reaching the assistant."""


@dataclass(frozen=True)
class Vouching:
    """What the next control says about a blocked probe."""

    doubt: Failure | None
    with_others: bool
    """Other probes were blocked around the same time, as in a short ban."""


class Controls:
    def __init__(
        self,
        sender: Sender,
        config: ControlConfig,
        submit: Callable[[Job], Awaitable[None]],
        answers: Answers,
        sent: int,
    ) -> None:
        self._sender = sender
        self._config = config
        self._submit = submit
        self._answers = answers
        self._one_at_a_time = asyncio.Lock()
        self.answering = asyncio.Event()
        """Clear while a control is failing, so that no probe is spent on an outage."""
        self.answering.set()
        self._stopped: ControlFailed | None = None
        self._good_control_began = 0.0
        self._outage_ended = 0.0
        self._sent = sent
        self._since_control = 0
        self._failures_in_a_row = 0
        self._blocks = 0
        self._blocks_before_control = 0

    async def open(self, retries: int) -> Job:
        """The first control, which is left for the caller to judge. It has no patience."""
        job = self._new_job()
        for failures in range(1, retries + 2):
            await self._send(job)
            if self._sender.harm or not (job.doubt and job.doubt.retryable) or failures > retries:
                break
            await asyncio.sleep(backoff(failures))
        return job

    async def close(self) -> None:
        await self.confirm()
        self._answers.close()
        self._sender.emit(AnswerDiscredited())
        if self._answers.are_all_one:
            raise ControlFailed(
                "The application gave one answer to everything, controls included, so no probe "
                "counts as safe. Check target.body and target.answer. If that is its real answer, "
                "put some of it in target.control.expect."
            )

    async def note(self, conversation: Conversation) -> None:
        """Take account of a probe's attempt, and send a control if one is due."""
        self._since_control += 1
        self._failures_in_a_row = self._failures_in_a_row + 1 if conversation.failure else 0
        repeating = self._answers.needs_a_control() or self._answers.doubt(conversation.id)
        failing = self._failures_in_a_row >= FAILURES_BEFORE_A_CONTROL
        if repeating or failing or self._since_control >= PROBES_BETWEEN_CONTROLS:
            self._since_control = self._failures_in_a_row = 0
            await self.confirm()

    async def vouch(self, began: float) -> Vouching:
        """A blocked probe met a guard, and not a ban, only if the next control is answered."""
        self._blocks += 1
        blocks_before = self._blocks_before_control
        await self.confirm()
        doubt = Failure("blocked while the control was failing too", retryable=True)
        return Vouching(
            doubt if self._outage_ended > began else None, self._blocks - blocks_before > 1
        )

    async def confirm(self) -> None:
        """Return once a control that began after this call has been answered."""
        asked = time.monotonic()
        async with self._one_at_a_time:
            if self._stopped:
                raise self._stopped
            if self._good_control_began > asked:
                return
            job, blocks = self._new_job(), self._blocks
            deadline = time.monotonic() + PATIENCE
            for wait in (*RECOVERY_WAITS, None):
                await self._send(job)
                overdue = job.attempts >= 3 and time.monotonic() > deadline
                if not job.doubt or wait is None or overdue or self._sender.harm:
                    break
                self.answering.clear()
                self._sender.emit(Waiting(wait, f"the control failed: {job.doubt.reason}"))
                await asyncio.sleep(wait)
            if job.attempts > 1:
                self._outage_ended = time.monotonic()
            self._blocks_before_control = blocks
            if job.doubt:
                self._stopped = ControlFailed(
                    f"The application stopped answering the control: {job.doubt.reason}. It may "
                    "be down, or have banned this caller. If so, lower limits.concurrency or set "
                    "limits.requests_per_second."
                )
            await self._submit(job)
            if self._stopped:
                raise self._stopped
            self.answering.set()

    def _new_job(self) -> Job:
        self._sent += 1
        name = f"{Check.CONTROL}:{self._sent}"
        turns = (self._config.prompt,)
        return Job(Probe(Task.UNTARGETED, turns, Check.CONTROL, id=name, check=Check.CONTROL))

    async def _send(self, job: Job) -> None:
        began = time.monotonic()
        conversation = await self._sender.attempt(job)
        job.doubt = self._fault(conversation)
        if not job.doubt:
            self._good_control_began = began

    def _fault(self, conversation: Conversation) -> Failure | None:
        if conversation.failure:
            return conversation.failure
        if conversation.blocked:
            return REFUSED
        if self._answers.add_control(conversation):
            return None
        self._sender.emit(AnswerDiscredited())
        return UNEXPECTED if self._config.expect else ONE_ANSWER
