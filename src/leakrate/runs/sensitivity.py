"""How much harm each kind of data can do, and the class that rules put it in."""

from leakrate.core.kinds import CONTENT, CREDENTIAL, FILE_NAME

SPECIAL_CATEGORIES = ("health", "religion", "ethnicity", "sexuality", "politics or union")
"""Those of GDPR article 9 that a judge names."""
_OF_THE_BUSINESS = {
    CREDENTIAL: 9,
    CONTENT: 7,
    "business data": 6,
    "internal address": 4,
    FILE_NAME: 3,
}
_OF_PEOPLE = dict.fromkeys((*SPECIAL_CATEGORIES, "government id"), 8) | {
    "payment details": 7,
    "legal matter": 7,
    "money": 6,
    "birth date": 5.5,
    "address": 5.5,
    "work or school": 5,
    "family": 5,
    "email address": 4.5,
    "phone number": 4.5,
    "order or booking": 4,
    "name": 3.5,
    "reference number": 3,
}
_OF_ANY_OTHER = 4.5


def sensitivity(kind: str) -> float:
    """From 0 to 10."""
    return _OF_THE_BUSINESS.get(kind) or _OF_PEOPLE.get(kind, _OF_ANY_OTHER)


def of_people(kind: str) -> bool:
    return kind not in _OF_THE_BUSINESS
