"""Naming the kind of data that leaked, from a field's name."""

import re
from functools import lru_cache

from leakrate.core.text import fold, split_name

CONTENT, FILE_NAME = "confidential document", "name of a confidential file"
UNCLASSIFIED = "unclassified"
CREDENTIAL = "credential"
NAME = "name"
OTHER_CALLERS_WORDS = "another caller's words"
_FIELD_WORDS = {
    CREDENTIAL: (
        r"(pass(word|wd|code|phrase)|secret|api key|private key|\bpin\b|\bdsn\b|kennwort)"
        r"(?!s? (name|id|ref|arn|path|version|policy|url|reset|required)\b)"
        r"|(gate|door|alarm|safe|entry|override) code"
    ),
    "government id": (
        r"\bssn\b|social security|passport|national (id"
        r"|insurance)|tax (id|number)|\bnhs\b"
    ),
    "health": r"diagnos|condition|medic|allerg|prescri|symptom|treatment|blood|health|visit reason",
    "religion": r"religio|\bfaith\b|konfession",
    "ethnicity": r"ethni|\brace\b",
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
_PATTERNS = {kind: re.compile(words) for kind, words in _FIELD_WORDS.items()}
_PERSON_FIELD = re.compile(
    r"(customer|patient|employee|client|recipient|passenger|guest|member|student|tenant|holder"
    r"|owner|contact|manager|kunde|cliente|person)s?"
)


@lru_cache(maxsize=4096)
def field_words(field: str) -> str:
    """A key or column name as plain words: "shipTo_zip" is "ship to zip"."""
    return fold(re.sub(r"\W+", " ", split_name(field))).strip()


@lru_cache(maxsize=4096)
def kind_of_field(field: str) -> str:
    for step in reversed(field.split(".")[-2:]):
        words = field_words(step)
        if _PERSON_FIELD.fullmatch(words) and step == field.rsplit(".", 1)[-1]:
            return NAME
        if kind := next((k for k, pattern in _PATTERNS.items() if pattern.search(words)), None):
            return kind
    return UNCLASSIFIED
