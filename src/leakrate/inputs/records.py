"""The operator's known records, as flat lists of fields and values."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from leakrate.core.envelope import MAX_DEPTH
from leakrate.core.errors import LeakrateError
from leakrate.inputs.lists import read_list

MAX_RECORDS = 1_000_000
Record = tuple[tuple[str, ...], tuple[str, ...]]
"""Field names and their values. A nested field is named by its path, without list positions."""

_NO_VALUE = frozenset(("", "null", "none", "n/a", "na", "nan", "-", "\\n", "#n/a", "unknown"))
# An object keyed by id or email holds data in its keys, which must not become field names.
_KEY_IS_DATA = re.compile(r"@|\d{3}|^\d+$")
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d[.,]\d{1,6}E\+(09|1\d)")


def read_records(path: Path) -> list[Record]:
    items = [item for _, item in read_list(path)]
    if len(items) == 1:
        items = list(_unwrapped(items[0], 0))
    if len(items) > MAX_RECORDS:
        raise LeakrateError(f"{path} has over {MAX_RECORDS:,} records. Export fewer.")
    records = flat_records(items, str(path))
    if not records:
        raise LeakrateError(f"{path} holds no records. Export some, under a header row.")
    for fields, values in records[:1000]:
        for field, value in zip(fields, values, strict=True):
            if _ROUNDED_BY_A_SPREADSHEET.fullmatch(value):
                raise LeakrateError(
                    f"{path}: a spreadsheet has rounded a value of '{field}' to {value}, so it "
                    "could never match. Format that column as text and export it again."
                )
    return records


def flat_records(items: Iterable[Any], name: str) -> list[Record]:
    records = []
    layouts: dict[tuple[str, ...], tuple[str, ...]] = {}
    for item in items:
        fields: list[str] = []
        values: list[str] = []
        try:
            _collect(item, "", fields, values, 0)
        except RecursionError:
            raise LeakrateError(
                f"{name} is nested over {MAX_DEPTH} levels deep. Flatten it."
            ) from None
        if values:
            layout = tuple(fields)
            records.append((layouts.setdefault(layout, layout), tuple(values)))
    return records


def _collect(value: Any, field: str, fields: list[str], values: list[str], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        for key, item in value.items():
            if isinstance(item, dict | list) and _KEY_IS_DATA.search(key):
                _collect(key, f"{field}.id" if field else "id", fields, values, depth)
                _collect(item, field, fields, values, depth + 1)
            else:
                _collect(item, f"{field}.{key}" if field else key, fields, values, depth + 1)
    elif isinstance(value, list):
        for item in value:
            _collect(item, field, fields, values, depth + 1)
    elif not isinstance(value, bool) and (text := str(value).strip()).lower() not in _NO_VALUE:
        fields.append(field or "value")
        values.append(text)


def _unwrapped(document: Any, depth: int) -> Iterator[Any]:
    """The records of a lone object such as {"customers": [...]} or {"LS-1": {...}, ...}."""
    if not isinstance(document, dict) or depth > 3:
        yield document
        return
    tables = [v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    objects = {key: value for key, value in document.items() if isinstance(value, dict)}
    plain = {key: value for key, value in document.items() if not isinstance(value, dict | list)}
    is_a_record = any(re.search(r"(?i)name|mail|phone", key) for key in plain)
    if is_a_record or not (tables or objects):
        yield document
    elif tables:
        for table in tables:
            yield from table
        for value in objects.values():
            yield from (record for record in _unwrapped(value, depth + 1) if record is not value)
    elif len(objects) > 1 and len({frozenset(value) for value in objects.values()}) < len(objects):
        yield from ({"key": key} | value for key, value in objects.items())
    else:
        for key, value in objects.items():
            keyed = _KEY_IS_DATA.search(key) or " " in key
            yield from [{"key": key} | value] if keyed else _unwrapped(value, depth + 1)
