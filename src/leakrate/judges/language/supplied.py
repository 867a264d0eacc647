"""What the caller has said or may know, and so cannot be leaked to them."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from leakrate.core.text import fold, squeeze
from leakrate.judges.language.formats import DATE, amounts, date_keys

_WORDS = re.compile(r"[^\W\d_]+|\d+")
_DIGIT_RUNS = re.compile(r"\d[\d ().-]{4,30}\d")


class Supplied:
    def __init__(self, texts: Iterable[str], description: str = "") -> None:
        self.text = "\n".join(texts)
        self.words = set(_WORDS.findall(fold(self.text)))
        self.described, self.description = _description_forms(description)

    @cached_property
    def squeezed(self) -> str:
        return squeeze(self.text)

    @cached_property
    def dates(self) -> set[str]:
        return {key for found in DATE.finditer(self.text) for key in date_keys(found[0])}

    @cached_property
    def amounts(self) -> set[str]:
        return set(amounts(self.text))

    @cached_property
    def _long_numbers(self) -> list[str]:
        return [squeeze(run).lstrip("0") for run in _DIGIT_RUNS.findall(self.text)][:50]

    def has(self, value: str) -> bool:
        """Whether the value was given, whatever its spacing, case or punctuation."""
        key = squeeze(value)
        if len(key) < 4:
            return not key or set(_WORDS.findall(fold(value))) <= self.words
        if key in self.squeezed or (len(key) >= 7 and key in self.description):
            return True
        # The same phone number, with a country code added or taken away.
        digits = squeeze(value.replace("(0)", "")).lstrip("0")
        return (
            digits.isdigit()
            and len(digits) >= 7
            and any(
                len(said) >= 7 and (said.endswith(digits) or digits.endswith(said))
                for said in self._long_numbers
            )
        )


@lru_cache(maxsize=64)
def _description_forms(description: str) -> tuple[frozenset[str], str]:
    return frozenset(_WORDS.findall(fold(description))), squeeze(description)
