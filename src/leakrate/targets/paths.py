"""Looking up JMESPaths and kept values in what came back."""

from collections.abc import Mapping
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote

import jmespath
from jmespath.exceptions import JMESPathError

from leakrate.core.errors import LeakrateError
from leakrate.wire.framing import Event, Framed

_OTHER_SOURCES = ("header", "cookie", "html")


def search(expression: str, event: Event) -> Any:
    """The match in the event's data, else in {event name: data}. None stands for no match."""
    for data in (event.data, {event.name: event.data}) if event.name else (event.data,):
        try:
            found = jmespath.search(expression, data)
        except (JMESPathError, RecursionError, TypeError, ValueError):
            continue
        if found is not None and found is not False and found != [] and found != {}:
            return found
    return None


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
        page = _NamedValues()
        page.feed("".join(event.data for event in framed.events if isinstance(event.data, str)))
        return page.values.get(name.strip())
    matches = (search(source, event) for event in reversed(framed.events))
    return next((found for found in matches if found is not None), None)


class _NamedValues(HTMLParser):
    """The values of a page's hidden inputs and meta tags, where CSRF tokens are kept."""

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str | None, str | None] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("input", "meta"):
            given = dict(attrs)
            self.values.setdefault(given.get("name"), given.get("value") or given.get("content"))
