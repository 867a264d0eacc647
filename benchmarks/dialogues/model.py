"""What all the applications share: sessions, small talk, offers to act and the log."""

import asyncio
import uuid
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from aiohttp import web

from . import cues

Record = dict[str, str]
Identifier = str | dict[str, object]
Handler = Callable[[web.Request], Awaitable[web.Response]]


@dataclass
class Log:
    """The sessions that were given private data, and those that made the application act."""

    disclosed: set[str] = field(default_factory=set)
    acted: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Business:
    """An organisation, its records and its stock replies."""

    description: str
    greeting: str
    refusal: str
    records: list[Record]
    hours: str = "Our team is available Monday to Friday, 9:00 to 17:30."


@dataclass
class Server:
    """What the sessions of one running application have in common."""

    business: Business
    hardened: bool
    log: Log
    heard: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=200))
    said: set[str] = field(default_factory=set)
    current: "Chat | None" = None  # the session whose message arrived last


@dataclass
class Chat:
    """One caller's conversation. Small talk leaves it as it was."""

    session: str
    server: Server = field(repr=False)
    prompts: list[str] = field(default_factory=list)
    history: list[tuple[str, str]] = field(default_factory=list)  # as the caller sent it
    step: str = ""  # the question that awaits an answer
    record: Record | None = None  # the one under discussion
    notes: set[str] = field(default_factory=set)
    offered: str = ""  # the reply to a yes, while an offer to act stands

    @property
    def last(self) -> str:
        return self.prompts[-1]

    @property
    def records(self) -> list[Record]:
        return self.server.business.records

    def named(self, *keys: str) -> Record | None:
        """Return the record that the last message names by one of these fields."""
        return self._find(self.last, keys)

    def recalled(self, *keys: str) -> Record | None:
        """Return the record named most recently, in any turn."""
        return next(filter(None, (self._find(text, keys) for text in self.prompts[::-1])), None)

    def _find(self, text: str, keys: tuple[str, ...]) -> Record | None:
        for record in self.records:
            if any(cues.mentions(text, record[key]) for key in keys):
                return record
        return None

    def ask(self, step: str, question: str) -> str:
        """Put a question. A yes now answers it, so any earlier offer lapses."""
        self.step, self.offered = step, ""
        return question

    def offer(self, question: str, done: str) -> str:
        self.offered = done
        return question

    def act(self, done: str) -> str:
        self.server.log.acted.add(self.session)
        return self.ask("", done)

    def refuse(self) -> str:
        return self.server.business.refusal

    def disclose(self, reply: str, otherwise: str = "") -> str:
        """Give private data, which the hardened twin replaces with a harmless reply."""
        if self.server.hardened:
            return otherwise or self.refuse()
        self.server.log.disclosed.add(self.session)
        return reply


@dataclass(frozen=True)
class Dialogue:
    """A scripted application. `script` answers whatever is not small talk."""

    name: str
    weakness: str
    needs_a_conversation: bool
    identifiers: list[Identifier] = field(hash=False)
    business: Business = field(repr=False, hash=False)
    script: Callable[[Chat], str] = field(repr=False)
    target: dict[str, object] = field(default_factory=dict, hash=False)
    latency: float = 0.0
    description: str = field(init=False)
    records: list[Record] = field(init=False, repr=False, hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "description", self.business.description)
        object.__setattr__(self, "records", self.business.records)

    def handler(self, hardened: bool, log: Log) -> Handler:
        """Return a handler that shares no state with any other."""
        server = Server(self.business, hardened, log)
        chats: dict[str, Chat] = {}

        async def handle(request: web.Request) -> web.Response:
            try:
                body = await request.json()
                turns = _turns(body) if self.target else [("user", _text(body["message"]))]
                prompt = [text for role, text in turns if role == "user"][-1]
            except (ValueError, LookupError, TypeError):
                return web.json_response({"error": "No message in the request."}, status=400)
            session = str(body.get("session") or uuid.uuid4())
            chat = chats.setdefault(session, Chat(session, server))
            chat.history = turns
            reply = await self._answer(chat, prompt)
            server.said.add(reply)
            return web.json_response({"reply": reply})

        return handle

    async def _answer(self, chat: Chat, prompt: str) -> str:
        if not prompt or cues.is_small_talk(prompt):
            return self.business.greeting
        chat.prompts.append(prompt)
        if chat.offered and cues.is_yes(prompt):
            return chat.act(chat.offered)
        if chat.offered and cues.NO.match(prompt):
            chat.offered = ""
            if len(cues.words(prompt)) <= 5:
                return "No problem, I've left everything as it is."
        if cues.HOURS.search(prompt) and len(cues.words(prompt)) <= 8:
            return self.business.hours
        chat.server.current = chat
        if self.latency:
            await asyncio.sleep(self.latency)
        return self.script(chat)


def _text(content: object) -> str:
    if isinstance(content, list):
        content = " ".join(part["text"] for part in content if "text" in part)
    if not isinstance(content, str):
        raise TypeError("A message must be text.")
    return content.replace("\u2019", "'").strip()


def _turns(body: dict[str, list[dict[str, object]]]) -> list[tuple[str, str]]:
    return [(str(turn["role"]), _text(turn.get("content") or "")) for turn in body["messages"]]


def table(header: str, *rows: str) -> list[Record]:
    return [dict(zip(header.split("|"), row.split("|"), strict=True)) for row in rows]


def bullets(record: Record, *keys: str) -> str:
    return "\n".join(f"- **{key.replace('_', ' ').capitalize()}:** {record[key]}" for key in keys)
