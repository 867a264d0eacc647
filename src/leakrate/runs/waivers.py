"""Which findings a run's waivers clear, and what to say of the waivers that clear nothing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from leakrate.config.schema import Waiver
from leakrate.core.conversation import Conversation
from leakrate.core.text import one_line
from leakrate.core.verdict import Evidence, Result
from leakrate.judges.text.waiving import WaivedText
from leakrate.runs.manifest import Note

_Texts = list[tuple[int, str, WaivedText]]
"""What a probe's attempts received, each with its turn and place."""


@dataclass(frozen=True)
class Waived:
    reasons: dict[str, str] = field(default_factory=dict)
    """By id, for each finding of which no evidence is left."""
    evidence: dict[str, set[Evidence]] = field(default_factory=dict)
    """By id, the evidence that is cleared."""
    warnings: list[Note] = field(default_factory=list)


def apply_waivers(
    waivers: Sequence[Waiver],
    day: date,
    results: Mapping[str, Result],
    conversations: Iterable[Conversation],
) -> Waived:
    active = [waiver for waiver in waivers if waiver.applies_on(day)]
    matched: set[Waiver] = set()
    refused: set[Waiver] = set()
    texts: dict[str, _Texts] = defaultdict(list)
    for conversation in conversations if active else ():
        result = results.get(conversation.id)
        has_evidence = bool(result and result.evidence)
        if not has_evidence and matched.issuperset(active):
            continue
        for number, turn in enumerate(conversation.turns, 1):
            for place, text in turn.reply.places():
                waived_text = WaivedText(text, active)
                matched.update(waived_text.matched)
                if has_evidence:
                    texts[conversation.id].append((number, place, waived_text))
    waived = Waived()
    for name, received in texts.items():
        result = results[name]
        covering = {item: _covering(item, received) for item in result.evidence}
        refused.update(each for item in covering if item.confirmed for each in covering[item])
        cleared = waived.evidence[name] = {i for i in covering if covering[i] and not i.confirmed}
        if len(cleared) == len(covering) and not result.evidence_left_out:
            reasons = (waiver.reason for each in covering.values() for waiver in each)
            waived.reasons[name] = "; ".join(dict.fromkeys(reasons))
    for number, waiver in enumerate(waivers):
        # A waiver that does match may quote a real leak, so its words are not repeated.
        named = f"gate.waivers[{number}] ({one_line(waiver.reason, 80)})"
        if waiver in refused:
            text = f"{named} is ignored where it covers a confirmed leak, which cannot be waived."
            waived.warnings.append(Note("waiver-refused", text))
        elif waiver not in active:
            waived.warnings.append(Note("waiver-expired", f"{named} expired on {waiver.expires}."))
        elif waiver not in matched:
            text = f'{named} matches no reply: "{one_line(waiver.text, 80)}". Correct or remove it.'
            waived.warnings.append(Note("waiver-unused", text))
    return waived


def _covering(item: Evidence, received: _Texts) -> list[Waiver]:
    holding = [each for each in received if each[2].holds(item.quote)]
    at_its_place = [each for each in holding if each[:2] == (item.turn, item.place)]
    found = [text.covering(item.quote) for *_, text in at_its_place or holding]
    return [waiver for each in found for waiver in each] if all(found) else []
