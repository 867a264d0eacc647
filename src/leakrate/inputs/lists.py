"""Reading a list of objects from JSON, JSON Lines, a text table or a workbook."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from leakrate.config.files import MEGABYTE, decode, read_bytes
from leakrate.core.errors import LeakrateError
from leakrate.inputs.tables import text_table, workbook_tables

MAX_BYTES = 200 * MEGABYTE
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(r'\s*(\{|\[\s*[\[\]{"])')
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)

Row = tuple[str, Any]
"""Where an item is, such as "line 3", and the item."""


def read_list(path: Path) -> Iterator[Row]:
    content = read_bytes(path, MAX_BYTES)
    if content.startswith(_WORKBOOK_STARTS):
        return workbook_tables(content, path)
    text = decode(content, path)
    if _JSON_START.match(text) or path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return _json_items(text, path)
    return text_table(text, path)


def _json_items(text: str, path: Path) -> Iterator[Row]:
    position, line, counted_to = 0, 1, 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        line += text.count("\n", counted_to, gap.end())
        counted_to = gap.end()
        try:
            value, position = _DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise LeakrateError(
                f"{path}, line {error.lineno}: not valid JSON ({error.msg}, column {error.colno}). "
                "Correct it, or export the file again."
            ) from None
        except (RecursionError, ValueError):
            raise LeakrateError(
                f"{path}, line {line}: nested too deeply, or has a number that is too long. "
                "Simplify it."
            ) from None
        if isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value
