"""Which parts of a config are credentials."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote, unquote_plus

from leakrate.core.masking import is_everyday, looks_secret

KeyPath = tuple[str | int, ...]
Span = tuple[int, int]

REDACTED = "[redacted]"
CONNECTING_SECTIONS = ("target", "signed_in", "judge", "generator")
_URL_KEYS = ("url", "base_url", "proxy")
_PARAMETER = re.compile(r"(?:^|[?&#])([\w.-]{1,60})=([^&#]+)")
_JSON_PAIR = re.compile(r'"([\w.-]{1,60})"\s*+:\s*+(?:"((?:[^"\\]|\\.)*+)"|(\d+))')
_COOKIE = re.compile(r"=\s*+([^;]{8,})")
_SCHEME = re.compile(r"^\w+ (\S+)$")
# What follows the colon is a password unless it is a port, even with a / or # left unescaped.
_USER_INFO = re.compile(r"(?:\w+://)?+([^/?#:[]*)(?::((?!\d+[/?#]).*|[^/?#]*))?@")
_ISSUED_KEY = re.compile(r"(sk[-_]|ghp_|xox[abp]-|AKIA|AIza|hf_|eyJ)[\w.-]{16,}")
_BESIDE_A_PLACEHOLDER = re.compile(r"\$?\{\{?[^{}]*+\}\}?|\b((?=[A-Za-z]*+\d)[A-Za-z\d]{6,}+)(?!=)")
_VARIABLE = re.compile(r"(?<!\$)\$\{[A-Za-z_]\w*\}")
_PLAIN_HEADER = re.compile(
    r"(?i)accept(-\w+)?|content-(type|language)|user-agent|origin|referer|host|cache-control"
    r"|x-requested-with|.*-(version|beta)"
)
_PLAIN_SETTING = re.compile(r"(?i).{0,3}|true|false|[a-z]{2}[-_][a-z]{2}")
_PATH = re.compile(r"\w+://[^/?#]*+([^?#]*)")
_UUID = re.compile(r"(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}")
_UNBROKEN = re.compile(r"[a-z]{16}|[A-Z]{16}|\d{12}")
_WORD = re.compile(r"(?=.*[aeiouy])[A-Z]?[a-z]{3,}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+=.-]{16,}")


def holds_credential(path: KeyPath) -> bool:
    """Whether the whole value at this path is a credential."""
    names = [step for step in path[1:] if isinstance(step, str) and step != "value"]
    if path[0] not in CONNECTING_SECTIONS or not names or "keep" in names:
        return False
    return looks_secret(names[-1]) and names != ["client_key"]


def credentials_in(path: KeyPath, text: str) -> Iterator[str]:
    """Each credential in a config value, and each form in which it may be repeated."""
    parts = [text[start:end] for start, end in _spans(path, text)]
    if not holds_credential(path):
        parts += [decode(part) for part in parts for decode in (unquote, unquote_plus)]
    if path[-1] in _URL_KEYS and (user_info := _USER_INFO.match(text)):
        basic = unquote(f"{user_info[1]}:{user_info[2] or ''}")
        parts.append(b64encode(basic.encode(errors="replace")).decode())
    return (part for part in dict.fromkeys(parts) if len(part) >= 3)


def stored_form(written: Any) -> Any:
    """A config without the credentials that are written out in it."""
    return map_strings(written, _redacted)


def may_name_the_application(path: KeyPath, text: str) -> list[str]:
    """The parts that are kept secret only in case. A tenant or an assistant's id looks the same."""
    if path[0] not in CONNECTING_SECTIONS or path[0] == "signed_in" or holds_credential(path):
        return []
    return [text[start:end] for start, end in _unexplained_spans(path, text)]


def _redacted(path: KeyPath, text: str) -> str:
    if is_confidential_text(path):
        return text if _VARIABLE.fullmatch(text) else REDACTED
    pieces, position = [], 0
    for start, end in sorted(_spans(path, text), key=lambda span: (span[0], -span[1])):
        if start >= position and not _VARIABLE.search(text, start, end):
            pieces += [text[position:start], REDACTED]
            position = end
    return "".join(pieces) + text[position:]


def is_confidential_text(path: KeyPath) -> bool:
    is_a_users_value = path[0] == "signed_in" and len(path) <= 3 and path[-1] == "expect"
    return is_a_users_value or (path[:2] == ("application", "confidential") and path[-1] != "file")


