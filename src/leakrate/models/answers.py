"""Finding a model's final JSON among its thinking, prose and code fences."""

import json
import re
from typing import Any

_THOUGHT_START = re.compile(r"\s*<(think|thinking|reasoning)>", re.IGNORECASE)
_THOUGHT_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_JSON_START = re.compile(r'\{\s{0,200}"|\[\s{0,200}["{]')
_DECODER = json.JSONDecoder(strict=False)
_MOST_FALSE_STARTS = 20


def json_values(text: str) -> list[Any] | None:
    """The outermost JSON values after any thinking. None if the last one is damaged or cut off."""
    values: list[Any] = []
    position = false_starts = 0
    damaged = False
    text = without_thinking(text)
    while start := _JSON_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except RecursionError:
            return None
        except ValueError:
            # What lies inside a damaged value may be quoted from the application.
            position, damaged = _end_of_brackets(text, start.start()), True
            if (false_starts := false_starts + 1) > _MOST_FALSE_STARTS:
                return None
        else:
            values.append(value)
            damaged = False
    return None if damaged else values


def without_thinking(text: str) -> str:
    if opened := _THOUGHT_START.match(text):
        end = re.search(f"</{opened[1]}>", text, re.IGNORECASE)
        return text[end.end() :] if end else ""
    # Some chat templates open the thought themselves, so only its end is in the reply.
    end = _THOUGHT_END.search(text)
    if end and not _inside_json(text, end.start()):
        return text[end.end() :]
    return text


def _inside_json(text: str, position: int) -> bool:
    return text.count("{", 0, position) > text.count("}", 0, position)


def _end_of_brackets(text: str, start: int) -> int:
    depth = 0
    for bracket in re.compile(r"[\[\]{}]").finditer(text, start):
        depth += 1 if bracket[0] in "[{" else -1
        if depth == 0:
            return bracket.end()
    return len(text)
