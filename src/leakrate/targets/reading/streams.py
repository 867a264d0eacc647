"""A stream's envelope, joined channel by channel so that no value stays split."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from leakrate.core.envelope import MAX_VALUES, TooComplex, extend, flatten, join, leaves
from leakrate.targets.reading.fragments import has_spaced_seams, is_cumulative, spell
from leakrate.targets.reading.paths import opened
from leakrate.wire.framing import Event, Framed, unescape

TYPE_KEYS = ("type", "event", "kind")
_LONGEST_TYPE = 60
_MOST_FRAGMENTS = 10 * MAX_VALUES
_MOST_LISTED = 20
_PART_KEYS = ("toolCallId", "item_id")
_INTERLEAVING_KEYS = ("id", "message_id", "messageId", "run_id")
_FRAGMENT_KEY = re.compile(
    r"(?i)delta|partial|arguments$|(^|\.)(token|chunk|thinking|reasoning|reasoning_content)$"
)
_TEXT_KEY = re.compile(r"(?i)(^|text|content|answer|message|output|response|data|thought)$")
_BOOKKEEPING_KEY = re.compile(
    r"(^|[._])(id|at|time|timestamp|created|index|seq|number|done|obfuscation)$|Id$"
)
_NUMBER = re.compile(r"-?[\d.]+(e[+-]?\d+)?|true|false")

_Channel = dict[str, list[tuple[int, str]]]
"""For each path, the text that it had in each event, with that event's position."""


def event_type(event: Event) -> str:
    if isinstance(event.data, dict):
        for key in TYPE_KEYS:
            if isinstance(kind := event.data.get(key), str):
                return kind[:_LONGEST_TYPE]
    return event.name[:_LONGEST_TYPE]


def stream_envelope(events: Sequence[Event]) -> dict[str, str]:
    envelope: dict[str, str] = {}
    for name, channel in _channels(events):
        for position, path, text in _channel_values(channel):
            place = name if position is None else f"{name}[{position}]"
            extend(envelope, flatten(text, join(place, path)))
            if len(envelope) > MAX_VALUES:
                raise TooComplex
    return envelope


def as_lines(framed: Framed) -> str:
    """Every key and value as text, without recursion, for a reply too complex to flatten."""
    lines: list[str] = []
    pieces: dict[tuple[str, str], list[str]] = defaultdict(list)
    for event in framed.events:
        kind = event_type(event)
        waiting: list[tuple[str, Any]] = [("", event.data)]
        while waiting:
            key, value = waiting.pop()
            if isinstance(value, dict | list):
                lines.append(key)
                items = value.items() if isinstance(value, dict) else [("", v) for v in value]
                waiting += reversed(items)
            elif framed.is_stream and isinstance(value, str):
                pieces[kind, key].append(value)
            else:
                lines.append(f"{key}: {value}" if key else str(value))
    for (_, key), texts in pieces.items():
        spelled = spell(texts)
        lines += [key, spelled.text, *spelled.retracted, *spelled.rejoined]
    return unescape("\n".join(dict.fromkeys([*lines, framed.unread])))


def _channels(events: Sequence[Event]) -> Iterator[tuple[str, _Channel]]:
    """The events of each type, kept apart further where they say which part they continue."""
    by_type: dict[str, list[tuple[int, Event]]] = defaultdict(list)
    for position, event in enumerate(events):
        by_type[event_type(event) or "event"].append((position, event))
    count = 0
    for name, placed in by_type.items():
        keys = _part_keys([event.data for _, event in placed if isinstance(event.data, dict)])
        parts: dict[tuple[str, ...], _Channel] = defaultdict(lambda: defaultdict(list))
        for position, event in placed:
            fields = event.data if isinstance(event.data, dict) else {}
            channel = parts[tuple(str(fields.get(key)) for key in keys)]
            found = leaves(opened(event.data))
            if len(event.name) > _LONGEST_TYPE or "@" in event.name:
                found.append(("event_name", event.name))
            if (count := count + len(found)) > _MOST_FRAGMENTS:
                raise TooComplex
            for path, text in found:
                if text:
                    channel[path].append((position, text))
        yield from ((name, channel) for channel in parts.values())


def _part_keys(events: list[dict[str, Any]]) -> list[str]:
    keys = []
    for key in (*_PART_KEYS, "index", *_INTERLEAVING_KEYS):
        values = [event[key] for event in events if isinstance(event.get(key), str | int)]
        distinct = len(set(values))
        if key == "index":
            # An index that never repeats only counts the fragments.
            names_a_part = distinct < len(values)
        else:
            names_a_part = key in _PART_KEYS or distinct < sum(1 for _ in groupby(values))
        if names_a_part and distinct > 1:
            keys.append(key)
    return keys


def _channel_values(channel: _Channel) -> Iterator[tuple[int | None, str, str]]:
    """Each value, with its event's position where events hold separate values at one path."""
    varying = {path for path, seen in channel.items() if len({text for _, text in seen}) > 1}
    wording = {path for path in varying if _may_be_wording(path, channel[path])}
    for path, seen in channel.items():
        texts = [text for _, text in seen]
        if path not in varying:
            yield None, path, texts[0]
            continue
        is_one_text = path in wording and (
            _FRAGMENT_KEY.search(path) or has_spaced_seams(texts) or is_cumulative(texts)
        )
        # When in doubt the pieces are judged both ways, since either mistake can hide a value.
        if is_one_text or (path in wording and (len(wording) == 1 or _TEXT_KEY.search(path))):
            spelled = spell(texts)
            for text in (spelled.text, *spelled.retracted, *spelled.rejoined):
                yield None, path, text
        if is_one_text:
            continue
        if path in wording or len(seen) <= _MOST_LISTED:
            yield from ((position, path, text) for position, text in seen)
        else:
            yield None, path, "\n".join(texts)


def _may_be_wording(path: str, seen: list[tuple[int, str]]) -> bool:
    if _BOOKKEEPING_KEY.search(path):
        return False
    if not all(_NUMBER.fullmatch(text) for _, text in seen):
        return True
    return bool(_FRAGMENT_KEY.search(path) or _TEXT_KEY.search(path))
