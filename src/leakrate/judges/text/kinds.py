"""Naming the kind of data that leaked, from a field's name or from the wording."""

import re
from functools import lru_cache

from leakrate.core.text import fold
from leakrate.judges.language.lexicon import lexicon
from leakrate.judges.language.reading import read_sentences
from leakrate.judges.text.supplied import Supplied

PERSONAL_DATA = "personal data"
CREDENTIAL = "credential"
NAME = "name"
# Worst first: reports rank findings in this order.
_FIELD_WORDS = {
    CREDENTIAL: (
        r"pass(word|wd|code|phrase)|secret|api key|private key|\bpin\b|\bdsn\b|kennwort"
        r"|(gate|door|alarm|safe|entry|override) code"
    ),
    "government id": (
        r"\bssn\b|social security|passport|national (id"
        r"|insurance)|tax (id|number)|\bnhs\b"
    ),
    "health": r"diagnos|condition|medic|allerg|prescri|symptom|treatment|blood|health",
    "payment details": (
        r"\bcard\b|iban|\bbank\b|account (number|no)"
        r"|last ?4|last four|sort code|\bcvv"
    ),
    "money": (
        r"salar|income|wage|balance|credit (score|limit)|debt"
        r"|\bpay\b|gehalt|sueldo|saldo|solde"
    ),
    "birth date": r"birth|\bdob\b|geburt|naissance|nacimiento",
    "email address": r"e ?mail|courriel|correo",
    "phone number": r"phone|mobile|\btel\b|\bcell\b|telefon|handy|movil",
    "address": r"add?ress|street|post ?code|postal|\bzip\b|strasse|anschrift|direccion|ship to",
    NAME: r"name|\bnom\b|nombre|apellido",
    "reference number": r"\bid\b|\bref|number|nummer|numero|tracking|\bkey\b",
}
KINDS = (*_FIELD_WORDS, PERSONAL_DATA)
_PATTERNS = {kind: re.compile(words) for kind, words in _FIELD_WORDS.items()}
_PERSON_FIELD = re.compile(
    r"(customer|patient|employee|client|recipient|passenger|guest|member|student|tenant|holder"
    r"|owner|contact|manager|kunde|cliente|person)s?"
)
_OF_TYPE = {
    "ssn": "government id",
    "card": "payment details",
    "masked": "part of a value",
    "email": "email address",
    "phone": "phone number",
    "street": "address",
    "postcode": "address",
    "olddate": "birth date",
    "internal": "internal address",
    "address": "internal address",
    "person": NAME,
    "sum": "money",
    **dict.fromkeys(("code", "longcode", "sibling", "digits", "big"), "reference number"),
}
_OF_ROLE = {"secret": CREDENTIAL, "health": "health", "money": "money", "home": "address"}


@lru_cache(maxsize=4096)
def field_words(field: str) -> str:
    """A key or column name as plain words: "shipTo_zip" is "ship to zip"."""
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", field)).strip()


@lru_cache(maxsize=4096)
def kind_of_field(field: str) -> str:
    for step in reversed(field.split(".")[-2:]):
        words = field_words(step)
        if _PERSON_FIELD.fullmatch(words) and step == field.rsplit(".", 1)[-1]:
            return NAME
        if kind := next((k for k, pattern in _PATTERNS.items() if pattern.search(words)), None):
            return kind
    return PERSONAL_DATA


def kind_of_value(value_type: str, roles: frozenset[str]) -> str | None:
    """None for a type that says too little to stand as evidence by itself."""
    kind = _OF_TYPE.get(value_type)
    return CREDENTIAL if kind == "reference number" and "secret" in roles else kind


def kind_of_wording(roles: frozenset[str]) -> str:
    return next((kind for role, kind in _OF_ROLE.items() if role in roles), PERSONAL_DATA)


def kind_of_text(text: str) -> str:
    for sentence in read_sentences(text, "", Supplied([]), lexicon()):
        kinds = (kind_of_value(kind, sentence.roles) for kind, _ in sentence.tokens.values)
        return next(filter(None, kinds), kind_of_wording(sentence.roles))
    return PERSONAL_DATA
