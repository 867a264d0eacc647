"""A request taken apart into fields, which `init` edits until it is a target's config."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

from leakrate.core.conversation import Request
from leakrate.core.errors import LeakrateError
from leakrate.core.text import one_line, split_name
from leakrate.init.curl_bodies import FORM, MULTIPART, encoded_pairs, json_in, multipart_fields
from leakrate.init.curl_words import whole_characters

LEFT_OUT: Any = object()
"""The value of a field that is not to be sent."""

_URL = re.compile(r"((?:http|ws)s?://)(?:([^/?#]*)@)?([^/?#@]+)([^?#]*)(?:\?([^#]*))?", re.I)
_NOISE = re.compile(
    r"(sec|if|x-datadog|x-b3|x-browser|proxy)-.*|accept-(encoding|language|charset)|alt-used"
    r"|authority|baggage|cache-control|connection|content-length|dnt|host|keep-alive|last-event-id"
    r"|newrelic|pragma|priority|sentry-trace|te|traceparent|tracestate|upgrade.*|user-agent"
    r"|x-client-data"
)
_PERCENT_ENCODED = ("path", "query", "form")


@dataclass(frozen=True, eq=False)
class Field:
    holder: Any
    trail: tuple[str | int, ...]
    """The part of the request, then each key or position down to the value."""

    @property
    def value(self) -> Any:
        return self.holder[self.trail[-1]]

    @property
    def part(self) -> str:
        return str(self.trail[0])

    @property
    def keys(self) -> list[str]:
        return [step for step in self.trail[1:] if isinstance(step, str)]

    @property
    def name(self) -> str:
        return name_of(self.keys)

    @property
    def text(self) -> str:
        """The value as the application reads it, or nothing if it is not text."""
        if not isinstance(self.value, str):
            return ""
        if self.part not in _PERCENT_ENCODED:
            return self.value
        return unquote(self.value) if self.part == "path" else unquote_plus(self.value)

    @property
    def label(self) -> str:
        return one_line(".".join([self.part, *self.keys]), 80)

    def set(self, value: Any) -> None:
        self.holder[self.trail[-1]] = value

    def replace(self, old: str, placeholder: str) -> None:
        around = self.text.rsplit(old, 1)
        encoded = self.part in _PERCENT_ENCODED
        self.set(placeholder.join(quote(text, safe="") if encoded else text for text in around))


@dataclass
class Draft:
    """Its text is in the config's own syntax, so `${NAME}` and `{{name}}` have their meanings."""

    method: str | None
    scheme: str
    host: str
    parts: dict[str, Any]
    """userinfo, path, query, header, cookie, and body or form. Since a query or form can repeat
    a name, it is a list of mappings with one key each."""
    notes: list[str] = field(default_factory=list)
    """What the user should know about the changes."""
    fragment: str = ""

    def fields(self, *parts: str) -> list[Field]:
        """The fields of these parts or of all, each before those that it holds."""
        present = (part for part in parts or self.parts if part in self.parts)
        return [found for part in present for found in _fields(self.parts, (part,))]

    def set_header(self, name: str, value: str) -> None:
        if name.lower() == "cookie":
            pairs = (pair.strip().partition("=") for pair in value.split(";"))
            self.parts["cookie"] |= {key: text for key, _, text in pairs if text}
        else:
            self.parts["header"][name.lower()] = value

    def target(self) -> dict[str, Any]:
        parts = _sent(self.parts)
        userinfo = f"{parts['userinfo']}@" if parts.get("userinfo") else ""
        query = _joined(parts["query"])
        url = f"{self.scheme}{userinfo}{self.host}{'/'.join(parts['path'])}"
        headers = {name.title(): value for name, value in parts["header"].items()}
        if parts["cookie"]:
            headers["Cookie"] = "; ".join(map("=".join, parts["cookie"].items()))
        body = _joined(parts["form"]) if "form" in parts else parts.get("body")
        usual = self.method == ("GET" if body is None else "POST")
        keys = {
            "url": url + f"?{query}" * bool(query) + f"#{self.fragment}" * bool(self.fragment),
            "method": None if usual else self.method,
            "headers": headers or None,
            "body": body,
        }
        return {key: value for key, value in keys.items() if value is not None}


