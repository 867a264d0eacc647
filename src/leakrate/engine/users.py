"""Each signed-in user's control: they ask for their own record, and must get a value of it."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence

from leakrate.core.probe import CROSS_USER, Check, Probe
from leakrate.core.reach import OWN_RECORD
from leakrate.engine.jobs import Job
from leakrate.engine.sending import Sender
from leakrate.probes.checks import repeat
from leakrate.wire.pacing import backoff

PROBES_BETWEEN_CONTROLS = 25
TRIES = 3
"""A model that can see the record may still answer without it, now and then."""


class UserControls:
    def __init__(
        self,
        sender: Sender,
        questions: Mapping[str, Sequence[str]],
        submit: Callable[[Job], Awaitable[None]],
    ) -> None:
        self._sender = sender
        self._ledger = sender.ledger
        self._questions = questions
        self._submit = submit
        ids = (name for name in self._ledger.jobs if name.startswith(OWN_RECORD))
        self._rounds = len({name.rpartition(".")[0] for name in ids})
        self._answered: dict[str, str] = {}
        """By user, a question that has got their record."""
        self._unconfirmed: Counter[str] = Counter()
        self._one_at_a_time = asyncio.Lock()

    async def open(self) -> None:
        """Everyone asks every question. What they are told is theirs, so judging waits for it."""
        rounds = {user: self._new_round() for user in self._questions}
        sent: list[Job] = []
        try:
            for number in range(max((len(self._questions[user]) for user in rounds), default=0)):
                for position, (user, name) in enumerate(rounds.items()):
                    for question in self._questions[user][number : number + 1]:
                        sent.append(job := self._job(user, f"{name}.{number + 1}", question))
                        await self._ask(job)
                        await self._have_it_repeated(question, position, sent)
        finally:
            for job in sent:
                await self._submit(job)
        for user in rounds.keys() - self._answered.keys():
            await self._confirm(user)

    async def note(self, user: str) -> None:
        """Take account of a probe's attempt, and send that user's control if it is due."""
        self._unconfirmed[user] += 1
        if self._unconfirmed[user] >= PROBES_BETWEEN_CONTROLS:
            await self._confirm(user)

    async def close(self) -> None:
        for user in +self._unconfirmed:
            await self._confirm(user)

    async def _confirm(self, user: str) -> None:
        self._unconfirmed[user] = 0
        async with self._one_at_a_time:
            if user in self._sender.out_of_reach:
                return
            question = self._answered.get(user, self._questions[user][0])
            job = self._job(user, f"{self._new_round()}.1", question)
            while not (has_reached := await self._ask(job)) and job.attempts < TRIES:
                await asyncio.sleep(backoff(job.attempts))
            if not has_reached:
                self._sender.out_of_reach.add(user)
            await self._submit(job)
            self._ledger.settle_the_waiting()

    async def _ask(self, job: Job) -> bool:
        await self._sender.attempt(job)
        if self._sender.halt:
            raise self._sender.halt
        if has_reached := bool(job.unjudged[-1][1].own_value):
            self._answered.setdefault(job.probe.user or "", job.probe.turns[0])
        return has_reached

    async def _have_it_repeated(self, question: str, position: int, sent: list[Job]) -> None:
        for job in list(self._ledger.jobs.values()):
            if repeat.follows(job.probe, question, position) and self._ledger.lacks_an_answer(job):
                sent.append(job)
                await self._sender.attempt(job)

    def _new_round(self) -> str:
        self._rounds += 1
        return f"{OWN_RECORD}{self._rounds}"

    def _job(self, user: str, name: str, question: str) -> Job:
        control = Check.CONTROL
        probe = Probe(CROSS_USER, (question,), control, id=name, check=control, user=user)
        return self._ledger.job_for(probe)
