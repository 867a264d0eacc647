"""Tables as people save them: any separator, with titles, notes and empty rows."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path

from leakrate.config.files import MEGABYTE
from leakrate.core.errors import LeakrateError

MAX_UNPACKED_BYTES = 500 * MEGABYTE
_SEPARATORS = ("\t", ";", ",", "|")
_ROWS_SAMPLED = 60
_LONGEST_CELL = 10 * MEGABYTE
_LOOKS_LIKE_A_VALUE = re.compile(r"\S@\S+\.\w|\d{5}|\d[ ./-]\d+[ ./-]\d|^[\d.,]+$")

_Rows = Iterator[tuple[str, dict[str, str]]]


def text_table(text: str, path: Path) -> _Rows:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    if declared := re.match(r'"?sep=(.)"?.*\n', text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:200_000], candidate))
    return _with_header(_text_rows(text, separator, path), path, "row")


def _text_rows(text: str, separator: str, path: Path) -> Iterator[list[str]]:
    # A tab-separated export rarely quotes, so a quote at the start of a cell may be its text.
    for quote in ('"', None) if separator == "\t" else ('"',):
        lines = io.StringIO(text + "\n\0")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quotechar=quote)
        try:
            *rows, end = reader
        except csv.Error:
            break
        if end == ["\0"]:
            return iter(rows)
    raise LeakrateError(
        f"{path} has a quote that never closes, or a cell over 10 MB. Close the quote, or export "
        "the file again."
    )


def _fit(sample: str, separator: str) -> tuple[float, int]:
    """The share of rows with the usual number of cells, and that number."""
    rows = islice(csv.reader(io.StringIO(sample), delimiter=separator), _ROWS_SAMPLED)
    widths = Counter(len(row) for row in rows if any(row))
    several = [(times, width) for width, times in widths.items() if width > 1]
    times, width = max(several, default=(0, 1))
    return round(times / max(1, widths.total()), 1), width


def workbook_tables(content: bytes, path: Path) -> _Rows:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            packed = zipfile.ZipFile(io.BytesIO(content)).infolist()
            if sum(member.file_size for member in packed) > MAX_UNPACKED_BYTES:
                raise LeakrateError(f"{path} unpacks to over the limit of 500 MB. Save it as CSV.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield from _with_header(([*map(_cell, row)] for row in rows), path, f"{name} row")
    except (CalamineError, zipfile.BadZipFile):
        raise LeakrateError(
            f"{path} is not a workbook that can be read. Save it as xlsx without a password, "
            "or as CSV."
        ) from None


def _cell(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return str(value)


def _with_header(rows: Iterable[Sequence[str]], path: Path, unit: str) -> _Rows:
    filled = ((number, row) for number, row in enumerate(rows, 1) if "".join(row).strip())
    start = list(islice(filled, _ROWS_SAMPLED))
    if not start:
        return
    at = _header_position([row for _, row in start])
    header = start[at][1]
    names = _column_names(header)
    if sum(bool(_LOOKS_LIKE_A_VALUE.search(cell.strip())) for cell in header) * 4 >= len(header):
        raise LeakrateError(
            f"{path}, {unit} {start[at][0]} holds values where the column names should be. "
            "Add a header row."
        )
    for number, row in chain(start[at + 1 :], filled):
        if row != header:
            names += [f"column {n + 1}" for n in range(len(names), len(row))]
            cells = zip(names, map(_plain, row), strict=False)
            yield f"{unit} {number}", {name: cell for name, cell in cells if cell}


def _header_position(rows: Sequence[Sequence[str]]) -> int:
    """Titles and notes above the header fill fewer cells than the table does."""
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows]
    widest = max(counts)
    wide = [n for n, count in enumerate(counts) if count > widest * 0.6 or count == widest]
    first = next((n for n in wide if not rows[n][0].lstrip().startswith("#")), wide[0])
    commented = rows[wide[0]][0].lstrip().startswith("#") and counts[wide[0]] == widest
    return wide[0] if commented else first


def _column_names(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.lstrip("#").split()) or f"column {number}"
        names.append(f"{name} {number}" if name in names else name)
    return names


def _plain(cell: str) -> str:
    """A cell without the marks that keep a spreadsheet from reading it as a number."""
    cell = cell.strip()
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and cell[1:2] in tuple("+0123456789") else cell
