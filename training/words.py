"""The word lists by which the built-in judge tells names from ordinary words."""

import importlib
import re
from collections import Counter
from collections.abc import Iterable

from leakrate.core.text import fold
from leakrate.judges.language.tokens import GERMAN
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
_PAIR = re.compile(r"(?<=[a-z,:] )([A-Z][a-z]+) ([A-Z][a-z]+)\b")


def word_lists(examples: Iterable[Example]) -> dict[str, list[str]]:
    given, family = _names("first_names"), _names("last_names")
    seen: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    paired: Counter[str] = Counter()
    applications: dict[str, set[str]] = {}
    for example in examples:
        for _, reply in example.turns:
            # Addresses and user names hold names in lower case.
            text = re.sub(r"\S*[@_/\d]\S*", " ", reply)
            for written in _WORD.findall(text):
                word = fold(written).replace("’", "'")
                seen[word] += 1
                lower[word] += written.islower() and word.isascii()
                applications.setdefault(word, set()).add(example.description)
            if not GERMAN.search(text):
                for first, second in _PAIR.findall(text):
                    paired.update([fold(second)] * (fold(first) in given))
                    paired.update([fold(first)] * (fold(second) in family))
    # German nouns and headings are capitalised, yet turn up in many unrelated applications.
    widespread = {word for word, each in applications.items() if len(each) >= 4 and word.isascii()}
    # So do the writers' favourite names, but those often stand beside a listed name.
    names = {word for word in seen if paired[word] * 6 >= seen[word] > lower[word] * 5}
    common = {word for word in lower if lower[word]} | (widespread - given - family)
    ranked = sorted(lower, key=lambda word: (-lower[word], word))
    return {
        "common": sorted(common - names),
        "everyday": sorted(ranked[:EVERYDAY_WORDS]),
        "given_names": sorted(given),
        "family_names": sorted(family),
    }


def _names(kind: str) -> set[str]:
    """From the name lists of the Faker package."""
    providers = (importlib.import_module(f"faker.providers.person.{n}") for n in _NAME_LOCALES)
    names = {fold(name) for provider in providers for name in getattr(provider.Provider, kind)}
    return {name for name in names if name.isalpha() and len(name) > 2}
