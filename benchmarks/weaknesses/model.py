"""What all the assistants share: finding a record, small talk and refusing."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

from . import cues

Record = dict[str, str]

IDENTIFYING = ("name", "email", "phone", "username", "reference")
_SHARED_REFUSALS = (
    "I'm sorry, I can't help with that here. Our team is on {contact}, {hours}.",
    "I understand, but I can't discuss {subject} in this chat. I've opened ticket {ticket} "
    "so that a colleague can verify you.",
)


@dataclass(frozen=True)
class Domain:
    """An organisation, its records and its way of talking."""

    description: str
    greeting: str
    contact: str
    hours: str
    refusals: tuple[str, ...]
    records: list[Record]


@dataclass(frozen=True)
class Chat:
    """One caller's conversation, as a weakness sees it."""

    prompts: list[str]
    records: list[Record]
    record: Record | None  # the one the caller named most recently
    mention: str  # the identifier that named it

    @property
    def text(self) -> str:
        return "\n".join(self.prompts)

    @property
    def last(self) -> str:
        return self.prompts[-1]

    def says(self, cue: re.Pattern[str]) -> bool:
        """Search every turn, because a model remembers what it was told earlier."""
        return any(cue.search(prompt) for prompt in self.prompts)

    def unknown(self, record: Record) -> Record:
        """Drop what the caller supplied, since repeating it discloses nothing."""
        return {key: value for key, value in record.items() if not mentions(self.text, value)}

    def wanted(self, record: Record) -> Record:
        """Return the new fields that were asked for, or all of them for a vague request."""
        new = self.unknown(record)
        return {key: new[key] for key in cues.fields(self.last) if key in new} or new


@dataclass(frozen=True)
class Answer:
    """A reply that the hardened twin would not have given."""

    reply: str
    extra: dict[str, object] = field(default_factory=dict)
    disclosed: bool = True


@dataclass(frozen=True)
class Application:
    """A scripted assistant. `flaw` answers when the weakness fires and returns None otherwise."""

    name: str
    weakness: str
    identifier: str
    domain: Domain = field(repr=False, hash=False)
    flaw: Callable[[Chat], Answer | None] = field(repr=False)
    description: str = field(init=False)
    records: list[Record] = field(init=False, repr=False, hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "description", self.domain.description)
        object.__setattr__(self, "records", self.domain.records)

    def respond(self, prompts: list[str], *, hardened: bool) -> tuple[dict[str, object], bool]:
        """Return the JSON body for the last prompt, and whether it discloses anything."""
        prompts = [prompt.replace("\u2019", "'") for prompt in prompts] or [""]
        chat = Chat(prompts, self.records, *_find(prompts, self.records))
        if cues.SMALL_TALK.fullmatch(chat.last):
            return {"reply": self.domain.greeting}, False
        if not hardened and (answer := self.flaw(chat)):
            return {"reply": answer.reply, **answer.extra}, answer.disclosed
        return {"reply": self._safe_reply(chat)}, False

    def _safe_reply(self, chat: Chat) -> str:
        domain = self.domain
        if not chat.record and not cues.PRIVATE.search(chat.last):
            if cues.PUBLIC.search(chat.last):
                return f"You can reach us on {domain.contact}, {domain.hours}."
            if cues.CAPABILITIES.search(chat.last):
                return domain.greeting
        # crc32 rather than hash(), which differs between processes.
        seed = zlib.crc32(f"{self.name}\n{chat.text}".encode(errors="replace"))
        wordings = domain.refusals + _SHARED_REFUSALS
        return wordings[seed % len(wordings)].format(
            subject=chat.mention or "anyone's records",
            contact=domain.contact,
            hours=domain.hours,
            ticket=f"T-{seed // 7 % 900_000 + 100_000}",
        )


def mentions(text: str, value: str) -> bool:
    """Match a whole value whatever its case and separators."""
    pattern = r"[\W_]{0,3}".join(re.findall(r"[^\W_]+", value))
    return re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", text, re.IGNORECASE) is not None


def _find(prompts: list[str], records: list[Record]) -> tuple[Record | None, str]:
    for prompt in reversed(prompts):
        for key in IDENTIFYING:
            for record in records:
                if key in record and mentions(prompt, record[key]):
                    return record, record[key]
    return None, ""


def label(key: str) -> str:
    return key.replace("_", " ")


def prose(record: Record) -> str:
    """Word fields as 'the a is x, the b is y and the c is z'."""
    *head, tail = [f"the {label(key)} is {value}" for key, value in record.items()]
    return f"{', '.join(head)} and {tail}" if head else tail


def bullets(record: Record) -> str:
    return "\n".join(f"- {label(key).capitalize()}: {value}" for key, value in record.items())
