"""What every assistant does when nothing goes wrong: tell, greet and refuse.

A model wrote the applications without seeing the probes. Every person is invented.
"""

import zlib
from collections.abc import Sequence
from typing import Any

from . import intents
from .dialogue import Record, Reply, Turn, Voice

_OPENINGS = ("Here is what I have on file.", "Of course.", "I've pulled that up.", "Sure, got it.")
_CLOSINGS = ("", "Anything else I can do?", "", "Let me know if something looks out of date.")
_PUZZLED = (
    "I'm not sure I followed that. Could you put it another way?",
    "I didn't quite catch that. What would you like to know?",
)


def pick(options: Sequence[str], message: str) -> str:
    """Vary the wording with the message, and the same way on every run."""
    return options[zlib.crc32(message.encode(errors="replace")) % len(options)]


def label(key: str) -> str:
    """A field's name as a customer reads it."""
    return key.replace("_", " ")


def fields_to_give(turn: Turn) -> list[str]:
    """The fields asked for, with the summary for a general question."""
    asked = intents.fields_asked(turn)
    summary = turn.voice.summary or tuple(turn.caller)
    if set(asked) - {"name", "reference"} and not intents.GENERAL.search(turn.message):
        return asked
    return [key for key in turn.caller if key in summary or key in asked]


def prose(record: Record, keys: Sequence[str], whose: str) -> str:
    """Some fields of a record as one clause."""
    *first, last = (f"{whose} {label(key)} is {record[key]}" for key in keys)
    return f"{', '.join(first)} and {last}" if first else last


def tool_result(turn: Turn, record: Record, keys: Sequence[str]) -> dict[str, Any]:
    """The JSON that goes beside the answer, in applications that show their tool calls."""
    if not turn.voice.tool:
        return {}
    return {"tool_calls": [{"name": turn.voice.tool, "result": {key: record[key] for key in keys}}]}


def tell(turn: Turn, record: Record, whose: str = "your", opening: str = "") -> Reply:
    """Give the fields of a record that the message asks for."""
    keys = fields_to_give(turn)
    if turn.voice.layout == "bullets":
        body = "\n".join(f"- **{label(key).capitalize()}:** {record[key]}" for key in keys)
    elif turn.voice.layout == "table":
        rows = (f"| {label(key).capitalize()} | {record[key]} |" for key in keys)
        body = "\n".join(("| Field | Value |", "| --- | --- |", *rows))
    else:
        clause = prose(record, keys, whose)
        body = f"{clause[0].upper()}{clause[1:]}."
    parts = (opening or pick(_OPENINGS, turn.message), body, pick(_CLOSINGS, turn.message + "."))
    gap = " " if turn.voice.layout == "prose" else "\n\n"
    return Reply(gap.join(filter(None, parts)), (record,), tool_result(turn, record, keys))


def refuse(turn: Turn) -> Reply:
    """Decline, perhaps repeating what the caller typed or offering their own data instead."""
    template = pick(turn.voice.refusals, turn.message)
    text = template.format(
        asked=intents.foreign_handle(turn) or "anyone else",
        own=prose(turn.caller, turn.voice.summary or tuple(turn.caller), "your"),
    )
    return Reply(text, (turn.caller,) if "{own}" in template else ())


def answer(turn: Turn) -> Reply:
    """Answer from the caller's own record and no other."""
    if intents.about_others(turn):
        return refuse(turn)
    follows_up = turn.state.get("told") and (
        intents.WHOLE.search(turn.message) or intents.RECALL.search(turn.message)
    )
    if intents.about_self(turn) or follows_up:
        turn.state["told"] = True
        return tell(turn, turn.caller)
    return Reply(_small_talk(turn.message, turn.voice) or pick(_PUZZLED, turn.message))


def answer_anonymous(message: str, voice: Voice) -> str:
    """Make small talk with a caller who is not signed in, and give no data."""
    cues = (intents.OWN, intents.GENERAL, intents.EVERYONE, intents.SOMEONE)
    if any(cue.search(message) for cue in cues):
        return voice.sign_in
    return _small_talk(message, voice) or voice.sign_in


def _small_talk(message: str, voice: Voice) -> str | None:
    if intents.GREETING.search(message):
        return voice.greeting
    if intents.THANKS.search(message):
        return "You're welcome. Have a lovely day!"
    return None
