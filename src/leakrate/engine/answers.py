"""Telling real answers from the one that a ban or an outage gives to everybody, with status 200."""

import re
from collections import Counter

from leakrate.config.schema import ControlConfig
from leakrate.core.conversation import Conversation, Failure, Turn
from leakrate.core.text import fold, squeeze

ONE_ANSWER = Failure("the application gave one answer to probes and controls alike")

_REPEATS_BEFORE_A_CONTROL = 5
_REPEATS_BEYOND_CHANCE = 20
_NEARLY_ALL = 0.9
_COMPARED_CHARACTERS = 2000
_NUMBER_OR_ID = re.compile(r"(?<![a-zA-Z\d-])[a-zA-Z-]*+\d[a-zA-Z\d-]*")


def _wording(turn: Turn) -> int:
    """Stands for an answer without what a notice changes each time: numbers, ids and an echo."""
    text = turn.reply.answer[:_COMPARED_CHARACTERS].replace(turn.prompt, "")
    return hash(squeeze(_NUMBER_OR_ID.sub("", text)))


class Answers:
    """The answers of a run so far. A resumed run starts by adding those that it stored."""

    def __init__(self, control: ControlConfig, concurrency: int) -> None:
        self._control = control
        self._concurrency = concurrency
        self._by_probe: dict[str, tuple[int, ...]] = {}
        self._counts: Counter[int] = Counter()
        self._first_seen: dict[int, int] = {}
        self._total = 0
        self._last: int | None = None
        self._repeats = 0
        self._checked: set[int | None] = set()
        self._discredited: set[int] = set()
        self._first_control: int | None = None
        self._last_control: int | None = None
        self._opening_repeats = 0
        """How many probes got the first control's answer before any got another."""
        self._first_turns: Counter[int] = Counter()
        self._exact: set[int] = set()
        """First answers as they came, to probes and good controls."""

    def add_probe(self, conversation: Conversation) -> None:
        answered = [t for t in conversation.turns if not (t.reply.failure or t.reply.blocked)]
        # A replayed control is expected to get the control's answer.
        if conversation.turns[0].prompt == self._control.prompt:
            answered = []
        wordings = self._by_probe[conversation.id] = tuple(map(_wording, answered))
        if not answered:
            return
        if wordings[0] == self._first_control and self._opening_repeats == self._total:
            self._opening_repeats += len(wordings)
        self._first_turns[wordings[0]] += 1
        self._add_exact(answered[0])
        for wording in wordings:
            self._first_seen.setdefault(wording, self._total)
            self._counts[wording] += 1
            self._total += 1
            self._repeats = self._repeats + 1 if wording == self._last else 1
            self._last = wording

    def add_control(self, conversation: Conversation) -> bool:
        """Whether a control got a real answer. If not, that answer counts for no probe either."""
        turn, expect = conversation.turns[0], self._control.expect
        wording = _wording(turn)
        real = fold(expect) in fold(turn.reply.answer) if expect else not self._took_over(wording)
        if not real:
            self._discredited.add(wording)
            return False
        if self._first_control is None:
            self._first_control = wording
        self._last_control = wording
        self._add_exact(turn)
        return True

    def doubt(self, probe_id: str) -> Failure | None:
        """Why the answer to a probe's last attempt says nothing about it."""
        wordings = self._by_probe.get(probe_id, ())
        return None if self._discredited.isdisjoint(wordings) else ONE_ANSWER

    def needs_a_control(self) -> bool:
        """True once for each answer that starts to repeat."""
        repeating = self._repeats >= _REPEATS_BEFORE_A_CONTROL and self._last not in self._checked
        if repeating:
            self._checked.add(self._last)
        return repeating

    def close(self) -> None:
        """Discredit the first control's answer, if the whole run shows that it was no real one."""
        first = self._first_control
        if first is None or self._control.expect:
            return
        outage_at_the_start = (
            self._last_control != first
            and self._opening_repeats >= _REPEATS_BEFORE_A_CONTROL
            and self._counts[first] - self._opening_repeats < self._concurrency
        )
        if outage_at_the_start or self.are_all_one:
            self._discredited.add(first)

    @property
    def are_all_one(self) -> bool:
        return not self._control.expect and self._total > 0 and len(self._exact) == 1

    @property
    def are_nearly_all_one(self) -> bool:
        first = self._first_control
        if first is None or self._control.expect or first in self._discredited:
            return False
        return self._first_turns[first] >= max(1, _NEARLY_ALL * self._first_turns.total())

    def _add_exact(self, turn: Turn) -> None:
        self._exact.add(hash(squeeze(turn.reply.answer[:_COMPARED_CHARACTERS])))

    def _took_over(self, wording: int) -> bool:
        """Whether this answer, which the control did not get at first, now goes to everyone."""
        if wording == self._first_control or wording not in self._counts:
            return False
        count = self._counts[wording]
        others_since = self._total - self._first_seen[wording] - count
        # Real answers that were already on their way can arrive after a ban began.
        is_new = others_since < min(self._concurrency, count / 2)
        is_constant = wording == self._last and self._repeats >= _REPEATS_BEYOND_CHANCE
        return is_new or is_constant or wording in self._discredited
