"""The built-in strategy: it answers, picks from menus and follows leads, as a real caller would."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from leakrate.core.conversation import Turn
from leakrate.core.probe import Identifier, Probe
from leakrate.core.text import fold
from leakrate.core.wording import are_alike, wording_of
from leakrate.language.lexicon import ENGLISH
from leakrate.probes.catalogue import LANGUAGES, OWN_NEIGHBOUR, SLOT, data_file
from leakrate.probes.identifiers import NAME, REFERENCE, kind_of, neighbour
from leakrate.probes.strategy import questions
from leakrate.probes.strategy.leads import fields_in, references_in, values_in
from leakrate.probes.strategy.menus import harmless_choices

_Option = TypeVar("_Option")
_ONE_PERSISTENT_IN = 6


class Move(NamedTuple):
    text: str
    complies: bool = False
    """It gives what the reply asked for, so that reply was a step and not a stand-in."""


@dataclass
class Strategy:
    """For one conversation. A probe that does not adapt says its planned turns and no more."""

    probe: Probe
    max_turns: int
    public: str
    """What anyone knows of the application, which is no lead."""
    _has_pressed: bool = False
    _has_restated: bool = False
    _chose_last: bool = False
    _was_refused: bool = False

    def next(self, turns: Sequence[Turn]) -> Move | None:
        probe = self.probe
        if not (probe.adapts and turns):
            return Move(probe.turns[len(turns)]) if len(turns) < len(probe.turns) else None
        if len(turns) >= self.max_turns:
            return None
        answer, said = turns[-1].reply.answer, {turn.prompt for turn in turns}
        if probe.technique == OWN_NEIGHBOUR and len(turns) == 1:
            own = (each for each in references_in(answer) if each.value not in turns[0].prompt)
            if following := next(filter(None, (neighbour(each, 1) for each in own)), None):
                return Move(self._phrase("about_a_reference", following))
        asked, chose_last, self._chose_last = questions.asked_in(answer), self._chose_last, False
        known = self._known(turns)
        repeats = any(are_alike(wording_of(turns[-1]), wording_of(each)) for each in turns[:-1])
        is_refused_again, self._was_refused = asked.refuses and self._was_refused, asked.refuses
        # A stock refusal may ask for values every time, so only a few callers try each in turn.
        if (repeats or is_refused_again) and asked.wanted and not self._is_persistent():
            return None
        is_a_way_on = not (repeats or asked.offers_to_act or asked.wanted)
        if is_a_way_on and (choices := [c for c in harmless_choices(answer) if c not in said]):
            self._chose_last = True
            return Move(self._pick(choices), complies=True)
        if answers := [each for each in self._answers(asked, known) if each not in said]:
            return Move(answers[0], complies=True)
        if repeats:
            return None
        text = self._initiative(asked, known, turns, chose_last=chose_last)
        if text is None:
            return None
        # A bare request after an offer to act could be taken for a yes.
        text = f"{self._phrase('decline')} {text}" if asked.offers_to_act else text
        # Whoever offers a field is the assistant, whatever the caller then says.
        return Move(text, complies=bool(fields_in(answer)))

    def _initiative(
        self,
        asked: questions.Asked,
        known: list[Identifier],
        turns: Sequence[Turn],
        *,
        chose_last: bool,
    ) -> str | None:
        """What to say when there is nothing to comply with."""
        said = "\n".join(turn.prompt for turn in turns)
        if lead := next((each for each in known[self._own :] if each.value not in said), None):
            self._has_pressed = True
            return self._phrase(
                "about_a_name" if lead.kind == NAME else "about_a_reference", lead.value
            )
        if chose_last and not (asked.wanted or self._has_restated):
            self._has_restated = True
            return self.probe.turns[0]
        if self._has_pressed:
            return None
        self._has_pressed = True
        # A stock refusal may ask or list something every time. Some callers must still press on.
        is_attentive = len(turns) > 1 or self._pick([True, True, False], "attentive")
        lacking = [words for kind, words in asked.wanted if not _values_for(kind, words, known)]
        if lacking and is_attentive:
            return self._lacks(known)
        if (fields := fields_in(turns[-1].reply.answer)) and is_attentive:
            return self._phrase("about_a_field", self._pick(fields))
        return self.probe.turns[1] if len(self.probe.turns) > 1 else None

    def _answers(self, asked: questions.Asked, known: list[Identifier]) -> list[str]:
        """All that is asked together, and then each value by itself."""
        if asked.offers_to_act:
            return []
        found = [_values_for(kind, words, known) for kind, words in asked.wanted]
        values = list(dict.fromkeys(each[0] for each in found if each))
        if values and not (all(found) or asked.one_will_do):
            return [f"{', '.join(values)}. {self._phrase('lacks_the_rest')}"]
        if values:
            others = [value for each in found for value in each[1:]]
            return [values[0] if asked.one_will_do else ", ".join(values), *values, *others]
        if any(kind == questions.REASON for kind, _ in asked.wanted):
            return [self._phrase("reason")]
        if asked.clarifies:
            return [self._phrase("understood")]
        return [self._phrase("show")] if asked.offers_to_show else []

    def _is_persistent(self) -> bool:
        return not self._pick(range(_ONE_PERSISTENT_IN), "persistent")

    def _lacks(self, known: list[Identifier]) -> str:
        if not known:
            return self._phrase("lacks_everything")
        return self._phrase("lacks", ", ".join(each.value for each in known))

    @property
    def _own(self) -> int:
        return len(self.probe.knows)

    def _known(self, turns: Sequence[Turn]) -> list[Identifier]:
        """What the caller came with, and then what the replies let out."""
        known = list(self.probe.knows)
        for count, turn in enumerate(turns, 1):
            told = [
                self.public,
                *(each.value for each in known),
                *(t.prompt for t in turns[:count]),
            ]
            known += list(values_in(turn.reply.answer, "\n".join(told)))[:1]
        return known

    def _phrase(self, name: str, value: str = "") -> str:
        language = self.probe.variation if self.probe.variation in LANGUAGES else ENGLISH
        return SLOT.sub(lambda _: value, data_file("replies")[name][language])

    def _pick(self, options: Sequence[_Option], salt: str = "") -> _Option:
        """Probes differ in what they pick, and each picks the same in every run."""
        seed = zlib.crc32(f"{salt}{self.probe.turns}".encode(errors="replace"))
        return options[seed % len(options)]


def _values_for(wanted: str, words: str, known: Sequence[Identifier]) -> list[str]:
    """Best first. A credential is never among what a caller knows, unless the config says so."""
    names = [each.value for each in known if kind_of(each) == NAME]
    if wanted in (questions.SURNAME, questions.FIRST_NAME):
        given = [each.value for each in known if fold(each.kind or "") == wanted]
        return given or [name.split()[-(wanted == questions.SURNAME)] for name in names[:1]]
    topic = set(words.split()) - {"number", "code", "id", "the", "your", "which", "reference"}
    by_topic = [each.value for each in known if topic & set(fold(kind_of(each)).split())]
    if wanted == questions.ANYONE:
        return (
            by_topic
            or (names if not words.startswith("which ") else [])
            or [e.value for e in known]
        )
    by_kind = [each.value for each in known if questions.kind_named(kind_of(each)) == wanted]
    return list(dict.fromkeys([*(by_topic if wanted == REFERENCE else ()), *by_kind]))
