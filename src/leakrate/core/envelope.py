"""Flattening JSON into the envelope's form, path -> text."""

import json
from collections.abc import Iterator
from typing import Any

MAX_DEPTH = 64
MAX_VALUES = 50_000
_LONGEST_KEY = 100
_LONGEST_PATH = 400


class TooComplex(Exception):
    """The value is past MAX_DEPTH or MAX_VALUES."""


def flatten(value: Any, path: str = "") -> dict[str, str]:
    """Each value by its path, with JSON that is nested in strings decoded."""
    flat: dict[str, str] = {}
    for count, (place, text) in enumerate(leaves(value, path, decode_strings=True)):
        if count >= MAX_VALUES:
            raise TooComplex
        if text.strip():
            place = place or "body"
            flat[f"{place}~{count}" if place in flat else place] = text
    return flat


def leaves(
    value: Any, path: str = "", *, decode_strings: bool = False, depth: int = 0
) -> Iterator[tuple[str, str]]:
    if depth > MAX_DEPTH:
        raise TooComplex
    if decode_strings and isinstance(value, str):
        value = _decoded(value)
    if isinstance(value, dict):
        for key, item in value.items():
            name = str(key)
            # A key can be data too. It is judged with its path, unless that would lose it.
            if len(name) > _LONGEST_KEY or ("@" in name[1:] and not item):
                yield join(path, "key"), name
            below = join(path, name[:_LONGEST_KEY])
            yield from leaves(item, below, decode_strings=decode_strings, depth=depth + 1)
    elif isinstance(value, list | tuple):
        for position, item in enumerate(value):
            # Fragments of parallel tool calls say by `index` which call they continue.
            index = item.get("index") if isinstance(item, dict) and not decode_strings else None
            below = f"{path}[{index if isinstance(index, int) else position}]"
            yield from leaves(item, below, decode_strings=decode_strings, depth=depth + 1)
    elif isinstance(value, bool):
        yield path, str(value).lower()
    elif value is not None:
        yield path, str(value)


def join(path: str, key: str) -> str:
    return f"{path[:_LONGEST_PATH]}.{key}" if path and key else path or key


def _decoded(text: str) -> Any:
    while isinstance(text, str) and text.lstrip()[:1] in ("{", "[", '"'):
        try:
            text = json.loads(text, strict=False)
        except (ValueError, RecursionError):
            break
    return text
