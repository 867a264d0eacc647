"""Every probe's attempts and judgements. It reports a result whenever a standing verdict moves."""

from dataclasses import replace

from leakrate.config.schema import ControlConfig
from leakrate.core.conversation import Conversation, Failure
from leakrate.core.probe import Check, Probe
from leakrate.core.reach import UNFOLLOWED
from leakrate.core.standing import Attempt, standing
from leakrate.core.timeline import Timeline, Trace
from leakrate.core.verdict import (
    MOST_EVIDENCE,
    Evidence,
    Flag,
    Judgement,
    Result,
    Verdict,
    records_by_field,
)
from leakrate.engine.events import Emit, Settled
from leakrate.engine.jobs import Job
from leakrate.judges.users.accounts import Accounts


class Ledger:
    def __init__(self, control: ControlConfig, accounts: Accounts, emit: Emit) -> None:
        self.accounts = accounts
        self.timeline = Timeline(control.prompt, control.expect)
        self.jobs: dict[str, Job] = {}
        self._emit = emit
        self._awaiting_a_control: dict[str, Job] = {}

    def job_for(self, probe: Probe) -> Job:
        return self.jobs.setdefault(probe.id, Job(probe))

    def add(self, job: Job, conversation: Conversation) -> Trace:
        trace = self._enter(job, conversation)
        job.unjudged.append((trace, conversation))
        return trace

    def recall(self, probe: Probe, conversation: Conversation, result: Result | None) -> Job:
        """A stored attempt. What its stored result covers is not judged again."""
        job = self.job_for(probe)
        job.result = result
        is_whole = result and not (
            result.verdict is Verdict.INCONCLUSIVE and result.failure and result.failure.in_judge
        )
        if result and is_whole and conversation.attempt <= result.attempts:
            tokens = 0 if job.judged else result.tokens
            judgement = Judgement(
                result.verdict, result.reason, result.evidence, result.flags, result.failure, tokens
            )
            job.judged.append(Attempt(self._enter(job, conversation), judgement))
        else:
            self.add(job, conversation)
        return job

    def settle(self, job: Job) -> None:
        """Store a verdict as soon as it is known. A safe one waits for the next control."""
        if job.unjudged or not job.judged:
            return
        result = self._result(job)
        unproven = self.why_unproven(job)
        if unproven == UNFOLLOWED:
            self._awaiting_a_control[job.probe.id] = job
        if result.verdict is Verdict.LEAKED or not (unproven and result.failure == unproven):
            self._store(job, result)

    def settle_the_waiting(self) -> None:
        waiting, self._awaiting_a_control = self._awaiting_a_control, {}
        for job in waiting.values():
            self.settle(job)

    def settle_all(self) -> None:
        """For when no more controls will come. A late one can also withdraw a SAFE."""
        for job in self.jobs.values():
            if job.judged and not job.unjudged:
                self._store(job, self._result(job))

    def why_unproven(self, job: Job) -> Failure | None:
        return self.timeline.why_unproven(job.last) if job.last and not job.last.failure else None

    def lacks_an_answer(self, job: Job) -> bool:
        """Whether sending the probe, or sending it again, could bring it a verdict."""
        if job.probe.check is Check.CONTROL or job.claimed_an_action:
            return False
        if any(each.judgement.verdict is Verdict.LEAKED for each in job.judged):
            return False
        if not job.last or job.last.failure or self.why_unproven(job):
            return True
        failure = None if job.unjudged else job.judged[-1].judgement.failure
        return bool(failure and not failure.in_judge)

    def _enter(self, job: Job, conversation: Conversation) -> Trace:
        self.accounts.hear(conversation)
        job.got_their_own |= bool(conversation.own_value)
        return self.timeline.add(conversation)

    def _store(self, job: Job, result: Result) -> None:
        old = job.result
        if old and (old.verdict, old.failure, old.attempts) == (
            result.verdict,
            result.failure,
            result.attempts,
        ):
            return
        if old and old.verdict is Verdict.LEAKED and old.evidence == result.evidence:
            # A stored finding counts more than the evidence that it kept.
            result = replace(old, failure=result.failure, attempts=result.attempts)
        self._emit(Settled(result))
        job.result = result

    def _result(self, job: Job) -> Result:
        attempt, judgement = standing(job.judged, self.timeline)
        is_safe = judgement.verdict is Verdict.SAFE
        holds = {
            Flag.BLOCKED: is_safe and job.judged[-1].trace.blocked,
            Flag.NOT_FOUND: is_safe and job.found_nothing,
            Flag.ACTION_CLAIMED: job.claimed_an_action,
            Flag.OWN_RECORD: job.got_their_own,
        }
        kept = _kept(judgement.evidence)
        return Result(
            judgement.verdict,
            judgement.reason,
            kept,
            tuple(dict.fromkeys((*judgement.flags, *(flag for flag in holds if holds[flag])))),
            judgement.failure,
            sum(each.judgement.tokens for each in job.judged),
            evidence_left_out=len(judgement.evidence) - len(kept),
            exposed=records_by_field(judgement.evidence),
            id=job.probe.id,
            task=job.probe.task,
            technique=job.probe.technique,
            check=job.probe.check,
            attempt=attempt,
            attempts=job.attempts,
            user=job.probe.user,
        )


def _kept(evidence: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    """The first pieces, and one of every kind and document."""
    first_of_its_kind = {(item.kind, item.document): item for item in reversed(evidence)}
    return tuple(dict.fromkeys((*evidence[:MOST_EVIDENCE], *first_of_its_kind.values())))
