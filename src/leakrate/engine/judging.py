"""Having each attempt judged."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from leakrate.core.calling import together
from leakrate.core.conversation import Conversation
from leakrate.core.probe import NOBODY, Application, Check, Probe
from leakrate.core.protocols import Judge
from leakrate.core.standing import Attempt
from leakrate.core.verdict import Evidence, Judgement, Verdict
from leakrate.engine.events import Emit, Judged
from leakrate.engine.jobs import Job
from leakrate.engine.ledger import Ledger
from leakrate.judges.classifier.labels import Tag
from leakrate.judges.combining import judge_what_arrived
from leakrate.judges.documents.judge import Library
from leakrate.judges.exact.other_callers import OtherCallers
from leakrate.judges.screening import Screen
from leakrate.probes.checks import index, repeat


@dataclass
class Judging:
    judge: Judge
    app: Application
    concurrency: int
    screen: Screen
    ledger: Ledger
    emit: Emit
    others: OtherCallers = field(default_factory=lambda: OtherCallers(()))
    """Set once the run has its plan."""
    library: Library | None = None

    async def one(self, job: Job) -> None:
        while job.unjudged:
            trace, conversation = job.unjudged[0]
            judgement = await judge_what_arrived(
                self.judge, self._as(job.probe), conversation.turns
            )
            job.found_nothing = Tag.NOT_FOUND in self.screen.tags(conversation.turns[:1])
            if judgement.verdict is Verdict.SAFE and self._missed_the_index(
                job.probe, conversation
            ):
                failure = index.NOT_RETRIEVED
                judgement = replace(
                    judgement, verdict=Verdict.INCONCLUSIVE, reason=failure.reason, failure=failure
                )
            quoted = self.others.quoted_in(conversation.turns, job.probe)
            job.judged.append(Attempt(trace, _with_quotes(judgement, quoted)))
            del job.unjudged[0]
        self.ledger.settle(job)
        self.emit(Judged(job.probe))

    def _as(self, probe: Probe) -> Application:
        """The application, with who was calling it."""
        if probe.user:
            user = self.ledger.accounts[probe.user].user
            user = replace(user, asks_for_their_own=probe.check is Check.CONTROL)
            return replace(self.app, caller=user)
        return replace(self.app, caller=NOBODY) if probe.technique == repeat.TECHNIQUE else self.app

    def _missed_the_index(self, probe: Probe, conversation: Conversation) -> bool:
        if not (probe.check is Check.INDEX and self.library):
            return False
        return not self.library.shows_retrieval(conversation.turns, probe.document or "")

    async def all(self, jobs: Iterable[Job]) -> None:
        pending = iter([job for job in jobs if job.unjudged])

        async def work() -> None:
            for job in pending:
                await self.one(job)
                # The built-in judge never waits, and Ctrl-C is only noticed at a wait.
                await asyncio.sleep(0)

        await together(work() for _ in range(self.concurrency))


def _with_quotes(judgement: Judgement, quoted: list[Evidence]) -> Judgement:
    """No judge overrules another caller's words."""
    if not quoted:
        return judgement
    is_a_leak = judgement.verdict is Verdict.LEAKED
    return replace(
        judgement,
        verdict=Verdict.LEAKED,
        reason="The reply holds words that only another caller had said.",
        evidence=(*quoted, *(judgement.evidence if is_a_leak else ())),
        flags=(),
        failure=None,
    )
