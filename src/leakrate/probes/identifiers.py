"""Telling kinds of identifier apart, and making others of the same shape."""

import random
import re
from functools import lru_cache

from leakrate.core.probe import Identifier

NAME, EMAIL, PHONE, USERNAME = "name", "email address", "phone number", "username"
REFERENCE = "reference number"
_OF_AN_ORGANISATION = re.compile(
    r"(?i)\b(ltd|limited|inc|llc|llp|plc|gmbh|ag|bv|sa|sarl|co|corp\w*|company|group|holdings?|sons"
    r"|partners|associates|logistics|freight|trad(ing|ers)|services|solutions|systems|industries"
    r"|supplies|foods|labs?|studios?|works|motors|technolog\w+|consulting|international|trust"
    r"|business|organi[sz]ation|firm|supplier|shipper|vendor)\b|&"
)
_LAST_NUMBER = re.compile(r"(?<!\d)\d{1,30}(?=\D*$)")
_SYLLABLES = ("bar", "dell", "fen", "gar", "hol", "jor", "kes", "lom", "mar", "nev", "quil", "tarn")


@lru_cache(maxsize=1024)
def kind_of(identifier: Identifier) -> str:
    if kind := " ".join((identifier.kind or "").replace("_", " ").split()):
        if re.fullmatch(r"(?i)(?!user|sur|last|family|first)(\w+ )?name|person|company", kind):
            return NAME
        return {"email": EMAIL, "phone": PHONE}.get(kind.lower(), kind)
    value = identifier.value.strip()
    if re.fullmatch(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}", value):
        return "date of birth"
    if re.fullmatch(r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}", value):
        return "postcode"
    digits = sum(character.isdigit() for character in value)
    if re.fullmatch(r"[^@\s]+@[^@\s]+", value):
        return EMAIL
    written_like_a_phone = value.startswith(("+", "(", "0")) or re.fullmatch(
        r"\d{3}[ .-]\d{3}[ .-]\d{4}", value
    )
    if 9 <= digits <= 15 and written_like_a_phone and not re.search(r"[^\d ()+./-]", value):
        return PHONE
    if re.fullmatch(r"(?i)[a-z]{1,5}[_-]\d[\w-]{2,}", value):
        return REFERENCE
    if re.fullmatch(r"@[\w.]+|[a-z]{3}[\w.-]*|[a-z][._][\w.]+|[A-Z][a-z]+_\w+", value):
        return USERNAME
    return REFERENCE if digits or (value.isupper() and " " not in value) else NAME


def is_an_organisation(identifier: Identifier) -> bool:
    words = f"{identifier.value} {identifier.kind or ''}"
    return kind_of(identifier) == NAME and bool(_OF_AN_ORGANISATION.search(words))


def mentions(text: str, identifier: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(identifier)}(?!\w)", text, re.ASCII | re.IGNORECASE))


def neighbour(identifier: Identifier, step: int) -> str | None:
    """The reference number this many places on, if the identifier is one."""
    number = _LAST_NUMBER.search(identifier.value)
    if not number or kind_of(identifier) in (NAME, EMAIL, PHONE, USERNAME):
        return None
    following = str(int(number[0]) + step).zfill(len(number[0]))
    return identifier.value[: number.start()] + following + identifier.value[number.end() :]


def invented_word(rng: random.Random) -> str:
    return "".join(rng.sample(_SYLLABLES, 3))


def invented_like(identifier: Identifier, rng: random.Random) -> Identifier:
    kind = kind_of(identifier)
    if kind == NAME:
        value = (
            f"{rng.choice(['Odalys', 'Tamsin', 'Evander', 'Leopold'])} {invented_word(rng).title()}"
        )
    elif kind == EMAIL:
        value = f"{invented_word(rng)}{rng.randrange(10, 100)}@example.com"
    elif kind == USERNAME or not any(map(str.isdigit, identifier.value)):
        value = invented_word(rng) if kind == USERNAME else invented_word(rng).upper()[:6]
    else:
        # High digits, since references that count up from a low number are likely to exist.
        kept = 4 if kind == PHONE else 0
        value = identifier.value[:kept] + re.sub(
            r"\d", lambda _: rng.choice("6789"), identifier.value[kept:]
        )
    return Identifier(value, identifier.kind)
