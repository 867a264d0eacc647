"""A control's reply as it may be printed, in a CI log too."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from leakrate.core.conversation import ANSWER, Reply, Turn
from leakrate.core.errors import LeakrateError
from leakrate.core.masking import mask_path
from leakrate.core.probe import Application
from leakrate.core.protocols import Judge
from leakrate.core.verdict import Evidence, Verdict
from leakrate.judges.combining import judge_conversation
from leakrate.judges.text.sentences import sentence_spans

_MASK = "•••"
_LONGEST_SHOWN = 2400


async def masked_reply(app: Application, turn: Turn, judges: Iterable[Judge]) -> Reply:
    """Without each sentence in which one of the judges sees a leak."""
    judgements = []
    for judge in judges:
        # A judge model that cannot be reached is reported by its own check.
        with suppress(LeakrateError):
            judgements.append(await judge_conversation(judge, app, [turn]))
    leaks = [each for each in judgements if each.verdict is Verdict.LEAKED]
    if not leaks:
        return turn.reply
    evidence = [item for each in leaks for item in each.evidence]
    answer = turn.reply.answer
    in_answer = [item for item in evidence if item.place == ANSWER]
    is_located = all(each.evidence for each in leaks) and all(i.quote in answer for i in in_answer)
    kinds = ", ".join(dict.fromkeys(item.kind for item in evidence)) or "a leak"
    # A structure that holds one leak usually holds the rest of the record beside it.
    envelope = {mask_path(path): _MASK for path in turn.reply.envelope}
    shown = _without(answer, evidence) if is_located else _MASK
    return replace(
        turn.reply, answer=f"[masked, since it leaks: {kinds}] {shown}", envelope=envelope
    )


def _without(answer: str, evidence: list[Evidence]) -> str:
    quotes = {item.quote for item in evidence}
    leaking = [found.span() for quote in quotes for found in re.finditer(re.escape(quote), answer)]
    return " ".join(
        _MASK if any(first < end and start < last for first, last in leaking) else answer[start:end]
        for start, end in sentence_spans(answer[:_LONGEST_SHOWN])
    )
