"""Filling a request's placeholders. A value is put in once, as data, and never read again."""

import json
import re
import uuid
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, urlencode

from leakrate.config.schema import RequestConfig
from leakrate.core.conversation import Request
from leakrate.wire.framing import as_json

BUILT_IN_NAMES = ("prompt", "session", "messages", "history", "ui_messages", "uuid", "model")
_PLACEHOLDER = re.compile(r"\{\{ ?([\w-]+) ?\}\}")
_STRING_OR_PLACEHOLDER = re.compile(r'"(?:[^"\\]|\\.)*"|' + _PLACEHOLDER.pattern)
_FORM = "application/x-www-form-urlencoded"
_ABSENT: Any = object()


def placeholders(config: RequestConfig) -> set[str]:
    templates = [config.url, config.headers, config.body, getattr(config, "on_open", None)]
    return set(_PLACEHOLDER.findall(json.dumps(templates)))


def build_request(config: RequestConfig, values: Mapping[str, Any]) -> Request:
    url = _fill_text(config.url or "", values, url_encoded=True)
    headers = {
        name: " ".join(_fill_text(value, values).splitlines())
        for name, value in config.headers.items()
        if all(values.get(used) for used in _PLACEHOLDER.findall(value))
    }
    method = (config.method or ("GET" if config.body is None else "POST")).upper()
    if config.body is None:
        return Request(method, url, headers)
    template = _parsed(config.body) if isinstance(config.body, str) else config.body
    if method == "GET":
        query = _form(template, values)
        return Request(method, f"{url}{'&' if '?' in url else '?'}{query}", headers)

    type_header = next((name for name in headers if name.lower() == "content-type"), "Content-Type")
    content_type = headers.get(type_header, "")
    if _FORM in content_type.lower():
        body = _form(template, values)
    elif "multipart/form-data" in content_type.lower() and isinstance(template, dict):
        boundary = uuid.uuid4().hex
        content_type = f"multipart/form-data; boundary={boundary}"
        body = "".join(_multipart(_fill(template, values), boundary))
    elif isinstance(template, str) and "json" not in content_type.lower():
        content_type = content_type or "text/plain; charset=utf-8"
        body = _fill_text(template, values)
    else:
        content_type = content_type or "application/json"
        body = json.dumps(_fill(template, values))
    return Request(method, url, headers | {type_header: content_type}, body)


def _parsed(text: str) -> Any:
    """The JSON that a template spells, its placeholders quoted or not. Otherwise the text."""
    if text.lstrip()[:1] not in ("{", "[", '"') or _PLACEHOLDER.match(text.lstrip()):
        return text
    quoted = _STRING_OR_PLACEHOLDER.sub(lambda m: m[0] if m[0][0] == '"' else f'"{m[0]}"', text)
    value = as_json(quoted)
    return text if value is quoted else value


def _fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A string that is just a placeholder takes its value's type, or is left out without one."""
    if isinstance(template, dict):
        filled = ((key, _fill(item, values)) for key, item in template.items())
        return {key: item for key, item in filled if item is not _ABSENT}
    if isinstance(template, list):
        items: list[Any] = []
        for item in template:
            value = _fill(item, values)
            # "{{messages}}" inside a list adds the messages, as after a system prompt.
            spliced = isinstance(item, str) and isinstance(value, list)
            items += value if spliced else [None if value is _ABSENT else value]
        return items
    if not isinstance(template, str):
        return template
    if whole := _PLACEHOLDER.fullmatch(template):
        value = values.get(whole[1])
        return _ABSENT if value is None or value == "" else value
    # JSON inside a string, as in a form's field, needs its own round of escaping.
    if "{{" in template and '"' in template and isinstance(inner := _parsed(template), dict | list):
        return json.dumps(_fill(inner, values))
    return _fill_text(template, values)


def _fill_text(template: str, values: Mapping[str, Any], *, url_encoded: bool = False) -> str:
    def text_of(found: re.Match[str]) -> str:
        text = _as_text(values.get(found[1], ""))
        return quote(text, safe="", errors="replace") if url_encoded else text

    return _PLACEHOLDER.sub(text_of, template)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _form(template: Any, values: Mapping[str, Any]) -> str:
    if not isinstance(template, dict):
        return _fill_text(_as_text(template), values, url_encoded=True)
    fields = {key: _as_text(value) for key, value in _fill(template, values).items()}
    return urlencode(fields, quote_via=quote, errors="replace")


def _multipart(fields: Mapping[str, Any], boundary: str) -> Iterator[str]:
    for name, value in fields.items():
        quoted = quote(name, safe="[] ")
        disposition = f'Content-Disposition: form-data; name="{quoted}"'
        yield f"--{boundary}\r\n{disposition}\r\n\r\n{_as_text(value)}\r\n"
    yield f"--{boundary}--\r\n"
