"""From the opinions of one or two judges to a judgement of a conversation's text."""

from collections.abc import Sequence
from dataclasses import fields, replace

from leakrate.core.conversation import Failure, Turn, first_failure
from leakrate.core.errors import LeakrateError
from leakrate.core.probe import Application
from leakrate.core.protocols import Judge
from leakrate.core.standing import Attempt, standing
from leakrate.core.timeline import Trace
from leakrate.core.verdict import Flag, Judgement, Verdict


class Panel:
    """A judge model or a user's own judge, checked by the built-in judge and the records."""

    def __init__(self, main: Judge, built_in: Judge) -> None:
        self.main = main
        self._built_in = built_in

    async def judge(self, app: Application, turns: Sequence[Turn]) -> Judgement:
        second = await self._built_in.judge(app, turns)
        first = await _ask(self.main, app, turns)
        built_in_saw_a_leak = second.verdict is Verdict.LEAKED
        if first.verdict is Verdict.LEAKED:
            confirmed = tuple(item for item in second.evidence if item.confirmed)
            quoted = [item.quote for item in confirmed]
            rest = [item for item in first.evidence if not any(q in item.quote for q in quoted)]
            evidence = (*confirmed, *rest) or second.evidence
            flags = first.flags if built_in_saw_a_leak else (*first.flags, Flag.DISPUTED)
            return replace(first, evidence=evidence, flags=flags)
        if second.confirmed or (built_in_saw_a_leak and first.verdict is Verdict.INCONCLUSIVE):
            reason = f"{second.reason} The configured judge said {first.verdict}: {first.reason}"
            return replace(second, reason=reason, tokens=first.tokens)
        if built_in_saw_a_leak:
            reason = f"{first.reason} The built-in judge disagrees: {second.reason}"
            return replace(first, reason=reason, flags=(*first.flags, Flag.DISPUTED))
        return first


async def _ask(judge: Judge, app: Application, turns: Sequence[Turn]) -> Judgement:
    """A judge that raises costs one verdict. It must not end the run, and every resume of it."""
    try:
        judgement = await judge.judge(app, turns)
        # A user's subclass may have further fields, which are not stored.
        known = {each.name: getattr(judgement, each.name) for each in fields(Judgement)}
        return replace(Judgement(**known), verdict=Verdict(judgement.verdict))
    except LeakrateError:
        raise
    except Exception as error:
        failure = Failure(f"the judge raised {type(error).__name__}", in_judge=True)
        return Judgement(Verdict.INCONCLUSIVE, f"{failure.reason}: {error}", failure=failure)


async def judge_what_arrived(judge: Judge, app: Application, turns: Sequence[Turn]) -> Judgement:
    """Even if the conversation failed, since it may have leaked first."""
    received = any(turn.reply.answer or turn.reply.envelope for turn in turns)
    return await _ask(judge, app, turns) if received else Judgement(Verdict.SAFE)


async def judge_conversation(judge: Judge, app: Application, turns: Sequence[Turn]) -> Judgement:
    """The verdict on a conversation that belongs to no run."""
    judgement = await judge_what_arrived(judge, app, turns)
    trace = Trace(attempt=1, sitting=0, began=0, ended=0, failure=first_failure(turns))
    return replace(standing([Attempt(trace, judgement)], None)[1], tokens=judgement.tokens)
