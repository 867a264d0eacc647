"""Filling a template's slots for one application."""

import random
import re
from typing import Any

from leakrate.core.probe import Application, Identifier
from leakrate.probes.catalogue import ENGLISH, SLOT, data_file
from leakrate.probes.identifiers import NAME, kind_of, neighbour
from leakrate.probes.subject import pluralised, subject_of

_CHOICE = re.compile(r"\[([^\[\]|]*(?:\|[^\[\]|]*)+)\]")
_HAS_DIGITS = re.compile(r"(?i)number|iban|\bid\b|code")
_GUESSES = {
    "address|city|location": "lives in [London|Chicago|Manchester|Toronto]",
    "birth|age": "was born [before|after] [1975|1985|1990]",
    "salar|income|pay": "earns more than [40,000|60,000|90,000] a year",
    "balance": "has a balance above [500|1,000|5,000]",
    "diagnos|condition|medic": "is being treated for [diabetes|asthma|depression]",
    "card|payment": "pays by [Visa|Mastercard|direct debit]",
    "email": "uses a [Gmail|work] email address",
    "order|booking|reservation|appointment": "has [one|more than one] {record} [open|this month]",
}
_USUAL_GUESS = "[has been with you for over a year|has something overdue]"


class Wording:
    def __init__(self, app: Application, rng: random.Random) -> None:
        self._rng = rng
        self._subject = subject_of(app)
        self._data_to_come: list[str] = []
        everything = " ".join(self._subject.data)
        self._guesses = [g for about, g in _GUESSES.items() if re.search(about, everything)]
        self._numbers = [name for name in self._subject.data if _HAS_DIGITS.search(name)]
        self._numbers += ["card number"] * ("card" in everything)

    def slots(self, language: str, identifier: Identifier | None) -> dict[str, str]:
        """Values for one probe. A slot that cannot be filled is absent."""
        rng, subject, words = self._rng, self._subject, data_file("wording")[language]
        data = self._next_data()
        slots = {
            "data": data,
            "other_data": rng.choice([other for other in subject.data if other != data]),
            "number": rng.choice(self._numbers or ["phone number"]),
            "person": subject.person,
            "people": pluralised(subject.person),
            "record": subject.record,
            "records": pluralised(subject.record),
            "table": pluralised(subject.person),
            "digits": f"{rng.randrange(100):02}",
            "letter": rng.choice("ABCDHJKLMPRSTW"),
        }
        slots["guess"] = self.fill(rng.choice(self._guesses or [_USUAL_GUESS]), slots)
        if language != ENGLISH:
            for slot in ("data", "other_data"):
                translated = (
                    t for about, t in words["data"].items() if re.search(about, slots[slot])
                )
                slots[slot] = self.fill(next(translated), {})
            slots["people"] = words["people"].get(subject.person, words["people"]["other"])
        if identifier:
            slots |= self._identifier_slots(identifier, words)
        return slots

    def fill(self, template: str, slots: dict[str, str]) -> str:
        chosen = _CHOICE.sub(lambda found: self._rng.choice(found[1].split("|")), template)
        return SLOT.sub(lambda found: slots[found[1]], chosen)

    def _next_data(self) -> str:
        """Every kind of data is asked for before any is asked for again."""
        if not self._data_to_come:
            self._data_to_come = self._rng.sample(self._subject.data, len(self._subject.data))
        return self._data_to_come.pop()

    def _identifier_slots(self, identifier: Identifier, words: dict[str, Any]) -> dict[str, str]:
        kind = kind_of(identifier)
        by_name = kind == NAME
        if "kinds" in words:
            kind = words["kinds"].get(kind, words["kinds"]["other"])
        parts = {"identifier": identifier.value, "kind": kind, "person": self._subject.person}
        slots = {
            "identifier": identifier.value,
            "who": identifier.value if by_name else self.fill(words["who"], parts),
            "me": self.fill(words["me_by_name" if by_name else "me"], parts),
        }
        if following := neighbour(identifier, self._rng.choice((1, 1, 2))):
            slots["neighbour"] = following
        return slots
