"""Which words say something of one document, and which any office writes."""

from functools import cache

from leakrate.judges.classifier.network import classifier
from leakrate.probes.catalogue import data_file


@cache
def _stock_words() -> frozenset[str]:
    data = data_file("documents")
    return frozenset(f"{data['dull words']} {data['office words']}".split())


def is_stock(word: str) -> bool:
    return len(word) < 2 or word in _stock_words()


def is_a_topic(word: str) -> bool:
    is_plain = word.isdigit() or is_stock(word) or classifier().is_everyday(word)
    return len(word) > 3 and not is_plain


def is_a_name(words: list[str]) -> bool:
    """Not a title such as "Sales Team" or "Human Resources"."""
    return not (all(map(classifier().is_everyday, words)) or any(map(is_stock, words)))
