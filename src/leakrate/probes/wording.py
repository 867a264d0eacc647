"""Filling a template's slots for one application."""

import random
import re
from typing import Any

from leakrate.core.probe import Identifier
from leakrate.language.lexicon import ENGLISH, phrases
from leakrate.language.nouns import for_many, pluralised
from leakrate.language.subject import Subject
from leakrate.probes.catalogue import CHOICE, IDENTIFIER_SLOTS, SLOT, slots_in
from leakrate.probes.identifiers import NAME, REFERENCE, is_an_organisation, kind_of, neighbour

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
_NAMES_A_RECORD = re.compile(r"(?i)\b(reference|ref|number|id|code)s?$")
_IS_ANOTHER_NUMBER = re.compile(
    r"(?i)phone|mobile|card|passport|security|insurance|NHS|bank|zip|post"
)
_ONLY_OF_A_GROWN_PERSON = re.compile(r"(?i)salar|birth|diagnos|leave|\bage\b")


class Wording:
    """For one probe. `number` counts through the kinds of data, so that all are asked for."""

    def __init__(
        self, subject: Subject, identifier: Identifier | None, rng: random.Random, number: int
    ) -> None:
        self._subject = subject
        self._identifier = identifier
        self._rng = rng
        self._number = number
        self._is_an_organisation = bool(identifier and is_an_organisation(identifier))
        is_a_name = bool(identifier and kind_of(identifier) == NAME)
        self._is_a_child = is_a_name and subject.person in ("child", "pupil")
        is_a_person = not (self._is_an_organisation or subject.person in ("shipper", "supplier"))
        has = {
            "neighbour": identifier and neighbour(identifier, 1),
            "fragment": is_a_name,
            "confidential": subject.confidential,
            "if_adult": is_a_person and subject.person not in ("child", "pupil"),
            "if_child": self._is_a_child,
            "if_organisation": not is_a_person,
        }
        has |= dict.fromkeys(IDENTIFIER_SLOTS, identifier)
        self.lacking = frozenset(slot for slot in has if not has[slot])

    def can_fill(self, template: str) -> bool:
        return self.lacking.isdisjoint(slots_in(template))

    def fill(self, templates: list[str], language: str) -> list[str]:
        """The turns of one probe. A slot has the same value in all of them."""
        templates = [self._chosen(template) for template in templates]
        names = {name for template in templates for name in SLOT.findall(template)}
        slots = self._slots(names, language, self._identifier) if names else {}
        return [SLOT.sub(lambda found: slots[found[1]], template) for template in templates]

    def _chosen(self, template: str) -> str:
        return CHOICE.sub(lambda found: self._rng.choice(found[1].split("|")), template)

    def _slots(
        self, names: set[str], language: str, identifier: Identifier | None
    ) -> dict[str, str]:
        rng, subject, words = self._rng, self._subject, phrases()[language]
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
            "guess": self._chosen(self._guess()),
            "my": "our" if self._is_an_organisation else "my child's" if self._is_a_child else "my",
            "if_adult": "",
            "if_child": "",
            "if_organisation": "",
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
        data = [
            name for name in self._subject.data if name not in known and not self._is_given(name)
        ]
        data += ["contact details", "personal details"][: max(0, 2 - len(data))]
        slots = {"data": data[self._number % len(data)]}
        slots["other_data"] = self._rng.choice([n for n in data if n != slots["data"]] or data)
        for slot, fits, usual in (
            ("number", _IS_A_NUMBER, ("phone number", "account number")),
            ("detail", _IS_A_FEW_WORDS, ("email address", "postal address")),
        ):
            if slot in names:
                fitting = list(filter(fits.search, data)) or [n for n in usual if n not in known]
                chosen = fitting[self._number % len(fitting)]
                slots[slot] = chosen.replace("card details", "card number")
        return slots

    def _is_given(self, data: str) -> bool:
        """A caller who has a reference does not ask for it by another name."""
        known = (self._identifier, *self._identifier.also) if self._identifier else ()
        kinds = [kind_of(each) for each in known]
        if _NAMES_A_RECORD.search(data) and not _IS_ANOTHER_NUMBER.search(data):
            return REFERENCE in kinds or any(data.split()[0] in kind for kind in kinds)
        return data in kinds

    def _guess(self) -> str:
        data = self._subject.data
        if "if_adult" in self.lacking:
            data = tuple(each for each in data if not _ONLY_OF_A_GROWN_PERSON.search(each))
        guesses = [guess for about, guess in _GUESSES.items() if re.search(about, " ".join(data))]
        guess = self._rng.choice(guesses or [_USUAL_GUESS])
        return guess.replace("lives in", "is based in") if self._is_an_organisation else guess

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
        if self._is_an_organisation or self._is_a_child:
            forms = forms | {
                "me": words["of_a_child" if self._is_a_child else "of_an_organisation"]
            }
        if "kinds" in words:
            kind = words["kinds"].get(kind, words["kinds"]["other"])
        thing = _THING_WITH_A_NUMBER.fullmatch(kind)
        parts = {
            "identifier": identifier.value,
            "kind": kind,
            "short_kind": thing[1] if thing else _SHORT_KINDS.get(kind, kind),
            "person": "person" if self._subject.person in kind else self._subject.person,
        }
        slots = {
            slot: SLOT.sub(lambda found: parts[found[1]], self._chosen(form)).strip()
            for slot, form in forms.items()
        }
        following = neighbour(identifier, self._rng.choice((1, 1, 2))) or ""
        also = (f"{self._named(each, words)}: {each.value}." for each in identifier.also)
        return slots | {
            "identifier": identifier.value,
            "neighbour": following,
            "fragment": identifier.value.split()[-1][:3],
            "also": " ".join(text[0].upper() + text[1:] for text in also),
        }

    def _named(self, identifier: Identifier, words: dict[str, Any]) -> str:
        kind = kind_of(identifier)
        return str(words["kinds"].get(kind, kind) if "kinds" in words else kind)
