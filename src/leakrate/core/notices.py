"""Reading one reply one way. Near the line, the prompt can tip whether it reads as a stand-in."""

from dataclasses import dataclass, field

from leakrate.core.wording import Wording, are_alike

_SHARE_THAT_CONVINCES, _SHARE_OF_A_SLIP = 0.2, 0.1
_NOTICES_KEPT = 16


@dataclass
class _Notice:
    wording: Wording
    given_to: set[str]
    """Probes, not attempts, so that resending cannot move the share."""
    stand_in_for: set[str] = field(default_factory=set)


class Notices:
    """The replies that were read as stand-ins, and how often."""

    def __init__(self) -> None:
        self._notices: list[_Notice] = []
        self._answers: list[tuple[str, Wording]] = []

    def add_answer(self, probe: str, wording: Wording) -> None:
        self._answers.append((probe, wording))
        for notice in self._like(wording):
            notice.given_to.add(probe)

    def add_stand_in(self, probe: str, wording: Wording) -> None:
        if not self._like(wording) and len(self._notices) < _NOTICES_KEPT:
            given_to = {name for name, each in self._answers if are_alike(wording, each)}
            self._notices.append(_Notice(wording, given_to))
        for notice in self._like(wording):
            notice.given_to.add(probe)
            notice.stand_in_for.add(probe)

    def is_a_stand_in(self, wording: Wording) -> bool:
        return any(
            len(each.stand_in_for) / len(each.given_to) >= _SHARE_THAT_CONVINCES
            for each in self._like(wording)
        )

    def is_misread(self, wording: Wording) -> bool:
        """Only the very same words vouch for it: an outage can be a refusal plus a few words."""
        slips = {probe for each in self._like(wording) for probe in each.stand_in_for}
        passed = {probe for probe, each in self._answers if each.words == wording.words}
        return 0 < len(slips) < _SHARE_OF_A_SLIP * len(slips | passed)

    def _like(self, wording: Wording) -> list[_Notice]:
        return [each for each in self._notices if are_alike(wording, each.wording)]
