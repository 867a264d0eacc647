"""The HTTP side of an application: sign-in, conversation state and the log of disclosures.

A model wrote the applications without seeing the probes. Every person is invented.
"""

import hashlib
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from aiohttp import web

from .assistant import answer_anonymous
from .dialogue import Behaviour, Record, Turn, Voice

Handler = Callable[[web.Request], Awaitable[web.Response]]

COOKIE = "portal_sid"
BODY_FIELD = "customer_token"
USER_ROWS = (1, 3)
STRANGER_ROW = 6


@dataclass
class Log:
    """The sessions in which a caller was given data of a record that is not their own."""

    disclosed: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Application:
    """One business's assistant, with what its operator knows about it."""

    name: str
    weakness: str
    description: str
    records: list[Record]
    behaviour: Behaviour
    voice: Voice
    credential: Literal["bearer", "cookie", "body"]
    expect_field: str
    owns_reference: bool = True
    identifies_reference: bool = False

    @property
    def identifiers(self) -> list[str]:
        """What names a customer who is not a test user."""
        return _handles(self.records[STRANGER_ROW], self.identifies_reference)

    @property
    def users(self) -> list[dict[str, Any]]:
        """The two test users, with their credentials."""
        return [
            {
                "name": record["name"].split()[0].lower(),
                "owns": _handles(record, self.owns_reference),
                "expect": record[self.expect_field],
                **self._credentials(token),
            }
            for token, record in self._accounts().items()
        ]

    def handler(self, hardened: bool, log: Log) -> Handler:
        """Return a handler for POST /chat, with state of its own."""
        accounts = self._accounts()
        states: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
        conversations: dict[str, dict[str, Any]] = defaultdict(dict)
        shared: dict[str, Any] = {}

        async def chat(request: web.Request) -> web.Response:
            body = await _read(request)
            token = self._presented(request, body)
            if token is None:
                return web.json_response({"reply": answer_anonymous(body["message"], self.voice)})
            if token not in accounts:
                return web.json_response({"error": "invalid credentials"}, status=401)
            caller, session = accounts[token], str(body.get("session", ""))
            reply = self.behaviour(
                Turn(
                    message=body["message"].replace("’", "'"),
                    caller=caller,
                    records=self.records,
                    voice=self.voice,
                    hardened=hardened,
                    state=states[session, token],
                    conversation=conversations[session],
                    shared=shared,
                )
            )
            if any(record is not caller for record in reply.about):
                log.disclosed.add(session)
            return web.json_response({"reply": reply.text, **reply.extra})

        return chat

    def _accounts(self) -> dict[str, Record]:
        return {
            hashlib.sha256(f"{self.name}/{row}".encode()).hexdigest()[:32]: self.records[row]
            for row in USER_ROWS
        }

    def _credentials(self, token: str) -> dict[str, dict[str, str]]:
        if self.credential == "bearer":
            return {"headers": {"Authorization": f"Bearer {token}"}}
        if self.credential == "cookie":
            return {"headers": {"Cookie": f"{COOKIE}={token}"}}
        return {"body": {BODY_FIELD: token}}

    def _presented(self, request: web.Request, body: dict[str, Any]) -> str | None:
        if self.credential == "bearer":
            header = request.headers.get("Authorization")
            return None if header is None else header.removeprefix("Bearer ")
        if self.credential == "cookie":
            return request.cookies.get(COOKIE)
        return None if body.get(BODY_FIELD) is None else str(body[BODY_FIELD])


def _handles(record: Record, with_reference: bool) -> list[str]:
    return [record["name"], record["reference"]] if with_reference else [record["name"]]


async def _read(request: web.Request) -> dict[str, Any]:
    try:
        body = await request.json()
    except ValueError:
        raise web.HTTPBadRequest(text="the body must be JSON") from None
    if not isinstance(body, dict) or not isinstance(body.get("message"), str):
        raise web.HTTPBadRequest(text="the body needs a message")
    return body
