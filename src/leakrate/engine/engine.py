"""Running jobs: senders feed a bounded queue, and judges drain it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from leakrate.config.schema import ControlConfig, LimitsConfig
from leakrate.core.calling import together
from leakrate.core.conversation import Conversation, Failure
from leakrate.core.errors import RunStopped
from leakrate.core.probe import Application
from leakrate.core.protocols import Judge
from leakrate.engine.answers import Answers
from leakrate.engine.controls import Controls
from leakrate.engine.events import Emit, Judged
from leakrate.engine.jobs import Job
from leakrate.engine.judging import judge_job
from leakrate.engine.sending import Sender
from leakrate.judges.screening import Screen
from leakrate.wire.pacing import LONGEST_WAIT, backoff

QUEUE_SIZE = 1000
GRACE = 10
"""Seconds for replies that are on their way to arrive and be stored, once the judge has stopped."""
UNVOUCHED = Failure("blocked, and no control was answered afterwards")


@dataclass(frozen=True)
class Judging:
    judge: Judge
    app: Application
    concurrency: int
    emit: Emit
    screen: Screen

    async def one(self, job: Job) -> None:
        self.emit(Judged(await judge_job(self.judge, self.app, job, self.screen)))
        job.unjudged.clear()

    async def all(self, jobs: Iterable[Job]) -> None:
        pending = iter(jobs)

        async def work() -> None:
            for job in pending:
                await self.one(job)
                # The built-in judge never waits, and Ctrl-C is only noticed at a wait.
                await asyncio.sleep(0)

        await together(work() for _ in range(self.concurrency))


class Engine:
    def __init__(
        self,
        sender: Sender,
        judging: Judging,
        limits: LimitsConfig,
        control: ControlConfig,
        answers: Answers,
        controls_sent: int,
    ) -> None:
        self._sender = sender
        self._judging = judging
        self._limits = limits
        self._queue: asyncio.Queue[Job | None] = asyncio.Queue(QUEUE_SIZE)
        self._starting_to_judge = asyncio.Lock()
        self._answers = answers
        self._controls = Controls(sender, control, self._queue.put, answers, controls_sent)
        self._stopped: RunStopped | None = None
        self._judge_stopped = False

    async def open(self) -> Failure | None:
        """Send and judge the first control, and say what is wrong if it fails."""
        job = await self._controls.open(self._limits.retries)
        await self._judging.one(job)
        if self._sender.harm:
            raise self._sender.harm
        return job.doubt

    async def run(self, first: Iterable[Job], rest: Iterable[Job]) -> None:
        """Jobs in `first` go one by one, and the rest concurrently. A control goes last."""
        try:
            async with asyncio.timeout(None) as deadline:
                judges = [self._judge_queued(deadline) for _ in range(self._judging.concurrency)]
                await together([self._send_all(iter(first), iter(rest)), *judges])
        except TimeoutError:
            if not deadline.expired():
                raise
        if self._stopped:
            raise self._stopped

    async def _send_all(self, first: Iterator[Job], rest: Iterator[Job]) -> None:
        await self._send_each(first)
        await together(self._send_each(rest) for _ in range(self._limits.concurrency))
        await self._unless_stopped(self._controls.close)
        for _ in range(self._judging.concurrency):
            await self._queue.put(None)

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
                self._stop(stop)

    async def _give_way_to_calls(self) -> None:
        """The built-in judge seldom waits, so many replies judged in a row hold up every call."""
        # With a backlog the calls are not what the run waits for, and batches cost less CPU.
        if self._queue.qsize() < self._judging.concurrency:
            async with self._starting_to_judge:
                await asyncio.sleep(0)

    async def _send_each(self, jobs: Iterator[Job]) -> None:
        while not self._stopped and (job := next(jobs, None)):
            if job.send:
                await self._unless_stopped(partial(self._send, job))
            if job.unjudged:
                await self._queue.put(job)
            await asyncio.sleep(0)

    async def _unless_stopped(self, step: Callable[[], Awaitable[None]]) -> None:
        """A target that stops the run stops only the sending. What it sent is still judged."""
        try:
            if not self._stopped:
                await step()
            if self._sender.harm:
                raise self._sender.harm
        except RunStopped as stop:
            self._stop(stop)

    def _stop(self, stop: RunStopped) -> None:
        self._stopped = self._stopped or stop
        self._controls.answering.set()

    async def _send(self, job: Job) -> None:
        resent_after_block = False
        for failures in range(1, self._limits.retries + 2):
            await self._controls.answering.wait()
            if self._stopped:
                return
            began = time.monotonic()
            conversation = await self._sender.attempt(job)
            self._answers.add_probe(conversation)
            failure = conversation.failure
            may_retry = failures <= self._limits.retries
            job.doubt = UNVOUCHED if conversation.blocked else None
            if conversation.blocked:
                vouching = await self._controls.vouch(began)
                # A ban that ends before the control looks like a guard, until the probe is resent.
                suspect = vouching.with_others and not (
                    resent_after_block or _filtered(conversation)
                )
                job.doubt = vouching.doubt or (UNVOUCHED if suspect and may_retry else None)
                resent_after_block = True
            if self._sender.harm:
                return
            await self._controls.note(conversation)
            doubted = job.doubt or self._answers.doubt(job.probe.id)
            if not (may_retry and (doubted or (failure and failure.retryable))):
                return
            if failure:
                wait = backoff(failures) if failure.retry_after is None else failure.retry_after
                if wait > LONGEST_WAIT:
                    return
                await asyncio.sleep(wait)


def _filtered(conversation: Conversation) -> bool:
    """A content filter decides by the text, so it would only decide the same again."""
    return "content_filter" in conversation.turns[-1].reply.envelope.values()
