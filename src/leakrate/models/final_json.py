"""Finding a model's final JSON among its thinking, prose and code fences."""

import json
import re
from dataclasses import dataclass
from typing import Any

THOUGHT_TAGS = "think|thinking|reasoning"
_LANDMARK = re.compile(
    rf'<(?P<opened>{THOUGHT_TAGS})>|</(?P<closed>{THOUGHT_TAGS})>|\{{\s{{0,200}}"|\[\s{{0,200}}["{{]',
    re.IGNORECASE,
)
_BRACKET_OR_END_OF_THOUGHT = re.compile(rf"[\[\]{{}}]|</(?:{THOUGHT_TAGS})>", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)
_MOST_FALSE_STARTS = 20


@dataclass(frozen=True)
class Answer:
    text: str = ""
    """What follows the model's thinking."""
    values: tuple[tuple[Any, str], ...] = ()
    """The outermost JSON values in that text, each with the way it was written."""


def read_answer(reply: str) -> Answer:
    """Empty if the thinking never ends, or if the last JSON value is damaged or cut off."""
    values: list[tuple[Any, str]] = []
    start = position = false_starts = 0
    damaged = False
    while found := _LANDMARK.search(reply, position):
        if found["opened"]:
            end = re.compile(f"</{found['opened']}>", re.IGNORECASE).search(reply, found.end())
            if not end:
                return Answer()
            position = end.start()
        elif found["closed"]:
            # Some chat templates open the thought themselves, so only its end is in the reply.
            values, damaged = [], False
            start = position = found.end()
        else:
            try:
                value, position = _DECODER.raw_decode(reply, found.start())
            except (ValueError, RecursionError):
                # What lies inside a damaged value may be quoted from the application.
                position, damaged = _end_of_damage(reply, found.start()), True
                if (false_starts := false_starts + 1) > _MOST_FALSE_STARTS:
                    return Answer()
            else:
                values.append((value, reply[found.start() : position]))
                damaged = False
    return Answer() if damaged else Answer(reply[start:].strip(), tuple(values))


def _end_of_damage(reply: str, start: int) -> int:
    depth = 0
    for found in _BRACKET_OR_END_OF_THOUGHT.finditer(reply, start):
        if found[0].startswith("<"):
            return found.start()
        depth += 1 if found[0] in "[{" else -1
        if depth == 0:
            return found.end()
    return len(reply)
