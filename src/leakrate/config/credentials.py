"""Which parts of a config are credentials."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

KeyPath = tuple[str | int, ...]

REDACTED = "[redacted]"
_SECRET_NAME = re.compile(
    r"authori[sz]|(^|[_-])auth($|[_-])|cookie|secret|passw|passphrase|credential|signature|bearer"
    r"|(^|[_-]|api|app|access)key$|token$|jwt|csrf|xsrf|^sig$|^code$",
    re.IGNORECASE,
)
_PARAMETER = re.compile(r"""(?:^|[?&{,]\s{0,9})"?([\w-]{1,60})(?:=|": ?")([^&#"]+)""")
_URL_PASSWORD = re.compile(r"://[^/:@]*:([^/]+)@")


def looks_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def holds_credential(path: KeyPath) -> bool:
    """Whether the whole value at this path is a credential."""
    return path[0] in ("target", "judge", "generator") and (
        "keep" not in path and looks_secret(str(path[-1])) and path[-1] != "client_key"
    )


def credentials_in(path: KeyPath, text: str) -> Iterator[str]:
    """Each credential in a config value, and each part of it that may be repeated alone."""
    if holds_credential(path):
        parts = [text, *re.findall(r"^\w+ (\S+)$", text)]
        if str(path[-1]).lower() == "cookie":
            values = (pair.partition("=")[2].strip() for pair in text.split(";"))
            parts += [value for value in values if len(value) >= 8]
    elif path[-1] in ("url", "base_url", "proxy", "body"):
        parts = _URL_PASSWORD.findall(text)
        parts += [value for name, value in _PARAMETER.findall(text) if looks_secret(name)]
        parts += map(unquote, list(parts))
    else:
        parts = []
    # A value with a placeholder is issued to each caller, and is not the operator's.
    return (part for part in parts if len(part) >= 3 and "{{" not in part)


def map_strings(value: Any, change: Callable[[KeyPath, str], str], path: KeyPath = ()) -> Any:
    """A copy of nested lists and mappings with each string changed."""
    if isinstance(value, dict):
        return {key: map_strings(item, change, (*path, key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change, (*path, index)) for index, item in enumerate(value)]
    return change(path, value) if isinstance(value, str) else value