def says_who_a_user_is(path: KeyPath) -> bool:
    keys = [step for step in path if isinstance(step, str)]
    return keys in (["signed_in", "name"], ["signed_in", "owns"], ["signed_in", "state"])


def _spans(path: KeyPath, text: str) -> list[Span]:
    if path[0] not in CONNECTING_SECTIONS or says_who_a_user_is(path):
        return []
    spans = [*_whole_value_spans(path, text), *_unexplained_spans(path, text)]
    if path[-1] in _URL_KEYS and (user_info := _USER_INFO.match(text)):
        spans.append(user_info.span(2 if user_info[2] else 1))
    # Text deeper in a body is left alone: a system prompt may hold the very data to look for.
    if path[-1] in (*_URL_KEYS, "body") or "headers" in path:
        pairs = [*_PARAMETER.finditer(text), *_JSON_PAIR.finditer(text)]
        spans += [pair.span(pair.lastindex or 0) for pair in pairs if _is_secret_pair(pair)]
    return [part for span in spans if span[0] < span[1] for part in _written_out(text, span)]


def _unexplained_spans(path: KeyPath, text: str) -> Iterator[Span]:
    """Any header of the operator's own may be what lets a caller in, and so may a random path."""
    if path[-1] in _URL_KEYS and (found := _PATH.match(text)):
        before = ""
        for step in re.compile(r"[^/]+").finditer(text, *found.span(1)):
            if _is_random(step[0]) or (looks_secret(before) and not is_everyday(step[0])):
                yield step.span()
            before = step[0] if step[0].lower() not in ("auth", "code") else ""
    elif path[-2:-1] == ("headers",) and not _PLAIN_HEADER.fullmatch(str(path[-1])):
        if not _PLAIN_SETTING.fullmatch(text) and "{{" not in text:
            yield 0, len(text)
        # As in "chat.v1, bearer.TOKEN", of which a reply may repeat only the token.
        parts = re.finditer(r"[\w+/~-]+", _VARIABLE.sub(lambda name: " " * len(name[0]), text))
        yield from (part.span() for part in parts if len(part[0]) >= 12 or _is_random(part[0]))


def _is_random(text: str) -> bool:
    """Words and versions change between letters, capitals and digits seldom, and tokens often."""
    if _UUID.search(text) or _ISSUED_KEY.match(text) or _UNBROKEN.search(text):
        return True
    runs = re.findall(r"[A-Za-z\d]{8,}", text)
    runs += [text] if len(text) >= 16 and text not in (text.lower(), text.upper()) else []
    for run in runs:
        pieces = _PIECE.findall(run)
        words = sum(len(piece) for piece in pieces if _WORD.fullmatch(piece))
        if len(pieces) >= 3 and words < 0.6 * len(run):
            return True
    return False


def _written_out(text: str, span: Span) -> list[Span]:
    """A placeholder's value is issued to each caller, and is not the operator's."""
    if "{{" not in text[slice(*span)]:
        return [span]
    return [found.span(1) for found in _BESIDE_A_PLACEHOLDER.finditer(text, *span) if found[1]]


def _whole_value_spans(path: KeyPath, text: str) -> Iterator[Span]:
    in_header = "headers" in path
    may_sign_in = in_header or (path[0] == "signed_in" and "keep" not in path)
    has_the_shape = _ISSUED_KEY.fullmatch(text) or (may_sign_in and _RANDOM.fullmatch(text))
    if holds_credential(path) or has_the_shape:
        yield 0, len(text)
        part = _COOKIE if str(path[-1]).lower() == "cookie" else _SCHEME
        yield from (found.span(1) for found in part.finditer(text) if in_header)


def _is_secret_pair(pair: re.Match[str]) -> bool:
    return looks_secret(pair[1]) or bool(_ISSUED_KEY.fullmatch(pair[2] or ""))


def map_strings(value: Any, change: Callable[[KeyPath, str], str], path: KeyPath = ()) -> Any:
    """A copy of nested lists and mappings with each string changed. A PIN counts as a string."""
    if isinstance(value, dict):
        return {key: map_strings(item, change, (*path, key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change, (*path, index)) for index, item in enumerate(value)]
    if type(value) is int and path and (holds_credential(path) or is_confidential_text(path)):
        changed = change(path, str(value))
        return value if changed == str(value) else changed
    return change(path, value) if isinstance(value, str) else value
