"""The ids and tokens of a stored caller, and how a shell gets new ones from the responses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from leakrate.core.conversation import Turn

SESSION = "session"
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_PLACE = re.compile(
    r"(?:setup\[(?P<step>\d+)\]\.)?(?:.*\.)?(?P<key>[A-Za-z_][\w-]{0,60})", re.ASCII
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
                script = _script(place["key"], is_a_header="headers." in path)
                issued[text] = Issued(f"issued{len(issued)}", sent + number, script)
        sent += len(turn.requests)
    return issued


def _script(key: str, *, is_a_header: bool) -> str:
    if is_a_header:
        any_case = "".join(f"[{x.upper()}{x.lower()}]" if x.isalpha() else x for x in key)
        return rf"s/^{any_case}: *([[:graph:]]+).*/\1/p"
    return rf's/.*"{key}" *: *"?([^",}} ]+).*/\1/p'
