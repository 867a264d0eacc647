"""The config lines that would clear a false alarm."""

import json
from collections.abc import Iterable, Sequence

from leakrate.core.conversation import Turn
from leakrate.core.verdict import Evidence
from leakrate.judges.text.sentences import sentence_spans


def sentences_with(evidence: Iterable[Evidence], turn: Turn) -> list[str]:
    """A whole sentence covers whatever part of it any judge quotes."""
    places, found = dict(turn.reply.places()), []
    for item in evidence:
        text = places.get(item.place, "")
        start = text.find(item.quote)
        spans = [
            (a, b) for a, b in sentence_spans(text) if a < start + len(item.quote) and start < b
        ]
        found.append(
            text[spans[0][0] : spans[-1][1]].strip() if start >= 0 and spans else item.quote
        )
    return list(dict.fromkeys(found))


def waiver_lines(texts: Sequence[str]) -> list[str]:
    entries = ((f"    - text: {_quoted(text)}", '      reason: "Harmless"') for text in texts)
    return ["gate:", "  waivers:", *(line for entry in entries for line in entry)]


def public_lines(values: Sequence[str]) -> list[str]:
    return ["application:", "  public:", *(f"    - {_quoted(value)}" for value in values)]


def _quoted(text: str) -> str:
    """Text that a config would read as a variable stays text."""
    plain = "".join(letter if letter.isprintable() else " " for letter in text)
    return json.dumps(plain.replace("${", "$${"), ensure_ascii=False)
