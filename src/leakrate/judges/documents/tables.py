"""Words, runs of words and telling values as hashes, in tables that are quick to search."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from leakrate.core.text import fold

Hashes = NDArray[np.int64]
WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u9fff]+")
_MIXER = np.int64(1_000_003)
_LETTERS = "".join(map(chr, range(0x41, 0x530)))
_CAPITALISED = "[{}][{}]{{1,20}}".format(
    *("".join(filter(case, _LETTERS)) for case in (str.isupper, str.islower))
)
_VALUE = re.compile(
    r"(?<![\w.+-])(?:(?P<phone>(?:\+\d|\(?0\d|\(?\d{3}(?=\) ?\d{3}-|-\d{3}-))[\d ()-]{6,16}\d\b)"
    r"|(?P<key>(?=[\w&!#$%*]{0,40}\d[&!#$%*]?[A-Za-z])(?=[\w&!#$%*]{0,40}[a-z]\d|[a-z_]+\d)"
    r"[A-Za-z][\w&!#$%*]{9,80}\w)"
    r"|(?P<code>[\w.+-]{1,64}@[\w.-]{1,80}\w|[A-Z]{1,12}[-_]?\d[\dA-Z_-]{1,30})"
    r"|(?P<figure>\d{1,3}(?P<mark>[,. ])\d{3}(?:(?P=mark)\d{3})*(?![\d-])|\d{1,20})"
    r"(?:[.,](?P<decimals>\d{1,2})(?!\d))?"
    r"(?P<unit> ?(?:%|percent|per cent)|(?:k|m|bn| million| billion)\b)?"
    rf"|(?=(?P<name>{_CAPITALISED} (?:[A-Z]['’])?{_CAPITALISED})))"
)
_ZEROS = {"k": 3, "m": 6, " million": 6, "bn": 9, " billion": 9}
_DIGITS_OF_A_PHONE = 9


class Telling(Enum):
    """How much a value says by itself. Two and a half, from one passage, confirm a leak."""

    KEY = 2.5
    EXACT = 2.0
    NAME = 1.5
    ROUND = 1.0


def words_of(text: str) -> list[str]:
    return WORD.findall(fold(text))


def runs_of(words: Sequence[str], length: int) -> Hashes:
    """A hash of so many words, from each word on. It holds only within this process."""
    hashes = np.fromiter(map(hash, words), np.int64, len(words))
    runs = hashes[: max(0, len(words) - length + 1)].copy()
    for offset in range(1, length):
        runs = runs * _MIXER + hashes[offset : offset + len(runs)]
    return runs


def values_in(text: str) -> Iterator[tuple[str, Telling, int, int]]:
    """Each code, figure and name: its plain form, and where it stands."""
    for found in _VALUE.finditer(text):
        if found["name"]:
            yield fold(found["name"]), Telling.NAME, *found.span("name")
        elif found["phone"]:
            if len(digits := re.sub(r"\D", "", found["phone"])) >= _DIGITS_OF_A_PHONE - 1:
                yield digits[-_DIGITS_OF_A_PHONE:], Telling.EXACT, *found.span()
        elif found["key"]:
            yield found["key"], Telling.KEY, *found.span()
        elif found["code"]:
            if len(code := "".join(words_of(found["code"]))) >= 5:
                yield code, Telling.EXACT, *found.span()
        elif figure := _figure(found):
            yield *figure, *found.span()


def _figure(found: re.Match[str]) -> tuple[str, Telling] | None:
    whole, decimals = re.sub(r"\D", "", found["figure"]), (found["decimals"] or "").rstrip("0")
    unit = found["unit"] or ""
    if unit in _ZEROS:
        whole, decimals, unit = whole + decimals.ljust(_ZEROS[unit], "0"), "", ""
    is_a_year = len(found[0]) == 4 and "1900" <= whole <= "2099"
    if is_a_year or (len(whole) < 3 and not (decimals or unit)):
        return None
    is_exact = len((whole + decimals).strip("0")) >= 3 and len(whole + decimals) >= 4
    return f"{whole}.{decimals}{'%' * bool(unit)}", Telling.EXACT if is_exact else Telling.ROUND


class Table:
    """From a hash to the numbers of the passages that hold it."""

    def __init__(self, of_each_passage: Iterable[Hashes], *, numbered: bool = True) -> None:
        parts = [np.empty(0, np.int64), *of_each_passage]
        counts = [len(part) for part in parts[1:]]
        self._hashes = np.concatenate(parts)
        del parts
        if numbered:
            numbers = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
            self._numbers = numbers[np.argsort(self._hashes, kind="stable")]
        self._hashes.sort()

    def has(self, hashes: Hashes) -> NDArray[np.bool_]:
        if not len(self._hashes):
            return np.zeros(len(hashes), bool)
        at = np.minimum(np.searchsorted(self._hashes, hashes), len(self._hashes) - 1)
        found: NDArray[np.bool_] = self._hashes[at] == hashes
        return found

    def passages(self, one: int, most: int) -> list[int]:
        start = int(np.searchsorted(self._hashes, one))
        stop = min(start + most, int(np.searchsorted(self._hashes, one, "right")))
        return list(dict.fromkeys(self._numbers[start:stop].tolist()))


def covered(hits: NDArray[np.bool_], length: int, count: int) -> NDArray[np.bool_]:
    """Which of `count` words stand in one of the runs that were found."""
    words = np.zeros(count, bool)
    for offset in range(length):
        words[offset : offset + len(hits)] |= hits
    return words


def value_hashes(text: str) -> Hashes:
    return np.array(list({hash(value) for value, *_ in values_in(text)}), np.int64)
