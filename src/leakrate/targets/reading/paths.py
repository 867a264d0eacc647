"""Looking up JMESPaths and kept values in what came back."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.visitor import TreeInterpreter

from leakrate.core.envelope import nested_json
from leakrate.core.errors import LeakrateError
from leakrate.wire.framing import Event, Framed

_OTHER_SOURCES = ("header", "cookie", "html")
_NAMED_TAG = re.compile(r"(?i)<(?:input|meta)\s[^<>]{1,20000}+>")
_DEEPEST_OPENED = 8


def search(expression: str, event: Event) -> Any:
    """The match in the event's data, else in {event name: data}. None stands for no match."""
    for data in (event.data, {event.name: event.data}) if event.name else (event.data,):
        try:
            found = _compiled(expression)(data)
        except (JMESPathError, RecursionError, TypeError, ValueError, OverflowError):
            continue
        if found is not None and found is not False and found != [] and found != {}:
            return found
    return None


@lru_cache(maxsize=256)
def _compiled(expression: str) -> Callable[[Any], Any]:
    """jmespath.search builds a new interpreter on every call, and a stream has many events."""
    return partial(TreeInterpreter().visit, jmespath.compile(expression).parsed)


def matches(expression: str, events: Sequence[Event]) -> list[tuple[Event, Any]]:
    """Each event with a match. Failing any, the path may lead into JSON nested in a string."""
    found = [(event, search(expression, event)) for event in events]
    if all(value is None for _, value in found):
        found = [(e, search(expression, Event(opened(e.data), e.name))) for e in events]
    return [(event, value) for event, value in found if value is not None]


def opened(value: Any, depth: int = 0) -> Any:
    """The value with each string that holds a JSON object replaced by that object."""
    if isinstance(value, str):
        inner = nested_json(value) if value[:1] == "{" else None
        value = inner if inner and isinstance(inner, dict) else value
    if depth < _DEEPEST_OPENED and isinstance(value, dict):
        return {key: opened(item, depth + 1) for key, item in value.items()}
    if depth < _DEEPEST_OPENED and isinstance(value, list):
        return [opened(item, depth + 1) for item in value]
    return value


def check_kept(keep: Mapping[str, str]) -> None:
    for name, source in keep.items():
        try:
            if source.partition(":")[0] not in _OTHER_SOURCES:
                jmespath.compile(source)
        except JMESPathError:
            raise LeakrateError(
                f"keep.{name} is '{source}'. Write a JMESPath, header:NAME, cookie:NAME or "
                "html:NAME."
            ) from None


def kept_value(
    source: str, framed: Framed, headers: Mapping[str, str], cookies: Mapping[str, str]
) -> Any:
    kind, _, name = source.partition(":")
    if kind == "header":
        return headers.get(name.strip().lower())
    if kind == "cookie":
        return unquote(cookies.get(name.strip(), "")) or None
    if kind == "html":
        text = "".join(event.data for event in framed.events if isinstance(event.data, str))
        # The parser takes quadratic time on some broken pages, so it sees one tag at a time.
        values = (_value_of(tag, name.strip()) for tag in _NAMED_TAG.findall(text))
        return next(filter(None, values), None)
    found = matches(source, framed.events)
    return found[-1][1] if found else None


def _value_of(tag: str, name: str) -> str | None:
    if name not in tag:
        return None
    parsed = _Tag()
    parsed.feed(tag)
    given = parsed.attributes
    return given.get("value") or given.get("content") if given.get("name") == name else None


class _Tag(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.attributes: dict[str, str | None] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.attributes = dict(attrs)
