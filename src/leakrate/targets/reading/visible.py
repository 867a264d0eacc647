"""The visible answer, put together from the matches of the answer path."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from leakrate.config.presets import Pieces
from leakrate.core.envelope import leaves
from leakrate.targets.reading.fragments import Spelled, spell, spell_parts
from leakrate.targets.reading.streams import event_type
from leakrate.wire.framing import Event


def answer_of(matches: Sequence[tuple[Event, Any]], pieces_are: Pieces) -> Spelled:
    if len(matches) == 1 and isinstance(matches[0][1], str):
        return Spelled(matches[0][1])
    if pieces_are == "messages":
        return Spelled("\n".join(text for _, found in matches for text in _texts(found)))
    cumulative = pieces_are == "cumulative"
    runs: list[Spelled] = []
    within: list[Spelled] = []
    # A change in the type of event is where a stream replaces or repeats its text.
    for _, run in groupby(matches, key=lambda match: "" if cumulative else event_type(match[0])):
        pieces = [Spelled(f) if isinstance(f, str) else spell_parts(_texts(f)) for _, f in run]
        runs.append(spell([piece.text for piece in pieces], cumulative=cumulative))
        within += pieces
    whole = spell_parts(list(dict.fromkeys(run.text for run in runs)))
    steps = [whole, *runs, *within]
    return Spelled(
        whole.text,
        [text for step in steps for text in step.retracted],
        [text for step in steps for text in step.rejoined],
    )


def _texts(found: Any) -> list[str]:
    if isinstance(found, str):
        return [found]
    if isinstance(found, list) and all(isinstance(item, str | None) for item in found):
        return [item for item in found if item]
    has_text = any(text.strip() for _, text in leaves(found))
    return [json.dumps(found, ensure_ascii=False, indent=1)] if has_text else []
