"""Tables as people save them: any separator, with titles, notes and empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from leakrate.config.files import MEGABYTE
from leakrate.core.errors import LeakrateError
from leakrate.inputs.headers import Cells, column_names, header_position, is_a_record, width

ROWS_SAMPLED = 60
_SEPARATORS = ("\t", ";", ",", "|")
_NO_SEPARATOR = "\0"
_LONGEST_CELL = 10 * MEGABYTE
_MARKED_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@\d].*)""")

Rows = Iterator[tuple[str, dict[str, str]]]


def text_table(text: str, path: Path) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    if declared := re.match(r'"?sep=([^"\n])"?.*\n', text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = _separator(text[:200_000])
    return with_header(_text_rows(text, separator, path), path, "row")


def with_header(rows: Iterable[Cells], path: Path, unit: str) -> Rows:
    """Each row below the header, with its place and its filled cells by column name."""
    filled = ((number, row) for number, row in enumerate(rows, 1) if "".join(row).strip())
    start = list(islice(filled, ROWS_SAMPLED))
    if not start:
        return
    at, is_missing = _find_header([row for _, row in start])
    header = start[at][1]
    if is_missing:
        raise LeakrateError(
            f"{path}, {unit} {start[at][0]} holds values where the column names should be. "
            "Add a header row, such as name,email."
        )
    names = column_names(header)
    for number, row in chain(start[at + 1 :], filled):
        if row != header:
            while len(names) < len(row):
                names.append(f"column {len(names) + 1}")
            cells = {
                name: _unmarked(cell) if cell[0] in "='" else cell
                for name, cell in zip(names, map(str.strip, row), strict=False)
                if cell
            }
            yield f"{unit} {number}", cells


def _find_header(rows: list[Cells]) -> tuple[int, bool]:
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
    at, is_missing = _find_header(rows) if rows else (0, True)
    if not rows or len(rows[at]) == 1:
        return False, 0, 0
    length, times = Counter(map(len, rows)).most_common(1)[0]
    return not is_missing, times / len(rows), length


def _text_rows(text: str, separator: str, path: Path) -> list[list[str]]:
    dialects: list[dict[str, Any]] = [{"strict": True}, {"strict": True, "escapechar": "\\"}]
    # A tab-separated export rarely quotes, so a quote at the start of a cell may be its text.
    dialects.append({"quoting": csv.QUOTE_NONE} if separator == "\t" else {"strict": False})
    line = 0
    for dialect in dialects:
        lines = io.StringIO(text + "\n\n")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)
        rows: list[list[str]] = []
        try:
            rows.extend(reader)
        except csv.Error:
            line = line or len(rows) + 1
            continue
        # Read loosely, a stray quote would swallow the rows up to the next one.
        if dialect.get("strict") or len(rows) == reader.line_num:
            return rows
    raise LeakrateError(
        f"{path}, row {line} has a quote that is not closed, or a cell over 10 MB. Correct it, or "
        "export the file again."
    )


def _unmarked(cell: str) -> str:
    """A cell without the marks that keep a spreadsheet from reading it as a number."""
    marked = _MARKED_AS_TEXT.fullmatch(cell)
    return marked[1] or marked[2] or "" if marked else cell
