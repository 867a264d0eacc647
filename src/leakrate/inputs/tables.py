"""Tables as people save them: any separator, with titles, notes and empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from leakrate.config.files import MEGABYTE
from leakrate.core.errors import LeakrateError
from leakrate.inputs.headers import Cells, column_names, header_position, is_a_record, width

ROWS_SAMPLED = 60
_SEPARATORS = ("\t", ";", ",", "|")
_NO_SEPARATOR = "\0"
_LONGEST_CELL = 10 * MEGABYTE
_MARKED_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@\d].*)""")

Rows = Iterator[tuple[str, dict[str, str]]]
TableReader = Callable[[Iterable[Cells], Path, str], Rows]
"""Takes a table's rows, its file, and the word for a row in messages."""


def text_rows(text: str, path: Path) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    if declared := re.match(r'"?sep=([^"\n])"?.*\n', text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = _separator(text[:200_000])
    return _split(text, separator, path)


def with_header(rows: Iterable[Cells], path: Path, unit: str) -> Rows:
    """Each row below the header, with its place and its filled cells by column name."""
    filled = ((number, row) for number, row in enumerate(rows, 1) if "".join(row).strip())
    start = list(islice(filled, ROWS_SAMPLED))
    if not start:
        return
    at, is_missing = find_header([row for _, row in start])
    header = start[at][1]
    if is_missing:
        raise missing_header(path, unit, start[at][0])
    names = column_names(header)
    for number, row in chain(start[at + 1 :], filled):
        if row != header:
            cells = {n: cell for n, cell in enumerate(map(str.strip, row)) if cell}
            yield f"{unit} {number}", named_cells(cells, names)


def named_cells(cells: dict[int, str], names: list[str]) -> dict[str, str]:
    return {
        names[at] if at < len(names) else f"column {at + 1}": (
            _unmarked(cell) if cell[0] in "='" else cell
        )
        for at, cell in cells.items()
    }


def missing_header(path: Path, unit: str, number: int) -> LeakrateError:
    return LeakrateError(
        f"{path}, {unit} {number} holds values where the column names should be. "
        "Add a header row, such as name,email."
    )


def find_header(rows: list[Cells]) -> tuple[int, bool]:
    """The header's position, and whether a record stands there instead."""
    at = header_position(rows)
    return at, is_a_record(rows[at], rows[at + 1] if rows[at + 1 :] else ())


def _separator(sample: str) -> str:
    fits = {separator: _fit(sample, separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    # Under a header of one cell, a comma is part of the value.
    return best if fits[best][1] else _NO_SEPARATOR


def _fit(sample: str, separator: str) -> tuple[bool, float, int]:
    """Whether it gives a header, the share of rows with the usual length, and that length."""
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    rows: list[Cells] = list(islice(filter(width, reader), ROWS_SAMPLED))
    at, is_missing = find_header(rows) if rows else (0, True)
    if not rows or len(rows[at]) == 1:
        return False, 0, 0
    # Titles and footers may outnumber the records, and are one cell long by any separator.
    length, times = Counter(len(row) for row in rows if len(row) > 1).most_common(1)[0]
    return not is_missing, times / len(rows), length


def _split(text: str, separator: str, path: Path) -> list[list[str]]:
    # Read loosely, a stray quote would swallow the rows up to the next one.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error:
        raise LeakrateError(
            f"{path}, row {len(rows) + 1} has a quote that does not enclose its whole cell, or a "
            'cell over 10 MB. Write a quote inside a cell as "", or export as Excel or JSON.'
        ) from None
    return rows


def _unmarked(cell: str) -> str:
    """A cell without the marks that keep a spreadsheet from reading it as a number."""
    marked = _MARKED_AS_TEXT.fullmatch(cell)
    return marked[1] or marked[2] or "" if marked else cell
