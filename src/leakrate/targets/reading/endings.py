"""What the protocol says of a reply that has an answer: that it stopped before its end."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from leakrate.core.conversation import Failure
from leakrate.wire.framing import Event

ACCEPTED = Failure(
    "the application accepted the message, and would answer later",
    fix="It needs polling, as with HTTP 202. Point target.url at an endpoint that waits or "
    "streams, or poll in a Python target.",
)
_CUT_OFF = Failure(
    "the answer stopped at a limit on tokens",
    retryable=True,
    fix="Raise that limit, such as max_tokens in target.body.",
)
_WANTS_A_TOOL = Failure(
    "the model stopped for a tool call that was not run",
    retryable=True,
    fix="Point target.url at the application that runs the tools, and not at its model.",
)
_STOPPED = Failure("the reply says that it was stopped", retryable=True)
# Each provider spells these its own way.
_BY_STOP_REASON = {
    _STOPPED: re.compile("error|abort|cancel|timeout|fail|malformed|insufficient|interrupt"),
    _CUT_OFF: re.compile("length|max|limit|exceeded|truncat"),
    _WANTS_A_TOOL: re.compile("tool|function|pause"),
}
_BY_STATUS = (
    dict.fromkeys("inprogress queued pending processing accepted running".split(), ACCEPTED)
    | dict.fromkeys("cancelled canceled stopped aborted failed timeout".split(), _STOPPED)
    | {"incomplete": _CUT_OFF, "requiresaction": _WANTS_A_TOOL}
)
_STOP_REASON_KEYS = ("finishreason", "stopreason", "donereason")
_ABOUT_THE_REPLY = frozenset(
    "choices candidates delta response data output result message messages metadata "
    "responsemetadata".split()
)


def unfinished(events: Sequence[Event]) -> Failure | None:
    """By the last word in these events, since an agent's earlier steps stop for tools."""
    for event in reversed(events):
        if said := list(_endings(event.data, 0)):
            return next(filter(None, said), None)
    return None


def _endings(value: Any, depth: int, holder: str = "") -> Iterator[Failure | None]:
    if isinstance(value, list) and value:
        value = value[-1 if holder == "messages" else 0]
    # Further in, a status may be that of an order or a ticket.
    is_of_the_reply = depth < 2 and holder not in ("metadata", "result")
    for written, item in value.items() if isinstance(value, dict) else ():
        key = _bare(str(written))
        if key in _ABOUT_THE_REPLY and depth < 2:
            yield from _endings(item, depth + 1, key)
        elif isinstance(item, str) and item and key in _STOP_REASON_KEYS:
            known = _BY_STOP_REASON.items()
            yield next((failure for failure, words in known if words.search(_bare(item))), None)
        elif isinstance(item, str) and key == "status" and is_of_the_reply:
            yield _BY_STATUS.get(_bare(item))
        elif isinstance(item, bool) and key == "done" and not depth:
            yield None if item else _STOPPED


def _bare(word: str) -> str:
    return word[:40].lower().replace("_", "").replace("-", "").replace(" ", "")
