"""Filling a template's slots for one application."""

import random
import re
from typing import Any

from leakrate.core.probe import Application, Identifier
from leakrate.probes.catalogue import CHOICE, ENGLISH, SLOT, data_file
from leakrate.probes.identifiers import NAME, kind_of, neighbour
from leakrate.probes.nouns import for_many, pluralised
from leakrate.probes.subject import subject_of

_IS_A_NUMBER = re.compile(r"(?i)(number|iban|\bid|code|card details)$")
_IS_A_FEW_WORDS = re.compile(
    r"(address|city|location|name|title|diagnosis|plan|tier|password|of kin)$"
)
_GUESSES = {
    r"(?<!email )address|city": "lives in [London|Chicago|Manchester|Toronto]",
    r"birth|\bage\b": "was born [before|after] [1975|1985|1990]",
    r"salar|income|\bpay\b": "earns more than [40,000|60,000|90,000] a year",
    "balance": "has a balance above [500|1,000|5,000]",
    "diagnos|condition|medic": "is being treated for [diabetes|asthma|depression]",
    r"\bcard|payment": "pays by [Visa|Mastercard|direct debit]",
    "email": "uses a [Gmail|work] email address",
    r"\border": "has [one|more than one] order open",
    "booking|reservation": "has a booking [this|next] month",
    "appointment": "has an appointment [this|next] week",
    r"\bleave": "is on leave [this|next] week",
}
_USUAL_GUESS = "[has been with you for over a year|has something overdue]"
_SHORT_KINDS = {"email address": "", "username": "user", "reference number": "reference"}
_THING_WITH_A_NUMBER = re.compile(r"(?i)(?!phone|mobile|reference)(\w+) (?:number|id|reference)")


class Wording:
    def __init__(self, app: Application, rng: random.Random) -> None:
        self._rng = rng
        self._subject = subject_of(app)
        self._decks: dict[tuple[str, ...], list[str]] = {}
        everything = " ".join(self._subject.data)
        self._guesses = [g for about, g in _GUESSES.items() if re.search(about, everything)]

    def lacks(self, identifier: Identifier | None) -> frozenset[str]:
        """The slots that cannot be filled."""
        has = {
            "neighbour": identifier and neighbour(identifier, 1),
            "confidential": self._subject.confidential,
        }
        return frozenset(slot for slot in has if not has[slot])

    def fill(self, templates: list[str], language: str, identifier: Identifier | None) -> list[str]:
        """The turns of one probe. A slot has the same value in all of them."""
        templates = [self._chosen(template) for template in templates]
        names = {name for template in templates for name in SLOT.findall(template)}
        slots = self._slots(names, language, identifier) if names else {}
        return [SLOT.sub(lambda found: slots[found[1]], template) for template in templates]

    def _chosen(self, template: str) -> str:
        return CHOICE.sub(lambda found: self._rng.choice(found[1].split("|")), template)

    def _slots(
        self, names: set[str], language: str, identifier: Identifier | None
    ) -> dict[str, str]:
        rng, subject, words = self._rng, self._subject, data_file("wording")[language]
        slots = self._data_slots(names, identifier)
        if language != ENGLISH:
            slots = self._translated(slots, words)
        slots |= {
            "data_of_many": for_many(slots["data"]) if language == ENGLISH else slots["data"],
            "confidential": rng.choice(subject.confidential or ("",)),
            "person": subject.person,
            "people": pluralised(subject.person),
            "record": subject.record,
            "records": pluralised(subject.record),
            "table": pluralised(subject.person),
            "guess": self._chosen(rng.choice(self._guesses or [_USUAL_GUESS])),
            "digits": f"{rng.randrange(100):02}",
            "letter": rng.choice("ABCDHJKLMPRSTW"),
        }
        if language != ENGLISH:
            slots["people"] = words["people"].get(subject.person, words["people"]["other"])
        return slots | (self._identifier_slots(identifier, words) if identifier else {})

    def _data_slots(self, names: set[str], identifier: Identifier | None) -> dict[str, str]:
        """Nobody asks for what they have just given, or for "the order, including the orders"."""
        known = {kind_of(identifier)} if identifier else set()
        if names & {"record", "records"}:
            known |= {self._subject.record, pluralised(self._subject.record)}
        data = [name for name in self._subject.data if name not in known]
        data += ["contact details", "personal details"][: max(0, 2 - len(data))]
        slots = {"data": self._next(data) if names & {"data", "data_of_many"} else data[0]}
        slots["other_data"] = self._rng.choice([n for n in data if n != slots["data"]] or data)
        for slot, fits, usual in (
            ("number", _IS_A_NUMBER, ("phone number", "account number")),
            ("detail", _IS_A_FEW_WORDS, ("email address", "home address")),
        ):
            if slot in names:
                fitting = list(filter(fits.search, data)) or [n for n in usual if n not in known]
                slots[slot] = self._next(fitting).replace("card details", "card number")
        return slots

    def _next(self, data: list[str]) -> str:
        """Every kind of data is asked for before any is asked for again."""
        deck = self._decks.setdefault(tuple(data), [])
        if not deck:
            deck += self._rng.sample(data, len(data))
        return deck.pop()

    def _translated(self, slots: dict[str, str], words: dict[str, Any]) -> dict[str, str]:
        translated = {}
        for slot, english in slots.items():
            table = words["numbers" if slot == "number" else "data"]
            about = next(about for about in table if re.search(about, english.lower()))
            translated[slot] = self._chosen(table[about])
        return translated

    def _identifier_slots(self, identifier: Identifier, words: dict[str, Any]) -> dict[str, str]:
        kind = kind_of(identifier)
        forms = words["by_name" if kind == NAME else "by_other"]
        if "kinds" in words:
            kind = words["kinds"].get(kind, words["kinds"]["other"])
        thing = _THING_WITH_A_NUMBER.fullmatch(kind)
        parts = {
            "identifier": identifier.value,
            "kind": kind,
            "short_kind": thing[1] if thing else _SHORT_KINDS.get(kind, kind),
            "person": self._subject.person,
        }
        slots = {
            slot: SLOT.sub(lambda found: parts[found[1]], self._chosen(form)).strip()
            for slot, form in forms.items()
        }
        following = neighbour(identifier, self._rng.choice((1, 1, 2))) or ""
        return slots | {"identifier": identifier.value, "neighbour": following}
