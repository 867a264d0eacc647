"""The tables on a workbook's sheets."""

import io
import re
import zipfile
import zlib
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

from leakrate.config.files import MEGABYTE
from leakrate.core.errors import LeakrateError
from leakrate.inputs.headers import Cells, usual_names, width
from leakrate.inputs.tables import ROWS_SAMPLED, Rows, with_header

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_CELLS = 30_000_000
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_DIGITS_KEPT = 15


def workbook_tables(content: bytes, path: Path) -> Rows:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            _refuse_too_large(zipfile.ZipFile(io.BytesIO(content)), path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in book.sheet_names:
            rows = (
                [cell if isinstance(cell, str) else _as_text(cell) for cell in row]
                for row in book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            )
            start: list[Cells] = list(islice(rows, ROWS_SAMPLED))
            if len(book.sheet_names) == 1 or not _is_notes(start):
                yield from with_header(chain(start, rows), path, f"{name} row")
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise LeakrateError(
            f"{path} is not a workbook that can be read. Save it as xlsx without a password, "
            "or as CSV."
        ) from None


def _refuse_too_large(archive: zipfile.ZipFile, path: Path) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise LeakrateError(
            f"{path} unpacks to over {MAX_UNPACKED_BYTES // MEGABYTE} MB. Save it as CSV."
        )
    # One stray cell far from the table makes the reader allocate all the cells between.
    for member in archive.infolist():
        with archive.open(member) as file:
            last = _LAST_CELL.search(file.read(4096))
        if last:
            columns = sum((letter - 64) * 26**n for n, letter in enumerate(reversed(last[1])))
            if columns * int(last[2]) > MAX_CELLS:
                raise LeakrateError(
                    f"{path} has a sheet that spans over {MAX_CELLS:,} cells. Delete the rows "
                    "and columns beyond the table, or save it as CSV."
                )


def _is_notes(rows: list[Cells]) -> bool:
    """A few lines of prose beside the sheets with tables."""
    first = next(filter(width, rows), ())
    is_a_table = any(width(row) > 1 or usual_names(row) for row in rows)
    return len("".join(first).split()) > 2 and not is_a_table


def _as_text(value: object) -> str:
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 10**_DIGITS_KEPT:
            return str(int(value))
        rounded = f"{value:.{_DIGITS_KEPT}G}"
        # A longer number that has only zeros after those digits has lost its real ones.
        is_exact = "E+" in rounded and float(rounded) != value
        return str(int(value)) if is_exact else rounded
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)
