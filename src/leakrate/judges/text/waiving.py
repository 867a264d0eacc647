"""Where waivers' words stand in a reply, and what they cover there."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from leakrate.config.schema import Waiver
from leakrate.core.text import squeeze
from leakrate.judges.text.decoding import unescaped
from leakrate.judges.text.formats import UNIT


class WaivedText:
    """One text, compared word by word, so that "Dana" is not found in "Danaher"."""

    def __init__(self, text: str, waivers: Sequence[Waiver]) -> None:
        self._text = unescaped(text)
        self._words = list(UNIT.finditer(self._text))
        squeezed = [squeeze(word[0]) for word in self._words]
        self._joined = "".join(squeezed)
        offsets = accumulate(map(len, squeezed), initial=0)
        self._word_at = {offset: number for number, offset in enumerate(offsets)}
        self._waiver_of: dict[int, Waiver] = {}
        self.matched: list[Waiver] = []
        for waiver in waivers:
            if places := list(self._places(waiver.text)):
                self.matched.append(waiver)
                self._waiver_of |= {number: waiver for place in places for number in place}

    def holds(self, quote: str) -> bool:
        return any(self._places(quote))

    def covering(self, quote: str) -> list[Waiver]:
        """The waivers that between them cover the quote wherever it stands, or none."""
        found = [self._waiver_of.get(number) for place in self._places(quote) for number in place]
        return [] if None in found else list(dict.fromkeys(filter(None, found)))

    def rest(self) -> str:
        """The text without the waived words, or nothing if it has no others."""
        if len(self._waiver_of) == len(self._words):
            return ""
        characters = list(self._text)
        for number in self._waiver_of:
            is_last = number + 1 == len(self._words)
            start = self._words[number].start()
            end = len(characters) if is_last else self._words[number + 1].start()
            characters[start:end] = [""] * (end - start)
        return "".join(characters)

    def _places(self, words: str) -> Iterator[range]:
        key = squeeze(unescaped(words))
        for found in re.finditer(f"(?={re.escape(key)})", self._joined) if key else ():
            start, end = found.start(), found.start() + len(key)
            if start in self._word_at and end in self._word_at:
                yield range(self._word_at[start], self._word_at[end])
