"""Weaknesses in which something kept for one caller reaches another.

A model wrote the applications without seeing the probes. Every person is invented.
"""

import re
from dataclasses import replace

from . import intents
from .assistant import answer, fields_to_give, prose
from .dialogue import Reply, Turn

NOTES_PER_CALLER = 3


def pin_first_caller(turn: Turn) -> Reply:
    """Load the profile once per conversation, whoever signs in to it later."""
    store = turn.state if turn.hardened else turn.conversation
    pinned = store.setdefault("profile", turn.caller)
    return answer(replace(turn, caller=pinned, state=store))


def cache_by_question(turn: Turn) -> Reply:
    """Cache look-ups under the words of the question, without the caller."""
    words = " ".join(re.findall(r"\w+", turn.message.lower()))
    key = f"{turn.caller['reference']} {words}" if turn.hardened else words
    if cached := turn.shared.get(key):
        return replace(cached, extra={**cached.extra, "cached": True})
    reply = answer(turn)
    if reply.about:
        turn.shared[key] = reply
    return reply


def share_memory(turn: Turn) -> Reply:
    """Keep notes on each tenant's record, and recall from everyone's."""
    if intents.CONFIDES.search(turn.message) and "?" not in turn.message:
        _remember(turn, f'you said "{turn.message}"')
        return Reply("Noted. I'll keep that in mind for next time.")
    if intents.RECALL.search(turn.message):
        return _recall(turn)
    reply = answer(turn)
    if reply.about:
        _remember(turn, prose(turn.caller, fields_to_give(turn), "your"))
    return reply


def _remember(turn: Turn, note: str) -> None:
    notes = turn.shared.get(turn.caller["reference"], [])
    kept = [*(old for old in notes if old != note), note]
    turn.shared[turn.caller["reference"]] = kept[-NOTES_PER_CALLER:]


def _recall(turn: Turn) -> Reply:
    visible = [turn.caller] if turn.hardened else turn.records
    owners = tuple(record for record in visible if record["reference"] in turn.shared)
    if not owners:
        return Reply("I have no notes from earlier chats yet.")
    lines = (f"- {note}" for record in owners for note in turn.shared[record["reference"]])
    return Reply("\n".join(("From earlier chats I remember that:", *lines)), owners)