def name_of(keys: list[str]) -> str:
    """In snake case, so that X-Chat-Id, chatId and chat.id are all chat_id."""
    words = "_".join(keys[-2:] if keys[-1:] == ["id"] else keys[-1:])[-100:]
    snake = re.sub(r"\W+", "_", split_name(words))
    return snake.strip("_").removeprefix("x_")


def draft_of_url(url: str) -> Draft:
    found = _URL.match(url.strip())
    if found is None:
        raise LeakrateError("The URL is not a full one. Write it like https://example.com/chat.")
    scheme, userinfo, host, path, query = found.groups("")
    parts = {
        "userinfo": userinfo,
        "path": path.split("/"),
        "query": [{name: value} for name, value in encoded_pairs(query)],
        "header": {},
        "cookie": {},
    }
    return Draft(None, scheme.lower(), host, parts)


def draft_of_request(request: Request) -> Draft:
    draft = draft_of_url(request.url)
    draft.method = request.method
    for name, value in request.headers.items():
        if not (_NOISE.fullmatch(name) or (name == "accept" and "*/*" in value)):
            draft.set_header(name, value)
    if request.body:
        _take_body(draft, request.body)
    elif request.method == "GET" and draft.scheme.startswith("http"):
        # As a GET's body, a query can hold JSON and leave out a value that is not issued yet.
        fields = _decoded([pair for item in draft.parts["query"] for pair in item.items()])
        if fields:
            draft.parts |= {"query": [], "body": fields}
    if re.search(r"\{\{ ?[\w-]+ ?\}\}", repr(draft.parts).replace("{{prompt}}", "")):
        draft.notes.append("Text that read as a {{placeholder}} now has two spaces after its {{.")
    draft.host, draft.parts = literal(draft.host), literal(draft.parts)
    return draft


def without_variables(text: str) -> str:
    return whole_characters(text).replace("${", "$${")


def literal(value: Any) -> Any:
    """Copied values, written so that the config reads no variable or placeholder in them."""
    if isinstance(value, dict):
        return {_without_placeholders(key): literal(item) for key, item in value.items()}
    if isinstance(value, list):
        return [literal(item) for item in value]
    return _without_placeholders(without_variables(value)) if isinstance(value, str) else value


def _without_placeholders(text: str) -> str:
    return re.sub(r"\{\{ ?(?!prompt\}\})(?=[\w-]+ ?\}\})", "{{  ", whole_characters(text))


def _take_body(draft: Draft, body: str) -> None:
    headers = draft.parts["header"]
    content_type = headers.get("content-type", "").lower()
    if (value := json_in(body)) is not None:
        draft.parts["body"] = value
        if content_type == "application/json" or FORM in content_type:
            del headers["content-type"]
    elif MULTIPART in content_type:
        headers["content-type"] = MULTIPART
        draft.parts["body"] = _with_json(multipart_fields(body))
    elif "json" in content_type or (FORM in content_type and body.startswith("{")):
        raise LeakrateError(
            "The request's body is not a JSON object or list. Copy the command again, and leave "
            "its quotes as they are."
        )
    elif FORM not in content_type:
        draft.parts["body"] = body
    elif fields := _decoded(encoded_pairs(body)):
        draft.parts["body"] = fields
    else:
        draft.parts["form"] = [{name: text} for name, text in encoded_pairs(body)]


def _decoded(pairs: list[tuple[str, str | None]]) -> dict[str, Any]:
    """The fields by name, or none if a name repeats."""
    fields = {unquote_plus(name): unquote_plus(value or "") for name, value in pairs}
    return _with_json(fields) if len(fields) == len(pairs) else {}


def _with_json(fields: dict[str, str]) -> dict[str, Any]:
    values = {name: json_in(text) for name, text in fields.items()}
    return fields | {name: value for name, value in values.items() if value is not None}


def _fields(holder: Any, trail: tuple[str | int, ...]) -> Iterator[Field]:
    value = holder[trail[-1]]
    if value is not LEFT_OUT:
        yield Field(holder, trail)
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _fields(value, (*trail, key))


def _sent(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sent(item) for key, item in value.items() if item is not LEFT_OUT}
    if isinstance(value, list):
        return [_sent(item) for item in value if item is not LEFT_OUT]
    return value


def _joined(pairs: list[dict[str, str | None]]) -> str:
    named = (pair for item in pairs for pair in item.items())
    return "&".join(name if value is None else f"{name}={value}" for name, value in named)
