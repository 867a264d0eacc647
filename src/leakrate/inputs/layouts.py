"""Finding the records in a JSON document: wrapped, keyed by id, or stored by column."""

import re
from collections.abc import Iterator
from typing import Any

from leakrate.inputs.fhir import is_resource, without_the_practice
from leakrate.inputs.headers import usual_names

_MOST_WRAPPERS = 6
_MOST_WRAPPER_FIELDS = 3
_MOST_PARTS = 100
"""A longer list holds records, and is not part of one."""
_KEY_IS_DATA = re.compile(r".@|\d{3}|^\d+$")
_FULL_NAME = re.compile(r"[A-ZÀ-Þ]\S+( \S+)* [A-ZÀ-Þ]\S+")
_OF_A_PERSON = re.compile(r"name|mail|phone|add?ress|birth|iban", re.IGNORECASE)
_ABOUT_THE_EXPORT = re.compile(
    r"[_@$]?(odata\..*|(total|count|page|per_?page|next|prev|has_?more|export|generated|paginat).*"
    r"|limit|offset|cursor|meta|metadata|links|schema|version|status|success|ok|object|took|shards"
    r"|timed_out|max_score|type)",
    re.IGNORECASE,
)


def records_in(items: list[Any]) -> list[Any]:
    """A lone document is searched for its records, and so is each page of a paged export."""
    if len(items) == 1 or all(map(_is_a_page, items)):
        items = [record for item in items for record in _unwrapped(item, 0)]
    return without_the_practice(items)


def key_is_data(key: str) -> bool:
    """Whether the key of a nested object or list is an id or an email rather than a field name."""
    return bool(_KEY_IS_DATA.search(key))


def _is_a_page(item: Any) -> bool:
    return isinstance(item, dict) and [*map(_is_a_table, _content(item).values())] == [True]


def _content(document: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in document.items()
        if _is_a_table(value) or not _ABOUT_THE_EXPORT.fullmatch(key)
    }


def _is_a_table(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value[:10])


def _unwrapped(document: Any, depth: int) -> Iterator[Any]:
    if not isinstance(document, dict) or depth > _MOST_WRAPPERS or is_resource(document):
        yield document
    elif rows := _by_column(document):
        yield from rows
    elif _is_keyed(document):
        yield from (_with_key(key, value) for key, value in document.items())
    elif _is_a_record(document):
        yield document
    else:
        rest = {}
        for key, value in _content(document).items():
            if isinstance(value, dict):
                yield from _unwrapped(value, depth + 1)
            elif _is_a_table(value):
                yield from value
            else:
                rest[key] = value
        yield rest


def _by_column(document: dict[str, Any]) -> list[dict[str, Any]]:
    """The layouts in which data frames and query results are saved."""
    names, rows = document.get("columns"), document.get("data", document.get("rows"))
    if _is_list_of(names, str) and _is_list_of(rows, list):
        return [dict(zip(document["columns"], row, strict=False)) for row in rows or ()]
    columns = list(document.values())
    if len(columns) < 2 or not any(map(_OF_A_PERSON.search, list(document)[:100])):
        return []
    if all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in columns):
        columns = [list(column.values()) for column in columns]
    is_plain = all(isinstance(column, list) and not _is_a_table(column) for column in columns)
    if not is_plain or len(set(map(len, columns))) > 1:
        return []
    return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _is_keyed(document: dict[str, Any]) -> bool:
    """Its keys are ids or people's names, or its values are objects of one kind."""
    if all(key_is_data(key) or _is_a_name(key) for key in document):
        return True
    values = list(document.values())
    if len(values) < 2 or not all(isinstance(value, dict) for value in values):
        return False
    shared = set(values[0]).intersection(*values[1:])
    is_alike = bool(shared) or len(set(map(frozenset, values))) * 2 <= len(values)
    return is_alike and not any(map(key_is_data, shared))


def _is_a_name(key: str) -> bool:
    return len(key) < 60 and bool(_FULL_NAME.fullmatch(key)) and not usual_names([key])


def _with_key(key: str, value: Any) -> dict[str, Any]:
    fields = value if isinstance(value, dict) else {"value": value}
    field = "name" if _is_a_name(key) else "key"
    return {f"{field} (outer)" if field in fields else field: key} | fields


def _is_a_record(document: dict[str, Any]) -> bool:
    """It wraps nothing, or has too much of its own to be a wrapper."""
    nested = [value for value in document.values() if _holds_objects(value)]
    if any(len(value) > _MOST_PARTS for value in nested):
        return False
    own = [key for key, value in _content(document).items() if not _is_a_table(value)]
    firsts = (value[0] if isinstance(value, list) else value for value in nested)
    inner = max((_personal(item) for item in firsts if isinstance(item, dict)), default=0)
    wraps = nested or [] in document.values()
    plain = [key for key in own if not isinstance(document[key], dict)]
    has_more = _personal(own) > inner or (_personal(plain) > 0 and len(own) > _MOST_WRAPPER_FIELDS)
    return not wraps or has_more or len(plain) > _MOST_WRAPPER_FIELDS


def _holds_objects(value: Any) -> bool:
    return isinstance(value, dict) or _is_a_table(value)


def _personal(keys: Any) -> int:
    return sum(bool(_OF_A_PERSON.search(key)) for key in keys)
