"""The values in a copied request's body."""

import json
import re
from collections.abc import Iterable
from typing import Any

from leakrate.core.errors import LeakrateError

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
MAX_DEPTH = 30
MAX_VALUES = 20_000
_BOUNDARY = "--leakrate-4f1d9c07b2e6"
_PART_NAME = re.compile(r'(?i)[; ]name="([^"\n]{0,200})"')


def json_in(text: str) -> Any:
    """The object or list that the text spells, or else None."""
    if text.lstrip()[:1] not in ("{", "["):
        return None
    try:
        value = json.loads(text, strict=False)
    except ValueError:
        return None
    except RecursionError:
        raise _too_much() from None
    level, count = [value], 0
    for _ in range(MAX_DEPTH):
        holders = (item.values() if isinstance(item, dict) else item for item in level)
        items = [item for holder in holders for item in holder]
        level, count = [item for item in items if isinstance(item, dict | list)], count + len(items)
    if level or count > MAX_VALUES:
        raise _too_much()
    return value


def encoded_pairs(text: str) -> list[tuple[str, str | None]]:
    """The fields of a query or form, still percent-encoded. A bare name has no value."""
    if text.count("&") >= MAX_VALUES:
        raise _too_much()
    split = (pair.partition("=") for pair in text.split("&") if pair)
    return [(name, value if equals else None) for name, equals, value in split]


def multipart_fields(body: str) -> dict[str, str]:
    """The text fields. Files are left out, and Windows forms lose their carriage returns."""
    text = body.replace("\r\n", "\n").lstrip()
    boundary = text.partition("\n")[0]
    fields = {}
    for part in f"\n{text}".split(f"\n{boundary}") if boundary.startswith("--") else ():
        head, _, value = part.partition("\n\n")
        if (name := _PART_NAME.search(head)) and "filename=" not in head:
            fields[name[1]] = value
    return fields


def multipart_body(fields: Iterable[tuple[str, str]]) -> str:
    parts = (
        f'{_BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n'
        for name, value in fields
    )
    return f"{''.join(parts)}{_BOUNDARY}--\r\n"


def _too_much() -> LeakrateError:
    return LeakrateError(
        f"The request is over {MAX_DEPTH} levels deep or has over {MAX_VALUES:,} values. "
        "Copy one from a new conversation."
    )
