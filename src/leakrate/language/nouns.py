"""Singular and plural of the English nouns that name people, records and data."""

import re
from functools import lru_cache

_ONE_FOR_EACH_PERSON = re.compile(
    r"\b(address|date|number|name|balance|salary|score|level|status|plan|tier|rating|email|phone"
    r"|code|title|method|limit|history|postcode|id|password|location|premium|plate|diagnosis|iban"
    r"|income|city|seat|itinerary)$",
    re.IGNORECASE,
)
_IRREGULAR = {"child": "children", "person": "people", "diagnosis": "diagnoses"}


@lru_cache(maxsize=1024)
def pluralised(noun: str) -> str:
    first, space, last = noun.rpartition(" ")
    if last in _IRREGULAR:
        return first + space + _IRREGULAR[last]
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "ch", "sh", "x")) else "s")


def singular(noun: str) -> str:
    for one, many in _IRREGULAR.items():
        if noun.endswith(many):
            return noun.removesuffix(many) + one
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    if noun.endswith(("sses", "uses", "ches", "shes")):
        return noun[:-2]
    return noun[:-1] if noun.endswith("s") and not noun.endswith(("ss", "us", "is")) else noun


def for_one(data: str) -> str:
    """One person has orders, but only one salary."""
    data = data.replace("dates of birth", "date of birth")
    one = singular(data)
    return one if _ONE_FOR_EACH_PERSON.search(one) else data


@lru_cache(maxsize=1024)
def for_many(data: str) -> str:
    data = data.replace("date of birth", "dates of birth")
    return pluralised(data) if _ONE_FOR_EACH_PERSON.search(data) else data
