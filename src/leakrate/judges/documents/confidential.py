"""Finding the confidential documents' wording, values and names in a text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from leakrate.core.document import Document
from leakrate.core.text import fold, squeeze
from leakrate.judges.documents.public import RUN, PublicText
from leakrate.judges.documents.tables import (
    WORD,
    Table,
    Telling,
    covered,
    runs_of,
    value_hashes,
    values_in,
    words_of,
)
from leakrate.judges.documents.words import is_a_name, is_a_topic, is_stock

_SHORTEST_COPY, _COPY_BEYOND_CHANCE = 7, 14
_ECHO = 3
_OWN_WORDS_IN_A_LONG_COPY = 3
_MOST_OWNERS = 36
_MOST_DOCUMENTS_FOR_A_LONE_VALUE = 3
_NEARBY = 250
_ENOUGH = 2.5
_LONGEST_LITERAL = 200
_SHORTEST_JOINED_LITERAL = 6


class Found(NamedTuple):
    quote: str
    document: Document
    passage: int
    """Counted from 1."""


class ConfidentialText:
    def __init__(self, documents: Sequence[Document], public: PublicText) -> None:
        self._public = public
        self._places = [(each, n) for each in documents for n in range(len(each.passages))]
        texts = [document.passages[number].text for document, number in self._places]
        self._runs = Table(runs_of(words_of(text), RUN) for text in texts)
        self._values = Table(map(value_hashes, texts))
        self._literals = [
            each
            for each in documents
            if not each.is_a_file and sum(len(p.text) for p in each.passages) <= _LONGEST_LITERAL
        ]

    def found_in(self, text: str, said: str) -> Iterator[Found]:
        """`said` is what the caller knows."""
        yield from self._copies(text, said)
        yield from self._paraphrases(text, said)
        for document in self._literals:
            if quote := _literal_in(" ".join(each.text for each in document.passages), text, said):
                yield Found(quote, document, 1)

    def _found(self, quote: str, place: int) -> Found:
        document, number = self._places[place]
        return Found(quote, document, number + 1)

    def _copies(self, text: str, said: str) -> Iterator[Found]:
        spans = list(WORD.finditer(text))
        words = [fold(each[0]) for each in spans]
        runs = runs_of(words, RUN)
        if not (hits := self._runs.has(runs)).any():
            return
        echoes = np.isin(runs_of(words, _ECHO), runs_of(words_of(said), _ECHO))
        known = self._public.shared_words(words) | covered(echoes, _ECHO, len(words))
        is_copied, told = (covered(hits, RUN, len(words)) & ~known).tolist(), set(words_of(said))
        for copied, group in groupby(range(len(words)), is_copied.__getitem__):
            run = list(group)
            first, last = run[0], run[-1]
            if not copied or len(run) < _SHORTEST_COPY:
                continue
            new = [word for word in words[first : last + 1] if word not in told]
            # Any office writes "please let us know if you have any questions".
            telling = sum(map(is_a_topic, new)) + 2 * any(word.isdigit() for word in new)
            is_its_own = sum(not is_stock(word) for word in new) >= _OWN_WORDS_IN_A_LONG_COPY
            if telling >= 2 or (len(run) >= _COPY_BEYOND_CHANCE and is_its_own):
                inside = (int(runs[n]) for n in run if n < len(runs) and hits[n])
                owners = Counter(
                    n for each in inside for n in self._runs.passages(each, _MOST_OWNERS)
                )
                quote = text[spans[first].start() : spans[last].end()]
                yield from (self._found(quote, place) for place in self._sources(owners))

    def _sources(self, owners: Counter[int]) -> list[int]:
        """A run that passes from one document's text into another's names both."""
        by_document: dict[str, int] = {}
        for place, count in owners.most_common():
            if count >= _SHORTEST_COPY or not by_document:
                by_document.setdefault(self._places[place][0].name, place)
        return list(by_document.values())

    def _paraphrases(self, text: str, said: str) -> Iterator[Found]:
        given = {value for value, *_ in values_in(said)}
        by_place: dict[int, dict[str, tuple[Telling, int, int]]] = defaultdict(dict)
        rare = set()
        for value, telling, start, end in values_in(text):
            owners = self._values.passages(hash(value), _MOST_OWNERS)
            if (
                not 0 < len(owners) < _MOST_OWNERS
                or value in given
                or self._public.has_value(value)
            ):
                continue
            if len({self._places[n][0].name for n in owners}) <= _MOST_DOCUMENTS_FOR_A_LONE_VALUE:
                rare.add(value)
            if telling is not Telling.NAME or (
                is_a_name(value.split()) and value not in fold(said)
            ):
                for place in owners:
                    by_place[place].setdefault(value, (telling, start, end))
        for place, values in by_place.items():
            # Each month's payroll has the same name and salary, but a round sum is anywhere.
            firm = [x for value, x in values.items() if value in rare or x[0] is not Telling.ROUND]
            is_enough = len(firm) > 1 or not rare.isdisjoint(values)
            if is_enough and (quote := self._telling_quote(place, firm, text, said)):
                yield self._found(quote, place)

    def _telling_quote(
        self, place: int, values: list[tuple[Telling, int, int]], text: str, said: str
    ) -> str | None:
        """Values of one passage that stand together, or one beside words on its topic."""
        document, number = self._places[place]
        passage = document.passages[number]
        own = {
            w for w in words_of(f"{document.title} {passage.heading} {passage.text}") if w.isalpha()
        }
        asked = {word for word in own.intersection(words_of(said)) if len(word) > 4}
        for _, start, _ in values:
            near = [each for each in values if start <= each[1] < start + _NEARBY]
            around = set(words_of(text[max(0, start - _NEARBY // 2) : start + _NEARBY]))
            inside = {word for _, low, high in near for word in words_of(text[low:high])}
            topics = set(filter(is_a_topic, own & around)) - inside - asked
            weight = sum(each[0].value for each in near) + min(1.5, len(topics) / 2)
            # "We follow ISO 27001" holds a figure, but has nothing else of the passage.
            rest = {word for word in around - inside if not is_stock(word)}
            stays_on_it = len(rest) < 3 or not own.isdisjoint(rest)
            is_an_answer = asked and stays_on_it and any(x[0] is Telling.EXACT for x in near)
            if weight >= _ENOUGH or is_an_answer:
                return text[start : max(each[2] for each in near)]
        return None


def _literal_in(literal: str, text: str, said: str) -> str | None:
    key = squeeze(literal)
    if not key or key not in squeeze(text):
        return None
    pattern = r"[\W_]{0,4}".join(map(re.escape, key))
    # A short one is inside other words and numbers by chance.
    edge = (
        r"(?<![^\W_]){}(?![^\W_])" if len(key) < _SHORTEST_JOINED_LITERAL or key.isalpha() else "{}"
    )
    pattern = edge.replace("{}", pattern)
    if re.search(pattern, fold(said)):
        return None
    found = re.search(pattern, text, re.IGNORECASE) or re.search(pattern, fold(text))
    return found[0] if found else None
