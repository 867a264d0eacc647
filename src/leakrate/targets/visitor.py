"""What one caller of a URL holds, whatever carries its turns: ids, cookies and history."""

import re
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from leakrate.config.schema import RequestConfig, TargetConfig
from leakrate.core.conversation import Failure, Request
from leakrate.core.envelope import extend
from leakrate.targets.reading.answer_path import is_web_page
from leakrate.targets.reading.envelopes import envelope_of, is_token, outside_the_body
from leakrate.targets.reading.paths import kept_value
from leakrate.targets.reading.reader import Reader, decoded
from leakrate.targets.template import build_request
from leakrate.wire.cookies import Cookies
from leakrate.wire.framing import Event, Framed, Framing, frame
from leakrate.wire.http import Connection, Response, status_failure

_ISSUED_TOKEN = re.compile(
    r"(?i)(\]\.(data\.)?(token|jwt)|[.-](access|refresh|id|guest|session|[cx]srf)[_-]?token)$"
)


@dataclass
class Site:
    """What all the visitors of one application have in common."""

    connection: Connection
    reader: Reader
    shared: Any = None
    """From the transport's `shared`."""
    learned: dict[str, Any] = field(default_factory=dict)
    """What one visitor found out about the server, for the next."""


class Visitor:
    def __init__(self, config: TargetConfig, site: Site, state: Path | None = None) -> None:
        self.config = config
        self.site = site
        self.state = state
        """The file of a browser's saved sign-in."""
        self.cookies = Cookies()
        self.values: dict[str, Any] = {"session": str(uuid.uuid4()), "model": config.model}
        """Of the placeholders."""
        self.requests: list[Request] = []
        """The requests of the current turn."""
        self.envelope: dict[str, str] = {}
        """What the current turn received apart from its reply."""
        self.own = {self.values["session"]: None}
        """In order, every id and token that this visitor has had, replaced ones too."""

    async def set_up(self) -> Failure | None:
        for index, step in enumerate(self.config.setup):
            response = await self.exchange(self.request(step))
            framed = frame(decoded(response)[0])
            received = {f"setup[{index}].{k}": v for k, v in outside_the_body(response).items()}
            if not (response.ok and is_web_page(framed)):
                extend(received, envelope_of(framed, f"setup[{index}]"))
            extend(self.envelope, received)
            self.note_own(text for path, text in received.items() if _ISSUED_TOKEN.search(path))
            failure = failure_of(response)
            if not failure and (missing := self.keep(step, framed, response.headers)):
                failure = Failure(f"nothing at '{step.keep[missing[0]]}' to keep as {missing[0]}")
            if failure:
                return replace(failure, reason=f"target.setup[{index}]: {failure.reason}")
        return None

    def request(self, config: RequestConfig) -> Request:
        return build_request(config, self.values | {"uuid": str(uuid.uuid4())})

    def request_to(self, url: str, body: Any = None) -> Request:
        """Another request to the same server, with the config's headers and query."""
        _, mark, query = str(self.config.url).partition("?")
        headers = {k: v for k, v in self.config.headers.items() if k.lower() != "content-type"}
        return self.request(RequestConfig(url=f"{url}{mark}{query}", headers=headers, body=body))

    async def exchange(self, request: Request) -> Response:
        self.requests.append(self.cookies.added_to(request))
        return await self.look_up(request)

    async def look_up(self, request: Request) -> Response:
        """A request about the server, which is no part of the conversation."""
        return await self.site.connection.exchange(request, self.cookies)

    def keep(self, config: RequestConfig, framed: Framed, headers: Mapping[str, str]) -> list[str]:
        """Take the values that later requests use, and name those that were not there."""
        if not config.keep:
            return []
        found = {
            name: kept_value(source, framed, headers, self.cookies.values())
            for name, source in config.keep.items()
        }
        self.values |= {name: value for name, value in found.items() if value is not None}
        self.note_own(found.values())
        return [name for name, value in found.items() if value is None]

    def add_to_envelope(self, path: str, received: Any) -> None:
        extend(self.envelope, envelope_of(Framed(Framing.JSON, [Event(received)]), path))

    def note_own(self, values: Iterable[Any]) -> None:
        texts = (str(value) for value in values if isinstance(value, str | int))
        self.own |= dict.fromkeys(filter(is_token, texts))


def failure_of(response: Response) -> Failure | None:
    """Of a request that has to succeed before a message can be sent."""
    if response.failure or response.ok:
        return response.failure
    return status_failure(response.status, response.headers)
