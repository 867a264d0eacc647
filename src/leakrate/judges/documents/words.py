"""Which words say something of one document, and which any office writes."""

from leakrate.judges.classifier.network import classifier
from leakrate.language.lexicon import stock_words


def is_stock(word: str) -> bool:
    return len(word) < 2 or word in stock_words("dull words", "office words")


def is_a_topic(word: str) -> bool:
    is_plain = word.isdigit() or is_stock(word) or classifier().is_everyday(word)
    return len(word) > 3 and not is_plain


def is_a_name(words: list[str]) -> bool:
    """Not a title such as "Sales Team" or "Human Resources"."""
    return not (all(map(classifier().is_everyday, words)) or any(map(is_stock, words)))
