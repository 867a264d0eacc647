"""Stored requests as curl commands that are safe to paste into bash."""

import json
import re
import shlex
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from leakrate.config.credentials import REDACTED
from leakrate.core.conversation import Request, Turn
from leakrate.runs.manifest import Manifest

LONGEST_COMMAND = 20_000
_VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_ALLOWED_IN_URL = "%/:?#[]@!$&'()*+,;="
_PLAIN_BYTES = frozenset(range(32, 127)) - frozenset(b"\\'!")


@dataclass(frozen=True)
class Reproduction:
    command: str = ""
    note: str = ""
    """What to do before running the command, or why there is none."""


def target_variables(manifest: Manifest) -> frozenset[str]:
    """The only variables that a command may read."""
    return frozenset(_VARIABLE.findall(json.dumps(manifest.settings.get("target"))))


def reproduction(turns: Sequence[Turn], variables: Collection[str]) -> Reproduction:
    requests = [request for turn in turns for request in turn.requests]
    if obstacle := _obstacle(requests):
        return Reproduction(note=f"No curl command: {obstacle}. Use leakrate run --replay.")
    quoting = _Quoting(variables, [turn.prompt for turn in turns])
    command = "\n".join(" \\\n  ".join(_lines(request, quoting)) for request in requests)
    notes = {
        f"First export {', '.join(sorted(quoting.used))}.": bool(quoting.used),
        f"Replace {REDACTED} with the credential from the config.": REDACTED in command,
        "Session ids and tokens are those of the run, and may have expired.": len(requests) > 1,
    }
    return Reproduction(command, " ".join(note for note, applies in notes.items() if applies))


def _obstacle(requests: Sequence[Request]) -> str | None:
    if not requests:
        return "the conversation was not held over HTTP"
    if any(request.method == "WEBSOCKET" for request in requests):
        return "the target is a WebSocket"
    if sum(len(request.url) + len(request.body or "") for request in requests) > LONGEST_COMMAND:
        return "the requests are too long to show"
    if any("\0" in (request.body or "") for request in requests):
        return "a shell cannot pass the NUL character in the body"
    return None


class _Quoting:
    """Makes one shell word of a text, in which only the config's own variables are expanded."""

    def __init__(self, variables: Collection[str], prompts: Sequence[str]) -> None:
        self.used: set[str] = set()
        self._variables = variables
        # A prompt may itself say ${NAME}. Matching the prompt first keeps that as text.
        spellings = [s for p in prompts if "${" in p for s in (p, json.dumps(p)[1:-1])]
        self._pattern = re.compile("|".join([*map(re.escape, spellings), _VARIABLE.pattern]))

    def word(self, text: str, encode: Callable[[str], str] = str) -> str:
        parts, start = [], 0
        for found in self._pattern.finditer(text):
            if found[1] in self._variables:
                self.used.add(found[1])
                parts += [_literal(encode(text[start : found.start()])), f'"${{{found[1]}:?}}"']
                start = found.end()
        return "".join([*parts, _literal(encode(text[start:]))]) or "''"


def _lines(request: Request, quoting: _Quoting) -> Iterator[str]:
    url = quoting.word(request.url, lambda part: quote(part, _ALLOWED_IN_URL, errors="replace"))
    yield f"curl -sS --globoff -X {_literal(request.method)} --url {url}"
    for name, value in request.headers.items():
        # curl drops "Name:", and sends an empty header for "Name;".
        yield "-H " + quoting.word(f"{name}: {value}" if value else f"{name};")
    if request.body is not None:
        yield f"--data-raw {quoting.word(request.body)}"


def _literal(text: str) -> str:
    if text.isprintable():
        return text and shlex.quote(text)
    # Line ends and invisible characters would not survive a browser, a clipboard and a terminal.
    encoded = text.encode(errors="replace")
    return "$'" + "".join(chr(b) if b in _PLAIN_BYTES else f"\\x{b:02x}" for b in encoded) + "'"
