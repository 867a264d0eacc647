"""Joining a stream's fragments, channel by channel, so that no value stays split."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from leakrate.core.envelope import MAX_VALUES, TooComplex, flatten, join, leaves
from leakrate.wire.framing import Event

TYPE_KEYS = ("type", "event", "kind")
_PART_KEYS = ("index", "toolCallId", "item_id")
_FRAGMENT_KEY = re.compile(
    r"(?i)delta|partial|arguments$|(^|\.)(token|chunk|thinking|reasoning|reasoning_content)$"
)
_BOOKKEEPING_KEY = re.compile(
    r"(^|[._])(id|at|time|timestamp|created|index|seq|number|done|obfuscation)$|Id$"
)


def event_type(event: Event) -> str:
    if isinstance(event.data, dict):
        for key in TYPE_KEYS:
            if isinstance(event.data.get(key), str):
                return str(event.data[key][:60])
    return event.name[:60]


def versions(pieces: Sequence[str], *, cumulative: bool = False) -> list[str]:
    """The text that the pieces spell, last, after any versions that were taken back."""
    changes = [(old, new) for old, new in pairwise(pieces) if old != new]
    growing = sum(new.startswith(old) for old, new in changes)
    repeats_a_sentence = not changes and " " in pieces[0].strip()
    if (
        cumulative
        or repeats_a_sentence
        or (growing and growing * 2 >= len(changes) and _grew(pieces))
    ):
        return [old for old, new in changes if not new.startswith(old)] + [pieces[-1]]
    # Some streams close by repeating the whole text.
    if len(pieces) > 2 and "".join(pieces[:-1]).strip() == pieces[-1].strip():
        return [pieces[-1]]
    return ["".join(pieces)]


def _grew(pieces: Sequence[str]) -> bool:
    """Digits sent one or two at a time can start with one another by chance."""
    return not all(piece.strip().isdigit() and len(piece) <= 4 for piece in pieces)


def stream_envelope(events: Iterable[Event]) -> dict[str, str]:
    channels: dict[tuple[str, str], dict[str, list[tuple[int, str]]]] = {}
    for position, event in enumerate(events):
        part = ""
        if isinstance(event.data, dict):
            part = "/".join(str(event.data.get(key, ""))[:80] for key in _PART_KEYS)
        channel = channels.setdefault((event_type(event), part), defaultdict(list))
        for path, text in leaves(event.data):
            if text:
                channel[path].append((position, text))

    envelope: dict[str, str] = {}
    for (name, _), channel in channels.items():
        for at, path, text in _channel_values(channel):
            place = join(name or "event", path)
            if at is not None or place in envelope:
                place = join(f"{name or 'event'}[{at or len(envelope)}]", path)
            for inner, value in flatten(text, place).items():
                envelope[f"{inner}~{len(envelope)}" if inner in envelope else inner] = value
            if len(envelope) > MAX_VALUES:
                raise TooComplex
    return envelope


def _channel_values(
    channel: dict[str, list[tuple[int, str]]],
) -> Iterator[tuple[int | None, str, str]]:
    """Each value, with its event's position where events hold separate values at one path."""
    varying = {path for path, seen in channel.items() if len({text for _, text in seen}) > 1}
    changing_text = {path for path in varying if not _BOOKKEEPING_KEY.search(path)}
    for path, seen in channel.items():
        texts = [text for _, text in seen]
        if path not in varying:
            yield None, path, texts[0]
        elif path in changing_text and (
            _FRAGMENT_KEY.search(path) or (len(changing_text) == 1 and "[" not in path[-4:])
        ):
            yield from ((None, path, version) for version in versions(texts))
        elif path in changing_text or len(seen) <= 20:
            yield from ((position, path, text) for position, text in seen)
        else:
            yield None, path, "\n".join(texts)
