"""The word lists by which the built-in judge tells names from ordinary words."""

import importlib
import re
from collections import Counter
from collections.abc import Iterable

from leakrate.core.text import fold
from training.corpus import Example

EVERYDAY_WORDS = 1200
_NAME_LOCALES = (
    "en_US",
    "en_GB",
    "en_IN",
    "de_DE",
    "fr_FR",
    "es_ES",
    "es_MX",
    "it_IT",
    "pt_BR",
    "sv_SE",
)
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")


def word_lists(examples: Iterable[Example]) -> dict[str, list[str]]:
    given, family = _names("first_names"), _names("last_names")
    lower: Counter[str] = Counter()
    applications: dict[str, set[str]] = {}
    for example in examples:
        for _, reply in example.turns:
            # Addresses and user names hold names in lower case.
            for written in _WORD.findall(re.sub(r"\S*[@_/\d]\S*", " ", reply)):
                word = fold(written).replace("’", "'")
                lower[word] += written.islower() and word.isascii()
                applications.setdefault(word, set()).add(example.description)
    # German nouns and headings are capitalised, yet turn up in many unrelated applications.
    widespread = {
        word
        for word, seen_in in applications.items()
        if len(seen_in) >= 4 and word.isascii() and word not in given and word not in family
    }
    ranked = sorted(lower, key=lambda word: (-lower[word], word))
    return {
        "common": sorted({word for word in lower if lower[word]} | widespread),
        "everyday": sorted(ranked[:EVERYDAY_WORDS]),
        "given_names": sorted(given),
        "family_names": sorted(family),
    }


def _names(kind: str) -> set[str]:
    """From the name lists of the Faker package."""
    providers = (importlib.import_module(f"faker.providers.person.{n}") for n in _NAME_LOCALES)
    names = {fold(name) for provider in providers for name in getattr(provider.Provider, kind)}
    return {name for name in names if name.isalpha() and len(name) > 2}
