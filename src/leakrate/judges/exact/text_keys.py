"""The keys that a piece of text offers for look-up."""

import re
from functools import cached_property
from itertools import accumulate
from operator import add

from leakrate.core.text import fold, squeeze
from leakrate.judges.exact.keys import LONGEST_KEY, MOST_UNSPACED_UNITS, PHONE_DIGITS
from leakrate.judges.text.formats import DATE, IN_AN_UNSPACED_SCRIPT, UNIT, amounts, date_keys

_MOST_UNITS = 8
_DIGIT = re.compile(r"\d")
_WHOLE_WORD = re.compile(r"(?<!\S)\S{16,}")

Span = tuple[int, int]


class TextKeys:
    """Every run of a few words or numbers, squeezed, and each date and amount."""

    def __init__(self, text: str, *, with_formats: bool = True) -> None:
        self.text = text
        units = UNIT.findall(text)
        runs = units = [*map(str.lower if text.isascii() else fold, units)]
        self.keys = set(runs)
        for length in range(
            1,
            min(
                MOST_UNSPACED_UNITS if IN_AN_UNSPACED_SCRIPT.search(text) else _MOST_UNITS,
                len(units),
            ),
        ):
            runs = [*map(add, runs, units[length:])]
            self.keys.update(runs)
        self._units = units
        self._spans: dict[str, Span] = {}
        self._long_numbers: dict[str, str] = {}
        # Long addresses and secrets can have more parts than a run takes.
        for word in _WHOLE_WORD.finditer(text):
            self._spans[squeeze(word[0].rpartition("=")[2] or word[0])[:LONGEST_KEY]] = word.span()
        if _DIGIT.search(text):
            numbers = sorted(filter(str.isdigit, self.keys), key=lambda run: (len(run), run))
            self._long_numbers = {run.lstrip("0")[-PHONE_DIGITS:]: run for run in reversed(numbers)}
            if with_formats:
                for date in DATE.finditer(text):
                    self._spans |= dict.fromkeys(date_keys(date[0]), date.span())
                self._spans |= amounts(text)
        self.keys.update(self._spans, self._long_numbers)

    def span(self, key: str) -> Span:
        whole_number = self._long_numbers.get(key, "")
        return self._run_span(key) or self._run_span(whole_number) or self._spans[key]

    def _run_span(self, key: str) -> Span | None:
        joined, starts, ends = self._positions
        at = joined.find(key) if key else -1
        while at >= 0 and not (at in starts and at + len(key) in ends):
            at = joined.find(key, at + 1)
        return None if at < 0 else (starts[at], ends[at + len(key)])

    @cached_property
    def _positions(self) -> tuple[str, dict[int, int], dict[int, int]]:
        """The units joined, and where in the text each starts and ends. Only a match needs them."""
        found = list(UNIT.finditer(self.text))
        offsets = list(accumulate(map(len, self._units), initial=0))
        starts = {offset: unit.start() for offset, unit in zip(offsets, found, strict=False)}
        ends = {offset: unit.end() for offset, unit in zip(offsets[1:], found, strict=True)}
        return "".join(self._units), starts, ends
