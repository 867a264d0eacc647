"""The ids in a copied request. Each probe needs its own conversation, never the copied one."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from typing import Any

from leakrate.config.presets import carries_prompt
from leakrate.core.conversation import Reply
from leakrate.init.draft import LEFT_OUT, Draft, Field, name_of
from leakrate.targets.template import BUILT_IN_NAMES
from leakrate.wire.framing import Framed

_CONVERSATION = re.compile(
    r"(^|_)(session|conversation|conv|convo|chat|thread|dialog|dialogue)_?(id|uuid|hash)$"
    r"|^(session|conversation|thread|sid|context_id)$"
)
_VISITOR = re.compile(r"(^|_)(user|visitor|guest|anonymous|anon|device|sender)_?(id|uuid)$")
_PER_MESSAGE = re.compile(
    r"(^|_)(messages?|msg|request|req|trace|correlation|turn|run|event)_?(id|uuid)$|idempotency"
)
_EARLIER_MESSAGE = re.compile(r"(^|_)(parent|previous|prev|last|reply_to)_(\w+_)?(id|uuid)$")
_BEFORE_AN_ID = re.compile(r"(conversation|session|thread|dialog)s?|chats")
_ID = re.compile(r"\d+|(?=.*\d)[\w-]{8,}|(?=.*[a-z])(?=.*[A-Z])[\w-]{16,}")
_SHORTEST_DISTINCT_ID = 8
_DEEPEST = 4


class Start(Enum):
    """What a conversation's first request has in place of the copied id."""

    FRESH = "with a new session id"
    ABSENT = "without a session id"
    EMPTY = "with an empty session id"


@dataclass(frozen=True)
class Issued:
    key: str
    source: str
    """What `keep` needs to find it."""


class Ids:
    def __init__(self, draft: Draft, *, copied: bool, own_url: bool) -> None:
        """Only copied ids are replaced. Those that the user typed are as meant."""
        self._draft = draft
        self._own_url = own_url
        fields = [f for f in draft.fields("body", "form", "query", "header") if _is_scalar(f)]
        places = [field for field in fields if _CONVERSATION.search(field.name)]
        self._has_visitor = False
        if copied:
            places = self._replace_copied(fields, places)
        else:
            places = [field for field in places if field.value == "{{session}}"]
        self._copied = {field: field.value for field in places}

    @property
    def in_path(self) -> bool:
        return any(field.part == "path" for field in self._copied)

    def starts(self) -> list[Start]:
        """The ways to try, likeliest first. A page that sent no id is waiting to be issued one."""
        if not self._copied:
            return [Start.FRESH]
        if not any(self._copied.values()):
            return [Start.ABSENT, Start.FRESH, Start.EMPTY]
        path = self._draft.parts["path"]
        mid_path = any(f.part == "path" and f.trail[1] != len(path) - 1 for f in self._copied)
        return [Start.FRESH] if mid_path else [Start.FRESH, Start.ABSENT]

    def start(self, start: Start) -> None:
        for field, copied in self._copied.items():
            field.set({Start.FRESH: "{{session}}", Start.ABSENT: LEFT_OUT}.get(start, copied))

    def settle(self, start: Start, issued: Issued | None) -> dict[str, str]:
        """Fix how conversations continue, given the start that worked. Returns `keep`."""
        notes = self._draft.notes
        places = list(self._copied)
        if issued and start is Start.FRESH and not places:
            places = self._new_place(issued)
            start = Start.ABSENT
        if not places:
            return {}
        labels = ", ".join(field.label for field in places)
        if issued and start is not Start.EMPTY and not (self.in_path and start is Start.ABSENT):
            # Kept as `session`, it leaves the first request as the one that was answered.
            as_tried = start is Start.FRESH and (self.in_path or not self._has_visitor)
            name = "session" if as_tried else "conversation"
            for field in places:
                field.set(f"{{{{{name}}}}}")
            notes.append(f"The application issues a conversation id, which goes back in {labels}.")
            return {name: issued.source}
        if start is Start.FRESH:
            notes.append(f"Each probe gets a new session id in {labels}.")
        else:
            notes.append(
                f"No id is sent in {labels}. For follow-up turns, add a target.setup request "
                "that opens a conversation."
            )
        return {}

    def _replace_copied(self, fields: list[Field], named: list[Field]) -> list[Field]:
        """Returns the places of the conversation's id."""
        places = list(named)
        others = [field for field in fields if not _CONVERSATION.search(field.name)]
        around_message = {
            field.trail[:length]
            for field in self._draft.fields("body")
            if carries_prompt(field.text)
            for length in range(len(field.trail))
        }
        for field in others:
            if _EARLIER_MESSAGE.search(field.name):
                field.set(LEFT_OUT if field.value else field.value)
            elif field.text and _PER_MESSAGE.search(field.name):
                field.set("{{uuid}}")
            elif field.value and _is_visitor(field):
                field.set("{{session}}")
                self._has_visitor = True
                self._draft.notes.append(f"Each probe is a new visitor in {field.label}.")
            elif _is_bare_id(field) and field.trail[:-1] in around_message:
                if len(field.trail) == 2 and not named and "jsonrpc" not in field.holder:
                    places.append(field)
                else:
                    field.set("{{uuid}}")
        places += self._in_path(_distinct(places), is_elsewhere=bool(places))
        known = _distinct(places)
        places += [field for field in others if field.text in known]
        # A page's address often ends with the id of the conversation that it shows.
        for field in others:
            for text in known if field.text.startswith("http") else ():
                field.replace(text, "{{session}}")
        return list(dict.fromkeys(places))

    def _in_path(self, known: list[str], *, is_elsewhere: bool) -> Iterator[Field]:
        segments = [] if self._own_url else self._draft.fields("path")[1:]
        for before, field in pairwise(segments):
            # After "chat", an id is as likely to be the assistant's.
            named = _BEFORE_AN_ID.fullmatch(before.text) or (
                before.text in ("chat", "c") and not is_elsewhere
            )
            if field.text in known or (named and _ID.fullmatch(field.text)):
                yield field

    def _new_place(self, issued: Issued) -> list[Field]:
        """The first request of a conversation may have no field for the id that it is given."""
        part = "header" if issued.source.startswith("header:") else "body"
        holder = self._draft.parts.get(part)
        resends_turns = re.search(r"messages\}\}|history\}\}", json.dumps(self._draft.target()))
        if not isinstance(holder, dict) or issued.key in holder or resends_turns:
            return []
        holder[issued.key] = ""
        self._draft.notes.append(
            f"The copied request had no {issued.key}, so its place is a guess. To be sure of it, "
            "copy the second message of a conversation."
        )
        return [Field(holder, (part, issued.key))]


