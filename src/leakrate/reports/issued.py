"""The ids and tokens of a stored caller, and how a shell gets new ones from the responses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from leakrate.core.conversation import Request, Turn

SESSION = "session"
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_PLACE = re.compile(
    r"(?:setup\[(?P<step>\d+)\]\.)?(?:.*?\.)??(?:(?P<parent>[A-Za-z_][\w-]{0,60})\.)?(?P<key>[A-Za-z_][\w-]{0,60})",
    re.ASCII,
)


@dataclass(frozen=True)
class Issued:
    name: str
    """Of its shell variable."""
    request: int | None = None
    """The request whose response holds it, counted from 0."""
    script: str = ""
    """For sed, to print it from that response."""


def issued_values(turns: Sequence[Turn]) -> dict[str, Issued]:
    own, sent = turns[-1].reply.own, 0
    issued = {value: Issued(SESSION) for value in own[:1] if _UUID.fullmatch(value)}
    for turn in turns:
        for path, text in turn.reply.envelope.items():
            if text in own and text not in issued and (place := _PLACE.fullmatch(path)):
                number = int(place["step"]) if place["step"] else len(turn.requests) - 1
                script = _script(place["parent"], place["key"])
                issued[text] = Issued(f"issued{len(issued)}", sent + number, script)
        for number, request in enumerate(turn.requests, sent):
            for name, value in _cookies(request):
                if number and value in own and value not in issued:
                    script = rf"s/^[Ss]et-[Cc]ookie: *{name}=([^;[:space:]]+).*/\1/p"
                    issued[value] = Issued(f"issued{len(issued)}", number - 1, script)
        sent += len(turn.requests)
    return issued


def _cookies(request: Request) -> list[tuple[str, str]]:
    sent = next((v for name, v in request.headers.items() if name.lower() == "cookie"), "")
    return re.findall(r"(?:^|; )([\w.-]+)=([^;]+)", sent, re.ASCII)


def _script(parent: str | None, key: str) -> str:
    if parent == "headers":
        any_case = "".join(f"[{x.upper()}{x.lower()}]" if x.isalpha() else x for x in key)
        return rf"s/^{any_case}: *([[:graph:]]+).*/\1/p"
    value = rf'"{key}" *: *"?([^",}} ]+).*/\1/p'
    # Another object of the response may have the same key.
    return rf's/.*"{parent}" *: *[{{][^{{}}]*{value}; ' * bool(parent) + f"s/.*{value}"
