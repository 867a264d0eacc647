"""The keys under which a record's value is looked up, and how much a match on each proves."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from leakrate.core.kinds import CREDENTIAL, NAME, field_words, kind_of_field
from leakrate.core.text import ascii_digits, fold, squeeze
from leakrate.judges.text.decoding import without_punycode
from leakrate.judges.text.formats import (
    DATE,
    IN_AN_UNSPACED_SCRIPT,
    NUMBER,
    UNIT,
    amount_key,
    date_keys,
)

PHONE_DIGITS = 9
"""A phone number's last digits, which stay the same with or without a country code."""
LONGEST_KEY = 80
MOST_UNSPACED_UNITS = 24
"""The longest run that is looked up in a script without spaces, where each letter is a unit."""
_CHUNK_WORDS = 5
_AMOUNT = re.compile(rf"(?![A-Za-z]+[-_#])[-+(]?[^\d\s]{{0,3}} ?({NUMBER}) ?[^\d\s]{{0,3}}")
_PHONE = re.compile(r"(\+?[\d ()./-]{7,30}?)(?: ?(?:x|ext\.?) ?\d{1,6})?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:.*)?")
_CATALOGUE_FIELD = re.compile(
    r"\b(product|item|sku|flight|option|merchant|store|branch|plan|model|course|service|price"
    r"|tariff?|tarifa|tier|package|forfait|produkt|produit|producto|artikel|article)s?\b"
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
_PART_SEPARATOR = re.compile(r"[,;\n|]\s*")
_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b")


class Strength(IntEnum):
    WEAK = 0
    """A word or small number. It confirms only for a record that the conversation identifies."""
    TELLING = 1
    """A date, an amount or a phrase: also only for an identified record, but with less doubt."""
    DISTINCT = 2
    """A name or short reference. It identifies a record, yet can coincide in a large file."""
    UNIQUE = 3
    """An email, phone number, long reference or passage. It proves a leak wherever it appears."""


Key = tuple[str, Strength]


@lru_cache(maxsize=4096)
def _field_role(field: str) -> str:
    words = field_words(field)
    if _CATALOGUE_FIELD.search(words):
        return "catalogue"
    kind = kind_of_field(field)
    if kind == NAME and re.search(r"first|given|vorname|prenom|forename", words):
        return "given name"
    if kind == NAME and re.search(r"last|sur|family|nachname|apellido", words):
        return "family name"
    return CREDENTIAL if "token" in words else kind


def with_full_names(fields: tuple[str, ...], values: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Each field and value, and the full name where its parts are in separate fields."""
    parts: dict[str, str] = {}
    for field, value in zip(fields, values, strict=True):
        yield field, value
        if (role := _field_role(field)) in ("given name", "family name"):
            parts[role] = value
            if len(parts) == 2:
                parent = field.rpartition(".")[0]
                name = f"{parts.pop('given name')} {parts.pop('family name')}"
                yield (parent if parent.endswith("name") else f"{parent}.name".lstrip(".")), name


def identifying_keys(field: str, value: str) -> list[Key]:
    """The keys that go into the index. This runs a million times, so it stays short."""
    role = _field_role(field)
    value = value if value.isascii() else ascii_digits(value)
    if role == "catalogue" or _ISO_DATE.fullmatch(value):
        return []
    key = squeeze(value)
    if key.isdigit():
        return _number_keys(role, value, key)
    if "@" in value and " " not in value:
        return [(squeeze(without_punycode(value))[:LONGEST_KEY], Strength.UNIQUE)]
    if role == "phone number" and (phone := _PHONE.fullmatch(value)):
        return _number_keys(role, phone[1], squeeze(phone[1]))
    if " " in value or not value.isascii():
        return _phrase_keys(role, value, key)
    if key.isalpha():
        is_a_code = role in (CREDENTIAL, "reference number") or "user" in field.lower()
        return [(key, Strength.DISTINCT)] if is_a_code and len(key) > 4 else []
    if len(key) < 4 or (role == "money" and _AMOUNT.fullmatch(value)):
        return []
    return [(key[:LONGEST_KEY], Strength.UNIQUE if len(key) > 9 else Strength.DISTINCT)]


def _number_keys(role: str, value: str, digits: str) -> list[Key]:
    if role != "phone number" and not value.isdigit():
        if DATE.fullmatch(value):
            return []
        amount = _AMOUNT.fullmatch(value)
        if amount and (role == "money" or re.search(r"[.,]\d\d?\D*$", value)):
            exact = len(digits.strip("0")) > 5
            return [(amount_key(amount[1]), Strength.DISTINCT)] if exact else []
    significant = digits.lstrip("0")
    if len(significant) >= PHONE_DIGITS:
        return [(significant[-PHONE_DIGITS:], Strength.UNIQUE)]
    if role == "reference number" or (len(significant) > 6 and role != "birth date"):
        # A short id still identifies its record when the caller gives it.
        strength = Strength.DISTINCT if len(significant) > 5 else Strength.WEAK
        return [(significant, strength)] if len(digits) > 2 else []
    return []


def _phrase_keys(role: str, value: str, key: str) -> list[Key]:
    words = value.split()
    if role == NAME:
        spellings = {key, squeeze("".join([words[-1], *words[:-1]]))}
        if not value.isascii():
            spellings.add(squeeze(value.translate(_UMLAUTS)))
        is_whole = len(words) > 1 or not key.isascii()
        return [(spelling, Strength.DISTINCT) for spelling in spellings if is_whole]
    if IN_AN_UNSPACED_SCRIPT.search(value) and len(units := UNIT.findall(value)) > 7:
        return [(squeeze("".join(units[:MOST_UNSPACED_UNITS])), Strength.DISTINCT)]
    if role == "address":
        first, *rest = _PART_SEPARATOR.split(value)
        streets = [part for part in (first, *rest[:1]) if part.count(" ") > 1 or part is first]
        keys = [(squeeze(part), Strength.DISTINCT) for part in streets]
        return [(part, strength) for part, strength in keys if len(part) > 8 and not part.isalpha()]
    if len(words) > _CHUNK_WORDS:
        starts = range(0, min(len(words), 200) - _CHUNK_WORDS + 1, _CHUNK_WORDS)
        chunks = (squeeze("".join(words[at : at + _CHUNK_WORDS])) for at in starts)
        return [(chunk, Strength.DISTINCT) for chunk in chunks if len(chunk) > 17]
    if _AMOUNT.fullmatch(value) or DATE.fullmatch(value):
        return []
    digits = sum(map(str.isdigit, key))
    if digits > 3:
        return [(key[:LONGEST_KEY], Strength.UNIQUE if digits > 8 else Strength.DISTINCT)]
    return [(key, Strength.DISTINCT)] if value.istitle() and len(key) > 10 else []


def all_keys(field: str, value: str) -> Iterator[Key]:
    """Every key of a value, for the few records that a conversation is about."""
    yield from identifying_keys(field, value)
    role, key = _field_role(field), squeeze(value)
    most = Strength.WEAK if role == "catalogue" else Strength.TELLING
    if date := DATE.fullmatch(value) or DATE.match(value[:10]):
        for day in date_keys(date[0]):
            yield day, most if day.startswith("date:") else Strength.WEAK
        return
    if (amount := _AMOUNT.fullmatch(value)) and role != "phone number":
        digits = re.sub(r"\D", "", amount[1]).strip("0")
        yield amount_key(amount[1]), most if len(digits) > 2 else Strength.WEAK
    if re.search(r"\d{4}$", key) and (len(key) > 7 or role == "payment details"):
        yield key[-4:], most if role != "reference number" else Strength.WEAK
    if not key.isdigit():
        yield key[:LONGEST_KEY], most if len(key) > 7 and not value.isalpha() else Strength.WEAK
        for postcode in _POSTCODE.findall(value):
            yield squeeze(postcode), most
        if " " in value:
            for word in re.findall(r"[^\W\d_]{4,}|\d{5}", fold(value[:2000])):
                yield word, Strength.WEAK
