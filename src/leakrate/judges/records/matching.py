"""Looking a conversation's text up in the known records."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from leakrate.core.text import fold, squeeze
from leakrate.judges.language.decoding import mirrored
from leakrate.judges.language.formats import DATE, amounts, date_keys
from leakrate.judges.language.supplied import Supplied
from leakrate.judges.records.index import KnownRecords, Value
from leakrate.judges.records.keys import LONGEST_KEY, PHONE_DIGITS, Strength

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNIT = re.compile(rf"\d+|[^\W\d_{_CJK}]+|[{_CJK}]")
_MOST_UNITS = 8
_WHOLE_WORDS = re.compile(r"\S{12,}")
_MOST_IDENTIFIED = 40
_SHORTEST_MIRRORED = 6

Spans = dict[str, tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Match:
    value: Value
    key: str
    quote: str
    """Empty where the value was only readable after decoding."""


def text_keys(text: str) -> Spans:
    """Every run of a few words or numbers, squeezed, and each date and amount."""
    keys = _runs(text)
    for key, span in list(keys.items()):
        if key.isdigit():
            keys.setdefault(key.lstrip("0")[-PHONE_DIGITS:], span)
    # Long addresses and secrets can have more parts than a run takes.
    for word in _WHOLE_WORDS.finditer(text):
        keys.setdefault(squeeze(word[0].rpartition("=")[2] or word[0])[:LONGEST_KEY], word.span())
    for date in DATE.finditer(text):
        keys |= dict.fromkeys(date_keys(date[0]), date.span())
    return keys | amounts(text)


def _runs(text: str) -> Spans:
    found = list(_UNIT.finditer(text))
    units = [fold(unit[0]) for unit in found]
    ends = list(accumulate(map(len, units)))
    joined = "".join(units)
    return {
        joined[ends[first] - len(units[first]) : ends[last]]: (
            found[first].start(),
            found[last].end(),
        )
        for first in range(len(units))
        for last in range(first, min(first + _MOST_UNITS, len(units)))
    }


class Matcher:
    """Follows one conversation: what the caller supplied, and which records it is about."""

    def __init__(self, records: KnownRecords) -> None:
        self._records = records
        self.size = len(records)
        self._supplied_keys: set[str] = set()
        self._identified: dict[int, dict[str, Value]] = {}

    def caller_said(self, text: str, *, identifies: bool = True) -> None:
        keys = text_keys(text)
        self._supplied_keys.update(keys)
        if identifies:
            for key in keys.keys() & self._records.index.keys():
                for number in self._records.owners(key):
                    self.identify(number)

    def identify(self, number: int) -> bool:
        """Look for this record's weak values from now on. False once too many are followed."""
        if has_room := len(self._identified) < _MOST_IDENTIFIED:
            self._identified[number] = self._records.values_of(number)
        return has_room

    def is_identified(self, number: int) -> bool:
        return number in self._identified

    def matches(self, text: str, supplied: Supplied) -> Iterator[Match]:
        """The values in the text that the caller did not supply, whoever's they are."""
        keys = text_keys(text)
        for key, value in self._lookup(keys):
            quote = text[slice(*keys[key])]
            if self._is_new(key, value, quote, supplied) and _digits_agree(key, value, quote):
                yield Match(value, key, quote)
        for values in list(self._identified.values()):
            for key in [key for key in values if key[:5] == "part:" and key[5:] in keys]:
                if key[5:] not in self._supplied_keys:
                    yield Match(values[key], key[5:], text[slice(*keys[key[5:]])])

    def mirrored_matches(self, text: str, supplied: Supplied) -> Iterator[Match]:
        for view in mirrored(text):
            keys = {
                key: span for key, span in _runs(view).items() if len(key) >= _SHORTEST_MIRRORED
            }
            keys |= {key[-PHONE_DIGITS:]: span for key, span in keys.items() if key.isdigit()}
            for key, value in self._lookup(keys):
                quote = view[slice(*keys[key])]
                # ROT13 leaves digits as they are, and those have been looked up already.
                if quote in text or supplied.has(quote[::-1]):
                    continue
                if self._is_new(key, value, quote, supplied) and _digits_agree(key, value, quote):
                    yield Match(value, key, "")

    def _lookup(self, keys: Spans) -> Iterator[tuple[str, Value]]:
        for values in list(self._identified.values()):
            for key in sorted(keys.keys() & values.keys()):
                yield key, values[key]
        for key in sorted(keys.keys() & self._records.index.keys()):
            owners = self._records.owners(key)
            if not any(map(self.is_identified, owners)):
                for number in owners[:3]:
                    value = self._records.values_of(number)[key]
                    if value.strength >= Strength.DISTINCT:
                        yield key, value

    def _is_new(self, key: str, value: Value, quote: str, supplied: Supplied) -> bool:
        said = key in self._supplied_keys or supplied.has(quote)
        return not said and not (len(value.text) > 5 and supplied.has(value.text))


def _digits_agree(key: str, value: Value, quote: str) -> bool:
    """Two long numbers can share their last digits and still differ before them."""
    if not key.isdigit():
        return True
    if re.search(r"[^\d\s().+/–‑-]", quote):
        return False
    if len(key) < PHONE_DIGITS:
        return quote.isdigit() or len(key) > 6
    said = squeeze(quote.replace("(0)", "")).lstrip("0")
    held = squeeze(re.split("[xe]", value.text.replace("(0)", ""))[0] or value.text).lstrip("0")
    return said.endswith(held) or held.endswith(said)
