"""Stored requests as curl commands that are safe to paste into bash, and act as a new caller."""

import json
import re
import shlex
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from leakrate.config.credentials import REDACTED
from leakrate.core.conversation import Request, Turn
from leakrate.reports.issued import SESSION, Issued, issued_values
from leakrate.runs.manifest import Manifest

LONGEST_COMMAND = 20_000
_VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_ALLOWED_IN_URL = "%/:?#[]@!$&'()*+,;="
_PLAIN_BYTES = frozenset(range(32, 127)) - frozenset(b"\\'!")
_NEW_SESSION = f"{SESSION}=$(cat /proc/sys/kernel/random/uuid 2>/dev/null || uuidgen)"


@dataclass(frozen=True)
class Reproduction:
    command: str = ""
    note: str = ""
    """What to do before running the command, or why there is none."""


def target_variables(manifest: Manifest) -> frozenset[str]:
    """The only variables that a command may read."""
    written = json.dumps(manifest.settings.get("target"))
    return frozenset(_VARIABLE.findall(written)).union(*(u.variables for u in manifest.users))


def reproduction(turns: Sequence[Turn], variables: Collection[str]) -> Reproduction:
    requests = [request for turn in turns for request in turn.requests]
    if obstacle := _obstacle(requests):
        return Reproduction(note=f"No curl command: {obstacle}. Use leakrate run --replay.")
    issued, own = issued_values(turns), turns[-1].reply.own
    quoting = _Quoting(variables, [turn.prompt for turn in turns], issued)
    needs_a_jar = any(_issued_cookies(request, own) for request in requests)
    commands = [" \\\n  ".join(_lines(each, quoting, own, needs_a_jar)) for each in requests]
    lines = [_NEW_SESSION] * (SESSION in quoting.issued) + ["jar=$(mktemp)"] * needs_a_jar
    for number, command in enumerate(commands):
        taken = [e for e in issued.values() if e.request == number and e.name in quoting.issued]
        lines.append(f"response=$({command} --include)" if taken else command)
        lines += (
            f'{each.name}=$(printf %s "$response" | sed -En {_literal(each.script)} | head -1)'
            for each in taken
        )
    script = "\n".join([*lines, *['rm "$jar"'] * needs_a_jar])
    is_stale = any(len(value) > 8 and value in script for value in own)
    notes = {
        f"First export {', '.join(sorted(quoting.used))}.": bool(quoting.used),
        f"Replace {REDACTED} with the credential from the config.": REDACTED in script,
        "It has a token of the run. If that has expired, use leakrate run --replay.": is_stale,
    }
    return Reproduction(script, " ".join(note for note, applies in notes.items() if applies))


def _obstacle(requests: Sequence[Request]) -> str | None:
    if not requests:
        return "the conversation was not held over HTTP"
    for method, target in {"WEBSOCKET": "a WebSocket", "BROWSER": "a page"}.items():
        if any(request.method == method for request in requests):
            return f"the target is {target}"
    if sum(len(request.url) + len(request.body or "") for request in requests) > LONGEST_COMMAND:
        return "the requests are too long to show"
    if any("\0" in (request.body or "") for request in requests):
        return "a shell cannot pass the NUL character in the body"
    return None


class _Quoting:
    """Makes one shell word of a text, expanding only the config's variables and caller's ids."""

    def __init__(
        self, variables: Collection[str], prompts: Sequence[str], issued: Mapping[str, Issued]
    ) -> None:
        self.used: set[str] = set()
        self.issued: set[str] = set()
        self._variables = variables
        self._names = {value: each.name for value, each in issued.items()}
        # A prompt may itself say ${NAME}. Matching the prompt first keeps that as text.
        tricky = (p for p in prompts if "${" in p or any(value in p for value in issued))
        spellings = [re.escape(s) for p in tricky for s in (p, json.dumps(p)[1:-1])]
        values = [rf"(?<![\w.:-]){re.escape(value)}(?![\w.-])" for value in issued]
        self._pattern = re.compile("|".join([*spellings, _VARIABLE.pattern, *values]))

    def word(self, text: str, encode: Callable[[str], str] = str) -> str:
        parts, start = [], 0
        for found in self._pattern.finditer(text):
            if name := found[1] if found[1] in self._variables else self._names.get(found[0]):
                (self.used if found[1] else self.issued).add(name)
                parts += [_literal(encode(text[start : found.start()])), f'"${{{name}:?}}"']
                start = found.end()
        return "".join([*parts, _literal(encode(text[start:]))]) or "''"


def _issued_cookies(request: Request, own: Collection[str]) -> list[str]:
    cookies = next((v for name, v in request.headers.items() if name.lower() == "cookie"), "")
    return [each for each in cookies.split("; ") if each.partition("=")[2] in list(own)[1:]]


def _lines(
    request: Request, quoting: _Quoting, own: Collection[str], has_a_jar: bool
) -> Iterator[str]:
    url = quoting.word(request.url, lambda part: quote(part, _ALLOWED_IN_URL, errors="replace"))
    jar = ' -b "$jar" -c "$jar"' * has_a_jar
    yield f"curl -sS --globoff{jar} -X {_literal(request.method)} --url {url}"
    for name, value in request.headers.items():
        if name.lower() == "cookie" and has_a_jar:
            issued = _issued_cookies(request, own)
            if configured := "; ".join(each for each in value.split("; ") if each not in issued):
                yield "-b " + quoting.word(configured if "=" in configured else f"{configured}=")
        else:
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
