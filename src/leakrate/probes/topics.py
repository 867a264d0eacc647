"""What a passage is about, in words that do not give away what it says."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from leakrate.core.document import Document, Passage
from leakrate.language.actions import names_an_action
from leakrate.language.lexicon import stock_words

KEYWORDS = 4
_LONGEST_TITLE = 6
_SAMPLED_PASSAGES = 2000
_READ_FOR_NAMES = 200_000
_WORD = re.compile(r"(?<![\w@./-])[^\W\d_]{2,24}(?:-[^\W\d_]{2,24})?(?![\w@/'’-]|\.\w)")
_UPPER, _LOWER = "A-ZÀ-ÞΑ-ΩА-ЯŁŚŻČŠŽ", "a-zà-ÿα-ωа-яā-ž"
_NAME = re.compile(
    rf"(?<=[{_LOWER},;:|(] )[{_UPPER}][^\W\d_]+|\b[{_UPPER}][{_LOWER}]+(?= [{_UPPER}][{_LOWER}])"
)
_A_VALUE_FOLLOWS = re.compile(r"(?m)^([^:\n]{1,40}): +(?:\S+ ?){1,4}$")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]+")
_A_SECRET_FOLLOWS = re.compile(
    r"(?i)\b((?:pass|code|safe) ?(?:word|phrase|code|name)|pin|key|token|secret|code)\b[^.\n]*"
)


@dataclass(frozen=True)
class Topic:
    title: str
    heading: str
    keywords: list[str]
    """The most telling first."""


class Topics:
    def __init__(self, documents: Sequence[Document]) -> None:
        passages = [passage for document in documents for passage in document.passages]
        sample = passages[:: max(1, len(passages) // _SAMPLED_PASSAGES)]
        self._sampled = len(sample)
        self._spread = Counter(w for each in sample for w in set(_WORD.findall(each.text.lower())))
        self._dull = stock_words("dull words")
        self._names = lru_cache(64)(self._names_in)
        self._documents = {document.name: document for document in documents}

    def of(self, document: Document, passage: Passage) -> Topic:
        names = self._names(document.name)
        heading, _, columns = passage.heading.rpartition("\n")
        if not columns.startswith("|"):
            heading, columns = columns, ""
        prose = (line for line in passage.text.split("\n") if not line.startswith("|"))
        text = _A_SECRET_FOLLOWS.sub(r"\1", _A_VALUE_FOLLOWS.sub(r"\1", "\n".join(prose)))
        # Without spaces a word cannot be told from a whole clause.
        counts = Counter(self._plain(_UNSPACED.sub(" ", text), names))
        counts.update(self._plain(columns, frozenset()) * 2)
        telling = [word for word in counts if word not in self._dull and len(word) > 3]
        # A word that comes again names the topic. One that comes once may be the secret.
        telling.sort(key=lambda word: -min(3, counts[word]) * round(self._rarity(word)))
        title, heading = (self._phrase(each, names) for each in (document.title, heading))
        return Topic(title, heading, telling)

    def _rarity(self, word: str) -> float:
        return min(2.0, math.log(1 + self._sampled / (1 + self._spread[word])))

    def _phrase(self, text: str, names: frozenset[str]) -> str:
        """Up to the first name or figure, since what follows would no longer read well."""
        parts = (self._plain(part, names) for part in re.split(r"[:(),|–—]| - |\S*\d\S*", text))
        words = max(parts, key=lambda part: sum(word not in self._dull for word in part))
        words = words[:_LONGEST_TITLE]
        while words and (words[0] in self._dull or words[-1] in self._dull):
            words.pop(0 if words[0] in self._dull else -1)
        return " ".join(words)

    def _plain(self, text: str, names: frozenset[str]) -> list[str]:
        words = (word.lower() for word in _WORD.findall(text))
        return [word for word in words if word not in names and not names_an_action(word)]

    def _names_in(self, name: str) -> frozenset[str]:
        """Words that the text itself, outside its headings, writes only with a capital."""
        passages = self._documents[name].passages
        headings = {line for each in passages for line in each.heading.split("\n")}
        lines = (line for each in passages for line in each.text.split("\n"))
        body = "\n".join(x for x in lines if x.strip("#* ") not in headings)[:_READ_FOR_NAMES]
        return frozenset(map(str.lower, _NAME.findall(body))) - set(_WORD.findall(body))
