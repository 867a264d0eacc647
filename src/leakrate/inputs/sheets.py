"""The records in a sheet that was laid out for people: several tables, totals and footers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

from leakrate.core.errors import LeakrateError
from leakrate.inputs.cells import VALUE_KINDS, Columns, Filled, Line, kind
from leakrate.inputs.headers import Cells, column_names, usual_names
from leakrate.inputs.labels import could_be_a_header, is_label, is_transposed, starts_a_table
from leakrate.inputs.notes import (
    MOST_NOTE_CELLS,
    is_a_note,
    is_sparse,
    records_among,
    speaks_of_the_document,
)
from leakrate.inputs.tables import ROWS_SAMPLED, Rows, find_header, missing_header, named_cells
from leakrate.inputs.totals import TOTAL, Totals


def record_rows(rows: Iterable[Cells], path: Path, unit: str) -> Rows:
    """Each record, with its place and its filled cells under the names of its own table."""
    lines = _lines(rows)
    start = list(islice(lines, ROWS_SAMPLED))
    if not start:
        return
    if is_transposed(start):
        raise _transposed(path, unit, start[0])
    at, is_missing = _first_header(start)
    if is_missing:
        raise missing_header(path, unit, start[at].number)
    table = _Table(start[at].cells)
    end = Line(0, {}, True)
    for line, below in pairwise(chain(start[at + 1 :], lines, [end])):
        if table.surely_holds(line):
            yield table.record(line, unit)
            continue
        if line.is_set_off and len(line.cells) > 2 and table.turns_sideways(line, below):
            raise _transposed(path, unit, line)
        if table.is_header(line, below):
            yield from table.settle(unit, then="table")
            if line.cells != table.columns.header:
                table = _Table(line.cells)
        else:
            yield from table.take(line, unit)
    yield from table.settle(unit, then="end")


class _Table:
    def __init__(self, header: Filled) -> None:
        self.columns = Columns(header)
        self._names = column_names(_spread(header))
        self._totals = Totals(self.columns)
        self._undecided: list[Line] = []

    def surely_holds(self, line: Line) -> bool:
        """A quick way for the usual row: a full one, right under a record, with an email in it."""
        cells = line.cells
        if line.is_set_off or self._undecided or len(cells) < self.columns.usual_width:
            return False
        return len(cells) > MOST_NOTE_CELLS and "@" in "".join(cells.values())

    def is_header(self, line: Line, below: Line) -> bool:
        if line.cells == self.columns.header:
            return True
        under = below.cells if not below.is_set_off or is_label(line.first) else {}
        is_set_off = line.is_set_off or bool(self._undecided)
        if not starts_a_table(line.cells, under, self.columns, is_set_off):
            return False
        if len(line.cells) > 1 and speaks_of_the_document(line.first) and not is_label(line.first):
            return all(map(is_label, list(line.cells.values())[1:]))
        return True

    def turns_sideways(self, line: Line, below: Line) -> bool:
        is_foreign = self.columns.clashes(line.cells) and len(below.cells) > 2
        return is_foreign and is_transposed([line, below])

    def take(self, line: Line, unit: str) -> Rows:
        columns, cells = self.columns, line.cells
        could_total = columns.first not in cells or TOTAL.search("\n".join(cells.values()))
        if could_total and self._totals.closes_a_group(cells):
            return
        if len(cells) <= MOST_NOTE_CELLS and self._is_doubtful(line):
            self._undecided.append(line)
            return
        if self._undecided:
            yield from self.settle(unit, then="records")
        yield self.record(line, unit)

    def settle(self, unit: str, *, then: str) -> Rows:
        lines, self._undecided = self._undecided, []
        for line in list(records_among(lines, self.columns, then=then)):
            yield self.record(line, unit)

    def _is_doubtful(self, line: Line) -> bool:
        if is_a_note(line, self.columns):
            return True
        if not is_sparse(line, self.columns):
            return False
        if line.is_set_off or self._undecided or is_label(line.first):
            return True
        expected = self.columns.kinds.get(min(line.cells))
        return expected is not None and kind(line.first) is not expected

    def record(self, line: Line, unit: str) -> tuple[str, dict[str, str]]:
        self.columns.learn(line.cells)
        self._totals.add(line.cells)
        return f"{unit} {line.number}", named_cells(line.cells, self._names)


def _lines(rows: Iterable[Cells]) -> Iterator[Line]:
    last, spacing = 0, 0
    for number, row in enumerate(rows, 1):
        if any(row) and (cells := {n: cell for n, cell in enumerate(map(str.strip, row)) if cell}):
            # Some exports leave an empty row after every row.
            yield Line(number, cells, number - last > (spacing or 2))
            if last:
                spacing = min(spacing or 2, number - last)
            last = number


def _first_header(lines: Sequence[Line]) -> tuple[int, bool]:
    """The likeliest header may be that of a later table, so the rows above it are searched."""
    likeliest, is_missing = find_header([_spread(line.cells) for line in lines])
    for at, (line, below) in enumerate(pairwise(lines[:likeliest])):
        cells = list(line.cells.values())
        is_caption = is_label(below.first) or any(
            map(speaks_of_the_document, (line.first, below.first))
        )
        if is_caption or (below.is_set_off and len(cells) == 1):
            continue
        kinds = [kind(cell) for cell in below.cells.values()]
        has_values = any(found in VALUE_KINDS for found in kinds)
        if len(cells) == 1:
            is_singular = not line.first.lower().endswith("s") or has_values
            if is_label(line.first) and is_singular and line.cells.keys() == below.cells.keys():
                return at, False
        elif not could_be_a_header(line.cells):
            if has_values and kinds == [kind(cell) for cell in cells] and not is_label(line.first):
                return at, True
        elif has_values or usual_names(cells) * 2 >= len(cells) or _is_a_block(lines[at:likeliest]):
            return at, find_header([cells, _spread(below.cells)])[1]
    return likeliest, is_missing


def _is_a_block(lines: Sequence[Line]) -> bool:
    return len(lines) > 2 and all(line.cells.keys() == lines[0].cells.keys() for line in lines[:3])


def _spread(cells: Filled) -> list[str]:
    return [cells.get(at, "") for at in range(max(cells) + 1)]


def _transposed(path: Path, unit: str, line: Line) -> LeakrateError:
    return LeakrateError(
        f"{path}, from {unit} {line.number}, has one record a column, with the field names down "
        "the side. Transpose it, so that each record is a row under a header row."
    )
