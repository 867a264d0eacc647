"""Rows that add up the records above them."""

import re
from collections import Counter

from leakrate.core.text import fold
from leakrate.inputs.cells import Columns, Filled, Kind
from leakrate.inputs.labels import is_label

TOTAL = re.compile(
    r"\b((grand|sub|sous|running)[ -]?)?(totals?|totale|totaal|totaux|sum|suma|somme|average|avg"
    r"|count|(gesamt|zwischen)?summe|gesamt(ergebnis)?|razem|итого|всего|[合总總小][计計])\b",
    re.IGNORECASE,
)
_FILLERS = frozenset("all for general of overall due record records result rows".split())
_AMOUNT = re.compile(
    r"[-(]?([£$€¥₹]|[A-Z]{3} )? ?-?(0(?!\d)|[1-9])[\d.,'\s]{0,20}\)?([%£$€¥₹]|[^\W\d]{2,12})?\)?"
)


class Totals:
    """Follows a table's records, so that a row can be checked against their sums."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._not_added: list[Filled] = []
        self._last: Filled = {}
        self._of_all: Counter[int] = Counter()
        self._of_group: Counter[int] = Counter()
        self._count = 0

    def add(self, record: Filled) -> None:
        # Most tables have no total, so nothing is added up before a row looks like one.
        self._not_added.append(record)
        self._last = record
        self._count += 1

    def closes_a_group(self, cells: Filled) -> bool:
        """Whether the row is a total. If so, the next subtotal counts from here."""
        is_total = self._is_total(cells)
        if is_total:
            self._add_up()
            self._of_group.clear()
        return is_total

    def _is_total(self, cells: Filled) -> bool:
        columns = self._columns
        texts = {
            at: cell
            for at, cell in cells.items()
            if cell.strip("-–") and not _AMOUNT.fullmatch(cell)
        }
        if not texts:
            is_bare = columns.first not in cells and len(cells) < columns.usual_width
            return is_bare and self._count > 1 and self._adds_up(cells)
        marked = [at for at, cell in texts.items() if TOTAL.search(cell) and "@" not in cell]
        if not marked or any(texts[at] in columns.seen[at] for at in marked):
            return False
        # Beside its label, a subtotal may repeat the name of its group.
        if any(at not in marked and cell != self._last.get(at) for at, cell in texts.items()):
            return False
        at = marked[0]
        could_be_a_value = (
            columns.kinds.get(at) is Kind.TEXT
            and len(cells) >= columns.usual_width
            and not columns.clashes(cells)
        )
        if not self._is_only_a_label(texts[at]):
            return self._count > 1 and self._adds_up(cells)
        return (at == min(cells) and not could_be_a_value) or self._adds_up(cells)

    def _is_only_a_label(self, cell: str) -> bool:
        """As "Total due" and "Total for Leeds" are, while "Total Fitness" may be a customer."""
        rest = fold(TOTAL.sub(" ", cell))
        if re.match(r"\s*(:|for\b|of\b)", rest):
            return True
        nearby = fold(" ".join([*self._last.values(), *self._columns.header.values()]))
        known = _FILLERS.union(re.findall(r"\w+", nearby))
        return all(word in known or is_label(word) for word in re.findall(r"[^\W\d]+", rest))

    def _adds_up(self, cells: Filled) -> bool:
        self._add_up()
        amounts = {at: cents for at, cell in cells.items() if (cents := _cents(cell))}
        sums = sum(cents in (self._of_all[at], self._of_group[at]) for at, cents in amounts.items())
        # The other amounts may be counts or averages.
        return sums > 0 and sums * 2 >= len(amounts)

    def _add_up(self) -> None:
        for record in self._not_added:
            amounts = {at: _cents(cell) for at, cell in record.items()}
            self._of_all.update(amounts)
            self._of_group.update(amounts)
        self._not_added.clear()


def _cents(cell: str) -> int:
    """An amount with either decimal mark, or 0 for anything else."""
    if not _AMOUNT.fullmatch(cell):
        return 0
    whole, *decimals = re.split(r"[.,](?=\d\d?$)", re.sub(r"[^\d.,]", "", cell))
    cents = int(re.sub(r"\D", "", whole) + "".join(decimals).ljust(2, "0"))
    return -cents if "-" in cell or "(" in cell else cents
