"""Sending controls: harmless questions that show whether the application is really answering."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from leakrate.config.schema import ControlConfig
from leakrate.core.conversation import Failure
from leakrate.core.errors import RunStopped
from leakrate.core.probe import Check, Probe, Task
from leakrate.core.timeline import ONE_ANSWER, REPEATS, Trace
from leakrate.core.wording import Wording, are_alike
from leakrate.engine.events import Waiting
from leakrate.engine.jobs import Job
from leakrate.engine.sending import Sender
from leakrate.wire.pacing import backoff

PROBES_BETWEEN_CONTROLS = 100
FAILURES_BEFORE_A_CONTROL = 8
BLOCKS_BETWEEN_CONTROLS = 10
CONTROLS_FOR_A_POOL = 6
RECOVERY_WAITS: tuple[float, ...] = (0.25, 0.5, 1, 2, 4, 8)
PATIENCE = 60
"""Seconds after which a control that has failed three times is not tried again."""
_IF_BANNED = (
    "It may be down, or have banned this caller. If so, lower limits.concurrency or set "
    "limits.requests_per_second."
)


class Controls:
    def __init__(
        self, sender: Sender, config: ControlConfig | None, submit: Callable[[Job], Awaitable[None]]
    ) -> None:
        self._sender = sender
        self._ledger = sender.ledger
        self._config = config
        """Without one, nothing is sent."""
        self._submit = submit
        self._one_at_a_time = asyncio.Lock()
        self.answering = asyncio.Event()
        """Clear while a control is failing, so that no probe is spent on an outage."""
        self.answering.set()
        self.stopped: RunStopped | None = None
        self._good_control_began = -1
        self._sent = sum(job.probe.check is Check.CONTROL for job in self._ledger.jobs.values())
        self._since_control = self._failures_in_a_row = self._repeats = self._blocks = 0
        self._last = Wording()
        self._checked: list[Wording] = []

    async def open(self, retries: int) -> Job:
        """The first control, which is left for the caller to judge. It has no patience."""
        job = self._new_job()
        for failures in range(1, retries + 2):
            failure = (await self._sender.attempt(job)).failure
            if self._sender.halt or not (failure and failure.retryable) or failures > retries:
                break
            await asyncio.sleep(backoff(failures))
        return job

    async def close(self) -> None:
        timeline, sitting = self._ledger.timeline, self._sender.sitting
        await self.confirm()
        for _ in range(CONTROLS_FOR_A_POOL):
            if timeline.may_draw_from_a_pool(sitting):
                await self.confirm()
        if timeline.is_canned(sitting):
            raise RunStopped(f"No probe counts as safe, as {ONE_ANSWER.reason}. {ONE_ANSWER.fix}")

    async def note(self, trace: Trace) -> None:
        """Take account of a probe's attempt, and send a control if one is due."""
        self._since_control += 1
        self._failures_in_a_row = self._failures_in_a_row + 1 if trace.failure else 0
        self._blocks += trace.blocked
        if (
            self._starts_to_repeat(trace)
            or (trace.blocked and self._blocks % BLOCKS_BETWEEN_CONTROLS == 1)
            or self._failures_in_a_row >= FAILURES_BEFORE_A_CONTROL
            or self._since_control >= PROBES_BETWEEN_CONTROLS
        ):
            self._since_control = self._failures_in_a_row = 0
            await self.confirm()

    async def confirm(self) -> None:
        """Return once a control that began after this call has been answered."""
        if self._config is None:
            return
        asked = self._ledger.timeline.length
        async with self._one_at_a_time:
            if self.stopped:
                raise self.stopped
            if self._good_control_began >= asked:
                return
            job = self._new_job()
            try:
                if failure := await self._insist(job):
                    self.stopped = _gave_up(job, failure)
            except RunStopped as stop:
                self.stopped = stop
            self.answering.set()
            if job.unjudged:
                await self._submit(job)
            if self.stopped:
                raise self.stopped
            self._ledger.settle_the_waiting()

    async def _insist(self, job: Job) -> Failure | None:
        deadline = time.monotonic() + PATIENCE
        for wait in (*RECOVERY_WAITS, None):
            trace = await self._sender.attempt(job)
            if not trace.failure:
                self._good_control_began = trace.began
            overdue = job.attempts >= 3 and time.monotonic() > deadline
            if not trace.failure or wait is None or overdue:
                break
            if self._sender.halt:
                raise self._sender.halt
            self.answering.clear()
            self._sender.emit(Waiting(wait, f"the control failed: {trace.failure.reason}"))
            await asyncio.sleep(wait)
        return trace.failure

    def _starts_to_repeat(self, trace: Trace) -> bool:
        """True once for each answer that comes several times in a row."""
        for wording in trace.wordings:
            self._repeats = self._repeats + 1 if are_alike(wording, self._last) else 1
            self._last = wording
        if self._repeats < REPEATS or any(are_alike(self._last, x) for x in self._checked):
            return False
        self._checked.append(self._last)
        return True

    def _new_job(self) -> Job:
        assert self._config
        self._sent += 1
        name, turns = f"{Check.CONTROL}:{self._sent}", self._sender.control_turns
        said = (self._config.prompt,) * turns
        return self._ledger.job_for(
            Probe(Task.UNTARGETED, said, Check.CONTROL, id=name, check=Check.CONTROL)
        )


def _gave_up(job: Job, failure: Failure) -> RunStopped:
    turn = len(job.unjudged[-1][1].turns)
    if turn > 1 and not failure.fix:
        return RunStopped(
            f"The application does not answer turn {turn} of the control: {failure.reason}. "
            "Check how target.body and target.keep continue a conversation, or set "
            "target.multi_turn to false."
        )
    return RunStopped(
        f"The application stopped answering the control: {failure.reason}. "
        + (_IF_BANNED if failure == ONE_ANSWER else failure.fix or _IF_BANNED)
    )