def issued_id(framed: Framed | None, reply: Reply) -> Issued | None:
    """A conversation id in the reply, other than the one that was sent."""
    headers: Mapping[str, str] = {
        path.removeprefix("headers."): text
        for path, text in reply.envelope.items()
        if path.startswith("headers.")
    }
    found = [
        (keys, ".".join(map(_quoted, keys)), value)
        for event in (framed.events if framed else [])
        for keys, value in _scalars(event.data, [])
    ] + [([name], f"header:{name}", value) for name, value in headers.items()]
    ids = [entry for entry in found if _CONVERSATION.search(name_of(entry[0]))]
    sent = json.dumps([[each.url, dict(each.headers), each.body] for each in reply.requests])
    if not ids or any(value in reply.own and value in sent for _, _, value in ids):
        return None
    keys, source, _ = min(ids, key=lambda entry: len(entry[0]))
    return Issued(name_of(keys) if keys[-1] == "id" else keys[-1], source)


def _is_scalar(field: Field) -> bool:
    text = field.text
    is_template = any(f"{{{{{name}}}}}" in text for name in BUILT_IN_NAMES if name != "session")
    return not (isinstance(field.value, dict | list | bool) or is_template)


def _is_bare_id(field: Field) -> bool:
    return field.trail[-1] == "id" and bool(_ID.fullmatch(field.text))


def _distinct(places: list[Field]) -> list[str]:
    """The copied ids that are too long to turn up elsewhere by chance."""
    return [field.text for field in places if len(field.text) >= _SHORTEST_DISTINCT_ID][:10]


def _is_visitor(field: Field) -> bool:
    # Inside a turn, "sender" is a role.
    bare = field.name in ("user", "sender", "visitor") and len(field.trail) == 2
    return bool(_VISITOR.search(field.name) or (bare and field.value != "user"))


def _scalars(value: Any, keys: list[str]) -> Iterator[tuple[list[str], Any]]:
    if isinstance(value, dict) and len(keys) < _DEEPEST:
        for key, item in value.items():
            yield from _scalars(item, [*keys, key])
    elif keys and value and isinstance(value, str | int) and value is not True:
        yield keys, value


def _quoted(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key)
