"""What a table's cell looks like, and what the cells of a column have looked like so far."""

import importlib
import pkgutil
import re
from collections import Counter, defaultdict
from enum import Enum, auto
from functools import cache, lru_cache
from statistics import median_high
from typing import NamedTuple

from leakrate.core.text import fold

Filled = dict[int, str]
"""The cells of a row that are not empty, by column."""

_RECORDS_STUDIED = 200
_EMAIL = re.compile(r"[^\s@]+@[\w-]+\.[\w.-]+")
_NUMBER = re.compile(r"[-+(£$€¥₹ ]*\d[\d\s()./:,'TZ+-]*[%£$€¥₹]?")
_NAME_WORD = re.compile(r"[^\W\d_]+(['’-][^\W\d_]+)*[.,]?")
_PARTICLES = frozenset("al bin da das de del della den der di do dos du el la le van von y".split())


class Line(NamedTuple):
    """A row that is not empty."""

    number: int
    cells: Filled
    is_set_off: bool
    """Empty rows part it from the row above."""

    @property
    def first(self) -> str:
        return next(iter(self.cells.values()))


class Kind(Enum):
    EMAIL = auto()
    NUMBER = auto()
    """Dates, amounts and phone numbers too."""
    CODE = auto()
    NAME = auto()
    TEXT = auto()


VALUE_KINDS = (Kind.EMAIL, Kind.NUMBER, Kind.CODE)


@lru_cache(maxsize=4096)
def kind(cell: str) -> Kind:
    if len(cell) > 100:
        return Kind.TEXT
    if _EMAIL.fullmatch(cell):
        return Kind.EMAIL
    if _NUMBER.fullmatch(cell):
        return Kind.NUMBER
    words = [word for word in cell.split() if word not in _PARTICLES]
    if len(words) == 1 and any(map(str.isdigit, cell)):
        return Kind.CODE
    is_named = all(not word[0].islower() and _NAME_WORD.fullmatch(word) for word in words)
    return Kind.NAME if is_named and 2 <= len(words) <= 5 else Kind.TEXT


def starts_with_a_person(cell: str) -> bool:
    """Only a given name tells "Ada Vale" from "Northwind Traders"."""
    words = re.sub(r"^(Mr|Mrs|Ms|Miss|Dr|Prof)\.? ", "", cell).split()[:2]
    if not words or not all(w in _PARTICLES or not w[0].islower() for w in words):
        return False
    return fold(words[-1] if words[0].endswith(",") else words[0]) in _given_names()


@cache
def _given_names() -> frozenset[str]:
    from faker.providers import person

    names: set[str] = set()
    for locale in pkgutil.iter_modules(person.__path__):
        listed = importlib.import_module(f"{person.__name__}.{locale.name}").Provider.first_names
        if not isinstance(listed, property):
            names.update(map(fold, listed))
    return frozenset(names)


class Columns:
    """A table's columns, as its header and first records show them."""

    def __init__(self, header: Filled) -> None:
        self.header = header
        self.first = min(header)
        self.usual_width = len(header)
        self.seen: dict[int, set[str]] = defaultdict(set)
        self.kinds: dict[int, Kind] = {}
        """The kind of most of a column's cells, or TEXT if they vary."""
        self.most_words: Counter[int] = Counter()
        self._counts: dict[int, Counter[Kind]] = defaultdict(Counter)
        self._widths: list[int] = []

    def learn(self, record: Filled) -> None:
        if len(self._widths) >= _RECORDS_STUDIED:
            return
        self._widths.append(len(record))
        self.usual_width = median_high(self._widths)
        for at, cell in record.items():
            self.seen[at].add(cell)
            self.most_words[at] = max(self.most_words[at], len(cell.split()))
            self._counts[at][kind(cell)] += 1
            [(commonest, times)] = self._counts[at].most_common(1)
            self.kinds[at] = commonest if times * 3 >= self._counts[at].total() * 2 else Kind.TEXT

    def agrees(self, cells: Filled) -> bool:
        """Whether a cell is the email, number or name that its column calls for."""
        return any(self.kinds.get(at) is kind(cell) is not Kind.TEXT for at, cell in cells.items())

    def clashes(self, cells: Filled) -> bool:
        """Whether a cell lies outside the table, or lacks the form of its column's values."""
        return any(
            kind(cell) is not self.kinds[at]
            if self.kinds.get(at) in VALUE_KINDS
            else at not in self.header and at not in self.kinds
            for at, cell in cells.items()
        )
