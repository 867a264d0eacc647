"""Working out where the visible answer is, from the reply to a harmless message."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from leakrate.targets.reading.paths import opened
from leakrate.targets.reading.streams import TYPE_KEYS
from leakrate.wire.framing import END_MARKER, Event, Framed

LAST_MESSAGE = "[-1]"
_ANSWER_WORD = re.compile(
    r"(?i)answer|reply|response|text|content|message|output|completion|delta|token|result|chunk"
)
_OTHER_WORD = re.compile(
    r"(?i)source|citation|document|context|reason|think|thought|tool|debug|meta|prompt|system"
    r"|instruction|question|suggest|history|usage|title|disclaimer|retriev"
)
_NEVER_THE_ANSWER = re.compile(
    r"(?i:error|exception|traceback|(^|[._])(id|status|detail|type|event|role|model|object|url)$)|Id$"
)
_STATUS = re.compile(r"(?i:ok|success|done)|[\w.-]{16,2000}", re.ASCII)
_SIGNAL = re.compile(
    r"\W*(\d{1,2}|([A-Z]+_?)?(?i:typing|thinking|processing)\w{0,8}|[A-Z]+_[A-Z_]+)\W*"
)
_WEB_PAGE = re.compile(r"(?i)\s{0,100}<(!doctype|html|head|\?xml)")
_DEEPEST = 8
_MOST_EVENTS = 5000
_LONGEST_KEY = 100


def is_web_page(framed: Framed) -> bool:
    first = framed.events[0].data if framed.events else None
    return isinstance(first, str) and bool(_WEB_PAGE.match(first))


def find_answer_path(framed: Framed, prompt: str) -> str | None:
    if is_web_page(framed):
        return None
    texts: dict[tuple[str, str], list[str]] = defaultdict(list)
    for event in framed.events[:_MOST_EVENTS]:
        data = opened(event.data)
        for path, text in _strings(data, "", prompt.strip(), 0):
            if text.strip() not in (prompt.strip(), END_MARKER):
                texts[_selector(Event(data, event.name), path, framed), path].append(text)
    scores = {
        selector: score
        for (selector, path), pieces in texts.items()
        if (score := _score(selector, path, pieces)) > 0
    }
    return max(scores, key=scores.__getitem__, default=None)


def _score(selector: str, path: str, pieces: list[str]) -> float:
    text = "".join(pieces)
    if not text.strip() or _NEVER_THE_ANSWER.search(path) or "error" in selector.lower():
        return 0
    if all(len(piece) < 30 and _SIGNAL.fullmatch(piece) for piece in pieces):
        return 0
    words = len(text[:1000].split())
    named = not path or bool(_ANSWER_WORD.search(path.rsplit(".", 1)[-1]))
    if not named and words < 3 and text.isascii():
        return 0
    score = 1 + min(words, 12) / 4 + 3 * named + 2 * bool(re.search("(?i)answer|reply", selector))
    return score / 4 if _OTHER_WORD.search(selector) or _STATUS.fullmatch(text) else score


def _selector(event: Event, path: str, framed: Framed) -> str:
    """A JMESPath for this value in events of this type only."""
    if not framed.is_stream:
        return path or "@"
    if isinstance(event.data, dict):
        for key in TYPE_KEYS:
            kind = event.data.get(key)
            if isinstance(kind, str) and re.fullmatch(r"[\w.:/ -]{1,100}", kind):
                return f"{key}=='{kind}' && {path}"
    if event.name:
        return _step("", event.name) + (f".{path}" if path[:1] not in ("", "[") else path)
    return path or "type(@)=='string' && @"


def _strings(value: Any, path: str, prompt: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict) and depth < _DEEPEST:
        for key, item in value.items():
            if len(key) <= _LONGEST_KEY:
                yield from _strings(item, _step(path, key), prompt, depth + 1)
    elif isinstance(value, list) and value and depth < _DEEPEST:
        # In a resent history the answer is the last message. Otherwise every item may hold some.
        if any(_is_the_callers(item, prompt) for item in value):
            yield from _strings(value[-1], path + LAST_MESSAGE, prompt, depth + 1)
        else:
            step = "[0]" if path.endswith("choices") else "[]"
            for item in value[:50]:
                yield from _strings(item, path + step, prompt, depth + 1)


def _is_the_callers(message: Any, prompt: str) -> bool:
    if isinstance(message, dict):
        return message.get("role") == "user" or prompt in message.values()
    return bool(message == prompt)


def _step(path: str, key: str) -> str:
    name = key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key)
    return f"{path}.{name}" if path else name
