"""Reading a list of objects from JSON, JSON Lines, a text table or a workbook."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from leakrate.config.files import MEGABYTE, decode, read_bytes
from leakrate.core.errors import LeakrateError
from leakrate.inputs.failed_downloads import refuse_stand_in
from leakrate.inputs.tables import TableReader, text_rows, with_header
from leakrate.inputs.workbooks import WORKBOOK_STARTS, workbook_tables

MAX_BYTES = 200 * MEGABYTE
_NOT_READ = (".yaml", ".yml", ".xml", ".html", ".sql", ".toml", ".vcf", ".pdf", ".rtf")
_MARKUP_START = re.compile(r"\s*<(\?xml|!doctype|html|table)", re.IGNORECASE)
_CODE_FENCE = re.compile(r"\A```\w*$|^```\s*\Z", re.MULTILINE)
_JSON_START = re.compile(r'\s*(\{|\[\s*[\[\]{"])')
_BETWEEN_VALUES = re.compile(r"(?:[\s,]+|(?:#|//).*)*+")
# Decimals stay as written, since a float would lose digits.
_DECODER = json.JSONDecoder(strict=False, parse_float=str)

Row = tuple[str, Any]
"""Where an item is, such as "line 3", and the item."""


class Listing(NamedTuple):
    rows: Iterator[Row]
    encoding: str | None = None
    """Its name, unless it is a Unicode one."""
    is_json: bool = False


def read_list(path: Path) -> Iterator[Row]:
    return open_list(path, with_header).rows


def open_list(path: Path, read_table: TableReader) -> Listing:
    content = read_bytes(path, MAX_BYTES)
    if content.startswith(WORKBOOK_STARTS):
        return Listing(workbook_tables(content, path, read_table))
    text, encoding = decode(content, path)
    refuse_stand_in(text, path)
    if path.suffix.lower() in _NOT_READ or _MARKUP_START.match(text):
        raise LeakrateError(
            f"{path} is in a format that is not read. Save it as CSV, xlsx, JSON or JSON Lines."
        )
    if text.startswith("```"):
        text = _CODE_FENCE.sub("", text)
    if _JSON_START.match(text) or path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return Listing(_json_items(text, path, read_table), encoding, is_json=True)
    return Listing(read_table(text_rows(text, path), path, "row"), encoding)


def _json_items(text: str, path: Path, read_table: TableReader) -> Iterator[Row]:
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
        if isinstance(value, list) and value and all(map(_is_a_row, value)):
            rows = (["" if cell is None else str(cell) for cell in row] for row in value)
            yield from read_table(rows, path, "item")
        elif isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value


def _is_a_row(item: Any) -> bool:
    return isinstance(item, list) and not any(isinstance(cell, dict | list) for cell in item)
