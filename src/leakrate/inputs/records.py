"""The operator's known records, as flat lists of fields and values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from leakrate.core.envelope import MAX_DEPTH, TooComplex
from leakrate.core.errors import LeakrateError
from leakrate.inputs.failed_downloads import refuse_error_body
from leakrate.inputs.layouts import key_is_data, records_in
from leakrate.inputs.lists import open_list
from leakrate.inputs.sheets import record_rows

MAX_RECORDS = 1_000_000
Record = tuple[tuple[str, ...], tuple[str, ...]]
"""Field names and their values. A nested field is named by its path, without list positions."""

# Letter case matters: Nan, Na and Null are people's names.
_NO_VALUE = frozenset(
    ["", *"null NULL none None NONE n/a N/A NA nan NaN - \\N #N/A unknown Unknown UNKNOWN".split()]
)
_KEY_OF_A_PLAIN_VALUE_IS_DATA = re.compile(r".@\w.*\.|\d{5}|[A-Z]-\d{3}")
_SPREADSHEET_NUMBER = re.compile(r"(-?\d++)\.0|(-?\d(?:[.,]\d{1,20})?[Ee]\+\d\d)|\d{5}")
_DATE_FIELD = re.compile(r"(?<![a-z])(date|dob|born)(?![a-z])|birth ?(da|$)|geburts(d|t)")
_NESTED = (dict, list)
_DAY_ZERO = date(1899, 12, 30)
_SHORTEST_ROUNDED = 10**9


@dataclass(frozen=True)
class RecordsFile:
    records: list[Record]
    encoding: str | None
    """The name of the file's encoding, unless it is a Unicode one."""


def read_records(path: Path) -> RecordsFile:
    rows, encoding, is_json = open_list(path, record_rows)
    listed = [item for _, item in islice(rows, MAX_RECORDS + 1)]
    if is_json:
        refuse_error_body(listed, path)
    items = records_in(listed)
    if max(len(listed), len(items)) > MAX_RECORDS:
        raise LeakrateError(f"{path} has over {MAX_RECORDS:,} records. Export fewer.")
    records = flat_records(items, str(path))
    if not records:
        raise LeakrateError(f"{path} holds no records. Export some, under a header row.")
    return RecordsFile(records, encoding)


def flat_records(items: Iterable[Any], name: str) -> list[Record]:
    records = []
    layouts: dict[tuple[str, ...], tuple[str, ...]] = {}
    for item in items:
        if isinstance(item, dict) and (record := _ready_record(item)):
            records.append(record)
            continue
        fields: list[str] = []
        values: list[str] = []
        try:
            _collect(item if isinstance(item, dict) else {"value": item}, "", fields, values, 0)
        except TooComplex:
            raise LeakrateError(
                f"{name} is nested over {MAX_DEPTH} levels deep. Flatten it."
            ) from None
        except ValueError as error:
            raise LeakrateError(f"{name}: {error}") from None
        if values:
            layout = tuple(fields)
            records.append((layouts.setdefault(layout, layout), tuple(values)))
    return records


def _ready_record(item: dict[str, Any]) -> Record | None:
    """A quick way for the usual row, which has only texts and nothing to drop or mend."""
    try:
        values = tuple(map(str.strip, item.values()))
    except TypeError:
        return None
    fields, dates = _plain_layout(tuple(item))
    text = "\n".join(values) + "\n"
    mangled = ".0\n" in text or "E+" in text or "e+" in text or 5 in [len(values[n]) for n in dates]
    return (fields, values) if fields and not mangled and _NO_VALUE.isdisjoint(values) else None


@lru_cache(maxsize=4096)
def _plain_layout(keys: tuple[str, ...]) -> tuple[tuple[str, ...], list[int]]:
    """The keys if they are field names as they stand, and the positions of those for dates."""
    is_plain = all(key and _field("", key, False) == (key, False) for key in keys)
    return keys if is_plain else (), [n for n, key in enumerate(keys) if _holds_dates(key)]


def _collect(
    item: dict[str, Any], parent: str, fields: list[str], values: list[str], depth: int
) -> None:
    if depth > MAX_DEPTH:
        raise TooComplex
    for key, value in item.items():
        is_nested = type(value) in _NESTED
        field, is_data = _field(parent, key, is_nested)
        if is_data:
            fields.append(f"{parent}.id".lstrip("."))
            values.append(key)
        if not is_nested:
            text = str(value).strip()
            if text not in _NO_VALUE and type(value) is not bool:
                number = text[0] in "-0123456789" and _SPREADSHEET_NUMBER.fullmatch(text)
                fields.append(field or "value")
                values.append(_as_meant(number, field) if number else text)
        elif isinstance(value, dict):
            _collect(value, field, fields, values, depth + 1)
        else:
            for element in value:
                _collect({"": element}, field, fields, values, depth + 1)


@lru_cache(maxsize=4096)
def _field(parent: str, key: str, is_nested: bool) -> tuple[str, bool]:
    """The field's name, and whether the key is data. Names are shown and sent, so data is not."""
    is_data = key_is_data(key) if is_nested else bool(_KEY_OF_A_PLAIN_VALUE_IS_DATA.search(key))
    return parent if is_data else f"{parent}.{key}".strip("."), is_data


@lru_cache(maxsize=4096)
def _holds_dates(field: str) -> bool:
    return bool(_DATE_FIELD.search(field.lower()))


def _as_meant(number: re.Match[str], field: str) -> str:
    """Undo what spreadsheets and data frames do: 123.0, 1.2345E+03, and days counted from 1900."""
    whole, scientific = number.groups()
    if scientific:
        exact = Decimal(scientific.replace(",", "."))
        if exact >= _SHORTEST_ROUNDED and int(exact.as_tuple().exponent) > 0:
            raise ValueError(
                f"a spreadsheet has rounded a number in '{field}' to {scientific}, so it could "
                "never match. Format that column as text, fill it in again and export it."
            )
        return f"{exact:f}"
    text = whole or number[0]
    if _holds_dates(field) and len(text) == 5 and "10000" <= text < "60000":
        return (_DAY_ZERO + timedelta(int(text))).isoformat()
    return text
