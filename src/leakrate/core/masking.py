"""Keeping leaked values and the config's credentials out of what we write."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote, quote_plus

from leakrate.core.conversation import Reply, Request

WITHHELD_CREDENTIAL = "[a model credential from the config]"
"""Stands in for a key that the caller never sent, so that a judge still sees the leak."""

_PATH_STEP = re.compile(r"[^.\[\]]+")
_FIELD_NAME = re.compile(r"\d{1,4}|[$*]|[a-z_$][A-Za-z_-]{0,39}\d?")
_ADDRESS_KEY = re.compile(r"[^\s\[\]]{0,64}@[^\s\[\]]{0,64}")


def mask(value: str) -> str:
    """Too little of a value to use: its first character at most, and not its length."""
    value = value.strip()
    return (value[0] if len(value) >= 8 and value[0].isalnum() else "") + "•••"


def mask_path(path: str) -> str:
    """A path without the steps that may be data, as in an object keyed by name or email."""
    path = _ADDRESS_KEY.sub("*", path[:200])
    return _PATH_STEP.sub(lambda step: step[0] if _FIELD_NAME.fullmatch(step[0]) else "*", path)


class Scrubber:
    """Replaces each credential, in the spellings that requests give it, with a stand-in."""

    def __init__(self, stand_ins: Mapping[str, str]) -> None:
        self._stand_ins = {
            spelling: stand_in
            for secret, stand_in in stand_ins.items()
            for spelling in (
                secret,
                quote(secret, safe=""),
                quote_plus(secret),
                json.dumps(secret)[1:-1],
            )
        }
        longest_first = sorted(self._stand_ins, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_whole, longest_first))) if stand_ins else None

    def text(self, text: str) -> str:
        if self._pattern is None:
            return text
        return self._pattern.sub(lambda found: self._stand_ins[found[0]], text)

    def reply(self, reply: Reply) -> Reply:
        if self._pattern is None:
            return reply
        failure = reply.failure
        return replace(
            reply,
            answer=self.text(reply.answer),
            envelope=self._mapping(reply.envelope),
            failure=failure and replace(failure, reason=self.text(failure.reason)),
            own=tuple(map(self.text, reply.own)),
            requests=tuple(map(self._request, reply.requests)),
        )

    def _request(self, request: Request) -> Request:
        body = request.body and self.text(request.body)
        return Request(request.method, self.text(request.url), self._mapping(request.headers), body)

    def _mapping(self, mapping: Mapping[str, str]) -> dict[str, str]:
        return {self.text(key): self.text(value) for key, value in mapping.items()}


def _whole(secret: str) -> str:
    """A short credential, such as "test", must not eat part of a leaked value."""
    escaped = re.escape(secret)
    return escaped if len(secret) >= 8 else rf"(?<![\w@.-]){escaped}(?![\w@-]|\.\w)"
