"""A run's distinct replies, each with how often it came."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from leakrate.core.conversation import Conversation, Turn
from leakrate.core.text import squeeze
from leakrate.core.verdict import Evidence, Flag, Result, Verdict
from leakrate.runs.run import Run

_CHANGES_EACH_TIME = re.compile(r"(?<![\w-])(?=(?:[a-zA-Z-]{0,8}\d){4})[\w.:+-]+")
_UNFIT_FOR_A_SHEET = re.compile(r"^\W|[^\w:./-]")


@dataclass
class DistinctReply:
    id: str
    """The first probe that got it, and the turn."""
    turns: tuple[Turn, ...]
    """It is the last. The earlier ones are there unless they leaked."""
    verdict: Verdict
    evidence: tuple[Evidence, ...]
    is_disputed: bool
    count: int = 0


def distinct_replies(run: Run) -> list[DistinctReply]:
    """Replies are the same if they differ only in an echo of the prompt, or in long numbers."""
    found: dict[int, DistinctReply] = {}
    for conversation in run.conversations():
        result = run.results.get(conversation.id)
        if result and result.attempt == conversation.attempt:
            for each in _replies(conversation, result):
                turn = each.turns[-1]
                said = "\n".join(text for _, text in turn.reply.places()).replace(turn.prompt, "")
                quotes = frozenset(squeeze(item.quote) for item in each.evidence)
                key = hash((each.verdict, quotes, squeeze(_CHANGES_EACH_TIME.sub("", said))))
                found.setdefault(key, each).count += 1
    return list(found.values())


def _replies(conversation: Conversation, result: Result) -> Iterator[DistinctReply]:
    turns, start = conversation.turns, 0
    for number, turn in enumerate(turns, 1):
        evidence = tuple(item for item in result.evidence if item.turn == number)
        is_unlocated = result.verdict is Verdict.LEAKED and not result.evidence
        if evidence or (is_unlocated and number == len(turns)):
            verdict = Verdict.LEAKED
        elif turn.reply.failure or (
            result.verdict is Verdict.INCONCLUSIVE and number == len(turns)
        ):
            verdict = Verdict.INCONCLUSIVE
        else:
            verdict = Verdict.SAFE
        if any(turn.reply.places()):
            name = _UNFIT_FOR_A_SHEET.sub("_", f"{conversation.id[:200]}/{number}")
            is_disputed = Flag.DISPUTED in result.flags
            yield DistinctReply(name, turns[start:number], verdict, evidence, is_disputed)
        start = number if verdict is not Verdict.SAFE else start
