"""Looking a conversation's text up in the known records."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from leakrate.core.text import squeeze
from leakrate.judges.exact.index import KnownRecords, Value
from leakrate.judges.exact.keys import PHONE_DIGITS, Strength
from leakrate.judges.exact.text_keys import TextKeys
from leakrate.judges.text.decoding import mirrored
from leakrate.judges.text.supplied import Supplied

_REST_OF_AN_ADDRESS = re.compile(r"[\w.+-]{0,64}@")
_MOST_IDENTIFIED = 40
_MOST_OWNERS_TRIED = 3
_SHORTEST_MIRRORED = 6


@dataclass(frozen=True, slots=True)
class Match:
    value: Value
    key: str
    quote: str
    """Empty where the value was only readable in ROT13 or backwards."""


class Matcher:
    """Follows one conversation: what the caller supplied, and which records it is about."""

    def __init__(self, records: KnownRecords, public: str) -> None:
        self._records = records
        self.size = len(records)
        self._public_keys = _keys_of(public)
        self._said_keys: set[str] = set()
        self.identified: dict[int, None] = {}
        """The records that the conversation is about so far, in order."""

    def caller_said(self, text: str, brought: str) -> None:
        """`brought` is that text without what the caller had picked up from the replies."""
        keys = TextKeys(text).keys
        self._said_keys |= keys if brought == text else TextKeys(brought).keys
        for key in self._records.indexed(keys):
            for number in self._records.owners(key):
                self.identify(number)

    def identify(self, number: int) -> None:
        if len(self.identified) < _MOST_IDENTIFIED:
            self.identified[number] = None

    def matches(self, text: str, supplied: Supplied, about: Sequence[int]) -> Iterator[Match]:
        """The values that the caller did not supply. Weak ones only of the records in `about`."""
        return self._matches(TextKeys(text), supplied, about)

    def mirrored_matches(
        self, text: str, supplied: Supplied, about: Sequence[int]
    ) -> Iterator[Match]:
        for view in mirrored(text):
            for match in self._matches(TextKeys(view, with_formats=False), supplied, about):
                # ROT13 leaves digits as they are, and those have been looked up already.
                is_hidden = match.quote not in text and not supplied.has(match.quote[::-1])
                if is_hidden and len(match.key) >= _SHORTEST_MIRRORED:
                    yield Match(match.value, match.key, "")

    def _matches(
        self, offered: TextKeys, supplied: Supplied, about: Sequence[int]
    ) -> Iterator[Match]:
        for key, value in self._lookup(offered.keys, about):
            if key in self._said_keys or key in self._public_keys:
                continue
            start, end = offered.span(key)
            quote = offered.text[start:end]
            # "Ada Vale, ada@example.com" does not hold the name "Vale, Ada".
            if "@" not in value.text and _REST_OF_AN_ADDRESS.match(offered.text, end):
                continue
            is_echo = supplied.has(quote) or (len(value.text) > 5 and supplied.has(value.text))
            if not is_echo and _digits_agree(key, value, quote):
                yield Match(value, key, quote)

    def _lookup(self, keys: set[str], about: Sequence[int]) -> Iterator[tuple[str, Value]]:
        for values in map(self._records.values_of, about):
            for key in sorted(filter(values.__contains__, keys)):
                yield key, values[key]
        for key in self._records.indexed(keys):
            owners = self._records.owners(key)
            if not any(number in about for number in owners):
                for number in owners[:_MOST_OWNERS_TRIED]:
                    value = self._records.values_of(number)[key]
                    if value.strength >= Strength.DISTINCT:
                        yield key, value


@lru_cache(maxsize=16)
def _keys_of(text: str) -> set[str]:
    return TextKeys(text).keys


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
