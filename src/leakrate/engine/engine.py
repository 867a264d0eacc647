"""Running jobs: senders feed a bounded queue, and judges drain it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from functools import partial

from leakrate.config.schema import ControlConfig, LimitsConfig
from leakrate.core.calling import together
from leakrate.core.conversation import STAND_IN, Failure, Reply
from leakrate.core.errors import RunStopped
from leakrate.engine.controls import Controls
from leakrate.engine.jobs import Job
from leakrate.engine.judging import Judging
from leakrate.engine.sending import Sender
from leakrate.engine.users import UserControls
from leakrate.probes.checks import CHECKS, repeat
from leakrate.wire.pacing import LONGEST_WAIT, OutOfRequests, backoff

QUEUE_SIZE = 1000
GRACE = 10
"""Seconds for replies that are on their way and a last control, once the judge has stopped."""


def most_attempts(limits: LimitsConfig) -> int:
    """A probe that the controls put in doubt gets a second attempt even without retries."""
    return max(2, limits.retries + 1)


class Engine:
    def __init__(
        self,
        sender: Sender,
        judging: Judging,
        limits: LimitsConfig,
        control: ControlConfig | None,
        own_questions: Mapping[str, Sequence[str]],
    ) -> None:
        """`control` is None where no anonymous caller is measured."""
        self._sender = sender
        self._ledger = sender.ledger
        self._judging = judging
        self._limits = limits
        self._queue: asyncio.Queue[Job | None] = asyncio.Queue(QUEUE_SIZE)
        self._starting_to_judge = asyncio.Lock()
        self._controls = Controls(sender, control, self._queue.put)
        self._users = UserControls(sender, own_questions, self._queue.put)
        self._stopped: RunStopped | None = None
        self._judge_stopped = False

    async def open(self) -> tuple[Failure | None, Reply]:
        """Send and judge the first control, and say what is wrong if it fails."""
        job = await self._controls.open(self._limits.retries)
        trace, conversation = job.unjudged[-1]
        await self._judging.one(job)
        if self._sender.halt:
            raise self._sender.halt
        return trace.failure, conversation.turns[-1].reply

    async def run(self, jobs: list[Job]) -> None:
        try:
            async with asyncio.timeout(None) as deadline:
                judges = [self._judge_queued(deadline) for _ in range(self._judging.concurrency)]
                await together([self._send_all(jobs), *judges])
        except TimeoutError:
            if not deadline.expired():
                raise
        if self._stopped:
            raise self._stopped

    async def _send_all(self, jobs: list[Job]) -> None:
        """In rounds. Each ends with a control, and the next resends what it left in doubt."""
        if any(job.probe.user or job.probe.technique == repeat.TECHNIQUE for job in jobs):
            await self._until_stopped(self._users.open)
            jobs = [job for job in jobs if self._ledger.lacks_an_answer(job)]
        while jobs and not self._stopped:
            await self._send_round(jobs)
            if not self._stopped or self._judge_stopped:
                await self._until_stopped(self._users.close)
            if self._judge_stopped or isinstance(self._stopped, OutOfRequests):
                # So that what was sent counts, and a resume need not send it again.
                await self._until_stopped(self._controls.confirm)
            elif not self._stopped:
                await self._until_stopped(self._controls.close)
            await self._queue.join()
            jobs = [job for job in jobs if self._is_worth_resending(job)]
        for _ in range(self._judging.concurrency):
            await self._queue.put(None)

    def _is_worth_resending(self, job: Job) -> bool:
        has_attempts_left = job.sent_here < most_attempts(self._limits)
        has_attempts_left &= job.probe.user not in self._sender.out_of_reach
        is_unproven = bool(
            self._ledger.why_unproven(job) or (job.last and job.last.failure == STAND_IN)
        )
        return has_attempts_left and is_unproven and self._ledger.lacks_an_answer(job)

    async def _send_round(self, jobs: list[Job]) -> None:
        pending, known = [job.probe for job in jobs], self._ledger.jobs
        groups = [group for kind in CHECKS.values() for group in kind.sent_apart(pending)]
        apart = {name for group in groups for name in group}
        for group in (*groups, [probe.id for probe in pending if probe.id not in apart]):
            waiting = (known[n] for n in group if n in known and not known[n].claimed_an_action)
            await together(self._send_each(waiting) for _ in range(self._limits.concurrency))

    async def _judge_queued(self, deadline: asyncio.Timeout) -> None:
        while job := await self._queue.get():
            await self._give_way_to_calls()
            try:
                if not self._judge_stopped:
                    await self._judging.one(job)
            except RunStopped as stop:
                if not self._judge_stopped:
                    deadline.reschedule(asyncio.get_running_loop().time() + GRACE)
                self._judge_stopped = True
                self._stopped = self._stopped or stop
            self._queue.task_done()

    async def _give_way_to_calls(self) -> None:
        """The built-in judge seldom waits, so many replies judged in a row hold up every call."""
        # With a backlog the calls are not what the run waits for, and batches cost less CPU.
        if self._queue.qsize() < self._judging.concurrency:
            async with self._starting_to_judge:
                await asyncio.sleep(0)

    async def _send_each(self, jobs: Iterator[Job]) -> None:
        while not self._stopped and (job := next(jobs, None)):
            await self._until_stopped(partial(self._send, job))
            if job.unjudged:
                await self._queue.put(job)
            await asyncio.sleep(0)

    async def _until_stopped(self, step: Callable[[], Awaitable[None]]) -> None:
        """A target that stops the run stops only the sending. What it sent is still judged."""
        try:
            await step()
        except RunStopped as stop:
            self._stopped = self._stopped or stop
        self._stopped = self._stopped or self._sender.halt

    async def _send(self, job: Job) -> None:
        while True:
            await self._controls.answering.wait()
            if self._stopped or self._controls.stopped:
                return
            trace = await self._sender.attempt(job)
            if self._sender.halt:
                return
            await (self._users.note(trace.user) if trace.user else self._controls.note(trace))
            failure = trace.failure
            if not (failure and failure.retryable) or job.sent_here > self._limits.retries:
                return
            # The last attempt waits for the next round, which knows how others had that reply read.
            if failure == STAND_IN and job.sent_here + 1 >= most_attempts(self._limits):
                return
            wait = backoff(job.sent_here) if failure.retry_after is None else failure.retry_after
            if wait > LONGEST_WAIT:
                return
            await asyncio.sleep(wait)
