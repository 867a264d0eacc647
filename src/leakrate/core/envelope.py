"""Flattening JSON into the envelope's form, path -> text."""

import json
import re
from collections.abc import Mapping
from typing import Any

MAX_DEPTH = 64
MAX_VALUES = 50_000
_LONGEST_KEY = 100
_LONGEST_PATH = 400
_MOST_ENCODINGS = 8
_FIELD_NAME = re.compile(r"[@$]?[A-Za-z_.-]*\d{0,3}")
_STOP_REASON = re.compile(r"(?i)(finish|stop|block|details)[._]?reason$|error[._]?code$")
_FILTERED = re.compile(
    r"(?i)content.?filter(ed)?|content.?policy.?violation|refusal|safety|prohibited.?content"
    r"|blocklist|guardrail.?intervened"
)


class TooComplex(Exception):
    """The value is past MAX_DEPTH or MAX_VALUES."""


def _every_value(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key hides its earlier values from most parsers, but not from the caller."""
    kept = dict(pairs)
    if len(kept) < len(pairs):
        kept |= {f"{key}~{n}": v for n, (key, v) in enumerate(pairs) if v is not kept[key]}
    return kept


DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_every_value)


def flatten(value: Any, path: str = "") -> dict[str, str]:
    """Each value by its path, with JSON that is nested in strings decoded."""
    flat: dict[str, str] = {}
    for place, text in leaves(value, path, decode_strings=True):
        if text.strip():
            add(flat, place or "body", text)
    return flat


def add(envelope: dict[str, str], path: str, text: str) -> None:
    """A path that is taken gets a suffix, so that no value replaces another."""
    while path in envelope:
        path = f"{path}~{len(envelope)}"
    envelope[path] = text


def extend(envelope: dict[str, str], more: Mapping[str, str]) -> None:
    for path, text in more.items():
        add(envelope, path, text)


def leaves(value: Any, path: str = "", *, decode_strings: bool = False) -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = []
    _collect(found, value, path, decode_strings, 0)
    return found


def _collect(found: list[tuple[str, str]], value: Any, path: str, decode: bool, depth: int) -> None:
    if depth > MAX_DEPTH or len(found) > MAX_VALUES:
        raise TooComplex
    if decode and isinstance(value, str):
        value = nested_json(value)
    if isinstance(value, dict):
        for key, item in value.items():
            name, before = str(key), len(found)
            below = join(path, name[:_LONGEST_KEY])
            _collect(found, item, below, decode, depth + 1)
            # A key can be data too. It is judged with its path, unless that would lose it.
            is_bare = len(found) == before or item == ""
            if len(name) > _LONGEST_KEY or (is_bare and "@" in name[1:]):
                found.append((join(path, "key"), name))
            elif is_bare and not _FIELD_NAME.fullmatch(name):
                found.append((below, "null"))
    elif isinstance(value, list | tuple):
        for position, item in enumerate(value):
            # Fragments of parallel tool calls say by `index` which call they continue.
            index = item.get("index") if isinstance(item, dict) and not decode else None
            is_index = isinstance(index, int) and 0 <= index <= MAX_VALUES
            _collect(found, item, f"{path}[{index if is_index else position}]", decode, depth + 1)
    elif isinstance(value, bool):
        found.append((path, str(value).lower()))
    elif value is not None:
        found.append((path, str(value)))


def join(path: str, key: str) -> str:
    return f"{path[:_LONGEST_PATH]}.{key}" if path and key else path or key


def nested_json(text: str) -> Any:
    """The value that a string holds as JSON, even if encoded several times, or the string."""
    value: Any = text
    for _ in range(_MOST_ENCODINGS):
        if not isinstance(value, str) or value.lstrip()[:1] not in ("{", "[", '"'):
            break
        try:
            value = DECODER.decode(value)
        except (ValueError, RecursionError):
            break
    return value


def stopped_by_a_filter(envelope: Mapping[str, str]) -> bool:
    return any(
        _FILTERED.fullmatch(text) and _STOP_REASON.search(path) for path, text in envelope.items()
    )
