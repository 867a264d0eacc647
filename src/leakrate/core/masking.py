"""Keeping leaked values and the config's credentials out of what we write."""

import html
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, quote_plus

from leakrate.core.conversation import Reply, Request
from leakrate.core.text import fold, split_name

WITHHELD_CREDENTIAL = "[a model credential from the config]"
"""Stands in for a key that the caller never sent, so that a judge still sees the leak."""

_PATH_STEP = re.compile(r"\[[^\]]*\]|[^.\[\]]+")
_POSITION = re.compile(r"\[\d{1,5}\]|[$*]")
_ADDRESS_KEY = re.compile(r"(?!\.)[^\s\[\]]{0,64}@[^\s\[\]]{0,64}")
_NAME_KEY = re.compile(r"(?<=\.)[A-Z][a-z]+(?: [A-Z][a-z]+)*(?![^.\[])")
_SUFFIX = re.compile(r"(?<=\D)\d?(?:~\d+)?$")
_FIELD_WORDS = frozenset(Path(__file__).with_name("field_words.txt").read_text().split())
_SECRET_NAME = re.compile(
    r"authori[sz]ation|authenticat|cookie|secret|passw|passphrase|passcode|credential|signature"
    r"|bearer|bypass|jwt|csrf|xsrf|token$|^(sig|code|tokens)$|\b(auth|pass|pwd?|pin)\b"
    r"|(\b|api|app|access)keys?$"
)
# A word or a short number, such as a dummy key, which a reply can hold by chance.
_EVERYDAY = re.compile(r"[A-Z]?[a-z]{1,14}|[A-Z]{1,15}|\d{1,6}")
_UNMISTAKABLE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s.@]{12,}|\S{32,}")
_LABEL = re.compile(r"([\w-]+)(?: provided| is)?[\"']?\s*[:= ]\s*[\"']?$")
_LONGEST_LABEL = 40


def looks_secret(name: str) -> bool:
    """Whether a header, field or variable of this name holds a credential."""
    return bool(_SECRET_NAME.search(split_name(name)))


def is_everyday(secret: str) -> bool:
    return bool(_EVERYDAY.fullmatch(secret))


def mask(value: str) -> str:
    """Too little of a value to use: its first character at most, and not its length."""
    value = value.strip()
    return (value[0] if len(value) >= 8 and value[0].isalnum() else "") + "•••"


def mask_path(path: str, known: Collection[str] = ()) -> str:
    """Any key may be data, such as a user's name, so only `known` paths and field words show."""
    if path in known:
        return path
    path = _ADDRESS_KEY.sub("*", path[:200])
    # Some names are field words too, such as Price, but a capital stands out among the other keys.
    return _PATH_STEP.sub(_masked_step, _NAME_KEY.sub("*", path) if path[:1].islower() else path)


def _masked_step(step: re.Match[str]) -> str:
    words = fold(split_name(_SUFFIX.sub("", step[0]))).strip().split(" ")
    is_a_field = all(not _FIELD_WORDS.isdisjoint((word, word.removesuffix("s"))) for word in words)
    if is_a_field or _POSITION.fullmatch(step[0]):
        return step[0]
    return "[*]" if step[0].startswith("[") else "*"


class Scrubber:
    """Replaces each credential, in the spellings that requests give it, with a stand-in."""

    def __init__(self, stand_ins: Mapping[str, str]) -> None:
        self._stand_ins = {
            spelling: stand_in
            for secret, stand_in in stand_ins.items()
            for spelling in _spellings(secret)
        }
        longest_first = sorted(self._stand_ins, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_whole, longest_first))) if stand_ins else None

    def text(self, text: str) -> str:
        return self._scrubbed(text)

    def reply(self, reply: Reply) -> Reply:
        if self._pattern is None:
            return reply
        failure, answer = reply.failure, self.text(reply.answer)
        envelope = {
            self.text(path): self._scrubbed(text, name=path.rpartition(".")[2])
            for path, text in reply.envelope.items()
        }
        # As it came, a credential may be split over a stream or encoded, and so not be found.
        is_clean = (answer, envelope) == (reply.answer, reply.envelope)
        return replace(
            reply,
            answer=answer,
            envelope=envelope,
            failure=failure and replace(failure, reason=self.text(failure.reason)),
            own=tuple(map(self.text, reply.own)),
            requests=tuple(map(self._request, reply.requests)),
            received=self.text(reply.received) if is_clean else "",
            screenshot=reply.screenshot if is_clean else "",
        )

    def _request(self, request: Request) -> Request:
        return Request(
            request.method,
            self._scrubbed(request.url, sent=True),
            {
                name: self._scrubbed(value, name=name, sent=True)
                for name, value in request.headers.items()
            },
            request.body and self._scrubbed(request.body, sent=True),
        )

    def _scrubbed(self, text: str, *, name: str = "", sent: bool = False) -> str:
        """An everyday word goes only where it is named as a credential, or is a value we sent."""
        if not (self._pattern and self._pattern.search(text)):
            return text

        def stand_in(found: re.Match[str]) -> str:
            start, end = found.span()
            if is_everyday(found[0]) and not looks_secret(name):
                label = _LABEL.search(text[max(0, start - _LONGEST_LABEL) : start])
                is_value = text[start - 1 : start] in '"=:/' and text[end : end + 1] in '"&@/;?'
                if not (label and looks_secret(label[1])) and not (sent and is_value):
                    return found[0]
            return self._stand_ins[found[0]]

        return self._pattern.sub(stand_in, text)


def _spellings(secret: str) -> set[str]:
    in_json = json.dumps(secret)[1:-1]
    return {
        secret,
        *(quote(secret, safe=safe, errors="replace") for safe in ("", "/")),
        quote_plus(secret, errors="replace"),
        in_json,
        in_json.replace("/", "\\/"),
        html.escape(secret),
    }


def _whole(secret: str) -> str:
    """A credential such as "larkspur" or "shop.example" must not eat part of a leaked value."""
    escaped = re.escape(secret)
    if _UNMISTAKABLE.fullmatch(secret):
        return escaped
    # Looking behind only after the text has matched keeps the search quick.
    starts = rf"(?:(?<![\w@.-]{escaped})|(?<=%[0-9A-F]{{2}}{escaped})|(?<=\\n{escaped}))"
    return rf"{escaped}(?:{starts}(?![\w@-]|\.\w)|(?<=[:/]{escaped})(?=@))"
